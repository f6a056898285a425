/* Growing arrays. A zeroed one is empty; free(array.items) releases it. */
#pragma once

#include "base/bytes.h"

#include <stdlib.h>

#define ARRAY(type)                                                                                          \
  struct {                                                                                                   \
    type *items; /* NOLINT(bugprone-macro-parentheses) */                                                    \
    size_t count, capacity;                                                                                  \
  }

/* Makes room for `extra` more items. False if memory ran out. */
#define array_reserve(array, extra)                                                                          \
  ((array)->capacity - (array)->count >= (extra) ||                                                          \
   array_grow(&(array)->items, &(array)->capacity, (array)->count + (extra), sizeof *(array)->items))

#define array_push(array, ...)                                                                               \
  (array_reserve(array, 1) && ((array)->items[(array)->count++] = __VA_ARGS__, true))

bool array_grow(void *items_pointer, size_t *capacity, size_t wanted, size_t item_size);

typedef ARRAY(uint8_t) byte_array;

static inline bool byte_array_append(byte_array *array, bytes more) {
  if (more.size == 0)
    return true;
  if (!array_reserve(array, more.size))
    return false;
  memcpy(array->items + array->count, more.data, more.size);
  array->count += more.size;
  return true;
}

static inline bytes byte_array_view(const byte_array *array) {
  return (bytes){array->items ? array->items : (const uint8_t *)"", array->count};
}
