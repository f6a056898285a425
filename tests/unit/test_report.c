/* Escaping, and reports as a program asks for them. tests/cli has their contents. */
#include "unit.h"

#include "base/bytes.h"
#include "brine.h"

#include <stdlib.h>
#include <unistr.h>

static void escaping_keeps_text_and_defuses_the_rest(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"DOMAIN\\Zo\xc3\xab \xe6\x9d\x8e", "DOMAIN\\Zo\xc3\xab \xe6\x9d\x8e"},
      {"\x1b[2J\n\x7f", "\\x1b[2J\\x0a\\x7f"},
      {"\xc2\x9b", "\\u{9b}"},
      {"\xe2\x80\x8f", "\\u{200f}"},
      {"\xc0\xaf", "\\xc0\\xaf"},          /* overlong */
      {"\xed\xa0\x80", "\\xed\\xa0\\x80"}, /* a surrogate */
      {"\xe6\x9d", "\\xe6\\x9d"},          /* cut short */
  };
  char out[64];
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_string_equal(brine_escape(cases[i][0], out, sizeof out), cases[i][1]);
}

static void escaped_text_is_valid_wherever_it_is_cut(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int round = 0; round < 20000; round++) {
    char text[24] = "", whole[256], again[256];
    random_fill(&seed, (uint8_t *)text, sizeof text - 1);
    const size_t size = 1 + random_below(&seed, 80);
    char *cut = test_malloc(size);
    const size_t length = strlen(brine_escape(text, cut, size));
    assert_null(u8_check((const uint8_t *)cut, length));
    assert_int_equal(strncmp(brine_escape(text, whole, sizeof whole), cut, length), 0);
    assert_string_equal(brine_escape(whole, again, sizeof again), whole);
    test_free(cut);
  }
}

static void every_format_takes_an_empty_audit_and_reports_a_full_disk(void **state) {
  (void)state;
  brine_error error;
  brine_audit *audit = brine_new(&error);
  for (brine_report_options options = {}; options.format <= BRINE_HTML; options.format++) {
    FILE *scratch = tmpfile(), *full = fopen("/dev/full", "w");
    assert_true(scratch && full);
    assert_true(brine_write_report(audit, &options, scratch, &error));
    assert_true(ftell(scratch) > 0);
    assert_false(brine_write_report(audit, &options, full, &error));
    assert_non_null(strstr(error.message, "No space left"));
    fclose(scratch);
    fclose(full);
  }
  assert_false(brine_write_report(audit, &(brine_report_options){.format = BRINE_HTML + 1}, stdout, &error));
  brine_free(audit);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(escaping_keeps_text_and_defuses_the_rest),
      cmocka_unit_test(escaped_text_is_valid_wherever_it_is_cut),
      cmocka_unit_test(every_format_takes_an_empty_audit_and_reports_a_full_disk),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
