/* A hash table from 64-bit codes to positions in the caller's own array. A zeroed one is empty.
 * Several positions may share a code, so callers compare the items themselves:
 *
 *   for (lookup_search s = lookup_start(&table, code); lookup_next(&s, &position);) ... */
#pragma once

#include "base/bytes.h"

typedef struct {
  uint32_t tag, position_plus_one;
} lookup_slot;

typedef struct {
  lookup_slot *slots;
  size_t count, capacity;
} lookup;

typedef struct {
  const lookup *table;
  uint32_t tag;
  size_t at;
} lookup_search;

/* A code for some bytes; pass an earlier code as `seed` to chain fields. */
uint64_t lookup_code(bytes text, uint64_t seed);

static inline lookup_search lookup_start(const lookup *table, uint64_t code) {
  return (lookup_search){table, (uint32_t)code, (uint32_t)code};
}

bool lookup_next(lookup_search *search, uint32_t *position);

/* False if memory ran out. */
bool lookup_add(lookup *table, uint64_t code, uint32_t position);
void lookup_free(lookup *table);
