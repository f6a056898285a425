#include "guess/personal.h"

#include "guess/sieve.h"

/* The share of accounts whose password is a given seed, bare. */
static const double seed_likelihoods[SEED_TIERS] = {1e-2, 3e-3, 1e-3, 2e-4, 2e-3};

/* How much less a phrase is varied than a word. */
#define PHRASE_ODDS 0.005

#define FIRST_ROUND_LIKELIHOOD 8e-3
#define ROUND_RATIO 4

/* A round holds the steps down to half of this. */
double personal_likelihood(unsigned round) {
  double likelihood = FIRST_ROUND_LIKELIHOOD;
  while (round-- > 0)
    likelihood /= ROUND_RATIO;
  return likelihood;
}

/* Inserts in order, after any equals. */
static bool add_step(personal_plan *plan, seed_tier tier, const recipe *how, double odds) {
  personal_step step = {seed_likelihoods[tier] * odds, tier, how, 0};
  while (step.likelihood < personal_likelihood(step.round) / 2)
    if (++step.round == PERSONAL_ROUNDS)
      return true;
  if (!array_reserve(&plan->steps, 1))
    return false;
  size_t at = plan->steps.count++;
  for (; at > 0 && plan->steps.items[at - 1].likelihood < step.likelihood; at--)
    plan->steps.items[at] = plan->steps.items[at - 1];
  plan->steps.items[at] = step;
  return true;
}

bool personal_plan_make(personal_plan *plan, const variation_list *variations) {
  bool ok = true;
  for (seed_tier tier = 0; ok && tier < SEED_TIERS; tier++) {
    ok = add_step(plan, tier, &bare_word, 1);
    for (size_t i = 0; ok && i < variations->count; i++)
      ok = add_step(plan, tier, &variations->items[i].how,
                    variations->items[i].odds[WORD_PERSONAL] * (tier == SEED_PHRASE ? PHRASE_ODDS : 1));
  }
  return ok;
}

double personal_size(const personal_plan *plan, unsigned round) {
  double size = 0;
  for (size_t i = 0; i < plan->steps.count; i++)
    if (plan->steps.items[i].round == round)
      size += (double)plan->steps.items[i].how->per_word;
  return size;
}

/* Step by step rather than seed by seed: where many accounts fill the block, each has had its best. */
static bool fill_round(const personal_plan *plan, unsigned round, const seed_words *seeds, code_table *seen,
                       filling *into) {
  for (const personal_step *step = plan->steps.items; step < plan->steps.items + plan->steps.count; step++) {
    bytes rest = byte_array_view(&seeds->tiers[step->tier]);
    while (step->round == round && rest.size > 0 && !filling_is_full(into)) {
      const uint32_t first = into->block->count;
      uint64_t next = 0;
      if (!recipe_apply(step->how, bytes_split(&rest, '\n'), &next, step->how->per_word, into) ||
          (seen && !sieve_unseen(seen, into->block, first)))
        return false;
    }
  }
  return true;
}

bool personal_fill(const personal_plan *plan, unsigned round, bytes people, bool distinct, filling *into) {
  seed_words seeds = {};
  code_table seen = {};
  bool ok = seeds_draw(&seeds, people);
  /* Making the earlier rounds again is cheaper than keeping them for every owner. */
  for (unsigned earlier = 0; ok && distinct && earlier < round && !code_table_is_full(&seen); earlier++) {
    ok = fill_round(plan, earlier, &seeds, &seen, into);
    guess_block_cut(into->block, 0);
  }
  ok = ok && fill_round(plan, round, &seeds, distinct ? &seen : nullptr, into);
  code_table_free(&seen);
  seeds_free(&seeds);
  return ok;
}
