/* A column's results against any number of marks. A quick test leaves few suspects; each is then searched
 * for. */
#ifndef BRINE_DES_COMPARE_H
#define BRINE_DES_COMPARE_H

#include "des_planes.h"
#include "des_tables.h"

typedef struct {
  GLOBAL const u64 *marks;
  GLOBAL const u32 *filters;
  GLOBAL des_hit *hits;
  GLOBAL u32 *hit_count;
  u32 hit_room;
} des_comparison;

#if ON_GPU && !defined(__CUDA__)
#define leading_zeros clz
#else
#define leading_zeros __builtin_clz
#endif

/* `bits` has a plane for each bit of the results. */
KERNEL_INLINE word suspects_of_mark(const word bits[64], u64 mark) {
  word differing = ZERO_WORD;
  UNROLL
  for (u32 i = 32; i < 64; i++)
    differing |= bits[i] ^ shared_plane(mark, i);
  return ~differing;
}

KERNEL_INLINE word suspects_of_filter(const word bits[64], des_target against, GLOBAL const u32 *filters) {
  word halves[32], suspects = ZERO_WORD;
  UNROLL
  for (u32 i = 0; i < 32; i++)
    halves[i] = bits[32 + i];
  transpose(halves);
  GPU_UNROLL
  for (u32 row = 0; row < 32; row++) {
    word places = DES_FILTER_WORD(against, halves[row]), found;
    UNROLL
    for (u32 element = 0; element < SLICES; element++)
      SLICE(found, element) = filters[SLICE(places, element)];
    suspects |= (found >> DES_FILTER_FIRST_BIT(halves[row]) & found >> DES_FILTER_SECOND_BIT(halves[row]) & 1)
                << row;
  }
  return suspects;
}

KERNEL_INLINE bool is_among(GLOBAL const u64 *marks, u32 count, u64 mark) {
  u32 low = 0;
  for (; count > 1; count -= count / 2)
    if (marks[low + count / 2] <= mark)
      low += count / 2;
  return marks[low] == mark;
}

/* `first` has the job and its key that is first in the column. Only `keys` slices hold one. */
KERNEL_INLINE void des_compare(const word block[DES_BLOCK_PLANES], des_target against, des_hit first,
                               u32 keys, des_comparison with) {
  word bits[64];
  UNROLL
  for (u32 i = 0; i < DES_BLOCK_PLANES; i++)
    bits[des_block_bit(i)] = block[i];
  GLOBAL const u64 *marks = with.marks + against.first_mark;
  const word suspects =
      against.marks == 1 ? suspects_of_mark(bits, marks[0]) : suspects_of_filter(bits, against, with.filters);

  for (u32 element = 0; element < SLICES; element++) {
    for (u32 left = SLICE(suspects, element); left != 0;) {
      const u32 row = 31 - (u32)leading_zeros(left), key = row * SLICES + element;
      left ^= 1u << row;
      des_hit hit = {0, first.job, first.key + key};
      GPU_UNROLL
      for (u32 i = 0; i < 64; i++)
        hit.mark |= (u64)(SLICE(bits[i], element) >> row & 1) << i;
      if (key >= keys || !is_among(marks, against.marks, hit.mark))
        continue;
      const u32 number = take_number(with.hit_count);
      if (number < with.hit_room)
        with.hits[number] = hit;
    }
  }
}

#endif
