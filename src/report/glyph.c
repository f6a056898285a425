#include "report/glyph.h"

#include "brine.h"

#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

static glyph escaped(glyph_kind kind, uint32_t code) {
  glyph out = {.kind = kind, .code = code};
  const bool one_byte = kind == GLYPH_INVALID || code < 0x80;
  out.width = (unsigned)snprintf(out.shown, sizeof out.shown, one_byte ? "\\x%02x" : "\\u{%x}", code);
  return out;
}

glyph glyph_take(bytes *text) {
  const bytes all = *text;
  const uint8_t first = all.data[0];
  ucs4_t code = first;
  const int size = first < 0x80 ? 1 : u8_mbtoucr(&code, all.data, all.size);
  *text = bytes_after(all, size < 0 ? 1 : (size_t)size);
  if (is_plain_ascii(first))
    return (glyph){GLYPH_PLAIN, code, 1, {(char)first}};
  if (size < 0)
    return escaped(GLYPH_INVALID, first);
  if (uc_is_general_category_withtable(code, UC_CATEGORY_MASK_Cc | UC_CATEGORY_MASK_Cf | UC_CATEGORY_MASK_Zl |
                                                 UC_CATEGORY_MASK_Zp))
    return escaped(GLYPH_HIDDEN, code);
  glyph out = {.kind = GLYPH_PLAIN, .code = code, .width = (unsigned)uc_width(code, "UTF-8")};
  memcpy(out.shown, all.data, (size_t)size);
  return out;
}

size_t glyph_width(bytes text) {
  size_t width = 0;
  while (text.size > 0)
    width += glyph_take(&text).width;
  return width;
}

glyph_kind glyph_worst(bytes text) {
  glyph_kind worst = GLYPH_PLAIN;
  for (glyph_take_run(&text, "\0\0"); text.size > 0;) {
    const glyph_kind kind = glyph_take(&text).kind;
    worst = kind > worst ? kind : worst;
  }
  return worst;
}

char *brine_escape(const char *text, char *out, size_t size) {
  size_t used = 0;
  for (bytes rest = bytes_of(text); rest.size > 0;) {
    const glyph next = glyph_take(&rest);
    const size_t length = strlen(next.shown);
    if (used + length >= size)
      break;
    memcpy(out + used, next.shown, length);
    used += length;
  }
  out[used] = '\0';
  return out;
}
