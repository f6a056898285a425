/* A check of hits cannot see a miss, so each device must find planted passwords before real work. */
#include "base/number.h"
#include "engine/engine.h"
#include "guess/recipe.h"

/* More than one group of a GPU, and still instant on a CPU. */
#define GPU_GUESSES 70
#define CPU_GUESSES 7

static bool plant(const algorithm *kind, const recipe *how, guess_block *guesses, uint32_t count,
                  uint64_t marks[2]) {
  for (uint32_t i = 0; i < count; i++) {
    char guess[16];
    snprintf(guess, sizeof guess, "%u-salty", i);
    if (!guess_block_add(guesses, bytes_of(guess)))
      return false;
  }
  guesses->how = how;
  uint8_t digest[256], room[MASK_MAX_LENGTH];
  for (size_t i = 0; i < 2; i++) {
    const bytes password = guess_block_get(guesses, i ? count - 1 : 0, room);
    if (!kind->reference(&kind->sample, (attempt){.password = password}, digest))
      return false;
    marks[i] = digest_mark((bytes){digest, kind->sample.digest.size});
  }
  return true;
}

static bool found_exactly(const batch *work, uint32_t count, const uint64_t marks[2]) {
  unsigned found = 0;
  for (size_t i = 0; i < work->matches.count; i++) {
    const match *got = &work->matches.items[i];
    if (got->pair.guess == 0 && got->mark == marks[0])
      found |= 1;
    else if (got->pair.guess == count - 1 && got->mark == marks[1])
      found |= 2;
    else
      return false;
  }
  return found == 3;
}

/* `how` is null, or has one rule. */
static bool finds_planted(const algorithm *kind, const recipe *how, queue *line) {
  const uint32_t count = kind->cpu_only ? 2 : queue_traits(line)->is_gpu ? GPU_GUESSES : CPU_GUESSES;
  uint64_t marks[2], sorted[2];
  const target planted = {.hash = &kind->sample, .marks = sorted, .mark_count = 2, .id = PASSING_TARGET};
  guess_block *guesses = guess_block_new(BRINE_ORIGIN_WORDLIST);
  batch work = {};
  if (!guesses || !plant(kind, how, guesses, count, marks) ||
      !array_push(&work.spans, (span){.target = &planted, .block = guesses, .count = count})) {
    guess_block_release(guesses);
    return queue_fail(line, "the outside library could not make the self-test's hashes");
  }
  sorted[0] = smaller(marks[0], marks[1]);
  sorted[1] = larger(marks[0], marks[1]);

  const bool passed = algorithm_run(kind, &work, line) && found_exactly(&work, count, marks);
  batch_free(&work);
  if (passed)
    return true;
  char cause[96];
  snprintf(cause, sizeof cause, "it missed a password planted in a %s hash", kind->name);
  return queue_fail(line, cause);
}

bool self_test(const algorithm *kind, queue *line) {
  if (!finds_planted(kind, nullptr, line))
    return false;
  if (queue_is_remote(line) || !kind->shape(&kind->sample, queue_traits(line)).applies_rules)
    return true;
  rule_set rules = {};
  recipe how;
  brine_error error;
  const bool passed =
      rule_set_add(&rules, bytes_of("u^A$! D3"), &error) && recipe_make(&how, &rules, nullptr, 0)
          ? finds_planted(kind, &how, line)
          : queue_fail(line, "out of memory");
  rule_set_free(&rules);
  return passed;
}
