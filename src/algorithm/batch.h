/* A batch: (guess, salt) pairs of one algorithm and like cost, from any number of accounts. */
#pragma once

#include "algorithm/hash.h"
#include "guess/guess.h"

/* One salt with its parameters, and the sorted marks of all digests that share it. */
typedef struct {
  const hash_spec *hash; /* any one of them */
  const uint64_t *marks;
  uint32_t mark_count;
  uint32_t id; /* unique within a run, where the target never changes; or PASSING_TARGET */
} target;

#define PASSING_TARGET UINT32_MAX /* made for one batch */

void marks_sort(uint64_t *marks, size_t count);

/* The place of the first mark that is not below `mark`. */
size_t marks_find(const target *among, uint64_t mark);

/* Neighbouring guesses against one target. Neighbouring spans often share their guesses. */
typedef struct {
  const target *target;
  guess_block *block;
  uint32_t first, count;
  uint32_t rejected; /* out: guesses that the algorithm could not test */
} span;

typedef struct {
  uint32_t span;
  uint32_t guess; /* its index in the span's block */
} pair_id;

/* A pair whose mark is one of its target's. */
typedef struct {
  pair_id pair;
  uint32_t reading; /* which of the algorithm's readings of the password gave it */
  uint64_t mark;
} match;

typedef struct batch {
  ARRAY(span) spans;
  bytes secret; /* Argon2's; empty for none */

  /* Out. */
  uint64_t evaluations; /* pairs really computed: no rejected, repeated or padding work */
  ARRAY(match) matches;
  bool out_of_memory;

  byte_array prepared; /* room for batch_password */
} batch;

/* The sum of the spans' counts. */
uint64_t batch_pairs(const batch *work);

/* Empties the batch and releases its blocks, but keeps its memory. */
void batch_clear(batch *work);
void batch_free(batch *work);

static inline bool span_same_guesses(const span *a, const span *b) {
  return a->block == b->block && a->first == b->first && a->count == b->count;
}

/* The blocks that a device takes as they are, besides those with text. */
typedef struct {
  bool masks, ruled;
} block_forms;

/* How many guesses the host has yet to make from words. */
uint64_t batch_unspelt(const batch *work, block_forms taken);

/* Gives text to the spans whose blocks are not taken as they are. False if memory ran out. */
bool batch_spell(batch *work, block_forms taken);

bytes batch_prepare(batch *work, const hash_spec *hash, bytes guess);

/* A pair's password as the algorithm takes it, after the spelling's step. Valid until the next call. */
static inline bytes batch_password(batch *work, pair_id pair) {
  const span *part = &work->spans.items[pair.span];
  const bytes guess = guess_block_text(part->block, pair.guess);
  return part->target->hash->prepare ? batch_prepare(work, part->target->hash, guess) : guess;
}

void batch_search(batch *work, pair_id pair, uint32_t reading, uint64_t mark);

/* Hands in a pair's digest_mark; it is kept if the target has it. */
static inline void batch_check(batch *work, pair_id pair, uint32_t reading, uint64_t mark) {
  const target *against = work->spans.items[pair.span].target;
  if (mark >= against->marks[0] && mark <= against->marks[against->mark_count - 1])
    batch_search(work, pair, reading, mark);
}
