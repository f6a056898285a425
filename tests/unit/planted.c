#include "planted.h"

uint32_t trial_guess(trial *t, bytes guess) {
  if (!t->guesses)
    t->guesses = guess_block_new(BRINE_ORIGIN_WORDLIST);
  assert_true(guess_block_add(t->guesses, guess));
  return t->guesses->count - 1;
}

static bytes kept(trial *t, bytes text) {
  return (bytes){(const uint8_t *)arena_copy(&t->memory, text), text.size};
}

static bytes library_digest(trial *t, const hash_spec *spec, uint32_t guess, uint32_t reading) {
  uint8_t room[MASK_MAX_LENGTH], *digest = arena_take(&t->memory, spec->digest.size);
  assert_true(algorithm_confirm(spec, (attempt){guess_block_get(t->guesses, guess, room), t->secret, reading},
                                digest));
  return (bytes){digest, spec->digest.size};
}

void trial_expect(trial *t, hash_spec spec, uint32_t guess) {
  spec.salt = kept(t, spec.salt);
  spec.extra = kept(t, spec.extra);
  spec.digest = kept(t, spec.digest);
  assert_true(array_push(&t->hashes, (planted_hash){spec, guess}));
}

void trial_plant(trial *t, hash_spec spec, uint32_t guess) {
  spec.digest = library_digest(t, &spec, guess, 0);
  trial_expect(t, spec, guess);
}

/* One span for each distinct salt. `targets` and `marks` have room for every hash. */
static void fill_batch(const trial *t, target *targets, uint64_t *marks, batch *work) {
  for (size_t i = 0; i < t->hashes.count; i++) {
    const hash_spec *spec = &t->hashes.items[i].spec;
    bool known = false;
    for (size_t j = 0; j < work->spans.count && !known; j++)
      known = hash_same_work(targets[j].hash, spec);
    if (known)
      continue;
    target *added = &targets[work->spans.count];
    *added = (target){.hash = spec, .marks = marks, .id = (uint32_t)work->spans.count};
    for (size_t j = i; j < t->hashes.count; j++)
      if (hash_same_work(&t->hashes.items[j].spec, spec))
        marks[added->mark_count++] = digest_mark(t->hashes.items[j].spec.digest);
    marks_sort(marks, added->mark_count);
    marks += added->mark_count;
    assert_true(array_push(
        &work->spans,
        (span){.target = added, .block = guess_block_retain(t->guesses), .count = t->guesses->count}));
  }
}

static bool was_found(const batch *work, const planted_hash *hash) {
  for (size_t i = 0; i < work->matches.count; i++) {
    const match *hit = &work->matches.items[i];
    if (hit->pair.guess == hash->guess && hit->mark == digest_mark(hash->spec.digest) &&
        hash_same_work(work->spans.items[hit->pair.span].target->hash, &hash->spec))
      return true;
  }
  return false;
}

void trial_run(trial *t, queue *line) {
  target *targets = calloc(t->hashes.count, sizeof *targets);
  uint64_t *marks = calloc(t->hashes.count, sizeof *marks);
  batch work = {.secret = t->secret};
  fill_batch(t, targets, marks, &work);

  queue_begin(line, 0);
  const bool ran = algorithm_of(&t->hashes.items[0].spec)->run(&work, line);
  const queue_outcome outcome = queue_end(line);
  if (!ran || outcome.status != QUEUE_WORKING || work.out_of_memory)
    fail_msg("the batch failed with status %d: %s", outcome.status, outcome.failure.message);

  for (size_t i = 0; i < t->hashes.count; i++)
    if (!was_found(&work, &t->hashes.items[i]))
      fail_msg("missed hash %zu, planted at guess %u", i, t->hashes.items[i].guess);
  for (size_t i = 0; i < work.matches.count; i++) {
    const match *hit = &work.matches.items[i];
    const hash_spec *spec = work.spans.items[hit->pair.span].target->hash;
    if (digest_mark(library_digest(t, spec, hit->pair.guess, hit->reading)) != hit->mark)
      fail_msg("false match at guess %u of target %u", hit->pair.guess, hit->pair.span);
  }
  t->evaluations = work.evaluations;
  batch_free(&work);
  free(targets);
  free(marks);
}

void trial_free(trial *t) {
  guess_block_release(t->guesses);
  free(t->hashes.items);
  arena_free(&t->memory);
  *t = (trial){};
}

static int test_on(const char *name, const struct CMUnitTest *tests, size_t count) {
  device_choice choice;
  brine_error error;
  queue *line = nullptr;
  if (devices_choose(name, 1, false, &choice, &error))
    line = queue_open(choice.devices.items[choice.devices.count - 1], &error);
  int failures = 1;
  if (line) {
    struct CMUnitTest *copies = calloc(count, sizeof *copies);
    for (size_t i = 0; i < count; i++) {
      copies[i] = tests[i];
      copies[i].initial_state = line;
    }
    print_message("On %s:\n", name);
    failures = _cmocka_run_group_tests(name, copies, count, nullptr, nullptr);
    free(copies);
  } else {
    print_error("%s: %s\n", name, error.message);
  }
  queue_close(line);
  device_list_free(&choice.devices);
  return failures;
}

static void add_name(void *names, const brine_device *found) {
  if (!found->problem)
    assert_true(byte_array_append(names, bytes_of(found->name)) && byte_array_append(names, bytes_of(" ")));
}

static void needs_cuda(void **state) {
  (void)state;
  skip();
}

int test_on_every_device(const struct CMUnitTest *tests, size_t count) {
  byte_array names = {};
  brine_error error;
  const char *asked = getenv("BRINE_TEST_DEVICES");
  assert_true(asked ? byte_array_append(&names, bytes_of(asked))
                    : brine_list_devices(add_name, &names, &error));
  assert_true(array_push(&names, 0));

  int failures = 0;
  char *rest = (char *)names.items;
  if (!strstr(rest, "cuda")) {
    const struct CMUnitTest skipped[] = {cmocka_unit_test(needs_cuda)};
    failures += cmocka_run_group_tests(skipped, nullptr, nullptr);
  }
  for (const char *name; (name = strtok_r(rest, " ", &rest));)
    failures += test_on(name, tests, count);
  free(names.items);
  return failures;
}
