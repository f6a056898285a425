/* Walking a plan's stages, with no care for repeats. */
#pragma once

#include "guess/plan.h"

typedef struct {
  guess_plan *plan;
  guess_position at;
  pipe_seat **seats; /* one for each of the plan's wordlists; NULL but for pipes that lie ahead */
  word_reader reader;
  bool has_word; /* the reader's word has variants left */
  filling into;
} plan_walk;

/* The walk must be ended even if this fails, as it does when memory runs out. */
bool walk_start(plan_walk *walk, guess_plan *plan, guess_position start);
void walk_end(plan_walk *walk);

/* NULL at the plan's end. */
static inline const stage *walk_stage(const plan_walk *walk) {
  return walk->at.stage < walk->plan->stages.count ? &walk->plan->stages.items[walk->at.stage] : nullptr;
}

/* Adds guesses of the present stage to `into.block`, up to `limit`. LINES_GOT means that the block
 * is full, and LINES_END that the stage or the limit ended it. */
lines_status walk_fill(plan_walk *walk, guess_position limit, brine_error *error);

/* Likewise, but makes an empty block stand for guesses of the present stage's mask. */
lines_status walk_take_mask(plan_walk *walk, guess_position limit, brine_error *error);
