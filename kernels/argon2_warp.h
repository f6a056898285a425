/* Argon2's blocks on a GPU: a group of 32 threads fills one lane, and each thread computes one GB.
 * A thread reads only words that it or an earlier launch wrote, so global memory needs no fences. */
#ifndef BRINE_ARGON2_WARP_H
#define BRINE_ARGON2_WARP_H

#include "argon2_memory.h"

#define LANE_THREADS WARP_THREADS
#define EXCHANGE ((LOCAL u64 *)LOCAL_MEMORY)

/* One thread's part of a block: the words at positions THREAD_INDEX, + 32, + 64 and + 96. */
typedef struct {
  u64 at[4];
} block_share;

/* The word at a position of a stored block, and the reverse. A thread's share is its first GB's input. */
KERNEL_INLINE u32 stored_word(u32 position) {
  const u32 difference = (position / 32 ^ position / 4) % 4;
  return position ^ difference * 32 ^ difference * 4;
}

KERNEL_INLINE block_share load_share(const GLOBAL block *from) {
  const GLOBAL u64 *mine = from->at + THREAD_INDEX;
  const block_share share = {{mine[0], mine[32], mine[64], mine[96]}};
  return share;
}

KERNEL_INLINE void store_share(GLOBAL block *to, block_share share) {
  GLOBAL u64 *mine = to->at + THREAD_INDEX;
  UNROLL
  for (u32 i = 0; i < 4; i++)
    mine[32 * i] = share.at[i];
}

KERNEL_INLINE block_share xor_shares(block_share a, block_share b) {
  UNROLL
  for (u32 i = 0; i < 4; i++)
    a.at[i] ^= b.at[i];
  return a;
}

#if ON_NVIDIA

#define exchange_barrier() __asm__ volatile("bar.warp.sync -1;" : : : "memory")

KERNEL_INLINE u64 from_first_thread(u64 value, LOCAL u64 *exchange) {
  (void)exchange;
  u32 low = (u32)value, high = (u32)(value >> 32);
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(low));
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(high));
  return (u64)high << 32 | low;
}

/* Left to itself, the compiler doubles one factor, and then needs a second multiplication. */
KERNEL_INLINE u64 add_twice_product(u64 sum, u32 a, u32 b) {
  __asm__("mad.wide.u32 %0, %1, %2, %0;" : "+l"(sum) : "r"(a), "r"(b));
  __asm__("mad.wide.u32 %0, %1, %2, %0;" : "+l"(sum) : "r"(a), "r"(b));
  return sum;
}

KERNEL_INLINE void prefetch_block(const GLOBAL block *wanted) {
  if (THREAD_INDEX < 8) /* one for each line of the cache */
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(wanted->at + 16 * THREAD_INDEX));
}

#else

#define exchange_barrier() group_barrier()

KERNEL_INLINE u64 from_first_thread(u64 value, LOCAL u64 *exchange) {
  group_barrier();
  if (THREAD_INDEX == 0)
    exchange[EXCHANGE_WORDS - 1] = value;
  group_barrier();
  return exchange[EXCHANGE_WORDS - 1];
}

KERNEL_INLINE u64 add_twice_product(u64 sum, u32 a, u32 b) {
  return sum + 2 * ((u64)a * b);
}

KERNEL_INLINE void prefetch_block(const GLOBAL block *wanted) {
  prefetch(wanted->at + 4 * THREAD_INDEX, 4);
}

#endif

/* The function GB. */
KERNEL_INLINE void mix_words(u64 v[4]) {
  const u32 bits[4] = {32, 24, 16, 63};
  UNROLL
  for (u32 step = 0; step < 4; step++) {
    const u32 sum = step % 2 ? 2 : 0, addend = sum + 1, turned = 3 - sum;
    v[sum] = add_twice_product(v[sum] + v[addend], (u32)v[sum], (u32)v[addend]);
    v[turned] = rotate_right64(v[turned] ^ v[sum], bits[step]);
  }
}

/* Where input `i` of this thread's GB lies in local memory. Phases 0 and 1 mix the rows, 2 and 3 the
 * columns. Two words of padding after each row keep every access free of bank conflicts. */
KERNEL_INLINE LOCAL u64 *exchange_place(LOCAL u64 *exchange, u32 phase, u32 i) {
  const u32 band = stored_word(THREAD_INDEX) / 16, skewed = (THREAD_INDEX + phase % 2 * i) % 4;
  return phase < 2 ? exchange + (18 * band + skewed) + 4 * i
                   : exchange + (18 * (skewed / 2) + 2 * band + skewed % 2) + 36 * i;
}

/* `x` becomes G(x, other) ^ old. Every thread is returned the first word, which leads to the next
 * reference. A thread writes only places that it last read, so one barrier in a phase is enough. */
KERNEL_INLINE u64 compress(block_share *x, block_share other, block_share old, LOCAL u64 *exchange) {
  const block_share input = xor_shares(*x, other);
  block_share v = input;
  u64 first_word = 0;
  UNROLL
  for (u32 phase = 0; phase < 4; phase++) {
    const u32 first_moved = phase % 2 ? 0 : 1; /* a diagonal begins where its column does */
    mix_words(v.at);
    if (phase == 3)
      first_word = from_first_thread(v.at[0] ^ input.at[0] ^ old.at[0], exchange);
    UNROLL
    for (u32 i = first_moved; i < 4; i++)
      *exchange_place(exchange, phase, i) = v.at[i];
    exchange_barrier();
    UNROLL
    for (u32 i = first_moved; i < 4; i++)
      v.at[i] = *exchange_place(exchange, (phase + 1) % 4, i);
  }
  *x = xor_shares(xor_shares(v, input), old);
  return first_word;
}

/* G(0, x). */
KERNEL_INLINE void compress_alone(block_share *x, LOCAL u64 *exchange) {
  const block_share zero = {{0}};
  compress(x, zero, zero, exchange);
}

/* The segment that a group is filling. */
typedef struct {
  segment_id id;
  GLOBAL block *memory; /* of its hash */
  u32 start;
  const GLOBAL u32 *references; /* if they are data-independent */
} open_segment;

KERNEL_INLINE u32 find_referred(const argon2_arguments *args, u32 kind, const open_segment *segment,
                                u32 index, u64 random) {
  return kind == SEGMENT_INDEPENDENT ? segment->references[index]
                                     : block_referred(args, segment->id, index, random);
}

KERNEL_INLINE block_share load_old(const argon2_arguments *args, const open_segment *segment, u32 index) {
  const block_share zero = {{0}};
  return keeps_old_blocks(args) ? load_share(segment->memory + segment->start + index) : zero;
}

KERNEL_INLINE bool lies_in(const argon2_arguments *args, const open_segment *segment, u32 number) {
  return number - segment->start < args->segment_blocks;
}

/* A hash's last segments are seldom read, so a sparse one saves memory traffic: it leaves out every
 * other block, if that can be made again in one step from the block before and from finished segments. */
KERNEL_INLINE bool is_left_out(const argon2_arguments *args, const open_segment *segment, u32 index,
                               u32 referred) {
  return index % 2 == 0 && index + 1 < args->segment_blocks && !lies_in(args, segment, referred);
}

KERNEL_INLINE block_share load_referred(const argon2_arguments *args, u32 kind, const open_segment *segment,
                                        u32 number, LOCAL u64 *exchange) {
  const u32 index = number - segment->start;
  if (kind == SEGMENT_SPARSE && lies_in(args, segment, number) && index % 2 == 0) {
    block_share x = load_share(segment->memory + number - 1);
    const u32 referred = block_referred(args, segment->id, index, from_first_thread(x.at[0], exchange));
    if (is_left_out(args, segment, index, referred)) {
      compress(&x, load_share(segment->memory + referred), load_old(args, segment, index), exchange);
      return x;
    }
  }
  return load_share(segment->memory + number);
}

/* `kind` is a constant, so that each kind gets a loop of its own. Each turn asks for the next block's
 * inputs before it stores its own block. Prefetches reach no further, since a busy cache would drop them. */
KERNEL_INLINE void fill_segment(const argon2_arguments *args, u32 kind, const open_segment *segment,
                                LOCAL u64 *exchange) {
  GLOBAL block *memory = segment->memory, *out = memory + segment->start;
  const GLOBAL block *previous = memory + block_before(args, segment->id, args->from);
  u32 referred = find_referred(args, kind, segment, args->from, previous->at[0]);
  block_share x = load_share(previous), other = load_referred(args, kind, segment, referred, exchange);
  block_share old = load_old(args, segment, args->from);
  NO_UNROLL
  for (u32 index = args->from; index < args->to; index++) {
    const u32 last = args->to - 1, next = index < last ? index + 1 : last;
    const bool left_out = kind == SEGMENT_SPARSE && is_left_out(args, segment, index, referred);
    if (kind == SEGMENT_INDEPENDENT)
      prefetch_block(memory + segment->references[next < last ? next + 1 : last]);
    if (keeps_old_blocks(args))
      prefetch_block(out + next);
    /* The last turn's loads are spare, but harmless, and a branch here would delay every turn's. */
    referred = find_referred(args, kind, segment, next, compress(&x, other, old, exchange));
    other = load_referred(args, kind, segment, referred, exchange);
    old = load_old(args, segment, next);
    if (!left_out)
      store_share(out + index, x);
  }
}

KERNEL_INLINE void fill_group(const argon2_arguments *args, u32 group, const GLOBAL u32 *table,
                              MEMORY_PARAMETERS, LOCAL u64 *exchange) {
  const segment_id id = {args->pass, args->slice, group % args->lanes};
  const open_segment segment = {id, hash_memory(args, group / args->lanes, MEMORY), segment_start(args, id),
                                table + (args->kind == SEGMENT_INDEPENDENT ? table_start(args, id) : 0)};
  if (args->kind == SEGMENT_INDEPENDENT)
    fill_segment(args, SEGMENT_INDEPENDENT, &segment, exchange);
  else if (!THREADS_ARE_LOOPS && args->kind == SEGMENT_SPARSE)
    fill_segment(args, SEGMENT_SPARSE, &segment, exchange);
  else
    fill_segment(args, SEGMENT_DEPENDENT, &segment, exchange);
}

#endif
