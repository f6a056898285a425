#include "planted.h"

#include "algorithm/bcrypt_key.h"
#include "base/number.h"
#include "scheme/scheme.h"

#include <crypt.h>

static hash_spec random_spec(uint64_t *seed, uint8_t salt[16], unsigned variant, uint32_t cost) {
  random_fill(seed, salt, 16);
  return (hash_spec){.algorithm = ALGORITHM_BCRYPT,
                     .variant = (uint8_t)variant,
                     .iterations = cost,
                     .salt = {salt, 16},
                     .digest = {.size = 23}};
}

static uint32_t add_random_guess(trial *t, uint64_t *seed, size_t size) {
  uint8_t guess[600];
  random_fill(seed, guess, size);
  return trial_guess(t, (bytes){guess, size});
}

/* More lanes than a group has on any device, and a last group that is not full. */
static void every_lane_of_a_shared_salt_finds_its_password(void **line) {
  uint64_t seed = 1;
  uint8_t salt[16];
  const hash_spec spec = random_spec(&seed, salt, BCRYPT_2B, 4);
  trial t = {};
  for (size_t size = 0; size < 77; size++)
    trial_plant(&t, spec, add_random_guess(&t, &seed, size));
  trial_run(&t, *line);
  assert_int_equal(t.evaluations, 77);
  trial_free(&t);
}

static void variants_share_a_batch(void **line) {
  static const size_t sizes[] = {0, 3, 71, 72, 73, 255, 300};
  uint64_t seed = 2;
  trial t = {};
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    add_random_guess(&t, &seed, sizes[i]);
  for (unsigned variant = BCRYPT_2B; variant <= BCRYPT_2; variant++) {
    uint8_t salt[16];
    const hash_spec spec = random_spec(&seed, salt, variant, 4);
    for (uint32_t guess = 0; guess < COUNT_OF(sizes); guess++)
      trial_plant(&t, spec, guess);
  }
  trial_run(&t, *line);
  assert_int_equal(t.evaluations, 4 * COUNT_OF(sizes));
  trial_free(&t);
}

static void all_readings_of_2a_are_found(void **line) {
  uint64_t seed = 3;
  uint8_t salt[16], digest[23];
  hash_spec spec = random_spec(&seed, salt, BCRYPT_2A, 4);
  trial t = {};
  trial_guess(&t, bytes_of("\xff\xff\xa3"));
  add_random_guess(&t, &seed, 255);
  add_random_guess(&t, &seed, 260);
  add_random_guess(&t, &seed, 512 + 70);
  spec.digest.data = digest;
  for (uint32_t guess = 0; guess < t.guesses->count; guess++) {
    for (uint32_t reading = 0; reading < BCRYPT_READINGS; reading++) {
      assert_true(
          bcrypt_reference(&spec, (attempt){guess_block_text(t.guesses, guess), {0}, reading}, digest));
      trial_expect(&t, spec, guess);
    }
  }
  trial_run(&t, *line);
  assert_int_equal(t.evaluations, 4);
  trial_free(&t);
}

static void states_survive_between_launches(void **line) {
  uint64_t seed = 4;
  uint8_t salt[16];
  const hash_spec spec = random_spec(&seed, salt, BCRYPT_2B, 9);
  trial t = {};
  for (size_t i = 0; i < 7; i++)
    add_random_guess(&t, &seed, 8);
  trial_plant(&t, spec, 0);
  trial_plant(&t, spec, 6);
  trial_run(&t, *line);
  trial_free(&t);
}

/* Mostly 0xff and other high bytes, where the variants differ. */
static void random_passwords_agree_with_libxcrypt(void **line) {
  static const char *const prefixes[] = {"$2a$", "$2b$", "$2x$", "$2y$"};
  uint64_t seed = 5;
  trial t = {};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
    for (size_t n = 0; n < 6; n++) {
      char password[12] = {}, setting[40];
      for (size_t j = random_below(&seed, sizeof password); j-- > 0;)
        password[j] = "\xff\xff\xff\xa3z"[random_below(&seed, 5)];
      snprintf(setting, sizeof setting, "%s04$abcdefghijklmnopqrstuu", prefixes[i]);
      struct crypt_data room = {};
      parsed_field parsed;
      assert_true(scheme_parse(&(password_field){.parts = {bytes_of(crypt_r(password, setting, &room))}},
                               &t.memory, &parsed));
      assert_int_equal(parsed.kind, FIELD_HASH);
      trial_expect(&t, parsed.hash, trial_guess(&t, bytes_of(password)));
    }
  }
  trial_run(&t, *line);
  trial_free(&t);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_lane_of_a_shared_salt_finds_its_password),
      cmocka_unit_test(variants_share_a_batch),
      cmocka_unit_test(all_readings_of_2a_are_found),
      cmocka_unit_test(states_survive_between_launches),
      cmocka_unit_test(random_passwords_agree_with_libxcrypt),
  };
  return test_on_every_device(tests, COUNT_OF(tests));
}
