/* The JSON report, streamed with one account a line: a tree of a million objects would take gigabytes. */
#include "report/glyph.h"
#include "report/report.h"

static void put_code_unit(sink *out, uint32_t unit) {
  put(out, "\\u");
  put_hex(out, (bytes){(uint8_t[]){(uint8_t)(unit >> 8), (uint8_t)unit}, 2});
}

/* Hidden characters are escaped though JSON allows most, since the report may land on a terminal. */
static void put_glyph(sink *out, glyph next) {
  if (next.kind == GLYPH_PLAIN) {
    put(out, next.code == '"' || next.code == '\\' ? "\\" : "");
    put(out, next.shown);
  } else if (next.kind == GLYPH_INVALID) {
    put_code_unit(out, 0xfffd);
  } else if (next.code > 0xffff) {
    put_code_unit(out, 0xd800 + ((next.code - 0x10000) >> 10));
    put_code_unit(out, 0xdc00 + (next.code & 0x3ff));
  } else {
    put_code_unit(out, next.code);
  }
}

static void put_string(sink *out, const char *text) {
  if (!text) {
    put(out, "null");
    return;
  }
  put(out, "\"");
  for (bytes rest = bytes_of(text); rest.size > 0;) {
    put_bytes(out, glyph_take_run(&rest, "\"\\"));
    if (rest.size > 0)
      put_glyph(out, glyph_take(&rest));
  }
  put(out, "\"");
}

/* Each member but an object's first. Macros, so that the key is one constant piece of text. */
#define put_key(out, key) put(out, ", \"" key "\": ")
#define string_member(out, key, value) (put_key(out, key), put_string(out, value))
#define number_member(out, key, value) (put_key(out, key), put_number(out, value))
#define bool_member(out, key, value) (put_key(out, key), put(out, (value) ? "true" : "false"))
#define hex_member(out, key, value) (put_key(out, key), put(out, "\""), put_hex(out, value), put(out, "\""))

static void put_count(sink *out, size_t position, const char *key, uint64_t value) {
  put(out, position > 0 ? ", \"" : "\"");
  put(out, key);
  put(out, "\": ");
  put_number(out, value);
}

static void put_parameters(sink *out, const brine_account *account) {
  put(out, ", \"parameters\": {");
  for (size_t i = 0; i < account->parameter_count; i++)
    put_count(out, i, account->parameters[i].name, account->parameters[i].value);
  put(out, "}");
}

static void put_findings(sink *out, unsigned findings) {
  put(out, ", \"findings\": [");
  for (; findings; findings &= findings - 1) {
    put_string(out, finding_terms[__builtin_ctz(findings)].key);
    put(out, findings & (findings - 1) ? ", " : "");
  }
  put(out, "]");
}

static void put_summary(sink *out, const brine_summary *summary) {
  put(out, "{\"accounts\": ");
  put_number(out, summary->accounts);
  number_member(out, "weak", summary->verdicts[BRINE_WEAK]);
  number_member(out, "evaluations", summary->evaluations);
  put_key(out, "seconds");
  put_seconds(out, summary->seconds);
  put(out, ", \"devices\": [");
  for (size_t i = 0; i < summary->devices.count; i++) {
    put(out, i > 0 ? ", " : "");
    put_string(out, summary->devices.items[i]);
  }
  put(out, "]");
  bool_member(out, "guessed", summary->guessed);
  bool_member(out, "interrupted", summary->interrupted);
  string_member(out, "policy", summary->policy);
  put(out, ",\n    \"verdicts\": {");
  for (size_t i = 0; i < BRINE_VERDICT_COUNT; i++)
    put_count(out, i, verdict_terms[i].key, summary->verdicts[i]);
  put(out, "},\n    \"findings\": {");
  for (size_t i = 0; i < BRINE_FINDING_COUNT; i++)
    put_count(out, i, finding_terms[i].key, summary->findings[i]);
  put(out, "}}");
}

static void put_input(report *r, size_t index) {
  const brine_input *input = &r->view.summary.inputs[index];
  put(&r->out, "\"file\": ");
  put_string(&r->out, input->name);
  string_member(&r->out, "format", input->format);
  string_member(&r->out, "account_field", input->account_field);
  string_member(&r->out, "hash_field", input->hash_field);
  number_member(&r->out, "accounts", input->accounts);
  number_member(&r->out, "other_hashes", input->other_hashes);
  string_member(&r->out, "other_fields", input->other_fields);
}

static void put_advice(report *r, size_t index) {
  const account_group *group = &r->view.advice.items[index];
  put(&r->out, "\"finding\": ");
  put_string(&r->out, finding_terms[__builtin_ctz(group->findings)].key);
  number_member(&r->out, "accounts", group->accounts);
  string_member(&r->out, "advice", group->advice);
}

static void put_weakness(report *r, const brine_account *account) {
  sink *out = &r->out;
  string_member(out, "origin", origin_terms[account->origin].key);
  if (account->unconfirmed)
    bool_member(out, "unconfirmed", true);
  if (account->password_group)
    number_member(out, "password_group", account->password_group);
  if (account->password) {
    const bytes password = {account->password, account->password_size};
    string_member(out, "password", report_password(r, account));
    hex_member(out, "password_hex", password);
  }
}

static void put_account(report *r, size_t index) {
  sink *out = &r->out;
  const brine_account account = brine_get_account(r->audit, index);
  put(out, "\"file\": ");
  put_string(out, account.file);
  number_member(out, "line", account.line);
  string_member(out, "account", account.name);
  if (account.name && glyph_worst(bytes_of(account.name)) == GLYPH_INVALID)
    hex_member(out, "account_hex", bytes_of(account.name));
  string_member(out, "scheme", account.scheme);
  put_parameters(out, &account);
  string_member(out, "verdict", verdict_terms[account.verdict].key);
  if (account.reason)
    string_member(out, "reason", account.reason);
  bool_member(out, "locked", account.locked);
  number_member(out, "guesses", account.guesses);
  string_member(out, "device", account.device);
  put_findings(out, account.findings);
  if (account.change != BRINE_UNCHANGED)
    string_member(out, "change", change_terms[account.change].key);
  if (account.verdict == BRINE_WEAK)
    put_weakness(r, &account);
}

static void put_objects(report *r, const char *key, size_t count, void (*put_members)(report *, size_t)) {
  put_format(&r->out, ",\n  \"%s\": [", key);
  for (size_t i = 0; i < count && !r->out.failure; i++) {
    put(&r->out, "\n    {");
    put_members(r, i);
    put(&r->out, i + 1 < count ? "}," : "}\n  ");
  }
  put(&r->out, "]");
}

void write_json(report *r) {
  put(&r->out, "{\n  \"version\": 1,\n  \"summary\": ");
  put_summary(&r->out, &r->view.summary);
  put_objects(r, "inputs", r->view.summary.input_count, put_input);
  put_objects(r, "advice", r->view.advice.count, put_advice);
  put_objects(r, "accounts", r->view.summary.accounts, put_account);
  put(&r->out, "\n}\n");
}
