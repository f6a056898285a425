#include "guess/ledger.h"

#define ENTERED_AT_ONCE 1024

/* The offsets of sifted stages are far below 2^48. */
static uint64_t packed(guess_position position) {
  return (uint64_t)position.stage << 48 | position.offset;
}

guess_ledger *ledger_new(guess_plan *plan) {
  guess_ledger *ledger = malloc(sizeof *ledger);
  if (!ledger)
    return nullptr;
  *ledger = (guess_ledger){.lock = PTHREAD_MUTEX_INITIALIZER};
  if (!walk_start(&ledger->walk, plan, (guess_position){})) {
    ledger_free(ledger);
    return nullptr;
  }
  ledger->walk.into.keeps_numbers = true;
  return ledger;
}

void ledger_free(guess_ledger *ledger) {
  if (!ledger)
    return;
  walk_end(&ledger->walk);
  code_table_free(&ledger->firsts);
  pthread_mutex_destroy(&ledger->lock);
  free(ledger);
}

static bool enter_block(guess_ledger *ledger) {
  guess_block *block = guess_block_new(BRINE_ORIGIN_NONE);
  if (!block)
    return false;
  guess_position position = ledger->walk.at;
  brine_error error;
  filling_start(&ledger->walk.into, block, ENTERED_AT_ONCE);
  bool ok = walk_fill(&ledger->walk, GUESS_END, &error) != LINES_FAILED;
  code_queue codes = {.table = &ledger->firsts, .block = block};
  for (uint32_t i = 0; ok && i < block->count; i++) {
    const uint64_t code = code_queue_get(&codes, i);
    position.offset = ledger->walk.into.numbers.items[i];
    ok = code_table_find(&ledger->firsts, code) || code_table_add(&ledger->firsts, code, packed(position));
  }
  guess_block_release(block);
  return ok;
}

static bool can_grow(const guess_ledger *ledger) {
  const stage *next = walk_stage(&ledger->walk);
  return next && next->sifted && !code_table_is_full(&ledger->firsts);
}

bool ledger_lock(guess_ledger *ledger, guess_position up_to) {
  pthread_mutex_lock(&ledger->lock);
  while (!ledger->failed && position_before(ledger->walk.at, up_to) && can_grow(ledger))
    ledger->failed = !enter_block(ledger);
  if (!ledger->failed)
    return true;
  ledger_unlock(ledger);
  return false;
}

void ledger_unlock(guess_ledger *ledger) {
  pthread_mutex_unlock(&ledger->lock);
}

bool ledger_has_before(const guess_ledger *ledger, uint64_t code, guess_position position) {
  const uint64_t *first = code_table_find(&ledger->firsts, code);
  return first && *first < packed(position);
}
