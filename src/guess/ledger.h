/* Where each guess of the built-in plan first stands. One ledger serves all cursors, so a resumed
 * run leaves out the same repeats as an unbroken one. It grows as far as the deepest cursor needs,
 * up to CODE_TABLE_MOST guesses. */
#pragma once

#include "guess/code_table.h"
#include "guess/walk.h"

#include <pthread.h>

typedef struct {
  pthread_mutex_t lock;
  plan_walk walk;
  code_table firsts;
  bool failed;
  atomic_size_t personal_notes; /* that all cursors hold together; see sieve.c */
} guess_ledger;

/* For a finished plan. NULL if memory ran out. */
guess_ledger *ledger_new(guess_plan *plan);
void ledger_free(guess_ledger *ledger);

/* Locks the ledger, and brings it up to a position. False, and not locked, if memory ran out. */
bool ledger_lock(guess_ledger *ledger, guess_position up_to);
void ledger_unlock(guess_ledger *ledger);

/* Whether a guess stands before a position, which the locked ledger has been brought up to. */
bool ledger_has_before(const guess_ledger *ledger, uint64_t code, guess_position position);
