#include "base/error.h"
#include "base/number.h"
#include "guess/built_in.h"
#include "guess/sieve.h"

/* Few enough that other cursors do not wait long for the ledger. */
#define SIFTED_AT_ONCE 16384

/* Enough that the last, partly empty word of a bit-sliced algorithm does not matter. */
#define JOINED_GUESSES 16384

struct guess_cursor {
  plan_walk walk;
  cursor_options options;
  size_t last_text; /* of the last block, unless that ended its stage */
  sieve filter;     /* with no ledger, repeats stay */
};

guess_cursor *guess_cursor_open(guess_plan *plan, cursor_options options, brine_error *error) {
  guess_cursor *cursor = calloc(1, sizeof *cursor);
  if (!cursor || !walk_start(&cursor->walk, plan, options.start)) {
    guess_cursor_close(cursor);
    fail_memory(error);
    return nullptr;
  }
  cursor->options = options;
  cursor->options.join_stages &= plan->built_in && !options.distinct;
  if (options.distinct && plan->built_in)
    cursor->filter.ledger = plan->built_in->ledger;
  return cursor;
}

void guess_cursor_close(guess_cursor *cursor) {
  if (!cursor)
    return;
  sieve_free(&cursor->filter);
  walk_end(&cursor->walk);
  free(cursor);
}

/* Makes up for the repeats that it drops, until the block has its guesses. */
static lines_status fill_sifted(guess_cursor *cursor, guess_position limit, brine_error *error) {
  plan_walk *walk = &cursor->walk;
  filling *into = &walk->into;
  guess_block *block = into->block;
  const uint32_t most = into->most;
  lines_status status = LINES_GOT;
  while (status == LINES_GOT && !filling_is_full(into)) {
    const uint32_t first = block->count;
    into->most = most - first > SIFTED_AT_ONCE ? first + SIFTED_AT_ONCE : most;
    into->numbers.count = 0;
    status = walk_fill(walk, limit, error);
    into->most = most;
    if (status != LINES_FAILED && !sieve_shared(&cursor->filter, block, first, into->numbers.items, walk->at))
      return lines_out_of_memory(error);
  }
  return sieve_mark_repeats(&cursor->filter, block) ? status : lines_out_of_memory(error);
}

static lines_status fill_joined(plan_walk *walk, guess_position limit, brine_error *error) {
  guess_block *block = walk->into.block;
  walk->into.most = (uint32_t)smaller(walk->into.most, JOINED_GUESSES);
  for (;;) {
    const lines_status status = walk_fill(walk, limit, error);
    const stage *next = walk_stage(walk);
    if (status != LINES_END || !position_before(walk->at, limit) || !next || next->kind == STAGE_PERSONAL)
      return status;
    if (!array_push(&block->later_origins, (origin_change){block->count, next->origin}))
      return lines_out_of_memory(error);
  }
}

static lines_status fill(guess_cursor *cursor, guess_position limit, brine_error *error) {
  plan_walk *walk = &cursor->walk;
  filling *into = &walk->into;
  const stage *now = walk_stage(walk);
  into->keeps_numbers = now->sifted && cursor->filter.ledger;
  if (cursor->options.join_stages && now->kind != STAGE_PERSONAL && now->size < JOINED_GUESSES)
    return fill_joined(walk, limit, error);
  if (now->kind == STAGE_MASK && cursor->options.keep_masks && !into->keeps_numbers)
    return walk_take_mask(walk, limit, error);
  into->most = (uint32_t)smaller(into->most, BLOCK_MOST_GUESSES);
  if (into->keeps_numbers)
    return fill_sifted(cursor, limit, error);
  into->keeps_words =
      cursor->options.keep_words && now->kind == STAGE_WORDS && recipe_can_wait(&now->how, into);
  return walk_fill(walk, limit, error);
}

cursor_status guess_cursor_next(guess_cursor *cursor, uint32_t most, guess_position limit,
                                guess_block **block, brine_error *error) {
  plan_walk *walk = &cursor->walk;
  const stage *now = walk_stage(walk);
  *block = nullptr;
  if (!now)
    return CURSOR_END;
  guess_block *made = guess_block_new(now->origin);
  /* Growing a large block step by step would cost as much as filling it. */
  if (!made || !array_reserve(&made->text, cursor->last_text + cursor->last_text / 8)) {
    guess_block_release(made);
    fail_memory(error);
    return CURSOR_FAILED;
  }
  made->personal = now->kind == STAGE_PERSONAL && walk->at.offset == 0;
  made->begin = walk->at;
  filling_start(&walk->into, made, most);
  const lines_status status = fill(cursor, limit, error);
  made->end = walk->at;
  cursor->last_text =
      made->end.stage == made->begin.stage && made->count == walk->into.most ? made->text.count : 0;
  if (status == LINES_FAILED || (status == LINES_AHEAD && !position_before(made->begin, made->end))) {
    guess_block_release(made);
    return status == LINES_FAILED ? CURSOR_FAILED : CURSOR_AHEAD;
  }
  *block = made;
  return CURSOR_BLOCK;
}

static guess_block *empty_like(const guess_block *model) {
  guess_block *made = guess_block_new(model->origin);
  if (made) {
    made->begin = model->begin;
    made->end = model->end;
  }
  return made;
}

static guess_block *kept_if(bool ok, guess_block *block) {
  if (ok)
    return block;
  guess_block_release(block);
  return nullptr;
}

guess_block *guess_cursor_draft(const guess_cursor *cursor, const guess_block *marker, bytes people) {
  const guess_plan *plan = cursor->walk.plan;
  const unsigned round = plan->stages.items[marker->begin.stage].round;
  const bool distinct = cursor->filter.ledger;
  guess_block *made = empty_like(marker);
  filling into = plan_filling(plan);
  filling_start(&into, made, UINT32_MAX);
  const bool ok = made && personal_fill(&plan->built_in->personal, round, people, distinct, &into);
  filling_free(&into);
  return kept_if(ok, made);
}

bool guess_cursor_sift(guess_cursor *cursor, guess_block *draft, uint32_t owner) {
  return !cursor->filter.ledger || sieve_personal(&cursor->filter, draft, owner, cursor->walk.at);
}

guess_block *guess_cursor_offer(guess_cursor *cursor, const guess_block *offered) {
  guess_block *made = empty_like(offered);
  bool ok = made;
  for (uint32_t i = 0; ok && i < offered->count; i++)
    ok = guess_block_add(made, guess_block_text(offered, i));
  if (ok && cursor->filter.ledger)
    ok = sieve_offered(&cursor->filter, made, cursor->walk.at) && sieve_mark_repeats(&cursor->filter, made);
  return kept_if(ok, made);
}
