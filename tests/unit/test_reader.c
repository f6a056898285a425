/* What of reading the command does not show. tests/cli/test_inputs.py has the rest. */
#include "database/audit.h"
#include "unit.h"

#define HASH "$2b$04$gnvDQt8sHKRCPMb1cdvIkO2rl.MpNBmJlKmO.FNbuUG2SJJ5Ntpse"
#define OTHER_HASH "$2b$04$foOkxpHS7fz0slw0S.oKwuBiwExQAQEcRLcuwNJF5xBYmccXPSc12"

static bool read_text(brine_audit *audit, const char *text) {
  brine_error error;
  return brine_read_memory(audit, "text", text, strlen(text), nullptr, &error);
}

static void names_and_addresses_are_kept_for_guessing(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"ada:" HASH ":1:1:Ada Quill,Room 1:/home/ada:/bin/sh", "Ada Quill,Room 1"},
      {"ada:" HASH ":1:1:staff:0:0:Ada Quill:/home/ada:/bin/sh", "Ada Quill"},
      {"login,Full name,notes,password,mail\nada,Ada Quill,private," HASH ",aq@example.org",
       "Ada Quill\naq@example.org"},
      {"ada," HASH ",aq@example.org", "aq@example.org"},
      {"{\"login\":\"ada\",\"profile\":{\"name\":\"Ada Quill\"},\"team\":{\"name\":\"Ops\"},"
       "\"emails\":[{\"address\":\"aq@example.org\"}],\"password\":\"" HASH "\"}",
       "Ada Quill\naq@example.org"},
      {"dn: uid=ada\nuid: ada\ncn: Ada Quill\nsn:: UXVpbGw=\nuserPassword: " HASH, "Ada Quill\nQuill"},
      {"INSERT INTO `t` (login, last_name, pass) VALUES ('ada', 'O\\'Quill', '" HASH "');", "O'Quill"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    brine_error error;
    brine_audit *audit = brine_new(&error);
    assert_true(read_text(audit, cases[i][0]));
    assert_int_equal(audit->db.accounts.count, 1);
    assert_string_equal(audit->db.accounts.items[0].name, "ada");
    assert_string_equal(audit->db.accounts.items[0].about, cases[i][1]);
    brine_free(audit);
  }
}

static void an_input_that_fails_leaves_nothing_behind(void **state) {
  (void)state;
  brine_error error;
  brine_audit *audit = brine_new(&error);
  assert_true(read_text(audit, "ada:" HASH));
  assert_false(read_text(audit, "user,hash,hash2\nbo," OTHER_HASH ",\ncy," HASH "," OTHER_HASH));
  assert_int_equal(audit->db.inputs.count, 1);
  assert_int_equal(audit->db.accounts.count, 1);
  assert_int_equal(audit->db.hashes.count, 1);

  assert_true(read_text(audit, "bo:" OTHER_HASH "\ncy:" OTHER_HASH));
  assert_int_equal(audit->db.hashes.count, 2);
  assert_int_equal(audit->db.accounts.items[2].hash, 1);
  brine_free(audit);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(names_and_addresses_are_kept_for_guessing),
      cmocka_unit_test(an_input_that_fails_leaves_nothing_behind),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
