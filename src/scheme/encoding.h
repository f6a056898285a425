/* The ways in which hashes write bytes as text. */
#pragma once

#include "base/bytes.h"

typedef struct {
  uint8_t bits;        /* for each character: 4 or 6; 8 for text that is used as written */
  bool padded;         /* may end in `=` */
  bool spare_bits;     /* the last character's unused bits may be set */
  uint8_t digits[256]; /* each character's value plus one; 0 outside the alphabet */
} encoding;

extern const encoding as_text, as_hex, as_base64;
extern const encoding as_dotted_base64; /* `.` may stand for `+` */
extern const encoding as_url_base64;    /* `-_` may stand for `+/` */
extern const encoding as_bcrypt64;      /* ./A-Za-z0-9 */
extern const encoding as_crypt64;       /* ./0-9A-Za-z */

/* Negative outside the alphabet. */
static inline int encoding_digit(const encoding *code, uint8_t character) {
  return code->digits[character] - 1;
}

/* True if all of the text is in the alphabet. */
bool encoding_spells(const encoding *code, bytes text);

typedef enum { DECODED, DECODE_BAD_CHARACTER, DECODE_BAD_END } decode_status;

/* Reads high bits first. `out` needs room for `text.size` bytes. Not for `as_text`. */
decode_status encoding_decode(const encoding *code, bytes text, uint8_t *out, size_t *size);

/* A number of at most five crypt64 characters, the lowest first, as crypt(3) writes counts and salts. */
uint32_t crypt64_number(bytes text);
