#include "planted.h"

#include "algorithm/argon2_plan.h"
#include "base/number.h"

static const uint8_t variants[] = {ARGON2_D, ARGON2_I, ARGON2_ID};

static hash_spec spec_of(uint8_t variant, uint32_t memory_kib, uint32_t passes, uint32_t lanes) {
  return (hash_spec){.algorithm = ALGORITHM_ARGON2,
                     .variant = variant,
                     .version = 19,
                     .iterations = passes,
                     .memory_kib = memory_kib,
                     .lanes = lanes,
                     .salt = bytes_of("some salt"),
                     .digest = {.size = 32}};
}

/* Plants every one of `count` guesses, so that each place in memory has to be right. */
static void plant_all(queue *line, hash_spec spec, uint32_t count) {
  trial t = {};
  for (uint32_t i = 0; i < count; i++)
    trial_plant(&t, spec, trial_guess(&t, (bytes){(const uint8_t *)&i, sizeof i}));
  trial_run(&t, line);
  assert_int_equal(t.evaluations, count);
  trial_free(&t);
}

static void the_vectors_of_rfc_9106_are_found(void **line) {
  static const char *const tags[] = {
      [ARGON2_D] = "\x51\x2b\x39\x1b\x6f\x11\x62\x97\x53\x71\xd3\x09\x19\x73\x42\x94"
                   "\xf8\x68\xe3\xbe\x39\x84\xf3\xc1\xa1\x3a\x4d\xb9\xfa\xbe\x4a\xcb",
      [ARGON2_I] = "\xc8\x14\xd9\xd1\xdc\x7f\x37\xaa\x13\xf0\xd7\x7f\x24\x94\xbd\xa1"
                   "\xc8\xde\x6b\x01\x6d\xd3\x88\xd2\x99\x52\xa4\xc4\x67\x2b\x6c\xe8",
      [ARGON2_ID] = "\x0d\x64\x0d\xf5\x8d\x78\x76\x6c\x08\xc0\x37\xa3\x4a\x8b\x53\xc9"
                    "\xd0\x1e\xf0\x45\x2d\x75\xb6\x5e\xb5\x25\x20\xe9\x6b\x01\xe6\x59"};
  uint8_t password[32], salt[16], secret[8], data[12], digest[32];
  trial t = {.secret = {memset(secret, 3, sizeof secret), sizeof secret}};
  const attempt input = {{memset(password, 1, sizeof password), sizeof password}, t.secret, 0};
  trial_guess(&t, input.password);
  for (size_t i = 0; i < COUNT_OF(variants); i++) {
    hash_spec spec = spec_of(variants[i], 32, 3, 4);
    spec.salt = (bytes){memset(salt, 2, sizeof salt), sizeof salt};
    spec.extra = (bytes){memset(data, 4, sizeof data), sizeof data};
    spec.digest.data = (const uint8_t *)tags[spec.variant];
    assert_true(algorithm_confirm(&spec, input, digest));
    assert_memory_equal(digest, spec.digest.data, sizeof digest);
    trial_expect(&t, spec, 0);
  }
  trial_run(&t, *line);
  trial_free(&t);
}

static bytes random_text(uint64_t *seed, uint8_t room[300], uint32_t least) {
  const size_t size = least + random_below(seed, random_below(seed, 2) ? 20 : 300 - least);
  random_fill(seed, room, size);
  return (bytes){room, size};
}

static void random_hashes_agree_with_libargon2(void **line) {
  uint64_t seed = 9106;
  uint8_t secret[300], password[300], salt[300], data[300];
  for (int round = 0; round < 12; round++) {
    trial t = {.secret = round % 2 ? random_text(&seed, secret, 1) : (bytes){}};
    const uint32_t guesses = 1 + random_below(&seed, 3);
    while (trial_guess(&t, random_text(&seed, password, 0)) + 1 < guesses)
      continue;
    for (int set = 0; set < 5; set++) {
      const uint32_t lanes = 1 + random_below(&seed, 7), spare_kib = random_below(&seed, set % 2 ? 1500 : 40);
      const uint32_t passes = 1 + random_below(&seed, 4);
      hash_spec spec = spec_of(variants[random_below(&seed, 3)], 8 * lanes + spare_kib, passes, lanes);
      spec.version = random_below(&seed, 2) ? 19 : 16;
      for (int account = 0; account < 2; account++) {
        spec.salt = random_text(&seed, salt, 8);
        spec.extra = account ? random_text(&seed, data, 1) : (bytes){};
        spec.digest.size = 4 + random_below(&seed, 100);
        trial_plant(&t, spec, random_below(&seed, guesses));
      }
    }
    trial_run(&t, *line);
    assert_int_equal(t.evaluations, 10 * guesses);
    trial_free(&t);
  }
}

static void tags_and_passwords_of_every_length_are_found(void **line) {
  static const size_t tag_sizes[] = {4, 7, 8, 9, 63, 64, 65, 1024};
  static const uint8_t zeros[GUESS_MAX_SIZE];
  static const size_t password_sizes[] = {0, 1, 78, 79, 80, sizeof zeros};
  trial t = {};
  hash_spec spec = spec_of(ARGON2_ID, 8, 1, 1);
  for (size_t i = 0; i < COUNT_OF(password_sizes); i++) {
    const uint32_t guess = trial_guess(&t, (bytes){zeros, password_sizes[i]});
    for (size_t j = 0; j < COUNT_OF(tag_sizes); j++) {
      spec.digest.size = tag_sizes[j];
      trial_plant(&t, spec, guess);
    }
  }
  trial_run(&t, *line);
  trial_free(&t);
}

static void any_number_of_lanes_is_filled(void **line) {
  static const uint32_t counts[] = {16, 33, 255, 1025};
  for (size_t i = 0; i < COUNT_OF(counts); i++)
    plant_all(*line, spec_of(variants[(i + 2) % 3], 13 * counts[i], 2, counts[i]), 1);
}

/* Both versions, one pass and more, and segments of odd and even length. */
static void blocks_left_out_of_last_segments_are_made_again(void **line) {
  for (uint32_t i = 0; i < 8; i++) {
    hash_spec spec = spec_of(ARGON2_D, 3 * LANE_SEGMENTS * (90 + i % 2), 1 + i / 2 % 2, 3);
    spec.version = i / 4 ? 19 : 16;
    plant_all(*line, spec, 2);
  }
}

static void a_table_of_references_serves_only_its_own_parameters(void **line) {
  const hash_spec specs[] = {spec_of(ARGON2_I, 64, 2, 2),  spec_of(ARGON2_I, 64, 2, 2),
                             spec_of(ARGON2_I, 64, 3, 2),  spec_of(ARGON2_ID, 64, 3, 2),
                             spec_of(ARGON2_D, 64, 3, 2),  spec_of(ARGON2_ID, 64, 3, 2),
                             spec_of(ARGON2_ID, 32, 3, 1), spec_of(ARGON2_ID, 64, 3, 1)};
  for (size_t i = 0; i < COUNT_OF(specs); i++)
    plant_all(*line, specs[i], 1);
}

/* The tests below pretend that the device is another. */
static device_traits real_traits;

static device_traits *traits_of(queue *line) {
  return (device_traits *)queue_traits(line);
}

static int save_traits(void **line) {
  real_traits = *traits_of(*line);
  return 0;
}

static int restore_traits(void **line) {
  *traits_of(*line) = real_traits;
  return 0;
}

static void a_slow_device_gets_segments_in_pieces(void **line) {
  traits_of(*line)->speed = 1e-4;
  for (size_t i = 0; i < COUNT_OF(variants); i++)
    plant_all(*line, spec_of(variants[i], 3 * LANE_SEGMENTS * 37, 2, 3), 2);
}

/* Room for one, two and three passes at a time. */
static void a_large_table_is_made_in_pieces(void **line) {
  for (uint64_t passes = 1; passes <= 3; passes++) {
    traits_of(*line)->memory = passes * MIB;
    plant_all(*line, spec_of(ARGON2_I, 64, 7, 2), 20);
  }
}

static void small_buffers_are_filled_in_parts_and_in_turns(void **line) {
  traits_of(*line)->memory = 11 * (32 * KIB);
  traits_of(*line)->largest_buffer = 3 * (32 * KIB);
  for (uint32_t count = 1; count < 30; count += 3)
    plant_all(*line, spec_of(ARGON2_ID, 32, 2, 1), count);
}

/* A driver that cannot give what its traits promise. */
static const device_driver *real_driver;

static bool allocate_little(device *unit, size_t size, device_memory *memory) {
  return size < 200 * KIB && real_driver->allocate(unit, size, memory);
}

static queue_status status_of_one_hash(queue *line, hash_spec spec) {
  const uint64_t mark = 0;
  const target against = {.hash = &spec, .marks = &mark, .mark_count = 1};
  guess_block *guesses = guess_block_new(BRINE_ORIGIN_WORDLIST);
  batch work = {};
  assert_true(guess_block_add(guesses, bytes_of("guess")));
  assert_true(array_push(&work.spans, (span){.target = &against, .block = guesses, .count = 1}));
  queue_begin(line, 0);
  algorithm_of(&spec)->run(&work, line);
  batch_free(&work);
  return queue_end(line).status;
}

static void fewer_hashes_fly_where_an_allocation_fails(void **state) {
  (void)state;
  device_choice choice;
  brine_error error;
  assert_true(devices_choose("cpu", 1, false, &choice, &error));
  device *unit = choice.devices.items[0];
  real_driver = unit->driver;
  device_driver mean_driver = *real_driver;
  mean_driver.allocate = allocate_little;
  unit->driver = &mean_driver;
  queue *line = queue_open(unit, &error);
  plant_all(line, spec_of(ARGON2_ID, 64, 1, 1), 11);
  assert_int_equal(status_of_one_hash(line, spec_of(ARGON2_ID, 256, 1, 1)), QUEUE_TOO_LARGE);
  assert_int_equal(status_of_one_hash(line, spec_of(ARGON2_ID, UINT32_MAX, 1, 1)), QUEUE_TOO_LARGE);
  queue_close(line);
  device_list_free(&choice.devices);
}

static void layouts_keep_within_the_device(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int round = 0; round < 20000; round++) {
    device_traits traits = {.is_gpu = round % 2, .speed = 1};
    traits.units = traits.is_gpu ? 1 + random_below(&seed, 200) : 1;
    traits.threads = traits.is_gpu ? 1 : 1 + random_below(&seed, 64);
    traits.memory = MIB * (1 + random_below(&seed, 100000));
    traits.largest_buffer = traits.memory / (1 + random_below(&seed, 6));
    const uint32_t lanes = 1 + random_below(&seed, 9), bits = random_below(&seed, 28);
    hash_spec spec =
        spec_of(ARGON2_ID, LANE_SEGMENTS * lanes * (2 + random_below(&seed, 1U << bits) / 8), 1, lanes);
    spec.iterations <<= random_below(&seed, 12);
    const uint64_t size = spec.memory_kib * KIB, most = 1 + random_below(&seed, 5000);

    const argon2_layout layout = argon2_lay_out(&spec, &traits, most);
    assert_int_equal(layout.hashes > 0, size <= traits.largest_buffer);
    assert_int_equal(argon2_shape(&spec, &traits).pairs > 0, layout.hashes > 0);
    assert_true(layout.hashes <= most && layout.hashes <= layout.parts * layout.part_hashes);
    assert_true(layout.parts <= MEMORY_PARTS && layout.part_size == layout.part_hashes * size);
    assert_true(layout.part_size <= traits.largest_buffer);
    assert_true(layout.parts * layout.part_size <= larger(size, traits.memory / traits.threads));
  }
}

static void a_long_filling_leaves_half_of_the_memory(void **state) {
  (void)state;
  const device_traits card = {
      .is_gpu = true, .units = 100, .speed = 1, .memory = 16 * GIB, .largest_buffer = 16 * GIB, .threads = 1};
  const hash_spec quick = spec_of(ARGON2_ID, 65536, 3, 1), slow = spec_of(ARGON2_ID, 65536, 3000, 1);
  assert_int_equal(argon2_shape(&quick, &card).pairs, 256);
  assert_int_equal(argon2_shape(&slow, &card).pairs, 128);
}

int main(void) {
  const struct CMUnitTest planning[] = {
      cmocka_unit_test(fewer_hashes_fly_where_an_allocation_fails),
      cmocka_unit_test(layouts_keep_within_the_device),
      cmocka_unit_test(a_long_filling_leaves_half_of_the_memory),
  };
  const struct CMUnitTest hashing[] = {
      cmocka_unit_test(the_vectors_of_rfc_9106_are_found),
      cmocka_unit_test(random_hashes_agree_with_libargon2),
      cmocka_unit_test(tags_and_passwords_of_every_length_are_found),
      cmocka_unit_test(any_number_of_lanes_is_filled),
      cmocka_unit_test(blocks_left_out_of_last_segments_are_made_again),
      cmocka_unit_test(a_table_of_references_serves_only_its_own_parameters),
      cmocka_unit_test_setup_teardown(a_large_table_is_made_in_pieces, save_traits, restore_traits),
      cmocka_unit_test_setup_teardown(a_slow_device_gets_segments_in_pieces, save_traits, restore_traits),
      cmocka_unit_test_setup_teardown(small_buffers_are_filled_in_parts_and_in_turns, save_traits,
                                      restore_traits),
  };
  return cmocka_run_group_tests(planning, nullptr, nullptr) +
         test_on_every_device(hashing, COUNT_OF(hashing));
}
