/* cmocka with the headers that it needs before it, and seeded randomness. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* So that the analyser knows that a failed assertion ends the test. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_non_null
#define assert_true(condition) ((condition) ? (void)0 : __builtin_trap())
#define assert_non_null(pointer) assert_true(pointer)
#endif

#undef fail /* the library has its own; use fail_msg */
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

/* SplitMix64. */
static inline uint64_t random_next(uint64_t *seed) {
  uint64_t x = *seed += 0x9e3779b97f4a7c15;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

static inline uint32_t random_below(uint64_t *seed, uint32_t bound) {
  return (uint32_t)(random_next(seed) % bound);
}

static inline void random_fill(uint64_t *seed, uint8_t *out, size_t size) {
  for (size_t i = 0; i < size; i++)
    out[i] = (uint8_t)random_next(seed);
}
