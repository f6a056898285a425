/* The CSV report: one row an account, safe to open in a spreadsheet. */
#include "report/glyph.h"
#include "report/report.h"

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. One that
 * expects semicolons ignores our quotes, and starts a cell after each semicolon. */
static void put_text(sink *out, const char *text) {
  if (!text || !text[0])
    return;
  const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
  put(out, quote);
  bool cell_starts = true;
  for (bytes rest = bytes_of(text); rest.size > 0;) {
    if (cell_starts) {
      const char first = ((const char *)rest.data)[strspn((const char *)rest.data, " \"")];
      put(out, first && strchr("=+-@", first) ? "'" : "");
    }
    put_bytes(out, glyph_take_run(&rest, "\";"));
    if (rest.size == 0)
      break;
    const glyph next = glyph_take(&rest);
    put(out, next.code == '"' ? "\"\"" : next.shown);
    cell_starts = next.code == ';';
  }
  put(out, quote);
}

static void text_cell(sink *out, const char *text) {
  put(out, ",");
  put_text(out, text);
}

/* For Brine's own words, which need no quoting. */
static void key_cell(sink *out, const char *key) {
  put(out, ",");
  put(out, key);
}

static void number_cell(sink *out, uint64_t number) {
  put(out, ",");
  put_number(out, number);
}

static void put_row(report *r, const brine_account *account) {
  sink *out = &r->out;
  put_text(out, account->file);
  number_cell(out, account->line);
  text_cell(out, account->name);
  text_cell(out, account->scheme);
  key_cell(out, parameters_phrase(account).text);
  key_cell(out, verdict_terms[account->verdict].key);
  text_cell(out, account->reason);
  key_cell(out, account->locked ? "true" : "false");
  number_cell(out, account->guesses);
  text_cell(out, account->device);
  put(out, ",");
  for (unsigned rest = account->findings; rest; rest &= rest - 1) {
    put(out, rest == account->findings ? "" : " ");
    put(out, finding_terms[__builtin_ctz(rest)].key);
  }
  key_cell(out, change_terms[account->change].key);
  key_cell(out, account->verdict == BRINE_WEAK ? origin_terms[account->origin].key : "");
  put(out, ",");
  if (account->password_group)
    put_number(out, account->password_group);
  if (r->view.summary.revealed) {
    text_cell(out, report_password(r, account));
    put(out, ",");
    put_hex(out, (bytes){account->password, account->password_size});
  }
  put(out, "\n");
}

void write_csv(report *r) {
  put(&r->out, "file,line,account,scheme,parameters,verdict,reason,locked,guesses,device,findings,change,"
               "origin,password_group");
  put(&r->out, r->view.summary.revealed ? ",password,password_hex\n" : "\n");
  for (size_t i = 0; i < r->view.summary.accounts && !r->out.failure; i++) {
    const brine_account account = brine_get_account(r->audit, i);
    put_row(r, &account);
  }
}
