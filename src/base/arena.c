#include "base/arena.h"

#include "base/number.h"

#include <stdlib.h>

struct arena_chunk {
  struct arena_chunk *older;
  size_t size;
  uint8_t data[];
};

uint8_t *arena_take(arena *from, size_t size) {
  if (!from->newest || from->newest->size - from->used < size) {
    const size_t chunk_size = larger(size, 64 * KIB);
    struct arena_chunk *chunk = malloc(sizeof *chunk + chunk_size);
    if (!chunk)
      return nullptr;
    chunk->older = from->newest;
    chunk->size = chunk_size;
    *from = (arena){.newest = chunk};
  }
  from->used += size;
  return from->newest->data + from->used - size;
}

char *arena_copy(arena *into, bytes text) {
  char *copy = (char *)arena_take(into, text.size + 1);
  if (!copy)
    return nullptr;
  if (text.size > 0)
    memcpy(copy, text.data, text.size);
  copy[text.size] = '\0';
  return copy;
}

static void free_chunks(struct arena_chunk *chunk) {
  while (chunk) {
    struct arena_chunk *older = chunk->older;
    free(chunk);
    chunk = older;
  }
}

void arena_reset(arena *memory) {
  if (memory->newest) {
    free_chunks(memory->newest->older);
    memory->newest->older = nullptr;
  }
  memory->used = 0;
}

void arena_free(arena *memory) {
  free_chunks(memory->newest);
  *memory = (arena){};
}
