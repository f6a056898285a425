/* Keeps one cursor of the built-in plan from giving a guess twice. Past its bounds on memory it lets
 * repeats through; it never drops a new guess. Each function returns false if memory ran out. */
#pragma once

#include "guess/ledger.h"

typedef struct {
  uint32_t owner, older; /* the next note on the same guess, counted from 1 */
} personal_note;

typedef struct {
  guess_ledger *ledger;
  code_table offered;
  code_table personal; /* each guess's newest note, counted from 1 */
  ARRAY(personal_note) notes;
} sieve;

/* Thins a block's guesses from `first` on. They stand at `offsets` in the block's stage, before `end`. */
bool sieve_shared(sieve *filter, guess_block *block, uint32_t first, const uint64_t *offsets,
                  guess_position end);

/* These thin a block of guesses from outside the shared sequence, for a cursor that stands `at` a position.
 */
bool sieve_personal(sieve *filter, guess_block *block, uint32_t owner, guess_position at);
bool sieve_offered(sieve *filter, guess_block *block, guess_position at);

/* Sets the `repeats` of a finished block, shared or offered. */
bool sieve_mark_repeats(const sieve *filter, guess_block *block);

/* Drops the guesses from `first` on that are in `seen`, and adds the others to it. */
bool sieve_unseen(code_table *seen, guess_block *block, uint32_t first);
void sieve_free(sieve *filter);
