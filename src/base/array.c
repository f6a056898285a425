#include "base/array.h"

#include "base/number.h"

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size) {
  const size_t count = larger(wanted, *capacity + *capacity / 2 + 8);
  void *items;
  memcpy(&items, items_pointer, sizeof items);
  items = reallocarray(items, count, item_size);
  if (!items)
    return false;
  memcpy(items_pointer, &items, sizeof items);
  *capacity = count;
  return true;
}
