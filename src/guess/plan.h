/* A plan is a row of stages. Guess number V of the word at place P has offset P * per_word + V. */
#pragma once

#include "guess/recipe.h"
#include "guess/wordlist.h"

typedef enum { STAGE_WORDS, STAGE_MASK, STAGE_PERSONAL } stage_kind;

typedef struct {
  stage_kind kind;
  brine_origin origin;
  const wordlist *words; /* for STAGE_WORDS */
  recipe how;            /* for STAGE_MASK, that mask alone */
  unsigned round;        /* for STAGE_PERSONAL */
  bool sifted;           /* a distinct cursor leaves out its repeats */
  double size, before;   /* about how many guesses it has, and all earlier stages; negative if unknown */
} stage;

struct guess_plan {
  ARRAY(stage) stages;
  unsigned min_length, max_length; /* 0: no bound */

  /* What the stages point into. */
  ARRAY(wordlist) wordlists;
  rule_set rules;
  mask_store masks;
  struct built_in *built_in; /* NULL unless this is the built-in plan */
};

static inline stage mask_stage(mask *plain) {
  stage made = {.kind = STAGE_MASK, .origin = BRINE_ORIGIN_MASK};
  recipe_make(&made.how, nullptr, plain, 1);
  return made;
}

/* Fills in `before`, and `size` but for a personal stage. False if memory ran out. */
bool plan_add_stage(guess_plan *plan, stage added);

/* An empty filling with the plan's bounds on length. */
filling plan_filling(const guess_plan *plan);
