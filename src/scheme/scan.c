#include "scheme/scan.h"

#include "base/number.h"

static const struct {
  const char *bad_character, *bad_end, *too_long;
} faults[] = {
    [PART_SALT] = {"the salt has a character outside its alphabet", "the salt is cut short or badly encoded",
                   "the salt is longer than 1,024 bytes"},
    [PART_DIGEST] = {"the digest has a character outside its alphabet",
                     "the digest is cut short or badly encoded", "the digest is longer than 1,024 bytes"},
    [PART_DATA] = {"the associated data has a character outside its alphabet",
                   "the associated data is cut short or badly encoded",
                   "the associated data is longer than 1,024 bytes"},
};

void scan_choose(scan *in, scheme_id chosen) {
  in->scheme = &schemes[chosen];
  in->hash.algorithm = in->scheme->algorithm;
  in->hash.variant = in->scheme->variant;
}

bool scan_require(scan *in, bool holds, const char *fault) {
  if (!holds && !in->fault)
    in->fault = fault;
  return !in->fault;
}

bool scan_support(scan *in, bool holds, const char *reason) {
  if (!holds && !in->fault)
    in->unsupported = true;
  return scan_require(in, holds, reason);
}

bool scan_skip(scan *in, const char *text) {
  if (!bytes_start_with(in->rest, text))
    return false;
  scan_take(in, strlen(text));
  return true;
}

bytes scan_take(scan *in, size_t size) {
  const bytes taken = bytes_first(in->rest, size);
  in->rest = bytes_after(in->rest, taken.size);
  return taken;
}

bytes scan_rest(scan *in) {
  return scan_take(in, in->rest.size);
}

bytes scan_field(scan *in, uint8_t separator) {
  bytes rest = in->rest;
  const bytes field = scan_take(in, bytes_split(&rest, separator).size);
  scan_take(in, 1);
  return field;
}

uint8_t *scan_room(scan *in, size_t size) {
  uint8_t *room = arena_take(in->scratch, size);
  if (!room)
    in->out_of_memory = true;
  scan_require(in, room, "out of memory");
  return room;
}

uint32_t scan_number(scan *in, bytes text, unsigned base, uint32_t least, uint32_t most, const char *fault) {
  uint64_t value = 0;
  bool valid = text.size > 0;
  for (size_t i = 0; valid && i < text.size; i++) {
    const unsigned digit = (unsigned)encoding_digit(&as_hex, text.data[i]);
    value = value * base + digit;
    valid = digit < base && value <= most;
  }
  return scan_require(in, valid && value >= least, fault) ? (uint32_t)value : least;
}

void scan_check_alphabet(scan *in, bytes text, const encoding *code, hash_part part) {
  scan_require(in, encoding_spells(code, text), faults[part].bad_character);
}

static bool is_printable(bytes text) {
  for (size_t i = 0; i < text.size; i++)
    if (text.data[i] < ' ' || text.data[i] == 0x7f)
      return false;
  return true;
}

bytes scan_decode(scan *in, bytes text, const encoding *code, hash_part part) {
  bytes decoded = text;
  decode_status status = DECODED;
  if (code == &as_text) {
    status = is_printable(text) ? DECODED : DECODE_BAD_CHARACTER;
  } else {
    uint8_t *room = scan_room(in, text.size);
    if (room)
      status = encoding_decode(code, text, room, &decoded.size);
    decoded.data = room;
  }
  scan_require(in, status != DECODE_BAD_CHARACTER, faults[part].bad_character);
  scan_require(in, status != DECODE_BAD_END, faults[part].bad_end);
  return scan_require(in, decoded.size <= MAX_PART_SIZE, faults[part].too_long) ? decoded : bytes_of("");
}

static const char bad_iterations[] = "the iteration count must be from 1 to 2,147,483,647";

void scan_iterations(scan *in, bytes text, unsigned base) {
  in->hash.iterations = scan_number(in, text, base, 1, MAX_ITERATIONS, bad_iterations);
}

void scan_set_iterations(scan *in, int64_t count) {
  if (scan_require(in, count >= 1 && count <= MAX_ITERATIONS, bad_iterations))
    in->hash.iterations = (uint32_t)count;
}

void scan_salt(scan *in, bytes text, const encoding *code) {
  in->hash.salt = scan_decode(in, text, code, PART_SALT);
}

static void require_digest_size(scan *in, size_t size, size_t least, size_t most) {
  scan_require(in, size > 0, "the digest is missing");
  scan_require(in, size >= least, "the digest is cut short");
  scan_require(in, size <= most, "the digest is too long");
}

void scan_digest(scan *in, bytes text, const encoding *code, size_t least, size_t most) {
  /* By the text's length first: a cut or a stray end also spoils the encoding, which is the lesser news. */
  const size_t padding = code->padded ? 2 : 0;
  require_digest_size(in, text.size, divide_up(least * 8, code->bits),
                      divide_up(most * 8, code->bits) + padding);
  in->hash.digest = scan_decode(in, text, code, PART_DIGEST);
  require_digest_size(in, in->hash.digest.size, least, most);
}

void scan_usual_digest(scan *in, bytes text, const encoding *code) {
  scan_digest(in, text, code, in->scheme->digest_size, in->scheme->digest_size);
}

void scan_digest_text(scan *in, bytes text, const encoding *code) {
  require_digest_size(in, text.size, in->scheme->digest_size, in->scheme->digest_size);
  scan_check_alphabet(in, text, code, PART_DIGEST);
  in->hash.digest = text;
}
