/* Between numbers and their planes. Key n of a column is bit n / SLICES of element n % SLICES. */
#ifndef BRINE_DES_PLANES_H
#define BRINE_DES_PLANES_H

#include "des.h"
#include "dialect.h"

#define COLUMN_KEYS (32 * SLICES)

/* For loops over a private array, which only a GPU needs unrolled. */
#if ON_GPU
#define GPU_UNROLL UNROLL
#else
#define GPU_UNROLL
#endif

/* Where a plane lies in a buffer with `planes` for each column. */
KERNEL_INLINE u32 plane_index(u32 column, u32 planes, u32 plane) {
  const u32 together = ON_GPU ? DES_WARP : 1;
  return (column / together * planes + plane) * together + column % together;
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
    UNROLL
    for (u32 i = 0; i < 32; i++) {
      if (i & distance)
        continue;
      const word first = rows[i], second = rows[i + distance];
      rows[i] = bit_select(SPLAT(low), first, second << distance);
      rows[i + distance] = bit_select(SPLAT(low), first >> distance, second);
    }
  }
}

#endif
