#include "guess/sieve.h"

/* Moves the guesses that stay to the front of their block. */
typedef struct {
  guess_block *block;
  uint32_t kept;
} thinning;

static void keep(thinning *work, uint32_t index) {
  if (index != work->kept) {
    const bytes guess = guess_block_text(work->block, index);
    uint32_t *offsets = work->block->offsets.items + work->kept;
    if (guess.size > 0)
      memmove(work->block->text.items + offsets[0], guess.data, guess.size);
    offsets[1] = offsets[0] + (uint32_t)guess.size;
  }
  work->kept++;
}

static uint64_t code_at(const guess_block *block, uint32_t index) {
  return guess_code(guess_block_text(block, index));
}

static bool was_given(const sieve *filter, uint64_t code, guess_position before) {
  return ledger_has_before(filter->ledger, code, before) || code_table_find(&filter->offered, code);
}

bool sieve_shared(sieve *filter, guess_block *block, uint32_t first, const uint64_t *offsets,
                  guess_position end) {
  if (!ledger_lock(filter->ledger, end))
    return false;
  thinning work = {block, first};
  code_queue codes = {.table = &filter->ledger->firsts, .block = block, .first = first};
  for (uint32_t i = first; i < block->count; i++)
    if (!was_given(filter, code_queue_get(&codes, i),
                   (guess_position){block->begin.stage, offsets[i - first]}))
      keep(&work, i);
  ledger_unlock(filter->ledger);
  guess_block_cut(block, work.kept);
  return true;
}

static bool drop_given(sieve *filter, guess_block *block, guess_position at) {
  if (!ledger_lock(filter->ledger, at))
    return false;
  thinning work = {block, 0};
  for (uint32_t i = 0; i < block->count; i++)
    if (!was_given(filter, code_at(block, i), at))
      keep(&work, i);
  ledger_unlock(filter->ledger);
  guess_block_cut(block, work.kept);
  return true;
}

bool sieve_unseen(code_table *seen, guess_block *block, uint32_t first) {
  thinning work = {block, first};
  for (uint32_t i = first; i < block->count; i++) {
    const uint64_t code = code_at(block, i);
    if (code_table_find(seen, code))
      continue;
    if (!code_table_add(seen, code, 0))
      return false;
    keep(&work, i);
  }
  guess_block_cut(block, work.kept);
  return true;
}

static bool note(sieve *filter, uint64_t code, uint64_t *newest, uint32_t owner) {
  if (!array_push(&filter->notes, (personal_note){owner, newest ? (uint32_t)*newest : 0}))
    return false;
  filter->ledger->personal_notes++;
  if (newest)
    *newest = filter->notes.count;
  return newest || code_table_add(&filter->personal, code, filter->notes.count);
}

bool sieve_personal(sieve *filter, guess_block *block, uint32_t owner, guess_position at) {
  bool ok = drop_given(filter, block, at);
  thinning work = {block, 0};
  code_queue codes = {.table = &filter->personal, .block = block};
  for (uint32_t i = 0; ok && i < block->count; i++) {
    const uint64_t code = code_queue_get(&codes, i);
    uint64_t *newest = code_table_find(&filter->personal, code);
    /* An owner with many accounts has a round in several blocks. */
    if (newest && filter->notes.items[*newest - 1].owner == owner)
      continue;
    ok = filter->ledger->personal_notes >= CODE_TABLE_MOST || note(filter, code, newest, owner);
    keep(&work, i);
  }
  guess_block_cut(block, work.kept);
  return ok;
}

bool sieve_offered(sieve *filter, guess_block *block, guess_position at) {
  return drop_given(filter, block, at) && sieve_unseen(&filter->offered, block, 0);
}

static int compare_repeats(const void *left, const void *right) {
  const guess_repeat *a = left, *b = right;
  if (a->owner != b->owner)
    return a->owner < b->owner ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

bool sieve_mark_repeats(const sieve *filter, guess_block *block) {
  for (uint32_t i = 0; filter->notes.count > 0 && i < block->count; i++) {
    const uint64_t *newest = code_table_find(&filter->personal, code_at(block, i));
    for (uint64_t at = newest ? *newest : 0; at > 0; at = filter->notes.items[at - 1].older)
      if (!array_push(&block->repeats, (guess_repeat){filter->notes.items[at - 1].owner, i}))
        return false;
  }
  guess_repeat *repeats = block->repeats.items;
  if (block->repeats.count < 2)
    return true;
  qsort(repeats, block->repeats.count, sizeof *repeats, compare_repeats);
  size_t kept = 1; /* an owner has two notes on a guess if its block was made twice */
  for (size_t i = 1; i < block->repeats.count; i++)
    if (compare_repeats(&repeats[kept - 1], &repeats[i]) != 0)
      repeats[kept++] = repeats[i];
  block->repeats.count = kept;
  return true;
}

void sieve_free(sieve *filter) {
  if (filter->ledger)
    filter->ledger->personal_notes -= filter->notes.count;
  code_table_free(&filter->offered);
  code_table_free(&filter->personal);
  free(filter->notes.items);
}
