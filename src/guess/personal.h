/* Guesses from an account's own data, in rounds of falling likelihood. */
#pragma once

#include "guess/seeds.h"
#include "guess/variations.h"

#define PERSONAL_ROUNDS 6

typedef struct {
  double likelihood;
  seed_tier tier;
  const recipe *how;
  unsigned round;
} personal_step;

/* The steps of all rounds, likeliest first. */
typedef struct {
  ARRAY(personal_step) steps;
} personal_plan;

/* False if memory ran out. */
bool personal_plan_make(personal_plan *plan, const variation_list *variations);

/* The share of accounts that one of a round's guesses is taken to open. */
double personal_likelihood(unsigned round);

/* About how many guesses a round has for one account. */
double personal_size(const personal_plan *plan, unsigned round);

/* Adds a round's guesses to `into`, until that is full. With `distinct`, none is there twice or in an
 * earlier round. False if memory ran out. */
bool personal_fill(const personal_plan *plan, unsigned round, bytes people, bool distinct, filling *into);
