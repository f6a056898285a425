/* Guesses as DES keys, in tables of whole columns. */
#pragma once

#include "guess/guess.h"
#include "kernels/des.h"

/* Set the first two fields, and zero the rest. */
typedef struct {
  bool folds; /* as BSDi does; otherwise guesses are cut */
  uint32_t column_keys;

  ARRAY(uint64_t) keys;
  ARRAY(uint32_t) guesses; /* for each key, the first of its table's guesses that it stands for */
  ARRAY(uint32_t) fold_starts;
  ARRAY(uint64_t) fold_blocks;
} key_list;

typedef struct {
  uint32_t first_key, keys;
  uint32_t guesses, distinct, rejected;
} key_table;

/* Guesses of a block with text. */
typedef struct {
  const guess_block *block;
  uint32_t first, count;
  /* Guess `first_row` of these, and every `row`th after it, starts a new column. 0 for no rows. */
  uint32_t row, first_row;
} key_source;

/* False for what crypt(3) cannot be given. */
bool des_takes(bytes guess, bool folds);

/* The low seven bits of each of the first eight bytes. */
uint64_t des_key(bytes guess);

/* Appends a table. Neighbours with the same key share it. False if memory ran out. */
bool key_list_add(key_list *list, key_source source, key_table *table);

void key_list_clear(key_list *list);
void key_list_free(key_list *list);
