/* What is made of each word: every rule, and each result in every mask. */
#pragma once

#include "guess/mask.h"
#include "guess/rule.h"

typedef struct recipe {
  const rule_set *rules;
  mask *masks; /* neighbours in one list; none for the bare word */
  size_t mask_count;
  uint64_t first_rule;         /* of those that it uses */
  uint64_t per_rule, per_word; /* variants */
  size_t longest;              /* variant of a word that is within RULE_MAX_RESULT */
} recipe;

static const recipe bare_word = {.per_rule = 1, .per_word = 1};

/* `rules` may be NULL. False if the number of variants overflows. */
bool recipe_make(recipe *made, const rule_set *rules, mask *masks, size_t mask_count);

/* A block that is being filled. */
typedef struct {
  guess_block *block;
  uint32_t most;
  size_t min_length, max_length;
  uint64_t effort_left; /* so that a filter which lets nothing through still ends the block */
  bool counts_only;     /* the block stays empty, and `counted` grows */
  uint64_t counted;
  bool keeps_words; /* the block gets words and a `how`, unless its first word is very long */

  /* If set, `numbers` gets each guess's variant plus `number_base`. */
  bool keeps_numbers;
  uint64_t number_base;
  ARRAY(uint64_t) numbers;

  byte_array room;
  const char *problem; /* why recipe_apply failed */
} filling;

#define BLOCK_MAX_TEXT (UINT64_C(64) * 1024 * 1024)

/* Turns to another block, which the caller owns. */
void filling_start(filling *into, guess_block *block, uint32_t most);
void filling_free(filling *into);

static inline bool filling_takes_any_length(const filling *into) {
  return into->min_length == 0 && into->max_length == SIZE_MAX;
}

static inline bool filling_is_full(const filling *into) {
  return into->block->count >= into->most || into->block->text.count >= BLOCK_MAX_TEXT ||
         into->effort_left == 0;
}

/* Whether each variant is sure to be a guess, and making them is worth leaving to another thread. */
bool recipe_can_wait(const recipe *how, const filling *into);

/* Adds a word's variants from `*next` up to `end`, or until the block is full, and moves `*next` on. */
bool recipe_apply(const recipe *how, bytes word, uint64_t *next, uint64_t end, filling *into);
