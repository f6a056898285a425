/* Passwords planted in descrypt, bigcrypt and BSDi hashes, on every device. */
#include "planted.h"

#include "algorithm/des_keys.h"
#include "base/number.h"
#include "guess/recipe.h"

#include <stdio.h>

static hash_spec spec_of(trial *t, uint8_t variant, uint32_t iterations, uint32_t salt) {
  uint8_t *kept = arena_take(&t->memory, 3);
  for (unsigned i = 0; i < 3; i++)
    kept[i] = (uint8_t)(salt >> 8 * i);
  return (hash_spec){.algorithm = ALGORITHM_DES,
                     .variant = variant,
                     .iterations = iterations,
                     .salt = {kept, 3},
                     .digest = {.size = 8}};
}

static hash_spec descrypt(trial *t, uint32_t salt) {
  return spec_of(t, DES_CRYPT, 25, salt);
}

static void add_numbered_guesses(trial *t, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    char guess[16];
    snprintf(guess, sizeof guess, "%u", i);
    trial_guess(t, bytes_of(guess));
  }
}

static void add_random_guess(trial *t, uint64_t *seed, size_t size) {
  uint8_t guess[512];
  for (size_t i = 0; i < size; i++)
    guess[i] = (uint8_t)(1 + random_below(seed, 255));
  trial_guess(t, (bytes){guess, size});
}

/* `a` stands for the 95 printable characters, `l` and `d` for letters and digits, `b` for all bytes. */
static void use_mask(trial *t, const char *places, uint64_t first, uint32_t count) {
  uint8_t *all = arena_take(&t->memory, 256);
  for (unsigned i = 0; i < 256; i++)
    all[i] = (uint8_t)i;
  static guess_mask in_use;
  guess_mask *pattern = &in_use;
  pattern->length = strlen(places);
  for (size_t i = 0; i < pattern->length; i++) {
    const uint8_t place = (uint8_t)places[i];
    pattern->sets[i] = place == 'a'   ? (bytes){all + ' ', 95}
                       : place == 'l' ? (bytes){all + 'a', 26}
                       : place == 'd' ? (bytes){all + '0', 10}
                       : place == 'b' ? (bytes){all, 256}
                                      : (bytes){all + place, 1};
  }
  t->guesses = guess_block_new(BRINE_ORIGIN_MASK);
  t->guesses->mask = pattern;
  t->guesses->mask_first = first;
  t->guesses->count = count;
}

static void run_and_count(trial *t, queue *line, uint64_t evaluations) {
  trial_run(t, line);
  assert_int_equal(t->evaluations, evaluations);
  trial_free(t);
}

static void every_slice(void **state) {
  enum { GUESSES = 1100 };
  for (int by_mask = 0; by_mask < 2; by_mask++) {
    trial t = {};
    if (by_mask)
      use_mask(&t, "aaaa", 95 * 1234, 95 * 32);
    else
      add_numbered_guesses(&t, GUESSES);
    for (uint32_t guess = 0; guess < t.guesses->count; guess++)
      trial_plant(&t, descrypt(&t, 0x5a3), guess);
    /* A lone hash on a salt takes another path. */
    for (uint32_t guess = 0; guess < 512; guess += 1 + guess / 32)
      trial_plant(&t, descrypt(&t, guess), guess);
    trial_run(&t, *state);
    trial_free(&t);
  }
}

static void hashes_on_a_salt(void **state) {
  const uint32_t counts[] = {1, 2, 16, 17, 1000}, guesses = 4000;
  uint64_t seed = 1;
  for (int by_mask = 0; by_mask < 2; by_mask++) {
    trial t = {};
    if (by_mask)
      use_mask(&t, "aaaaaaaa", random_next(&seed) >> 12, guesses);
    else
      add_numbered_guesses(&t, guesses);
    for (uint32_t i = 0; i < COUNT_OF(counts); i++)
      for (uint32_t j = 0; j < counts[i]; j++)
        trial_plant(&t, descrypt(&t, 811 * i), random_below(&seed, guesses));
    run_and_count(&t, *state, COUNT_OF(counts) * guesses);
  }
}

static void every_salt(void **state) {
  trial t = {};
  uint64_t seed = 2;
  for (size_t size = 0; size <= 12; size++)
    add_random_guess(&t, &seed, size);
  for (uint32_t salt = 0; salt < 4096; salt++)
    trial_plant(&t, descrypt(&t, salt), salt % 13);
  run_and_count(&t, *state, 13 * 4096);
}

static void equal_neighbours_are_computed_once(void **state) {
  const char *guesses[] = {"first",       "password", "password1", "password22",
                           "p\xe1ssword", "last",     "last\x80",  "first"};
  trial t = {};
  for (uint32_t i = 0; i < COUNT_OF(guesses); i++)
    trial_plant(&t, descrypt(&t, i % 2), trial_guess(&t, bytes_of(guesses[i])));
  run_and_count(&t, *state, 2 * 4);
}

/* To the kernel a NUL is like 0x80, but crypt(3) would stop at it. */
static void nul_never_matches(void **state) {
  trial t = {};
  trial_guess(&t, (bytes)BYTES_LITERAL("a\0b"));
  trial_plant(&t, descrypt(&t, 7), trial_guess(&t, bytes_of("a\200b")));
  trial_guess(&t, (bytes)BYTES_LITERAL("a\0b"));
  run_and_count(&t, *state, 1);

  use_mask(&t, "bbb", 0, 2 * 65536);
  trial_plant(&t, descrypt(&t, 7), 65536 + 0x80 * 256 + 'a');
  trial_run(&t, *state);
  trial_free(&t);

  use_mask(&t, "ddddbZ", 0, 130 * 10000);
  trial_plant(&t, descrypt(&t, 7), 0x80 * 10000 + 1234);
  run_and_count(&t, *state, 129 * 10000);
}

/* Ranges that start and end within a period, in each way that a mask is divided. */
static void masks(void **state) {
  const struct {
    const char *places;
    uint64_t first;
    uint32_t count;
  } ranges[] = {{"aaaaaaaa", UINT64_C(857375) * 857375 * 95 - 20000, 45000},
                {"aaaa", 800000, 1000000},
                {"addaa", 4000, 300000},
                {"aXa", 0, 9025},
                {"aaZaa", 9000, 40000},
                {"llllll", 17576 * 26 - 5, 90000},
                {"dddddddd", 9999, 50002},
                {"PASSdddd", 3, 9990},
                {"a", 0, 95},
                {"WORD", 0, 1}};
  uint64_t seed = 3;
  for (size_t i = 0; i < COUNT_OF(ranges); i++) {
    trial t = {};
    const uint32_t count = ranges[i].count, salts = count > 100000 ? 1 : 3;
    use_mask(&t, ranges[i].places, ranges[i].first, count);
    for (uint32_t j = 0; j < 300; j++)
      trial_plant(&t, descrypt(&t, 0xfff - 0x5a5 * (j % salts)),
                  j < 2 ? j * (count - 1) : random_below(&seed, count));
    run_and_count(&t, *state, (uint64_t)salts * count);
  }
}

static void masks_longer_than_the_key(void **state) {
  trial t = {};
  use_mask(&t, "SUMMERdddd", 250, 9000);
  for (uint32_t guess = 0; guess < 100; guess++)
    trial_plant(&t, descrypt(&t, 99), guess);
  run_and_count(&t, *state, 100);

  use_mask(&t, "SUMMERdddd", 250, 9000);
  hash_spec two_blocks = spec_of(&t, DES_BIG, 25, 99);
  two_blocks.digest.size = 16;
  trial_plant(&t, two_blocks, 8999);
  trial_plant(&t, two_blocks, 4321);
  run_and_count(&t, *state, 100);

  use_mask(&t, "SUMMERdddd", 250, 9000);
  trial_plant(&t, spec_of(&t, DES_BSDI, 3, 0xabcdef), 8999);
  run_and_count(&t, *state, 9000);
}

/* More hits than the first buffer holds, from more keys than one table does. */
static void a_flood_of_hits(void **state) {
  enum { GUESSES = 300000 };
  trial t = {};
  for (uint32_t i = 0; i < GUESSES; i++)
    trial_guess(&t, bytes_of(i % 4 == 3 ? "weak" : i % 2 ? "odd" : "even"));
  for (uint32_t guess = 3; guess < GUESSES; guess += 4 * 3571)
    trial_plant(&t, spec_of(&t, DES_BSDI, 1, 5), guess);
  trial_plant(&t, spec_of(&t, DES_BSDI, 1, 5), GUESSES - 1);
  run_and_count(&t, *state, GUESSES);
}

static void several_passes(void **state) {
  enum { GUESSES = 4600000 };
  trial t = {};
  use_mask(&t, "llllllXYZ", 77, GUESSES);
  for (uint32_t guess = 0; guess < GUESSES; guess += 1 << 17) {
    trial_plant(&t, spec_of(&t, DES_BSDI, 1, 0x123456), guess);
    trial_plant(&t, spec_of(&t, DES_BSDI, 1, 0x123456), (uint32_t)smaller(guess + (1 << 17), GUESSES) - 1);
  }
  run_and_count(&t, *state, GUESSES);
}

static void add_random_rules(rule_set *rules, uint64_t *seed, uint32_t count) {
  /* Every function that rejects nothing. N stands for a position, and # for a character. */
  static const char *const functions[] = {
      ":",  "l",  "u",  "c",   "C",   "t",   "TN",  "r",   "d",   "pN", "f",  "{",  "}",  "$#", "^#",
      "[",  "]",  "DN", "xNN", "ONN", "iN#", "oN#", "'N",  "s##", "@#", "zN", "ZN", "q",  "k",  "K",
      "LN", "RN", "+N", "-N",  ".N",  ",N",  "yN",  "*NN", "YN",  "E",  "e#", "M",  "3N#"};
  byte_array text = {};
  for (uint32_t rule = 0; rule < count; rule++) {
    for (uint32_t left = 1 + random_below(seed, 3); left > 0; left--) {
      for (const char *at = functions[random_below(seed, COUNT_OF(functions))]; *at; at++) {
        const char *choices = *at == 'N' ? "001122345789AZ" : *at == '#' ? "abAB1 " : at;
        const uint32_t choice = choices == at ? 0 : random_below(seed, (uint32_t)strlen(choices));
        assert_true(array_push(&text, (uint8_t)choices[choice]));
      }
    }
    assert_true(array_push(&text, '\n'));
  }
  brine_error error;
  assert_true(rule_set_add(rules, byte_array_view(&text), &error));
  free(text.items);
}

static void add_random_word(trial *t, uint64_t *seed) {
  static const uint8_t letters[] = {'a', 'b', 'c', 'd', 'A', 'B', '1', ' ', 'z', 0xe1, 0x80, 'y', 'Q', 0};
  uint8_t word[RULE_MAX_RESULT];
  const size_t size =
      random_below(seed, 8) ? random_below(seed, 12) : RULE_MAX_RESULT - random_below(seed, 140);
  for (size_t i = 0; i < size; i++)
    word[i] = letters[random_below(seed, sizeof letters - (random_below(seed, 4) > 0))];
  trial_guess(t, (bytes){word, size});
}

/* Plants one in `every` guesses, and returns how many keys there are, but for those that repeat a neighbour.
 */
static uint64_t plant_ruled(trial *t, uint32_t every, uint32_t salts) {
  uint64_t keys = 0, previous = 1;
  for (uint32_t guess = 0; guess < t->guesses->count; guess++) {
    uint8_t room[MASK_MAX_LENGTH];
    const bytes text = guess_block_get(t->guesses, guess, room);
    const uint64_t key = des_takes(text, false) ? des_key(text) : 1;
    keys += key != 1 && key != previous;
    previous = key;
    if (key != 1 && (guess % every == 0 || guess + 1 == t->guesses->count))
      trial_plant(t, descrypt(t, guess / every % salts), guess);
  }
  return keys;
}

static void rules_on_the_device(void **state) {
  const struct {
    uint32_t files[2], first_rule, word_rules, first_variant, guesses, every, salts;
  } cases[] = {
      {{1}, 0, 1, 0, 200, 1, 1},            /* one rule */
      {{300}, 0, 300, 0, 3000, 1, 2},       /* whole words */
      {{300}, 100, 23, 22, 1500, 1, 3},     /* some of the rules, from a word's last */
      {{30, 40}, 0, 1200, 1100, 700, 1, 1}, /* stacked, and fewer guesses than a word has */
      {{66}, 0, 66, 5, 240 * 1024, 997, 1}, /* a full block */
  };
  uint64_t seed = 8;
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    rule_set rules = {};
    for (size_t file = 0; file < 2 && cases[i].files[file]; file++)
      add_random_rules(&rules, &seed, cases[i].files[file]);
    const recipe how = {
        .rules = &rules, .first_rule = cases[i].first_rule, .per_rule = 1, .per_word = cases[i].word_rules};
    trial t = {};
    for (uint64_t left = divide_up(cases[i].first_variant + cases[i].guesses, how.per_word); left > 0; left--)
      add_random_word(&t, &seed);
    t.guesses->how = &how;
    t.guesses->first_variant = cases[i].first_variant;
    t.guesses->count = cases[i].guesses;
    run_and_count(&t, *state, cases[i].salts * plant_ruled(&t, cases[i].every, cases[i].salts));
    rule_set_free(&rules);
  }
}

static void bsdi_salts_and_lengths(void **state) {
  const uint32_t counts[] = {1, 2, 25, 726};
  uint64_t seed = 4;
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    trial t = {};
    for (size_t size = 0; size < 512; size += size < 40 ? 1 : 157)
      add_random_guess(&t, &seed, size);
    const uint32_t guesses = t.guesses->count;
    add_random_guess(&t, &seed, 512);
    for (uint32_t guess = 0; guess < guesses; guess++)
      trial_plant(&t,
                  spec_of(&t, DES_BSDI, counts[i], guess < 24 ? 1u << guess : random_below(&seed, 1 << 24)),
                  guess);
    run_and_count(&t, *state, (uint64_t)guesses * guesses);
  }
}

static void bsdi_folds_in_every_slice(void **state) {
  trial t = {};
  uint64_t seed = 5;
  for (uint32_t guess = 0; guess < 600; guess++) {
    add_random_guess(&t, &seed, 4 + random_below(&seed, 24));
    trial_plant(&t, spec_of(&t, DES_BSDI, 5, 0xc0ffee), guess);
  }
  const char *alike[] = {"12345678", "12345678a", "12345678b", "12345678", "12345678\x80"};
  for (size_t i = 0; i < COUNT_OF(alike); i++)
    trial_plant(&t, spec_of(&t, DES_BSDI, 5, 0xc0ffee), trial_guess(&t, bytes_of(alike[i])));
  run_and_count(&t, *state, 605);
}

static void bsdi_over_several_launches(void **state) {
  trial t = {};
  add_numbered_guesses(&t, 40);
  const uint32_t count = queue_traits(*state)->is_gpu ? 26001 : 160001;
  trial_plant(&t, spec_of(&t, DES_BSDI, count, 0x800001), 39);
  trial_plant(&t, spec_of(&t, DES_BSDI, count, 0x7ffffe), 0);
  run_and_count(&t, *state, 80);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_slice),
      cmocka_unit_test(hashes_on_a_salt),
      cmocka_unit_test(every_salt),
      cmocka_unit_test(equal_neighbours_are_computed_once),
      cmocka_unit_test(nul_never_matches),
      cmocka_unit_test(masks),
      cmocka_unit_test(masks_longer_than_the_key),
      cmocka_unit_test(a_flood_of_hits),
      cmocka_unit_test(several_passes),
      cmocka_unit_test(rules_on_the_device),
      cmocka_unit_test(bsdi_salts_and_lengths),
      cmocka_unit_test(bsdi_folds_in_every_slice),
      cmocka_unit_test(bsdi_over_several_launches),
  };
  return test_on_every_device(tests, COUNT_OF(tests));
}
