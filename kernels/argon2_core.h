/* Argon2's blocks on a SIMD core.
 *
 * A block is 8 x 8 pairs of words, mixed by rows and then by columns. A vector holds one pair from
 * each of PAIRS rows (or columns), so a round is the same for every width, and never crosses a
 * vector's 128-bit parts. Transposing tiles of PAIRS x PAIRS pairs turns rows into columns. */
#ifndef BRINE_ARGON2_CORE_H
#define BRINE_ARGON2_CORE_H

#include "argon2_memory.h"

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

#define LANE_THREADS 1u
#define EXCHANGE NULL
#define PAIRS (WIDE_SLICES / 2u)
#define BANDS (8 / PAIRS) /* of PAIRS rows or columns */
#define TOGETHER 2u       /* bands in step, since one alone leaves the multiplier waiting */

#if WIDE_SLICES == 8
#define EACH_PAIR(indices) indices(0), indices(2), indices(4), indices(6)
#elif WIDE_SLICES == 4
#define EACH_PAIR(indices) indices(0), indices(2)
#else
#define EACH_PAIR(indices) indices(0)
#endif

/* The word at a position of a stored block, and the reverse: every tile is transposed. */
KERNEL_INLINE u32 stored_word(u32 position) {
  const u32 difference = (position / 16 ^ position / 2) % PAIRS;
  return position ^ difference * 16 ^ difference * 2;
}

KERNEL_INLINE wide multiply_low_halves(wide a, wide b) {
#if defined(__AVX512F__)
  return (wide)_mm512_mul_epu32((__m512i)a, (__m512i)b);
#elif defined(__AVX2__)
  return (wide)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#elif defined(__SSE2__)
  return (wide)_mm_mul_epu32((__m128i)a, (__m128i)b);
#elif defined(__ARM_NEON)
  return (wide)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
#else
  return (a & 0xffffffff) * (b & 0xffffffff);
#endif
}

/* Before AVX-512 there is no rotation, but one by whole bytes is a shuffle. */
KERNEL_INLINE wide rotate_words(wide x, u32 bits) {
#if !defined(__AVX512F__)
#define HALVES_SWAPPED(at) 2 * (at) + 1, 2 * (at), 2 * (at) + 3, 2 * (at) + 2
  if (bits == 32)
    return (wide)__builtin_shufflevector((word)x, (word)x, EACH_PAIR(HALVES_SWAPPED));
  if (bits == 63)
    return (x + x) | x >> 63;
#if defined(__AVX2__) || defined(__AARCH64EL__)
#define BYTES_IN_ORDER(at) 0x0706050403020100, 0x0f0e0d0c0b0a0908
  const wide in_order = {EACH_PAIR(BYTES_IN_ORDER)}, order = rotate_right64(in_order, bits);
#if defined(__AVX2__)
  return (wide)_mm256_shuffle_epi8((__m256i)x, (__m256i)order);
#else
  return (wide)vqtbl1q_u8((uint8x16_t)x, (uint8x16_t)order);
#endif
#endif
#endif
  return rotate_right64(x, bits);
}

/* In each pair: the second word of `a`, then the first of `b`. */
KERNEL_INLINE wide straddle(wide a, wide b) {
#define STRADDLING(at) (at) + 1, (at) + WIDE_SLICES
  return __builtin_shufflevector(a, b, EACH_PAIR(STRADDLING));
}

KERNEL_INLINE void transpose_tile(wide v[PAIRS]) {
#if WIDE_SLICES == 8
  UNROLL
  for (u32 stage = 0; stage < 2; stage++) {
    const wide was[4] = {v[0], v[1], v[2], v[3]};
    UNROLL
    for (u32 i = 0; i < 2; i++) {
      v[i] = __builtin_shufflevector(was[2 * i], was[2 * i + 1], 0, 1, 4, 5, 8, 9, 12, 13);
      v[i + 2] = __builtin_shufflevector(was[2 * i], was[2 * i + 1], 2, 3, 6, 7, 10, 11, 14, 15);
    }
  }
#elif WIDE_SLICES == 4
  const wide first = __builtin_shufflevector(v[0], v[1], 0, 1, 4, 5);
  v[1] = __builtin_shufflevector(v[0], v[1], 2, 3, 6, 7);
  v[0] = first;
#else
  (void)v;
#endif
}

/* The function GB on vectors 0, 2, 4, 6 and on 1, 3, 5, 7 of each band. */
KERNEL_INLINE void mix_words(wide v[TOGETHER][8]) {
  const u32 bits[4] = {32, 24, 16, 63};
  UNROLL
  for (u32 step = 0; step < 4; step++) {
    UNROLL
    for (u32 i = 0; i < 2 * TOGETHER; i++) {
      wide *band = &v[i / 2][i % 2];
      wide *sum = &band[step % 2 ? 4 : 0], *addend = &band[step % 2 ? 6 : 2],
           *turned = &band[step % 2 ? 2 : 6];
      const wide product = multiply_low_halves(*sum, *addend);
      *sum = *sum + *addend + product + product;
      *turned = rotate_words(*turned ^ *sum, bits[step]);
    }
  }
}

/* Moves BLAKE2's diagonals into its columns, or back. */
KERNEL_INLINE void skew(wide v[TOGETHER][8], bool back) {
  UNROLL
  for (u32 i = 0; i < TOGETHER; i++) {
    wide *band = v[i];
    const wide b0 = band[2], b1 = band[3], c0 = band[4], d0 = band[6], d1 = band[7];
    band[2 + back] = straddle(b0, b1);
    band[3 - back] = straddle(b1, b0);
    band[4] = band[5];
    band[5] = c0;
    band[7 - back] = straddle(d0, d1);
    band[6 + back] = straddle(d1, d0);
  }
}

/* A core has room for few misses at once, so a block is asked for in small parts. */
KERNEL_INLINE void prefetch_quarter(const wide *wanted, u32 quarter) {
  const size_t size = sizeof(wide) * TOGETHER * 8 / 4;
  UNROLL
  for (size_t line = 0; line < size; line += 64)
    __builtin_prefetch((const u8 *)wanted + quarter * size + line);
  __asm__ volatile(""); /* keeps the compiler from gathering them again */
}

/* The permutation P on each row of the bands, and then the change between rows and columns.
 * Meanwhile it fetches as many vectors from `wanted`. */
KERNEL_INLINE void permute_bands(wide v[TOGETHER][8], const wide *wanted) {
  UNROLL
  for (u32 diagonal = 0; diagonal < 2; diagonal++) {
    prefetch_quarter(wanted, 2 * diagonal);
    mix_words(v);
    prefetch_quarter(wanted, 2 * diagonal + 1);
    skew(v, diagonal);
  }
  UNROLL
  for (u32 tile = 0; tile < TOGETHER * BANDS; tile++)
    transpose_tile(&v[tile / BANDS][tile % BANDS * PAIRS]);
}

/* Where vector `i` of the bands from `first` on lies in a block, for rows and for columns. */
KERNEL_INLINE size_t row_place(size_t first, size_t i) {
  return (first + i / 8) * 8 + i % PAIRS * BANDS + i % 8 / PAIRS;
}

KERNEL_INLINE size_t column_place(size_t first, size_t i) {
  return first + i / 8 + i % 8 * BANDS;
}

/* `out` becomes G(previous, referred), XORed into its old contents if `keep`. Meanwhile it fetches
 * `wanted` and the block after `out`. */
KERNEL_INLINE void compress(const block *previous, const block *referred, block *out, bool keep,
                            const block *wanted) {
  block input, rows_mixed;
  wide v[TOGETHER][8];
  NO_UNROLL
  for (size_t first = 0; first < BANDS; first += TOGETHER) {
    UNROLL
    for (size_t i = 0; i < TOGETHER * 8; i++) {
      const size_t at = row_place(first, i);
      v[i / 8][i % 8] = input.at[at] = previous->at[at] ^ referred->at[at];
    }
    permute_bands(v, wanted->at + first * 8);
    UNROLL
    for (size_t i = 0; i < TOGETHER * 8; i++)
      rows_mixed.at[row_place(first, i)] = v[i / 8][i % 8];
  }
  NO_UNROLL
  for (size_t first = 0; first < BANDS; first += TOGETHER) {
    UNROLL
    for (size_t i = 0; i < TOGETHER * 8; i++)
      v[i / 8][i % 8] = rows_mixed.at[column_place(first, i)];
    permute_bands(v, out[1].at + first * 8);
    UNROLL
    for (size_t i = 0; i < TOGETHER * 8; i++) {
      const size_t at = column_place(first, i);
      const wide result = v[i / 8][i % 8] ^ input.at[at];
      out->at[at] = keep ? result ^ out->at[at] : result;
    }
  }
}

KERNEL_CALLED void compress_over(const block *previous, const block *referred, block *out,
                                 const block *wanted) {
  compress(previous, referred, out, false, wanted);
}

KERNEL_CALLED void compress_into(const block *previous, const block *referred, block *out,
                                 const block *wanted) {
  compress(previous, referred, out, true, wanted);
}

/* One thread's part of a block. */
typedef block block_share;

/* G(0, x). */
KERNEL_INLINE void compress_alone(block_share *x, void *exchange) {
  static const block zero;
  (void)exchange;
  compress_over(&zero, x, x, x);
}

/* A lane that is being filled. */
typedef struct {
  segment_id segment;
  block *memory;
  const block *previous, *referred;
} lane_state;

KERNEL_INLINE void find_referred(const argon2_arguments *args, const u32 *table, lane_state *lane,
                                 u32 index) {
  lane->referred =
      lane->memory + (args->kind == SEGMENT_INDEPENDENT
                          ? table[table_start(args, lane->segment) + index]
                          : block_referred(args, lane->segment, index, lane->previous->at[0][0]));
}

/* The lanes take turns, and each fetches the block that the next one is about to need. */
KERNEL_INLINE void fill_group(const argon2_arguments *args, u32 group, const u32 *table, MEMORY_PARAMETERS,
                              void *exchange) {
  (void)exchange;
  lane_state lanes[CORE_LANES];
  u32 count = 0;
  for (u32 id = group * CORE_LANES; count < CORE_LANES && id < args->hashes * args->lanes; id++) {
    lane_state *lane = &lanes[count++];
    lane->segment = (segment_id){args->pass, args->slice, id % args->lanes};
    lane->memory = hash_memory(args, id / args->lanes, MEMORY);
    lane->previous = lane->memory + block_before(args, lane->segment, args->from);
    find_referred(args, table, lane, args->from);
  }
  for (u32 index = args->from; index < args->to; index++)
    for (u32 i = 0; i < count; i++) {
      lane_state *lane = &lanes[i];
      block *out = lane->memory + segment_start(args, lane->segment) + index;
      (keeps_old_blocks(args) ? compress_into : compress_over)(lane->previous, lane->referred, out,
                                                               lanes[i + 1 < count ? i + 1 : 0].referred);
      lane->previous = out;
      if (index + 1 < args->to)
        find_referred(args, table, lane, index + 1);
    }
}

#endif
