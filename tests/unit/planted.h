/* Planted-password trials of an algorithm, on every device and instruction set that is present.
 *
 *   trial t = {0};
 *   trial_guess(&t, ...);  for each guess
 *   trial_plant(&t, spec, guess);  for each hash; those with the same work share a target
 *   trial_run(&t, line);  asserts that exactly the right pairs match
 *   trial_free(&t); */
#pragma once

#include "unit.h"

#include "algorithm/algorithm.h"
#include "base/arena.h"
#include "device/device.h"

typedef struct {
  hash_spec spec; /* with its digest */
  uint32_t guess;
} planted_hash;

typedef struct {
  guess_block *guesses; /* set it yourself for a mask block */
  bytes secret;
  ARRAY(planted_hash) hashes;
  arena memory;
  uint64_t evaluations; /* of the last run */
} trial;

/* Returns the guess's index. */
uint32_t trial_guess(trial *t, bytes guess);

/* Adds the outside library's hash of a guess. Only the size of spec.digest counts; the bytes are copied. */
void trial_plant(trial *t, hash_spec spec, uint32_t guess);

/* The same with a known digest, as from a test vector. */
void trial_expect(trial *t, hash_spec spec, uint32_t guess);

/* Runs every guess against every target as one batch. Each planted pair must match, and the library
 * must agree with each match. */
void trial_run(trial *t, queue *line);
void trial_free(trial *t);

/* Runs the tests on each device in turn, and reports a skip if CUDA is not among them.
 * BRINE_TEST_DEVICES, such as "cpu:avx2 cuda", replaces the list. A test's `*state` is its queue. */
int test_on_every_device(const struct CMUnitTest *tests, size_t count);
