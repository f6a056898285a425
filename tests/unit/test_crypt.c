/* The hashes that go through a library, with hashes that libxcrypt itself wrote. */
#include "planted.h"

#include "base/number.h"
#include "scheme/scheme.h"

#include <crypt.h>

static const char *const settings[] = {
    "$1$salt",
    "$1$",
    "$5$rounds=1000$salt",
    "$6$rounds=1001$sixteen.chars+~%",
    "$6$",
    "$y$j75$salt",
    "$y$j65/.$",
    "$y$j65./$s.",
    "$y$.65$salt",
    "$y$/65$salt",
    "$gy$j65$salt",
    "$7$46..../....salt",
    "$7$46..../0...",
    "$sha1$20$salt",
    "$md5$salt$",
    "$md5$salt$x",
    "$md5,rounds=1$salt$",
    "$3$",
};

static hash_spec parsed_hash(const char *text, arena *memory) {
  const password_field field = {FORM_TEXT, {bytes_of(arena_copy(memory, bytes_of(text)))}};
  parsed_field parsed;
  assert_true(scheme_parse(&field, memory, &parsed));
  if (parsed.kind != FIELD_HASH)
    fail_msg("%s: %s", text, parsed.reason);
  return parsed.hash;
}

static hash_spec library_hash(const char *setting, const char *password, arena *memory) {
  struct crypt_data room = {};
  if (!crypt_rn(password, setting, &room, sizeof room))
    fail_msg("libxcrypt refuses %s", setting);
  return parsed_hash(room.output, memory);
}

static void finds_planted_passwords_in_a_mixed_batch(void **line) {
  static const char *const passwords[] = {"", "tulip7", "p\xe4ss w\xc3\xb6rd"};
  trial t = {};
  for (uint32_t i = 0; i < COUNT_OF(passwords); i++) {
    trial_guess(&t, bytes_of(passwords[i]));
    for (size_t j = 0; j < COUNT_OF(settings); j++)
      trial_expect(&t, library_hash(settings[j], passwords[i], &t.memory), i);
  }
  trial_run(&t, *line);
  assert_int_equal(t.evaluations, COUNT_OF(passwords) * COUNT_OF(settings));
  trial_free(&t);
}

static void refused_guesses_neither_match_nor_count(void **line) {
  char longest[CRYPT_MAX_PASSPHRASE_SIZE + 1] = {};
  memset(longest, 'a', CRYPT_MAX_PASSPHRASE_SIZE);
  trial t = {};
  trial_guess(&t, (bytes)BYTES_LITERAL("tulip7\0x"));
  trial_guess(&t, bytes_of(longest));
  trial_expect(&t, library_hash("$1$salt", "tulip7", &t.memory), trial_guess(&t, bytes_of("tulip7")));
  trial_expect(&t, library_hash("$1$salt", longest + 1, &t.memory), trial_guess(&t, bytes_of(longest + 1)));
  trial_run(&t, *line);
  assert_int_equal(t.evaluations, 2);
  trial_free(&t);
}

static void assert_parser_agrees(const char *setting, arena *memory) {
  struct crypt_data room = {};
  const bool computed = crypt_rn("", setting, &room, sizeof room);
  char text[128];
  snprintf(text, sizeof text, "%s$%043d", setting, 0);
  parsed_field parsed;
  assert_true(scheme_parse(&(password_field){FORM_TEXT, {bytes_of(text)}}, memory, &parsed));
  if (computed != (parsed.kind == FIELD_HASH))
    fail_msg("%s: libxcrypt %s it", setting, computed ? "takes" : "refuses");
}

/* A refusal at run time would leave the setting's whole class untested. */
static void the_parser_takes_just_the_settings_that_the_library_does(void **line) {
  (void)line;
  static const char *const options[] = {"",   ".",  "..",  "./", ".0", ".5",
                                        "/.", "/0", "0..", "1.", "5.", "..."};
  static const char *const salts[] = {"", ".", "z/", "z2", "zzD", "zzE", "zzzz", "zzzz.", "a-"};
  arena memory = {};
  char setting[64];
  for (const char *n = "./0123"; *n; n++) {
    for (const char *flavour = "./0ij"; *flavour; flavour++)
      for (size_t i = 0; i < COUNT_OF(options); i++) {
        snprintf(setting, sizeof setting, "$y$%c%c/%s$salt", *flavour, *n, options[i]);
        assert_parser_agrees(setting, &memory);
      }
    for (unsigned i = 0; i < 9; i++) {
      snprintf(setting, sizeof setting, "$7$%c%c....%c....salt", *n, "./0"[i / 3], "./0"[i % 3]);
      assert_parser_agrees(setting, &memory);
    }
  }
  for (size_t i = 0; i < COUNT_OF(salts); i++) {
    snprintf(setting, sizeof setting, "$y$j1/$%s", salts[i]);
    assert_parser_agrees(setting, &memory);
  }
  arena_free(&memory);
}

static void a_failed_call_refuses_the_batch(void **line) {
  arena memory = {};
  hash_spec hash = library_hash("$y$j65$salt", "tulip7", &memory);
  hash.salt = bytes_of("$y$jSz.....$salt$"); /* more memory than there are addresses */
  const uint64_t mark = 0;
  guess_block *guesses = guess_block_new(BRINE_ORIGIN_WORDLIST);
  batch work = {};
  const target against = {.hash = &hash, .marks = &mark, .mark_count = 1};
  assert_true(guess_block_add(guesses, bytes_of("tulip7")));
  assert_true(array_push(&work.spans, (span){.target = &against, .block = guesses, .count = 1}));

  queue_begin(*line, 0);
  assert_false(algorithm_of(&hash)->run(&work, *line));
  assert_int_equal(queue_end(*line).status, QUEUE_REFUSED);
  assert_int_equal(work.evaluations, 0);
  batch_free(&work);
  arena_free(&memory);
}

static void classes_and_shapes_follow_the_cost(void **line) {
  arena memory = {};
  const hash_spec small = library_hash("$y$j75$salt", "", &memory),
                  same = library_hash("$y$j75$tlas", "", &memory);
  const hash_spec slower = library_hash("$y$j75/.$salt", "", &memory);
  const algorithm *kind = algorithm_of(&small);
  assert_int_equal(kind->cost_class(&small), kind->cost_class(&same));
  assert_int_not_equal(kind->cost_class(&small), kind->cost_class(&slower));

  device_traits traits = *queue_traits(*line);
  assert_true(kind->shape(&small, &traits).pairs > 1);
  traits.memory = MIB;
  assert_int_equal(kind->shape(&small, &traits).pairs, 0);
  arena_free(&memory);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(finds_planted_passwords_in_a_mixed_batch),
      cmocka_unit_test(refused_guesses_neither_match_nor_count),
      cmocka_unit_test(the_parser_takes_just_the_settings_that_the_library_does),
      cmocka_unit_test(a_failed_call_refuses_the_batch),
      cmocka_unit_test(classes_and_shapes_follow_the_cost),
  };
  setenv("BRINE_TEST_DEVICES", "cpu", true); /* there is no kernel */
  return test_on_every_device(tests, COUNT_OF(tests));
}
