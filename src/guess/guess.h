/* Guess sources. A plan is a fixed sequence of guesses; cursors walk it, each at its own pace. */
#pragma once

#include "base/array.h"
#include "brine.h"

#include <stdatomic.h>

/* The same position of the same plan always has the same guess. Offsets may have gaps. */
typedef struct {
  uint32_t stage;
  uint64_t offset;
} guess_position;

#define GUESS_END ((guess_position){UINT32_MAX, 0})

static inline bool position_before(guess_position a, guess_position b) {
  return a.stage != b.stage ? a.stage < b.stage : a.offset < b.offset;
}

#define GUESS_MAX_SIZE (64 * 1024)
#define MASK_MAX_LENGTH 256

/* Guess N of a mask is N in mixed radix, with the first character changing fastest. */
typedef struct {
  size_t length;
  bytes sets[MASK_MAX_LENGTH];
} guess_mask;

/* A guess of a shared block that one owner has already had from a personal block. */
typedef struct {
  uint32_t owner, index;
} guess_repeat;

typedef struct {
  uint32_t first;
  brine_origin origin;
} origin_change;

/* Neighbouring guesses. It does not change once it is shared. */
typedef struct {
  atomic_uint references;
  uint32_t count;
  brine_origin origin;
  ARRAY(origin_change) later_origins; /* where it joins several stages */
  guess_position begin, end;

  byte_array text; /* guess i is offsets[i] to offsets[i + 1] */
  ARRAY(uint32_t) offsets;

  /* If set, there is no text: the guesses are numbers mask_first onwards. Owned by the plan. */
  const guess_mask *mask;
  uint64_t mask_first;

  /* If set, the text is words, and the guesses are their variants from `first_variant` on. Owned by the plan.
   */
  const struct recipe *how;
  uint64_t first_variant;

  /* If set, the block is empty and stands for a guess_cursor_draft of each owner. */
  bool personal;
  ARRAY(guess_repeat) repeats; /* sorted by owner, then index */
} guess_block;

guess_block *guess_block_new(brine_origin origin);
bool guess_block_add(guess_block *block, bytes guess);
void guess_block_cut(guess_block *block, uint32_t count); /* keeps the first `count` */
guess_block *guess_block_retain(guess_block *block);
void guess_block_release(guess_block *block);

brine_origin guess_block_origin(const guess_block *block, uint32_t index);

/* About the mean size of its guesses. The block has no `mask`. */
size_t guess_block_likely_size(const guess_block *block);

/* Some guesses of a block that has a `mask` or a `how`, as text. Any thread may call it. NULL if memory ran
 * out. */
guess_block *guess_block_spell(const guess_block *block, uint32_t first, uint32_t count);

/* For a block with text. */
static inline bytes guess_block_text(const guess_block *block, uint32_t index) {
  const uint32_t *offsets = block->offsets.items;
  return (bytes){byte_array_view(&block->text).data + offsets[index], offsets[index + 1] - offsets[index]};
}

/* Whether its `how` is rules alone. */
bool guess_block_is_ruled(const guess_block *block);

/* For a block that has no `how`, or is ruled. A guess that is not text yet is spelt into `room`. */
bytes guess_block_get(const guess_block *block, uint32_t index, uint8_t room[MASK_MAX_LENGTH]);

typedef struct guess_plan guess_plan;

/* Checks every file, rule and mask, and copies what it needs from `options`. Does not wait for a pipe. */
guess_plan *guess_plan_open(const brine_guess_options *options, brine_error *error);
void guess_plan_close(guess_plan *plan);
bool guess_plan_is_built_in(const guess_plan *plan);

/* About how many guesses lie before a position (GUESS_END: in all). Negative if unknown, as for a
 * pipe. Quick, and safe beside running cursors. */
double guess_plan_depth(const guess_plan *plan, guess_position position);

/* A digest of all that decides the sequence, the wordlists' contents included, so that a session
 * notices a change. False if there can be none, as for a pipe. */
bool guess_plan_identity(const guess_plan *plan, uint8_t identity[16]);

typedef struct guess_cursor guess_cursor;

typedef struct {
  guess_position start;
  bool keep_masks;  /* give mask blocks where the plan has a plain mask, rather than text */
  bool distinct;    /* a slow hash: spend memory, up to a bound, so that the built-in plan repeats nothing */
  bool keep_words;  /* give words and their `how` where the variants can be counted without making them */
  bool join_stages; /* let a block of the built-in plan run on through its many short stages; not if
                       `distinct` */
} cursor_options;

/* Cheap: files are opened when first read. Open all cursors before reading any, since a pipe's lines
 * are kept until the slowest open cursor has passed them. A cursor belongs to one thread at a time;
 * different cursors may be used at once. */
guess_cursor *guess_cursor_open(guess_plan *plan, cursor_options options, brine_error *error);
void guess_cursor_close(guess_cursor *cursor);

typedef enum {
  CURSOR_BLOCK,
  CURSOR_END,
  CURSOR_AHEAD, /* too far ahead of another cursor on a pipe: ask again later */
  CURSOR_FAILED,
} cursor_status;

/* Few enough to stay in a processor's cache. A mask's block may have more. */
#define BLOCK_MOST_GUESSES (240 * 1024)

/* The next block: `most` guesses, or fewer (even none) at `limit`, at the end of a stage or of a
 * mask, at BLOCK_MOST_GUESSES or 64 MiB of text, when a pipe has no more for now, or when skipping has taken
 * a while. Its `begin` is the last block's `end`, and its `end` is not past `limit`, which must lie ahead. */
cursor_status guess_cursor_next(guess_cursor *cursor, uint32_t most, guess_position limit,
                                guess_block **block, brine_error *error);

/* One owner's guesses for the personal block `marker`, with the marker's positions. `people` has a
 * line for each account name, e-mail address, full name and GECOS field. Several threads may draft at once,
 * while the cursor rests. NULL if memory ran out. */
guess_block *guess_cursor_draft(const guess_cursor *cursor, const guess_block *marker, bytes people);

/* Takes from a draft what a distinct cursor has already given its owner. False if memory ran out. */
bool guess_cursor_sift(guess_cursor *cursor, guess_block *draft, uint32_t owner);

/* A copy of `offered` (passwords found elsewhere) without what a distinct cursor has already given,
 * and with its `repeats`. The cursor will not give them again. NULL if memory ran out. */
guess_block *guess_cursor_offer(guess_cursor *cursor, const guess_block *offered);
