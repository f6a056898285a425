/* Many small strings that are freed together. A zeroed arena is empty. */
#pragma once

#include "base/bytes.h"

typedef struct {
  struct arena_chunk *newest;
  size_t used;
} arena;

/* Unaligned and uninitialised. NULL if memory ran out. */
uint8_t *arena_take(arena *from, size_t size);

/* A copy with a NUL after it. NULL if memory ran out. */
char *arena_copy(arena *into, bytes text);

/* Forgets the contents, and keeps some memory for reuse. */
void arena_reset(arena *memory);
void arena_free(arena *memory);
