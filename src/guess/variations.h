/* How people dress up a word, and how often. */
#pragma once

#include "guess/recipe.h"

/* The kinds of word differ in the variations that they attract. */
typedef enum {
  WORD_PLAIN,     /* a common password, name or word, of letters alone */
  WORD_MIXED,     /* a common password that has digits or symbols already */
  WORD_PERSONAL,  /* from the account's own data */
  WORD_WORKPLACE, /* what is picked to satisfy a password policy: the organisation, a season */
  WORD_KINDS
} word_kind;

typedef struct {
  recipe how;
  rule_set rules;
  const double *odds; /* of each of its guesses against the bare word, by word_kind; 0: not worth trying */
} variation;

typedef struct {
  variation *items;
  size_t count;
  mask_store masks;
} variation_list;

/* Fills a zeroed list, with years up to this one. The bare word is not among the variations. */
bool variations_make(variation_list *list, brine_error *error);
void variations_free(variation_list *list);
