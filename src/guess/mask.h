/* hashcat's mask language, with ?w for a word. */
#pragma once

#include "base/arena.h"
#include "guess/guess.h"

typedef struct {
  bytes *sets; /* one for each place; an empty one stands for the word */
  uint32_t length, words;
  uint64_t size;   /* its guesses, for one word */
  uint64_t before; /* the sizes of the masks before it in its list */
  _Atomic(guess_mask *) shared;
} mask;

/* A zeroed list is empty. */
typedef struct {
  ARRAY(mask) masks;
  uint64_t size;
} mask_list;

typedef struct {
  mask_list plain, hybrid;
  bool any_hybrid; /* even one that the bounds on length have left out */
  arena characters;
} mask_store;

/* Adds a mask, or those of the file that it names, by the charsets, increment and lengths of `options`. */
bool mask_store_load(mask_store *store, const char *argument, const brine_guess_options *options,
                     brine_error *error);

/* Likewise for masks parted by spaces, where neither they nor the charsets can name files. */
bool mask_store_add(mask_store *store, bytes texts, const brine_guess_options *options, brine_error *error);
void mask_store_free(mask_store *store);

static inline size_t mask_guess_size(const mask *pattern, bytes word) {
  return pattern->length - pattern->words + pattern->words * word.size;
}

/* Adds guesses `first` onwards to a block. False if memory ran out. */
bool mask_spell(const mask *pattern, bytes word, uint64_t first, uint32_t count, guess_block *block);

/* A plain mask as devices take it. That form is large and mask files are long, so it is made on
 * demand, from any thread. NULL if memory ran out. */
const guess_mask *mask_share(mask *pattern);
