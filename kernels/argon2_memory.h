/* Where Argon2's blocks lie, and which earlier block each one refers to. */
#ifndef BRINE_ARGON2_MEMORY_H
#define BRINE_ARGON2_MEMORY_H

#include "argon2.h"
#include "dialect.h"

#define BLOCK_WIDES (BLOCK_WORDS / WIDE_SLICES)

/* Each block routine keeps the words in an order of its own: see stored_word. */
typedef struct {
  wide at[BLOCK_WIDES];
} block;

/* A kernel's last parameters. A hash lies whole in one part, lane after lane. */
#define MEMORY_PARAMETERS GLOBAL block *part0, GLOBAL block *part1, GLOBAL block *part2, GLOBAL block *part3
#define MEMORY part0, part1, part2, part3

KERNEL_INLINE u32 lane_blocks(const argon2_arguments *args) {
  return LANE_SEGMENTS * args->segment_blocks;
}

KERNEL_INLINE GLOBAL block *hash_memory(const argon2_arguments *args, u32 hash, MEMORY_PARAMETERS) {
  const u32 part = hash / args->part_hashes;
  GLOBAL block *low = part % 2 ? part1 : part0, *high = part % 2 ? part3 : part2;
  return (part < 2 ? low : high) + (u64)(hash % args->part_hashes) * args->lanes * lane_blocks(args);
}

/* A segment, and so a place in the table of references. */
typedef struct {
  u32 pass, slice, lane;
} segment_id;

KERNEL_INLINE u32 segment_start(const argon2_arguments *args, segment_id segment) {
  return segment.lane * lane_blocks(args) + segment.slice * args->segment_blocks;
}

KERNEL_INLINE u32 table_start(const argon2_arguments *args, segment_id segment) {
  const u32 row = (segment.pass - args->table_pass) * LANE_SEGMENTS + segment.slice;
  return (row * args->lanes + segment.lane) * args->segment_blocks;
}

/* The block before number `index` of a segment. A lane is a ring. */
KERNEL_INLINE u32 block_before(const argon2_arguments *args, segment_id segment, u32 index) {
  return segment_start(args, segment) + index - 1 +
         (segment.slice == 0 && index == 0 ? lane_blocks(args) : 0);
}

/* Every block waits for this, and a GPU has no divider (Lemire, Kaser and Kurz, 2019). */
KERNEL_INLINE u32 modulo_lanes(const argon2_arguments *args, u32 value) {
  const u64 fraction = args->lanes_reciprocal * value;
  return (u32)(((fraction >> 32) * args->lanes + ((u64)(u32)fraction * args->lanes >> 32)) >> 32);
}

/* The block that number `index` of a segment refers to, given J1 and J2 (RFC 9106, 3.4.2). */
KERNEL_INLINE u32 block_referred(const argon2_arguments *args, segment_id segment, u32 index, u64 random) {
  const u32 stay = segment.pass == 0 && segment.slice == 0 ? ~0U : 0; /* a mask, lest it become a branch */
  const u32 lane = (segment.lane & stay) | modulo_lanes(args, (u32)(random >> 32) & ~stay);
  const u32 finished = (segment.pass == 0 ? segment.slice : LANE_SEGMENTS - 1) * args->segment_blocks;
  const u32 choices = lane == segment.lane ? finished + index - 1 : finished - (index == 0);
  const u32 oldest = segment.pass == 0 ? 0 : (segment.slice + 1) % LANE_SEGMENTS * args->segment_blocks;
  const u32 square = (u32)((u64)(u32)random * (u32)random >> 32);
  const u32 offset = choices - 1 - (u32)((u64)choices * square >> 32);
  const u32 to_end = lane_blocks(args) - oldest;
  return lane * lane_blocks(args) + (offset < to_end ? oldest + offset : offset - to_end);
}

/* Version 19 XORs each pass into the one before; version 16 overwrites it. */
KERNEL_INLINE bool keeps_old_blocks(const argon2_arguments *args) {
  return (args->pass > 0) & (args->version == 19);
}

#endif
