/* Between numbers and their planes. Key n of a column is bit n / SLICES of element n % SLICES. */
#ifndef BRINE_DES_PLANES_H
#define BRINE_DES_PLANES_H

#include "des.h"
#include "dialect.h"

#define COLUMN_KEYS (32 * SLICES)

/* One group for each multiprocessor, or ptxas would save registers for more. */
#define DES_BOUNDS DES_GROUP_SIZE, 1

/* For loops over a private array, which only a GPU needs unrolled. */
#if ON_GPU
#define GPU_UNROLL UNROLL
#else
#define GPU_UNROLL
#endif

/* In a buffer, from one of a column's planes to the next. */
#define PLANE_STEP (ON_GPU ? DES_WARP : 1)

KERNEL_INLINE u32 first_plane(u32 column, u32 planes_each) {
  return column / PLANE_STEP * PLANE_STEP * planes_each + column % PLANE_STEP;
}

/* The plane of a number that all slices share. */
KERNEL_INLINE word shared_plane(u64 number, u32 bit) {
  return SPLAT(0u - (u32)(number >> bit & 1));
}

/* Exchanges bit i of rows[j] with bit j of rows[i], in each element. */
KERNEL_INLINE void transpose(word rows[32]) {
  UNROLL
  for (u32 level = 0; level < 5; level++) {
    const u32 distance = 1u << level, low = ~0u / ((1u << distance) + 1);
    GPU_UNROLL
    for (u32 pair = 0; pair < 16; pair++) {
      const u32 i = pair + (pair & ~(distance - 1));
      const word first = rows[i], second = rows[i + distance];
      rows[i] = bit_select(SPLAT(low), first, second << distance);
      rows[i + distance] = bit_select(SPLAT(low), first >> distance, second);
    }
  }
}

#endif
