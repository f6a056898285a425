/* A number for each of some guesses, which are known only by their 64-bit codes. Zeroed, it is empty. */
#pragma once

#include "base/lookup.h"
#include "guess/guess.h"

/* As many as fit in 80 MiB. A full table takes no more. */
#define CODE_TABLE_MOST (3 << 20)

typedef struct {
  uint64_t code, value;
} code_entry;

typedef struct {
  lookup index;
  ARRAY(code_entry) entries;
} code_table;

static inline uint64_t guess_code(bytes guess) {
  return lookup_code(guess, 0);
}

static inline bool code_table_is_full(const code_table *table) {
  return table->entries.count >= CODE_TABLE_MOST;
}

/* NULL if it has none. Valid until the next addition. */
uint64_t *code_table_find(const code_table *table, uint64_t code);

/* The codes of a block's guesses from `first` on, to be asked for in order. They are made a few at a
 * time and their slots fetched, so that a large table's cache misses overlap. */
typedef struct {
  const code_table *table;
  const guess_block *block;
  uint32_t first;
  uint64_t ready[32];
} code_queue;

uint64_t code_queue_get(code_queue *queue, uint32_t index);

/* For a code that it does not have. False if memory ran out. */
bool code_table_add(code_table *table, uint64_t code, uint64_t value);
void code_table_free(code_table *table);
