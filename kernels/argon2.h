/* What Argon2's kernels and their host agree on. The terms are those of RFC 9106. */
#ifndef BRINE_ARGON2_H
#define BRINE_ARGON2_H

#include "types.h"

#define BLOCK_WORDS 128u /* of 64 bits */
#define LANE_SEGMENTS 4u
#define MEMORY_PARTS 4u /* OpenCL may limit a buffer to a quarter of the memory */

#define WARP_THREADS 32u                        /* a GPU's group, which fills one lane */
#define EXCHANGE_WORDS (BLOCK_WORDS + 16u + 1u) /* its local memory */
#define CORE_LANES 2u                           /* the lanes that a CPU's group fills by turns */

/* Where a segment's references come from. A CPU treats the last two alike. */
enum {
  SEGMENT_INDEPENDENT, /* the table */
  SEGMENT_DEPENDENT,   /* the block before */
  SEGMENT_SPARSE       /* likewise, and no other segment will read this one but for its last block */
};

/* All that the device needs of one (guess, salt) pair. */
typedef struct {
  u64 h0[8];
  u64 tag_size;
} argon2_seed;

typedef struct {
  u32 variant, version, passes, lanes, segment_blocks;
  u32 first_pair, hashes; /* the pairs of the batch that are in memory */
  u32 part_hashes;        /* how many of them each part of the memory holds */
  u32 table_pass;         /* the first pass in the table of data-independent references */

  /* What argon2_fill computes in every lane: blocks `from` to `to` of one segment. */
  u32 pass, slice, kind;
  u32 from, to; /* `from` is even, so that a sparse segment has the block before it */

  u64 lanes_reciprocal; /* 2^64 / lanes, rounded up, modulo 2^64 */
} argon2_arguments;

#endif
