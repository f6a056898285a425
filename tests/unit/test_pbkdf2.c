#include "planted.h"

static const struct {
  algorithm_id id;
  size_t digest_size, block_size;
} functions[] = {
    {ALGORITHM_PBKDF2_SHA1, 20, 64}, {ALGORITHM_PBKDF2_SHA256, 32, 64}, {ALGORITHM_PBKDF2_SHA512, 64, 128}};

static bytes random_bytes(trial *t, uint64_t *seed, size_t size) {
  uint8_t *data = arena_take(&t->memory, size + 1);
  random_fill(seed, data, size);
  return (bytes){data, size};
}

static hash_spec spec_of(size_t function, uint32_t iterations, bytes salt) {
  return (hash_spec){.algorithm = (uint8_t)functions[function].id,
                     .iterations = iterations,
                     .salt = salt,
                     .digest = {.size = functions[function].digest_size}};
}

/* Also checks that every pair was counted once. */
static void finish(trial *t, queue *line, size_t targets) {
  trial_run(t, line);
  assert_int_equal(t->evaluations, targets * t->guesses->count);
  trial_free(t);
}

static void published_vectors(void **line) {
  static const struct {
    size_t function;
    uint8_t variant;
    uint32_t iterations;
    bytes password, salt, digest;
  } vectors[] = {
      /* RFC 6070. The command's tests have its vector of 16,777,216 iterations. */
      {0, PBKDF2_PLAIN, 1, BYTES_LITERAL("password"), BYTES_LITERAL("salt"),
       BYTES_LITERAL("\x0c\x60\xc8\x0f\x96\x1f\x0e\x71\xf3\xa9\xb5\x24\xaf\x60\x12\x06\x2f\xe0\x37\xa6")},
      {0, PBKDF2_PLAIN, 2, BYTES_LITERAL("password"), BYTES_LITERAL("salt"),
       BYTES_LITERAL("\xea\x6c\x01\x4d\xc7\x2d\x6f\x8c\xcd\x1e\xd9\x2a\xce\x1d\x41\xf0\xd8\xde\x89\x57")},
      {0, PBKDF2_PLAIN, 4096, BYTES_LITERAL("password"), BYTES_LITERAL("salt"),
       BYTES_LITERAL("\x4b\x00\x79\x01\xb7\x65\x48\x9a\xbe\xad\x49\xd9\x26\xf7\x21\xd0\x65\xa4\x29\xc1")},
      {0, PBKDF2_PLAIN, 4096, BYTES_LITERAL("passwordPASSWORDpassword"),
       BYTES_LITERAL("saltSALTsaltSALTsaltSALTsaltSALTsalt"),
       BYTES_LITERAL("\x3d\x2e\xec\x4f\xe4\x1c\x84\x9b\x80\xc8\xd8\x36\x62\xc0\xe4\x4a\x8b\x29\x1a\x96\x4c"
                     "\xf2\xf0\x70\x38")},
      {0, PBKDF2_PLAIN, 4096, BYTES_LITERAL("pass\0word"), BYTES_LITERAL("sa\0lt"),
       BYTES_LITERAL("\x56\xfa\x6a\xa7\x55\x48\x09\x9d\xcc\x37\xd7\xf0\x34\x25\xe0\xc3")},
      /* RFC 7914, cut to 20 bytes. */
      {1, PBKDF2_PLAIN, 1, BYTES_LITERAL("passwd"), BYTES_LITERAL("salt"),
       BYTES_LITERAL("\x55\xac\x04\x6e\x56\xe3\x08\x9f\xec\x16\x91\xc2\x25\x44\xb6\x05\xf9\x41\x85\x21")},
      /* The stored key behind RFC 5802's example. */
      {0, PBKDF2_SCRAM, 4096, BYTES_LITERAL("pencil"),
       BYTES_LITERAL("\x41\x25\xc2\x47\xe4\x3a\xb1\xe9\x3c\x6d\xff\x76"),
       BYTES_LITERAL("\xe9\xd9\x46\x60\xc3\x9d\x65\xc3\x8f\xba\xd9\x1c\x35\x8f\x14\xda\x0e\xef\x2b\xd6")},
  };
  for (size_t i = 0; i < COUNT_OF(vectors); i++) {
    hash_spec spec = spec_of(vectors[i].function, vectors[i].iterations, vectors[i].salt);
    spec.variant = vectors[i].variant;
    spec.digest = vectors[i].digest;
    uint8_t digest[64];
    assert_true(algorithm_confirm(&spec, (attempt){.password = vectors[i].password}, digest));
    assert_memory_equal(digest, spec.digest.data, spec.digest.size);
    trial t = {};
    trial_expect(&t, spec, trial_guess(&t, vectors[i].password));
    finish(&t, *line, 1);
  }
}

/* Each lane of several groups, with the last one not full. */
static void every_password_length(void **line) {
  uint64_t seed = 1;
  for (size_t f = 0; f < COUNT_OF(functions); f++) {
    trial t = {};
    const hash_spec spec = spec_of(f, 2, random_bytes(&t, &seed, 16));
    for (size_t size = 0; size < 531; size++)
      trial_plant(&t, spec, trial_guess(&t, random_bytes(&t, &seed, size)));
    finish(&t, *line, 1);
  }
}

static void every_salt_length(void **line) {
  uint64_t seed = 2;
  for (size_t f = 0; f < COUNT_OF(functions); f++) {
    trial t = {};
    const uint32_t guess = trial_guess(&t, bytes_of("tulip7"));
    const size_t salts = 2 * functions[f].block_size + 3;
    for (size_t size = 0; size < salts; size++)
      trial_plant(&t, spec_of(f, 1, random_bytes(&t, &seed, size)), guess);
    finish(&t, *line, salts);
  }
}

static void an_empty_password_and_salt_may_be_null(void **line) {
  trial t = {};
  const hash_spec spec = spec_of(1, 2, (bytes){});
  uint8_t digest[32];
  assert_true(algorithm_confirm(&spec, (attempt){}, digest));
  trial_plant(&t, spec, trial_guess(&t, (bytes){}));
  assert_memory_equal(digest, t.hashes.items[0].spec.digest.data, sizeof digest);
  finish(&t, *line, 1);
}

static void every_key_length(void **line) {
  for (size_t f = 0; f < COUNT_OF(functions); f++) {
    trial t = {};
    trial_guess(&t, bytes_of("tulip7"));
    trial_guess(&t, bytes_of("tulip8"));
    hash_spec spec = spec_of(f, 3, bytes_of("salt"));
    for (spec.digest.size = 1; spec.digest.size <= 130; spec.digest.size++)
      trial_plant(&t, spec, spec.digest.size % 2);
    finish(&t, *line, 130);
  }
}

static void random_mixtures_agree_with_openssl(void **line) {
  uint64_t seed = 3;
  for (size_t round = 0; round < 24; round++) {
    const size_t f = round % COUNT_OF(functions), targets = 1 + random_below(&seed, 30);
    trial t = {};
    for (size_t i = 1 + random_below(&seed, 11); i > 0; i--)
      trial_guess(&t, random_bytes(&t, &seed, random_below(&seed, i % 3 ? 20 : 300)));
    for (size_t i = 0; i < targets; i++) {
      hash_spec spec =
          spec_of(f, 1 + random_below(&seed, 20), random_bytes(&t, &seed, 8 + random_below(&seed, 150)));
      spec.variant = random_below(&seed, 3) == 0 ? PBKDF2_SCRAM : PBKDF2_PLAIN;
      for (uint32_t guess = 0; guess < t.guesses->count; guess++)
        trial_plant(&t, spec, guess);
    }
    finish(&t, *line, targets);
  }
}

/* The device is made to look so slow that a launch takes only a few iterations. */
static void lanes_end_in_different_launches(void **line) {
  device_traits *traits = (device_traits *)queue_traits(*line);
  const double speed = traits->speed;
  traits->speed = 1e-3;
  uint64_t seed = 4;
  for (size_t f = 0; f < COUNT_OF(functions); f++) {
    trial t = {};
    for (size_t i = 0; i < 7; i++)
      trial_guess(&t, random_bytes(&t, &seed, 8));
    for (uint32_t i = 0; i < 100; i++) {
      hash_spec spec = spec_of(f, 1 + i * 37 % 100, random_bytes(&t, &seed, 8));
      spec.variant = i % 5 == 0 ? PBKDF2_SCRAM : PBKDF2_PLAIN;
      trial_plant(&t, spec, i % 7);
    }
    finish(&t, *line, 100);
  }
  traits->speed = speed;
}

static bool repeat_200_times(const hash_spec *hash, bytes password, byte_array *out) {
  (void)hash;
  for (size_t i = 0; i < 200; i++)
    assert_true(byte_array_append(out, password));
  return true;
}

/* Loads end inside a span, and the last password alone is larger than a load's expected room. */
static void passwords_that_outgrow_their_room_take_several_loads(void **line) {
  static const prepare_step repeat = {"repeat", repeat_200_times};
  uint64_t seed = 5;
  trial t = {};
  for (size_t size = 0; size < 20; size++)
    trial_guess(&t, random_bytes(&t, &seed, size));
  trial_guess(&t, random_bytes(&t, &seed, 300));
  for (uint32_t iterations = 1; iterations <= 3; iterations++) {
    hash_spec spec = spec_of(0, iterations, random_bytes(&t, &seed, 16));
    spec.prepare = iterations == 2 ? nullptr : &repeat;
    for (uint32_t guess = 0; guess < t.guesses->count; guess++)
      trial_plant(&t, spec, guess);
  }
  finish(&t, *line, 3);
}

static void the_longest_guess_with_a_longer_salt(void **line) {
  uint64_t seed = 6;
  for (size_t f = 0; f < COUNT_OF(functions); f++) {
    trial t = {};
    const uint32_t guess = trial_guess(&t, random_bytes(&t, &seed, GUESS_MAX_SIZE));
    trial_plant(&t, spec_of(f, 2, random_bytes(&t, &seed, 100000)), guess);
    finish(&t, *line, 1);
  }
}

/* A processor that has them would otherwise never run the sliced loop for some hashes. */
static void slices_agree_without_sha_instructions(void **line) {
  device_traits *traits = (device_traits *)queue_traits(*line);
  const bool has_sha = traits->has_sha;
  traits->has_sha = false;
  random_mixtures_agree_with_openssl(line);
  traits->has_sha = has_sha;
}

static void add_numbers(trial *t, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    char guess[16];
    snprintf(guess, sizeof guess, "%u", i);
    trial_guess(t, bytes_of(guess));
  }
}

/* Enough lanes for groups of each size, and for more groups than a device has units. */
static void large_batches_lose_no_lane(void **line) {
  const hash_spec spec = spec_of(1, 2, bytes_of("salt"));
  const device_traits *traits = queue_traits(*line);
  for (uint32_t unit_lanes = 129; unit_lanes < 700; unit_lanes += 128) {
    trial t = {};
    const uint32_t count = traits->units * unit_lanes - 1;
    add_numbers(&t, count);
    for (uint32_t i = 0; i < count; i += 127)
      trial_plant(&t, spec, i);
    trial_plant(&t, spec, count - 1);
    finish(&t, *line, 1);
  }
}

/* A GPU's groups shrink from launch to launch, as each quarter of a filling ends. */
static void a_filling_of_mixed_counts_loses_no_lane(void **line) {
  const uint32_t count = queue_traits(*line)->units * 51;
  trial t = {};
  add_numbers(&t, count);
  for (uint32_t iterations = 1; iterations <= 10; iterations++) {
    trial_plant(&t, spec_of(0, iterations, bytes_of("salt")), 0);
    trial_plant(&t, spec_of(0, iterations, bytes_of("salt")), count - 1);
  }
  finish(&t, *line, 10);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(published_vectors),
      cmocka_unit_test(every_password_length),
      cmocka_unit_test(every_salt_length),
      cmocka_unit_test(an_empty_password_and_salt_may_be_null),
      cmocka_unit_test(every_key_length),
      cmocka_unit_test(random_mixtures_agree_with_openssl),
      cmocka_unit_test(slices_agree_without_sha_instructions),
      cmocka_unit_test(lanes_end_in_different_launches),
      cmocka_unit_test(passwords_that_outgrow_their_room_take_several_loads),
      cmocka_unit_test(the_longest_guess_with_a_longer_salt),
      cmocka_unit_test(large_batches_lose_no_lane),
      cmocka_unit_test(a_filling_of_mixed_counts_loses_no_lane),
  };
  return test_on_every_device(tests, COUNT_OF(tests));
}
