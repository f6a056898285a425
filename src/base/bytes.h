/* A view of bytes that someone else owns. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
  const uint8_t *data;
  size_t size;
} bytes;

/* For static initialisers. */
#define BYTES_LITERAL(text) {(const uint8_t *)(text), sizeof(text) - 1}

static inline bytes bytes_of(const char *text) {
  return (bytes){(const uint8_t *)text, strlen(text)};
}

static inline bool bytes_equal(bytes a, bytes b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bytes_start_with(bytes text, const char *prefix) {
  const size_t size = strlen(prefix);
  return text.size >= size && (size == 0 || memcmp(text.data, prefix, size) == 0);
}

/* The first `size` bytes, or all if there are fewer. */
static inline bytes bytes_first(bytes text, size_t size) {
  return (bytes){text.data, size < text.size ? size : text.size};
}

/* What follows the first `size` bytes, which must exist. */
static inline bytes bytes_after(bytes text, size_t size) {
  return (bytes){text.data + size, text.size - size};
}

static inline bool bytes_contain(bytes text, uint8_t byte) {
  return text.size > 0 && memchr(text.data, byte, text.size);
}

/* Returns what stands before the first separator, and leaves what follows it in `rest`. With no
 * separator it returns everything, and `rest->data` becomes NULL. */
static inline bytes bytes_split(bytes *rest, uint8_t separator) {
  const bytes all = *rest;
  const uint8_t *at = all.size > 0 ? memchr(all.data, separator, all.size) : nullptr;
  if (!at) {
    *rest = (bytes){};
    return all;
  }
  *rest = bytes_after(all, (size_t)(at - all.data) + 1);
  return bytes_first(all, (size_t)(at - all.data));
}
