/* Records packed into pages, since SQLite takes seconds over a million rows. A number is LEB128. A
 * text is a byte: 0 for "as in the record before", 1 for none, or 2 and then the text with its NUL. */
#pragma once

#include "base/array.h"

#define PAGE_RECORDS 1024

/* In both, a failure sticks. */
typedef struct {
  byte_array page;
  bool failed;
} packer;

typedef struct {
  bytes rest;
  bool failed;
} unpacker;

static inline bool same_text(const char *a, const char *b) {
  return a == b || (a && b && strcmp(a, b) == 0);
}

void pack_numbers(packer *into, const uint64_t *numbers, size_t count);
void pack_text(packer *into, const char *text, const char *before);

void unpack_numbers(unpacker *from, uint64_t *numbers, size_t count);
/* The text lies in the page. */
const char *unpack_text(unpacker *from, const char *before);
