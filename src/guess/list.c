/* A plan's shared guesses for their own sake: listed or counted. */
#include "base/error.h"
#include "guess/walk.h"

#define LISTED_AT_ONCE 8192 /* few enough to stay in the cache */

typedef bool guess_visitor(void *context, const uint8_t *guess, size_t size);

/* Returns false on failure only. */
static bool visit(guess_plan *plan, guess_position limit, guess_visitor *each, void *context,
                  brine_error *error) {
  guess_cursor *cursor = guess_cursor_open(plan, (cursor_options){.distinct = true}, error);
  cursor_status status = cursor ? CURSOR_BLOCK : CURSOR_FAILED;
  for (bool more = cursor; more;) {
    guess_block *block;
    status = guess_cursor_next(cursor, LISTED_AT_ONCE, limit, &block, error);
    if (status != CURSOR_BLOCK)
      break;
    for (uint32_t i = 0; more && i < block->count; i++) {
      const bytes guess = guess_block_text(block, i);
      more = each(context, guess.data, guess.size);
    }
    more &= position_before(block->end, limit);
    guess_block_release(block);
  }
  guess_cursor_close(cursor);
  return status != CURSOR_FAILED;
}

bool brine_list_guesses(const brine_guess_options *options, guess_visitor *each, void *context,
                        brine_error *error) {
  guess_plan *plan = guess_plan_open(options, error);
  const bool ok = plan && visit(plan, GUESS_END, each, context, error);
  guess_plan_close(plan);
  return ok;
}

static bool count_one(void *context, const uint8_t *guess, size_t size) {
  (void)guess, (void)size;
  ++*(uint64_t *)context;
  return true;
}

/* Counts from a position on, without spelling any mask. */
static bool count_rest(guess_plan *plan, guess_position start, uint64_t *count, brine_error *error) {
  plan_walk walk;
  guess_block *block = guess_block_new(BRINE_ORIGIN_NONE);
  bool ok = (walk_start(&walk, plan, start) && block) || fail_memory(error);
  walk.into.counts_only = true;
  walk.into.counted = *count;
  while (ok && walk_stage(&walk)) {
    filling_start(&walk.into, block, 1);
    ok = walk_fill(&walk, GUESS_END, error) != LINES_FAILED;
  }
  *count = walk.into.counted;
  walk_end(&walk);
  guess_block_release(block);
  return ok;
}

bool brine_count_guesses(const brine_guess_options *options, uint64_t *count, brine_error *error) {
  *count = 0;
  guess_plan *plan = guess_plan_open(options, error);
  if (!plan)
    return false;
  /* Only making them tells how many guesses are left of a stage that loses its repeats. */
  guess_position unsifted = {};
  while (unsifted.stage < plan->stages.count && plan->stages.items[unsifted.stage].sifted)
    unsifted.stage++;
  const bool ok = (unsifted.stage == 0 || visit(plan, unsifted, count_one, count, error)) &&
                  count_rest(plan, unsifted, count, error);
  guess_plan_close(plan);
  return ok;
}
