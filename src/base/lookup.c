#include "base/lookup.h"

#include <stdlib.h>
#include <xxhash.h>

uint64_t lookup_code(bytes text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data, text.size, seed);
}

bool lookup_next(lookup_search *search, uint32_t *position) {
  const lookup *table = search->table;
  while (table->capacity > 0) {
    const lookup_slot slot = table->slots[search->at++ & (table->capacity - 1)];
    if (slot.position_plus_one == 0)
      break;
    if (slot.tag == search->tag) {
      *position = slot.position_plus_one - 1;
      return true;
    }
  }
  return false;
}

static void place(lookup *table, lookup_slot slot) {
  size_t at = slot.tag;
  while (table->slots[at & (table->capacity - 1)].position_plus_one != 0)
    at++;
  table->slots[at & (table->capacity - 1)] = slot;
  table->count++;
}

static bool grow(lookup *table) {
  lookup grown = {.capacity = table->capacity ? 2 * table->capacity : 16};
  grown.slots = calloc(grown.capacity, sizeof *grown.slots);
  if (!grown.slots)
    return false;
  for (size_t i = 0; i < table->capacity; i++)
    if (table->slots[i].position_plus_one != 0)
      place(&grown, table->slots[i]);
  free(table->slots);
  *table = grown;
  return true;
}

bool lookup_add(lookup *table, uint64_t code, uint32_t position) {
  if (table->count >= table->capacity / 4 * 3 && !grow(table))
    return false;
  place(table, (lookup_slot){(uint32_t)code, position + 1});
  return true;
}

void lookup_free(lookup *table) {
  free(table->slots);
  *table = (lookup){};
}
