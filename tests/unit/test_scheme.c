/* From a password field to a hash: every vector and example, and what is not a hash. */
#include "unit.h"

#include "scheme_laws.h"

#include <jansson.h>

#define BCRYPT_END "u8jzPde0IgxLd6GncfBAeeCxhAIyr3vU78JwM7hcipA947tnsqJy2"
#define BCRYPT "$2b$05$" BCRYPT_END
#define ARGON2_END "$UJ/cZZxHFWTSd7TqsIIV3w$SMGQJS6OsxX3WkFfiSGG+g"
#define KEY "hD5QiqFBBynl7PU4ePONnGG8Zr/1MkhULQf5D9QhCKc="
#define CRYPT_22 "rvjic4dhZi0.FGzLSm7tD/"
#define CRYPT_43 "uYvDsjmRSC9ocClg1VyKMZCZw9gko6tnTKvBqflwzz1"

static bytes member(const json_t *object, const char *name, arena *memory) {
  return bytes_of(arena_copy(memory, bytes_of(json_string_value(json_object_get(object, name)))));
}

/* Keycloak's and Gitea's fields come as one JSON object, as in the corpus. */
static password_field field_of(const char *text, arena *memory) {
  if (strncmp(text, "{\"", 2) != 0)
    return (password_field){FORM_TEXT, {bytes_of(text)}};
  json_t *object = json_loads(text, 0, nullptr);
  assert_non_null(object);
  const password_field field =
      json_object_get(object, "secretData")
          ? (password_field){FORM_KEYCLOAK,
                             {member(object, "secretData", memory), member(object, "credentialData", memory)}}
          : (password_field){FORM_GITEA,
                             {member(object, "passwd", memory), member(object, "salt", memory),
                              member(object, "passwd_hash_algo", memory)}};
  json_decref(object);
  return field;
}

static parsed_field parse(const char *text, arena *memory) {
  const password_field field = field_of(text, memory);
  parsed_field parsed;
  assert_true(scheme_parse(&field, memory, &parsed));
  return parsed;
}

static bool opens(const hash_spec *hash, bytes password) {
  uint8_t digest[MAX_PART_SIZE];
  for (uint32_t reading = 0; reading == 0 || reading < algorithm_of(hash)->readings; reading++)
    if (algorithm_confirm(hash, (attempt){.password = password, .reading = reading}, digest) &&
        memcmp(digest, hash->digest.data, hash->digest.size) == 0)
      return true;
  return false;
}

static void every_vector_opens_with_its_password(void **memory) {
  FILE *file = fopen(CORPUS "/vectors.tsv", "r");
  assert_non_null(file);
  char line[4096];
  size_t count = 0;
  for (; fgets(line, sizeof line, file); count++) {
    char *columns[6], *rest = line;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
      columns[i] = strsep(&rest, "\t\n");
    if (count == 0)
      continue;
    uint8_t password[sizeof line];
    size_t size;
    assert_int_equal(encoding_decode(&as_hex, bytes_of(columns[5]), password, &size), DECODED);
    const parsed_field parsed = parse(columns[4], *memory);
    if (parsed.kind != FIELD_HASH || !opens(&parsed.hash, (bytes){password, size}))
      fail_msg("%s: %s", columns[4], parsed.reason ? parsed.reason : "wrong digest");
  }
  fclose(file);
  assert_true(count > 400);
}

static void every_listed_example_is_what_its_row_says(void **memory) {
  brine_scheme listed;
  for (size_t i = 0; brine_get_scheme(i, &listed); i++) {
    const parsed_field parsed = parse(listed.example, *memory);
    if (parsed.kind != (listed.testable ? FIELD_HASH : FIELD_UNSUPPORTED) || !parsed.scheme)
      fail_msg("%s: %s", listed.example, parsed.reason);
    if (strcmp(listed.name, "any") != 0)
      assert_ptr_equal(parsed.scheme, scheme_named(listed.name));
    const char *password = strcmp(listed.name, "bigcrypt") == 0 ? "example, but longer" : "example";
    if (listed.testable && !opens(&parsed.hash, bytes_of(password)))
      fail_msg("%s does not open", listed.example);
  }
}

static void parameters_have_their_names(void **memory) {
  static const char *const cases[][2] = {
      {BCRYPT, "bcrypt cost=5"},
      {"$argon2id$v=19$p=4,t=1000000000,m=67108864" ARGON2_END, "argon2id m=67108864 t=1000000000 p=4"},
      {"pbkdf2_sha256$1000000000$salt$" KEY, "pbkdf2-sha256 iterations=1000000000"},
      {"q8o82yYHEyXhs", "descrypt"},
      {"_J9..yhaEwfg2TgeRYCI", "bsdicrypt rounds=725"},
      {"$5$salt$" CRYPT_43, "sha256crypt rounds=5000"},
      {"$md5,rounds=904$salt$$" CRYPT_22, "sunmd5 rounds=5000"},
      {"$y$j9T$$" CRYPT_43, "yescrypt N=4096 r=32 p=1"},
      {"$y$jCkD./$$" CRYPT_43, "yescrypt N=32768 r=64 p=3"},
      {"$7$C6..../0...salt$" CRYPT_43, "scrypt N=16384 r=8 p=129"},
      {"$P$Bsaltsalt" CRYPT_22, "phpass cost=13"},
      {"{ssha}AnlQfXzrmEKywEP3gjaeqAsnXzYAAAAA", "salted-sha1"},
      {"{\"passwd\":\"0011223344556677\",\"salt\":\"auajAWU1Dd\",\"passwd_hash_algo\":\"scrypt$65536$16$2$"
       "8\"}",
       "scrypt N=65536 r=16 p=2"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const parsed_field parsed = parse(cases[i][0], *memory);
    if (parsed.kind == FIELD_MALFORMED || !parsed.scheme)
      fail_msg("%s: %s", cases[i][0], parsed.reason);
    brine_parameter parameters[BRINE_MAX_PARAMETERS];
    char text[200];
    int size = sprintf(text, "%s", scheme_name(parsed.scheme));
    for (size_t j = 0; j < scheme_parameters(parsed.scheme, &parsed.hash, parameters); j++)
      size += sprintf(text + size, " %s=%llu", parameters[j].name, (unsigned long long)parameters[j].value);
    assert_string_equal(text, cases[i][1]);
  }
}

static void malformed_hashes_name_their_cause(void **memory) {
  static const char *const cases[][2] = {
      {"$2b$03$" BCRYPT_END, "from 04 to 31"},
      {"$2b$37$" BCRYPT_END, "from 04 to 31"},
      {"$2b$5$" BCRYPT_END, "two digits"},
      {"$2c$05$" BCRYPT_END, "revision"},
      {"$2b$05$u8jzPde0IgxLd6GncfBAee", "digest is missing"},
      {"$2b$05$u8jzPde0IgxLd6GncfBAeeCxhAIyr3vU78JwM7hcipA947tnsqJy", "digest is cut short"},
      {"$2b$05$u8jzPde0IgxLd6GncfBAeeCxhAIyr3vU78JwM7hcipA947tnsq\xffy2", "digest has a character"},
      {"$2b$05$u8jzPde0IgxLd6Gncf+AeeCxhAIyr3vU78JwM7hcipA947tnsqJy2", "salt has a character"},
      {BCRYPT "2", "digest is too long"},
      {"{bcrypt}hunter2", "label"},
      {"{bcrypt}{bcrypt}" BCRYPT, "label"},
      {"$argon2id$v=19$m=0,t=3,p=1" ARGON2_END, "m must be from"},
      {"$argon2id$v=19$m=18446744073709555712,t=3,p=1" ARGON2_END, "m must be from"},
      {"$argon2id$v=19$m=64,t=0,p=1" ARGON2_END, "t must be from"},
      {"$argon2id$v=19$m=64,t=1,p=0" ARGON2_END, "p must be from"},
      {"$argon2id$v=19$m=64,t=1,p=9" ARGON2_END, "8 times"},
      {"$argon2id$v=19$m=64,t=1" ARGON2_END, "is missing"},
      {"$argon2id$v=19$m=64,t=1,p=1,t=2" ARGON2_END, "twice"},
      {"$argon2id$v=19$m=64,t=1,p=1,q=2" ARGON2_END, "parameters must be"},
      {"$argon2id$v=17$m=64,t=1,p=1" ARGON2_END, "16 or 19"},
      {"$argon2id$v=19$m=64,t=1,p=1$UJ/cZZxHFWTSd7TqsIIV3w", "digest is missing"},
      {"$argon2id$v=19$m=64,t=1,p=1$c2FsdA$SMGQJS6OsxX3WkFfiSGG+g", "at least 8 bytes"},
      {"$argon2id$v=19$m=64,t=1,p=1$UJ/cZZxHFWTSd7TqsIIV3w$SMGQJS6OsxX3WkFfiSGG+", "badly encoded"},
      {"pbkdf2_sha256$0$salt$" KEY, "iteration count"},
      {"pbkdf2_sha256$-1$salt$" KEY, "iteration count"},
      {"pbkdf2_sha256$2147483648$salt$" KEY, "iteration count"},
      {"pbkdf2_sha256$1000$salt$", "digest is missing"},
      {"pbkdf2_sha256$1000$sa\x01t$" KEY, "salt has a character"},
      {"pbkdf2_sha1$1000$salt$" KEY, "digest is too long"},
      {"sha256:1000:c2Fsd:" KEY, "salt is cut short"},
      {"sha256:1000:c2FsdA==:c2FsdA==", "digest is cut short"},
      {"SCRAM-SHA-256$4096:c2FsdA==$" KEY, "digest is missing"},
      {"AQAAAAIAAAPo/////wNKKVdRWB5KEX6GArd0tTi41zXlovUkRX4jfG4A2mDjHMMcULARavx9OmEDXLm+ag==", "cut short"},
      {"AQAAAAMAAAPoAAAAEANKKVdRWB5KEX6GArd0tTi41zXlovUkRX4jfG4A2mDjHMMcULARavx9OmEDXLm+ag==", "0, 1 or 2"},
      {"q#o82yYHEyXhs", "salt has a character"},
      {"_....yhaEwfg2TgeRYCI", "must not be zero"},
      {"_J9..yhaEwfg2TgeRY", "digest is cut short"},
      {"$1$ninechars$" CRYPT_22, "longer than 8"},
      {"$1$salt$rvjic4dhZi0.FGzLSm7tDz", "no hash can end in"},
      {"$5$rounds=999$salt$" CRYPT_43, "from 1,000"},
      {"$5$rounds=01000$salt$" CRYPT_43, "leading zero"},
      {"$6$salt$" CRYPT_43, "digest is cut short"},
      {"$y$j9$salt$" CRYPT_43, "parameters are cut short"},
      {"$y$jST$salt$" CRYPT_43, "1 TiB"},
      {"$y$j9T$sz$" CRYPT_43, "salt is cut short"},
      {"$7$C...../....salt$" CRYPT_43, "r times p"},
      {"scrypt:1000:8:1$salt$00", "power of two"},
      {"{SHA}AnlQfXzrmEKywEP3", "digest is cut short"},
      {"{\"secretData\":\"[\",\"credentialData\":\"{}\"}", "secretData is not"},
      {"{\"passwd\":\"0011\",\"salt\":\"auajAWU1Dd\",\"passwd_hash_algo\":\"pbkdf2\"}",
       "digest is cut short"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const parsed_field parsed = parse(cases[i][0], *memory);
    if (parsed.kind != FIELD_MALFORMED || !strstr(parsed.reason, cases[i][1]))
      fail_msg("%s: kind %d, %s", cases[i][0], parsed.kind, parsed.reason ? parsed.reason : "no reason");
  }
}

static void sizes_past_the_limits_are_malformed(void **memory) {
  static char text[MAX_HASH_TEXT + 2];
  sprintf(text, "pbkdf2_sha256$1$%0*d$" KEY, MAX_PART_SIZE, 0);
  assert_int_equal(parse(text, *memory).kind, FIELD_HASH);
  sprintf(text, "pbkdf2_sha256$1$%0*d$" KEY, MAX_PART_SIZE + 1, 0);
  assert_string_equal(parse(text, *memory).reason, "the salt is longer than 1,024 bytes");
  memset(text, 'a', MAX_HASH_TEXT + 1);
  assert_int_equal(parse(text, *memory).kind, FIELD_MALFORMED);
}

static void assert_kinds(const char *const *texts, size_t count, field_kind kind, bool locked,
                         arena *memory) {
  for (size_t i = 0; i < count; i++) {
    const parsed_field parsed = parse(texts[i], memory);
    if (parsed.kind != kind || parsed.locked != locked)
      fail_msg("\"%s\": kind %d, locked %d", texts[i], parsed.kind, parsed.locked);
  }
}

static void locks_labels_and_padding_come_off(void **memory) {
  static const char *const locked[] = {"!" BCRYPT,          "!!" BCRYPT,       "*LK*" BCRYPT,
                                       "*LOCKED*" BCRYPT,   "*" BCRYPT,        "!q8o82yYHEyXhs",
                                       "*LK*q8o82yYHEyXhs", "{CRYPT}!" BCRYPT, "!{CRYPT}" BCRYPT};
  static const char *const open[] = {"{crypt}" BCRYPT, " " BCRYPT "  ", "q8o82yYHEyXhs,QVHN",
                                     "{CRYPT}$y$j9T$$" CRYPT_43};
  assert_kinds(locked, COUNT_OF(locked), FIELD_HASH, true, *memory);
  assert_kinds(open, COUNT_OF(open), FIELD_HASH, false, *memory);
}

static void fields_with_no_hash(void **memory) {
  static const char *const empty[] = {"", ",.."};
  static const char *const disabled[] = {"*",        "!",
                                         "!!",       "!*",
                                         "x",        "NP",
                                         "*NP*",     "*LK*",
                                         "*LK*NP",   "*************",
                                         "*0",       "NULL",
                                         "{CRYPT}*", "{crypt}x",
                                         "*,..",     "x,Bw",
                                         "NP,..",    "!Zk3Jw1XyqT0aB7cD9eF2gH4iJ6kL8mN5oP1qR3sT"};
  static const char *const unknown[] = {"Administrator",
                                        "hunter2",
                                        " ",
                                        "K",
                                        "$9$abc$def",
                                        "{CRYPT}",
                                        "$25.00",
                                        "_apt",
                                        ("$6$a;b$" CRYPT_43 CRYPT_43),
                                        ("$y$j9T5.$salt$" CRYPT_43)};
  assert_kinds(empty, COUNT_OF(empty), FIELD_EMPTY, false, *memory);
  assert_kinds(disabled, COUNT_OF(disabled), FIELD_DISABLED, false, *memory);
  assert_kinds(unknown, COUNT_OF(unknown), FIELD_UNSUPPORTED, false, *memory);
  assert_int_equal(parse("!hunter2", *memory).kind, FIELD_UNSUPPORTED);

  parsed_field parsed;
  assert_true(scheme_parse(&(password_field){}, *memory, &parsed));
  assert_int_equal(parsed.kind, FIELD_DISABLED);
}

static void clear_text_is_named_but_not_kept(void **memory) {
  const parsed_field parsed = parse("{PLAIN}hunter2", *memory);
  assert_string_equal(scheme_name(parsed.scheme), "plaintext");
  assert_int_equal(parsed.hash.digest.size + parsed.hash.salt.size + parsed.hash.extra.size, 0);
}

static void likeness_tells_columns_apart(void **state) {
  (void)state;
  static const struct {
    const char *text;
    hash_likeness likeness;
  } cases[] = {
      {BCRYPT, LIKE_HASH},
      {"!" BCRYPT, LIKE_HASH},
      {"{SHA}AnlQfXzrmEKywEP3gjaeqAsnXzY=", LIKE_HASH},
      {"AM5dlcewTNlcavNZ6AuTnS1c9AyHK5qsCkCTVzSmDD2Je0SwrF4V7AdzqahuCvPuog==", LIKE_HASH},
      {"$2b$37$" BCRYPT_END, LIKE_BROKEN},
      {"q8o82yYHEyXhs", LIKE_MAYBE},
      {"d41d8cd98f00b204e9800998ecf8427e", LIKE_MAYBE},
      {"Administrator", LIKE_NOTHING},
      {"a@example.com", LIKE_NOTHING},
      {"_systemd-timesyncd-x", LIKE_NOTHING},
      {"argon2", LIKE_NOTHING},
      {"$25", LIKE_NOTHING},
      {"*", LIKE_NOTHING},
      {"", LIKE_NOTHING},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    if (scheme_likeness(bytes_of(cases[i].text)) != cases[i].likeness)
      fail_msg("\"%s\": likeness %d", cases[i].text, scheme_likeness(bytes_of(cases[i].text)));
}

/* Changes, adds or drops a byte near the start, or cuts the text. The copy is exact, for ASan's sake. */
static bytes damaged(bytes text, uint64_t *seed) {
  static const char likely[] = "$$,:=./019AZaz!*\\ ";
  const size_t at =
      random_below(seed, 1 + (uint32_t)(random_below(seed, 2) ? text.size : bytes_first(text, 24).size));
  const size_t added = random_below(seed, 4) > 0;
  const size_t dropped = random_below(seed, 8) == 0 ? text.size : random_below(seed, 4) > 0;
  const bytes tail = bytes_after(text, bytes_first(text, at + dropped).size);
  const size_t size = at + added + tail.size;
  uint8_t *copy = malloc(size > 0 ? size : 1);
  memcpy(copy, text.data, at);
  memset(copy + at,
         random_below(seed, 4) ? likely[random_below(seed, sizeof likely)] : (int)random_below(seed, 256),
         added);
  memcpy(copy + at + added, tail.data, tail.size);
  return (bytes){copy, size};
}

static void damaged_examples_keep_the_laws(void **memory) {
  uint64_t seed = 1;
  arena scratch = {};
  brine_scheme listed;
  for (size_t i = 0; brine_get_scheme(i, &listed); i++) {
    const password_field whole = field_of(listed.example, *memory);
    for (unsigned round = 0; round < 200; round++) {
      password_field field = whole;
      bytes *part = &field.parts[random_below(&seed, whole.parts[2].data ? 3 : whole.parts[1].data ? 2 : 1)];
      const bytes copy = damaged(*part, &seed);
      *part = copy;
      const char *law = broken_law(&field, &scratch);
      if (law)
        fail_msg("%.*s breaks: %s", (int)copy.size, (const char *)copy.data, law);
      free((void *)copy.data);
    }
  }
  arena_free(&scratch);
}

int main(void) {
  arena memory = {};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(every_vector_opens_with_its_password, &memory),
      cmocka_unit_test_prestate(every_listed_example_is_what_its_row_says, &memory),
      cmocka_unit_test_prestate(parameters_have_their_names, &memory),
      cmocka_unit_test_prestate(malformed_hashes_name_their_cause, &memory),
      cmocka_unit_test_prestate(sizes_past_the_limits_are_malformed, &memory),
      cmocka_unit_test_prestate(locks_labels_and_padding_come_off, &memory),
      cmocka_unit_test_prestate(fields_with_no_hash, &memory),
      cmocka_unit_test_prestate(clear_text_is_named_but_not_kept, &memory),
      cmocka_unit_test(likeness_tells_columns_apart),
      cmocka_unit_test_prestate(damaged_examples_keep_the_laws, &memory),
  };
  const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
  arena_free(&memory);
  return failures;
}
