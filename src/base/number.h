/* Small arithmetic on counts and sizes. */
#pragma once

#include <stdint.h>

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)

static inline uint64_t smaller(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static inline uint64_t clamp(uint64_t value, uint64_t least, uint64_t most) {
  return larger(least, smaller(value, most));
}

static inline uint64_t divide_up(uint64_t value, uint64_t step) {
  return (value + step - 1) / step;
}

static inline uint64_t round_up(uint64_t value, uint64_t step) {
  return divide_up(value, step) * step;
}

/* The position of the highest set bit; `value` must not be 0. */
static inline unsigned floor_log2(uint64_t value) {
  return 63 - (unsigned)__builtin_clzll(value);
}
