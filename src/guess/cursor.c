#include "base/error.h"
#include "guess/walk.h"

struct guess_cursor {
  plan_walk walk;
  cursor_options options;
};

guess_cursor *guess_cursor_open(guess_plan *plan, cursor_options options, brine_error *error) {
  guess_cursor *cursor = calloc(1, sizeof *cursor);
  if (!cursor || !walk_start(&cursor->walk, plan, options.start)) {
    guess_cursor_close(cursor);
    fail_memory(error);
    return NULL;
  }
  cursor->options = options;
  return cursor;
}

void guess_cursor_close(guess_cursor *cursor) {
  if (!cursor)
    return;
  walk_end(&cursor->walk);
  free(cursor);
}

cursor_status guess_cursor_next(guess_cursor *cursor, uint32_t most, guess_position limit,
                                guess_block **block, brine_error *error) {
  plan_walk *walk = &cursor->walk;
  const stage *now = walk_stage(walk);
  *block = NULL;
  if (!now)
    return CURSOR_END;
  guess_block *made = guess_block_new(now->origin);
  if (!made) {
    fail_memory(error);
    return CURSOR_FAILED;
  }
  made->begin = walk->at;
  filling_start(&walk->into, made, most);
  const lines_status status = now->kind == STAGE_MASK && cursor->options.keep_masks
                                  ? walk_take_mask(walk, limit, error)
                                  : walk_fill(walk, limit, error);
  made->end = walk->at;
  if (status == LINES_FAILED || (status == LINES_AHEAD && !position_before(made->begin, made->end))) {
    guess_block_release(made);
    return status == LINES_FAILED ? CURSOR_FAILED : CURSOR_AHEAD;
  }
  *block = made;
  return CURSOR_BLOCK;
}

guess_block *guess_cursor_personal(guess_cursor *cursor, const guess_block *marker, uint32_t owner,
                                   bytes people) {
  (void)cursor, (void)owner, (void)people;
  guess_block *made = guess_block_new(marker->origin);
  if (made) {
    made->begin = marker->begin;
    made->end = marker->end;
  }
  return made;
}

guess_block *guess_cursor_offer(guess_cursor *cursor, const guess_block *offered) {
  (void)cursor;
  guess_block *made = guess_block_new(offered->origin);
  for (uint32_t i = 0; made && i < offered->count; i++)
    if (!guess_block_add(made, guess_block_text(offered, i))) {
      guess_block_release(made);
      return NULL;
    }
  return made;
}
