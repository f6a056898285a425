/* An audit's life, and its results as the public header gives them. */
#include "database/audit.h"

#include "base/error.h"

const char *brine_version(void) {
  return BRINE_VERSION;
}

brine_audit *brine_new(brine_error *error) {
  brine_audit *audit = calloc(1, sizeof *audit);
  if (audit)
    audit->references = 1;
  else
    fail_memory(error);
  return audit;
}

bool brine_free(brine_audit *audit) {
  if (!audit)
    return true;
  if (--audit->references > 0)
    return false;
  database_free(&audit->db);
  free((void *)audit->policy);
  free(audit->devices.items);
  free(audit);
  return true;
}

void brine_cancel(brine_audit *audit) {
  audit->cancelled = true;
}

uint64_t blurred_rank(uint64_t rank) {
  uint64_t power = 10; /* "1" would name the first guess */
  while (power < rank && power <= UINT64_MAX / 10)
    power *= 10;
  return power;
}

brine_verdict account_verdict(const database *db, const account *entry) {
  if (entry->verdict != BRINE_UNTESTED || entry->hash == NO_HASH)
    return entry->verdict;
  const outcome *result = &db->hashes.items[entry->hash].result;
  if (result->weak)
    return BRINE_WEAK;
  return result->guesses > 0 && !result->reason ? BRINE_SURVIVED : BRINE_UNTESTED;
}

static const char *why_untested(const brine_audit *audit, const outcome *result) {
  if (result->reason)
    return result->reason;
  return audit->guessed ? "the run ended before any guess was tested" : "inspected without guessing";
}

brine_account brine_get_account(const brine_audit *audit, size_t index) {
  const database *db = &audit->db;
  const account *entry = &db->accounts.items[index];
  brine_account out = {.file = db->inputs.items[entry->input].name,
                       .line = entry->line,
                       .name = entry->name,
                       .scheme = entry->scheme ? scheme_name(entry->scheme) : nullptr,
                       .verdict = account_verdict(db, entry),
                       .reason = entry->reason,
                       .locked = entry->locked,
                       .findings = entry->findings,
                       .change = entry->change};
  if (entry->hash == NO_HASH)
    return out;

  const stored_hash *hash = &db->hashes.items[entry->hash];
  out.parameter_count = scheme_parameters(entry->scheme, &hash->spec, out.parameters);
  out.guesses = hash->result.guesses;
  out.device = hash->result.device;
  if (out.verdict == BRINE_UNTESTED)
    out.reason = why_untested(audit, &hash->result);
  if (out.verdict != BRINE_WEAK)
    return out;

  out.origin = hash->result.origin;
  out.unconfirmed = hash->result.unconfirmed;
  out.password_group = hash->result.shares_password ? hash->result.password_group : 0;
  if (audit->revealed && hash->result.password) {
    out.password = hash->result.password;
    out.password_size = hash->result.password_size;
  } else {
    out.guesses = blurred_rank(out.guesses);
  }
  return out;
}

brine_summary brine_get_summary(const brine_audit *audit) {
  const database *db = &audit->db;
  brine_summary summary = {.accounts = db->accounts.count,
                           .inputs = db->inputs.items,
                           .input_count = db->inputs.count,
                           .policy = audit->policy_name,
                           .guessed = audit->guessed,
                           .interrupted = audit->interrupted,
                           .revealed = audit->revealed,
                           .evaluations = audit->evaluations,
                           .seconds = audit->seconds,
                           .devices = {audit->devices.items, audit->devices.count}};
  for (size_t i = 0; i < db->accounts.count; i++) {
    const account *entry = &db->accounts.items[i];
    summary.verdicts[account_verdict(db, entry)]++;
    for (unsigned finding = 0; finding < BRINE_FINDING_COUNT; finding++)
      summary.findings[finding] += entry->findings >> finding & 1;
  }
  return summary;
}
