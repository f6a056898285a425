/* Failures as one line for the user. Each returns false, for `return fail(error, ...)`. */
#pragma once

#include "brine.h"

[[gnu::format(printf, 2, 3)]] void error_set(brine_error *error, const char *format, ...);

/* A macro, so that static analysis sees the false. */
#define fail(error, ...) (error_set((error), __VA_ARGS__), failed())

static inline bool failed(void) {
  return false;
}

static inline bool fail_memory(brine_error *error) {
  return fail(error, "out of memory");
}
