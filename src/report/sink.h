/* Buffered output for reports. The first failure is kept, and what follows it is dropped. */
#pragma once

#include "base/bytes.h"

#include <stdio.h>

typedef struct {
  FILE *file;
  int failure; /* an errno value, or 0 */
  size_t used;
  uint8_t buffer[64 * 1024];
} sink;

/* Passes on all that is buffered, then `more`. */
void sink_drain(sink *out, bytes more);

static inline void put_bytes(sink *out, bytes text) {
  if (text.size > sizeof out->buffer - out->used) {
    sink_drain(out, text);
    return;
  }
  memcpy(out->buffer + out->used, text.data, text.size);
  out->used += text.size;
}

static inline void put(sink *out, const char *text) {
  put_bytes(out, bytes_of(text));
}

void put_number(sink *out, uint64_t number);
void put_hex(sink *out, bytes data);

/* With a full stop for the decimal mark, whatever the program's locale. */
void put_seconds(sink *out, double seconds);

/* For Brine's own text and numbers only: nothing is escaped. */
[[gnu::format(printf, 2, 3)]] void put_format(sink *out, const char *format, ...);
