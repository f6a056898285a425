#include "guess/plan.h"

#include "base/error.h"
#include "base/number.h"
#include "guess/built_in.h"

#define HEADS_SIZE (2 * MIB) /* of all wordlists together */
#define RULES_AT_ONCE 256    /* as in hashcat */
#define MOST_PASSES 4096

bool plan_add_stage(guess_plan *plan, stage added) {
  if (added.kind == STAGE_MASK)
    added.size = (double)added.how.per_word;
  else if (added.kind == STAGE_WORDS)
    added.size =
        added.words->pipe ? -1 : added.words->size / added.words->line_size * (double)added.how.per_word;
  added.before = guess_plan_depth(plan, GUESS_END);
  return array_push(&plan->stages, added);
}

filling plan_filling(const guess_plan *plan) {
  return (filling){.min_length = plan->min_length,
                   .max_length = plan->max_length ? plan->max_length : SIZE_MAX};
}

static bool check_options(const brine_guess_options *options, brine_error *error) {
  if (options->max_length && options->min_length > options->max_length)
    return fail(error, "--min-length is above --max-length");
  if (options->increment_max && options->increment_min > options->increment_max)
    return fail(error, "--increment-min is above --increment-max");
  size_t standard_inputs = 0;
  for (size_t i = 0; i < options->wordlists.count; i++)
    standard_inputs += strcmp(options->wordlists.items[i], "-") == 0;
  return standard_inputs <= 1 || fail(error, "standard input can be only one of the wordlists");
}

static bool load_sources(guess_plan *plan, const brine_guess_options *options, brine_error *error) {
  for (size_t i = 0; i < options->rules.count; i++)
    if (!rule_set_load(&plan->rules, options->rules.items[i], options, error))
      return false;
  for (size_t i = 0; i < options->masks.count; i++)
    if (!mask_store_load(&plan->masks, options->masks.items[i], options, error))
      return false;

  const size_t count = options->wordlists.count;
  if (count == 0 && (options->rules.count > 0 || plan->masks.any_hybrid))
    return array_push(&plan->wordlists, wordlist_of(common_passwords())) || fail_memory(error);
  if (!array_reserve(&plan->wordlists, count))
    return fail_memory(error);
  for (size_t i = 0; i < count; i++) {
    plan->wordlists.count++;
    if (!wordlist_open(&plan->wordlists.items[i], options->wordlists.items[i], HEADS_SIZE / count + 1, error))
      return false;
  }
  return true;
}

static bool add_words(guess_plan *plan, const wordlist *words, mask *masks, size_t mask_count,
                      brine_error *error) {
  stage added = {.kind = STAGE_WORDS, .origin = BRINE_ORIGIN_WORDLIST, .words = words};
  if (!recipe_make(&added.how, &plan->rules, masks, mask_count) ||
      words->size * (double)added.how.per_word >= 0x1p64)
    return fail(error, "%s: the keyspace overflows: with these rules and masks it nears 2^64 guesses",
                words->path ? words->path : "the common passwords");
  if (!words->path)
    added.origin = BRINE_ORIGIN_VARIATION;
  if (mask_count > 0 || words->pipe)
    return plan_add_stage(plan, added) || fail_memory(error);

  /* The list goes through a few rules at a time, so that every word meets a ranked file's best first. */
  const uint64_t rules = added.how.per_word, step = larger(RULES_AT_ONCE, rules / MOST_PASSES);
  for (; added.how.first_rule < rules; added.how.first_rule += added.how.per_word) {
    added.how.per_word = smaller(step, rules - added.how.first_rule);
    if (!plan_add_stage(plan, added))
      return fail_memory(error);
  }
  return true;
}

/* Each mask goes over the whole list in turn. A pipe passes only once, so there each word gets all. */
static bool add_list(guess_plan *plan, const wordlist *words, brine_error *error) {
  if (!plan->masks.any_hybrid)
    return add_words(plan, words, nullptr, 0, error);
  const mask_list *hybrid = &plan->masks.hybrid;
  const size_t step = words->pipe ? hybrid->masks.count : 1;
  for (size_t i = 0; i < hybrid->masks.count; i += step)
    if (!add_words(plan, words, &hybrid->masks.items[i], step, error))
      return false;
  return true;
}

static bool add_stages(guess_plan *plan, brine_error *error) {
  for (size_t i = 0; i < plan->wordlists.count; i++)
    if (!add_list(plan, &plan->wordlists.items[i], error))
      return false;
  for (size_t i = 0; i < plan->masks.plain.masks.count; i++)
    if (!plan_add_stage(plan, mask_stage(&plan->masks.plain.masks.items[i])))
      return fail_memory(error);
  if (plan->stages.count == 0)
    return fail(error, "no mask has a length within the bounds given");
  return guess_plan_depth(plan, GUESS_END) < 0x1p64 ||
         fail(error, "the keyspace overflows: it has 2^64 guesses or more");
}

guess_plan *guess_plan_open(const brine_guess_options *options, brine_error *error) {
  guess_plan *plan = calloc(1, sizeof *plan);
  if (!plan) {
    fail_memory(error);
    return nullptr;
  }
  plan->min_length = options->min_length;
  plan->max_length = options->max_length;
  const bool chosen = options->wordlists.count + options->rules.count + options->masks.count > 0;
  if (check_options(options, error) && (chosen ? load_sources(plan, options, error) && add_stages(plan, error)
                                               : built_in_open(plan, options->context, error)))
    return plan;
  guess_plan_close(plan);
  return nullptr;
}

void guess_plan_close(guess_plan *plan) {
  if (!plan)
    return;
  built_in_close(plan->built_in);
  mask_store_free(&plan->masks);
  rule_set_free(&plan->rules);
  for (size_t i = 0; i < plan->wordlists.count; i++)
    wordlist_close(&plan->wordlists.items[i]);
  free(plan->wordlists.items);
  free(plan->stages.items);
  free(plan);
}

bool guess_plan_is_built_in(const guess_plan *plan) {
  return plan->built_in;
}

double guess_plan_depth(const guess_plan *plan, guess_position position) {
  if (plan->stages.count == 0)
    return 0;
  const stage *at = &plan->stages.items[smaller(position.stage, plan->stages.count - 1)];
  const bool is_past = position.stage >= plan->stages.count;
  if (!is_past && position.offset == 0)
    return at->before;
  if (at->before < 0 || at->size < 0)
    return -1;
  double within = (double)position.offset;
  if (at->kind == STAGE_WORDS) {
    const uint64_t place = position.offset / at->how.per_word, variant = position.offset % at->how.per_word;
    within = (double)place / at->words->line_size * (double)at->how.per_word + (double)variant;
  }
  return at->before + (is_past || within > at->size ? at->size : within);
}
