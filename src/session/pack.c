#include "session/pack.h"

enum { TEXT_AS_BEFORE, TEXT_NONE, TEXT_FOLLOWS };

#define LONGEST_NUMBER 10

void pack_numbers(packer *into, const uint64_t *numbers, size_t count) {
  into->failed |= !array_reserve(&into->page, count * LONGEST_NUMBER);
  if (into->failed)
    return;
  uint8_t *at = into->page.items + into->page.count;
  for (size_t i = 0; i < count; i++) {
    uint64_t rest = numbers[i];
    for (; rest >= 0x80; rest >>= 7)
      *at++ = (uint8_t)(rest | 0x80);
    *at++ = (uint8_t)rest;
  }
  into->page.count = (size_t)(at - into->page.items);
}

void pack_text(packer *into, const char *text, const char *before) {
  uint64_t kind = text ? TEXT_FOLLOWS : TEXT_NONE;
  if (same_text(text, before))
    kind = TEXT_AS_BEFORE;
  pack_numbers(into, &kind, 1);
  if (kind == TEXT_FOLLOWS)
    into->failed |= !byte_array_append(&into->page, (bytes){(const uint8_t *)text, strlen(text) + 1});
}

static uint64_t unpack_number(unpacker *from) {
  uint64_t number = 0;
  for (size_t i = 0; i < LONGEST_NUMBER && i < from->rest.size; i++) {
    number |= (uint64_t)(from->rest.data[i] & 0x7f) << 7 * i;
    if (from->rest.data[i] < 0x80) {
      from->rest = bytes_after(from->rest, i + 1);
      return number;
    }
  }
  from->failed = true;
  return 0;
}

void unpack_numbers(unpacker *from, uint64_t *numbers, size_t count) {
  for (size_t i = 0; i < count; i++)
    numbers[i] = unpack_number(from);
}

const char *unpack_text(unpacker *from, const char *before) {
  const uint64_t kind = unpack_number(from);
  if (kind != TEXT_FOLLOWS)
    return kind == TEXT_AS_BEFORE ? before : nullptr;
  const bytes text = bytes_split(&from->rest, '\0');
  from->failed |= !from->rest.data;
  return from->rest.data ? (const char *)text.data : nullptr;
}
