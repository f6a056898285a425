/* Text from users' files, one character at a time, in a form that is safe to show. */
#pragma once

#include "base/bytes.h"

typedef enum {
  GLYPH_PLAIN,
  GLYPH_HIDDEN,  /* a control or format character, such as ESC or a right-to-left override */
  GLYPH_INVALID, /* one byte that is not UTF-8 */
} glyph_kind;

typedef struct {
  glyph_kind kind;
  uint32_t code;
  unsigned width; /* of `shown`, in terminal columns */
  char shown[12]; /* the character itself if plain, else an escape such as \x1b or \u{202e} */
} glyph;

/* Takes the first character off `text`, which must not be empty. */
glyph glyph_take(bytes *text);

/* The columns that the text takes once it is escaped. */
size_t glyph_width(bytes text);

/* The gravest kind among its characters. */
glyph_kind glyph_worst(bytes text);

static inline bool is_plain_ascii(uint8_t byte) {
  return byte >= ' ' && byte <= '~';
}

/* Takes the printable ASCII that `text` starts with, up to any of two or three characters that a format
 * treats specially. Most text is nothing else, and needs no look at its glyphs. */
static inline bytes glyph_take_run(bytes *text, const char special[3]) {
  const bytes all = *text;
  size_t size = 0;
  for (; size < all.size; size++) {
    const char next = (char)all.data[size];
    if (!is_plain_ascii(all.data[size]) || next == special[0] || next == special[1] || next == special[2])
      break;
  }
  *text = bytes_after(all, size);
  return bytes_first(all, size);
}
