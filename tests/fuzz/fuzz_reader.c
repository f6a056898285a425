/* Any bytes as a password database: once as Brine finds them, and once with options that the bytes pick. */
#include "fuzz.h"

#include "base/lookup.h"
#include "brine.h"

static void read_and_check(bytes input, const brine_input_options *options) {
  brine_error error = {""};
  brine_audit *audit = brine_new(&error);
  require(audit);
  const bool is_read = brine_read_memory(audit, "input", input.data, input.size, options, &error);
  const brine_summary summary = brine_get_summary(audit);
  if (is_read)
    require(summary.input_count == 1 && summary.accounts > 0 &&
            summary.inputs[0].accounts == summary.accounts);
  else
    require(summary.input_count == 0 && summary.accounts == 0 && strstr(error.message, "input"));

  for (size_t i = 0; i < summary.accounts; i++) {
    const brine_account account = brine_get_account(audit, i);
    const bool needs_reason = account.verdict == BRINE_MALFORMED || account.verdict == BRINE_UNSUPPORTED;
    require(account.line > 0 && (account.reason || !needs_reason));
  }
  brine_free(audit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const formats[] = {"lines", "csv", "tsv", "psql", "json", "jsonl", "ldif", "sql"};
  static const char *const fields[] = {nullptr, nullptr, nullptr, "1", "3", "password", "users.email"};
  const bytes input = {data, size};
  const uint64_t code = lookup_code(input, 0);
  read_and_check(input, nullptr);
  read_and_check(input, &(brine_input_options){formats[code % COUNT_OF(formats)],
                                               fields[(code >> 16) % COUNT_OF(fields)],
                                               fields[(code >> 32) % COUNT_OF(fields)]});
  return 0;
}
