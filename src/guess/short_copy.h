/* Most guesses are short, and a call to memmove costs more than the rest of making one. */
#pragma once

#include "base/bytes.h"

#define SHORT_COPY 16

/* As memmove, but it may read and write SHORT_COPY bytes however few are asked for. */
static inline void short_copy(uint8_t *to, const uint8_t *from, size_t size) {
  if (size > SHORT_COPY) {
    memmove(to, from, size);
    return;
  }
  uint8_t held[SHORT_COPY];
  memcpy(held, from, SHORT_COPY);
  memcpy(to, held, SHORT_COPY);
}
