/* Argon2 (RFC 9106) from H0 to the start of the tag. docs/kernels/argon2.md gives the design. */
#include "argon2_blake2b.h"
#include "argon2_memory.h"

#if ON_GPU
#include "argon2_warp.h"
#else
#include "argon2_core.h"
#endif

#define ITEM_INDEX (GROUP_INDEX * GROUP_SIZE + THREAD_INDEX)
#define WORD_AT(blocks, position) SLICE((blocks)->at[(position) / WIDE_SLICES], (position) % WIDE_SLICES)

/* A group writes 128 references of one segment to the table. */
KERNEL(argon2_address, WARP_THREADS, (const argon2_arguments args, GLOBAL u32 *table WITH_LOCAL_MEMORY)) {
  const u32 segment_groups = (args.segment_blocks + BLOCK_WORDS - 1) / BLOCK_WORDS;
  const u32 counter = GROUP_INDEX % segment_groups, row = GROUP_INDEX / segment_groups / args.lanes;
  const segment_id segment = {args.table_pass + row / LANE_SEGMENTS, row % LANE_SEGMENTS,
                              GROUP_INDEX / segment_groups % args.lanes};
  const u32 input[7] = {segment.pass, segment.lane, segment.slice, args.lanes * lane_blocks(&args),
                        args.passes,  args.variant, counter + 1};
  block_share x;
  for (u32 i = 0; i < BLOCK_WORDS / LANE_THREADS; i++) {
    const u32 at = stored_word(i * LANE_THREADS + THREAD_INDEX);
    WORD_AT(&x, i) = at < 7 ? input[at] : 0;
  }
  NO_UNROLL
  for (u32 twice = 0; twice < 2; twice++)
    compress_alone(&x, EXCHANGE);
  for (u32 i = 0; i < BLOCK_WORDS / LANE_THREADS; i++) {
    const u32 index = counter * BLOCK_WORDS + stored_word(i * LANE_THREADS + THREAD_INDEX);
    if (index < args.segment_blocks)
      table[table_start(&args, segment) + index] = block_referred(&args, segment, index, WORD_AT(&x, i));
  }
}

/* An item makes one of the first two blocks of a lane: H'(H0, its number, the lane's). */
KERNEL(argon2_begin, WARP_THREADS,
       (const argon2_arguments args, const GLOBAL argon2_seed *seeds, MEMORY_PARAMETERS)) {
  const u32 number = ITEM_INDEX % 2, lane = ITEM_INDEX / 2 % args.lanes, hash = ITEM_INDEX / 2 / args.lanes;
  if (hash >= args.hashes)
    return;
  GLOBAL block *out = hash_memory(&args, hash, MEMORY) + lane * lane_blocks(&args) + number;
  u64 message[16] = {0}, state[8];
  u64 carried = sizeof(block); /* H' puts 4 bytes of length first */
  for (u32 i = 0; i < 8; i++) {
    const u64 next = seeds[args.first_pair + hash].h0[i];
    message[i] = carried | next << 32;
    carried = next >> 32;
  }
  message[8] = carried | (u64)number << 32;
  message[9] = lane;
  NO_UNROLL
  for (u32 done = 0; done < BLOCK_WORDS - 4; done += 4) {
    blake2b_start(state, 64);
    blake2b_compress(state, message, done == 0 ? 76 : 64, true);
    message[8] = message[9] = 0;
    UNROLL
    for (u32 i = 0; i < 8; i++) {
      message[i] = state[i];
      if (i < 4 || done == BLOCK_WORDS - 8)
        WORD_AT(out, stored_word(done + i)) = state[i];
    }
  }
}

KERNEL(argon2_fill, WARP_THREADS,
       (const argon2_arguments args, const GLOBAL u32 *table, MEMORY_PARAMETERS WITH_LOCAL_MEMORY)) {
  fill_group(&args, GROUP_INDEX, table, MEMORY, EXCHANGE);
}

/* An item makes the first word of one tag: of H'(the XOR of every lane's last block). */
KERNEL(argon2_finish, WARP_THREADS,
       (const argon2_arguments args, const GLOBAL argon2_seed *seeds, GLOBAL u64 *tags, MEMORY_PARAMETERS)) {
  const u32 hash = ITEM_INDEX;
  if (hash >= args.hashes)
    return;
  const GLOBAL block *last = hash_memory(&args, hash, MEMORY) + lane_blocks(&args) - 1;
  u64 carried = seeds[args.first_pair + hash].tag_size, state[8];
  blake2b_start(state, carried < 64 ? carried : 64);
  NO_UNROLL
  for (u32 done = 0; done <= BLOCK_WORDS; done += 16) {
    const bool ended = done == BLOCK_WORDS;
    const u32 lanes = ended ? 0 : args.lanes;
    u64 message[16] = {0};
    NO_UNROLL
    for (u32 lane = 0; lane < lanes; lane++) {
      UNROLL
      for (u32 i = 0; i < 16; i++)
        message[i] ^= WORD_AT(last + lane * lane_blocks(&args), stored_word(done + i));
    }
    UNROLL
    for (u32 i = 0; i < 16; i++) {
      const u64 next = message[i];
      message[i] = carried | next << 32;
      carried = next >> 32;
    }
    blake2b_compress(state, message, 8 * done + (ended ? 4 : 128), ended);
  }
  tags[args.first_pair + hash] = state[0];
}

#define KERNELS(X)                                                                                           \
  X(argon2_address, argon2_arguments, 1)                                                                     \
  X(argon2_begin, argon2_arguments, 5)                                                                       \
  X(argon2_fill, argon2_arguments, 5) X(argon2_finish, argon2_arguments, 6)
EXPORT_KERNELS(KERNELS)
