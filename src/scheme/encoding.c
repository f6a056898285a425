#include "scheme/encoding.h"

/* Neighbouring characters with neighbouring values. */
#define DIGIT(character, value) [character] = ((value) + 1)
#define RUN2(first, value) DIGIT(first, value), DIGIT((first) + 1, (value) + 1)
#define RUN6(first, value) RUN2(first, value), RUN2((first) + 2, (value) + 2), RUN2((first) + 4, (value) + 4)
#define RUN10(first, value) RUN6(first, value), RUN2((first) + 6, (value) + 6), RUN2((first) + 8, (value) + 8)
#define RUN26(first, value)                                                                                  \
  RUN10(first, value), RUN10((first) + 10, (value) + 10), RUN6((first) + 20, (value) + 20)
#define BASE64 RUN26('A', 0), RUN26('a', 26), RUN10('0', 52), DIGIT('+', 62), DIGIT('/', 63)

const encoding as_text = {.bits = 8};
const encoding as_hex = {.bits = 4, .digits = {RUN10('0', 0), RUN6('a', 10), RUN6('A', 10)}};
const encoding as_base64 = {.bits = 6, .padded = true, .digits = {BASE64}};
const encoding as_dotted_base64 = {.bits = 6, .padded = true, .digits = {BASE64, DIGIT('.', 62)}};
const encoding as_url_base64 = {
    .bits = 6, .padded = true, .digits = {BASE64, DIGIT('-', 62), DIGIT('_', 63)}};
const encoding as_bcrypt64 = {
    .bits = 6, .spare_bits = true, .digits = {RUN2('.', 0), RUN26('A', 2), RUN26('a', 28), RUN10('0', 54)}};
const encoding as_crypt64 = {.bits = 6,
                             .digits = {RUN2('.', 0), RUN10('0', 2), RUN26('A', 12), RUN26('a', 38)}};

bool encoding_spells(const encoding *code, bytes text) {
  for (size_t i = 0; i < text.size; i++)
    if (encoding_digit(code, text.data[i]) < 0)
      return false;
  return true;
}

decode_status encoding_decode(const encoding *code, bytes text, uint8_t *out, size_t *size) {
  size_t padding = 0;
  while (code->padded && padding < 2 && padding < text.size && text.data[text.size - 1 - padding] == '=')
    padding++;

  const unsigned step = code->bits;
  unsigned pending = 0, pending_bits = 0;
  size_t written = 0;
  for (size_t i = 0; i < text.size - padding; i++) {
    const int digit = encoding_digit(code, text.data[i]);
    if (digit < 0)
      return DECODE_BAD_CHARACTER;
    pending = pending << step | (unsigned)digit;
    pending_bits += step;
    if (pending_bits >= 8) {
      pending_bits -= 8;
      out[written++] = (uint8_t)(pending >> pending_bits);
    }
  }
  *size = written;

  const bool spare_bits_set = pending & ((1U << pending_bits) - 1);
  if (pending_bits >= step || (spare_bits_set && !code->spare_bits) || (padding > 0 && text.size % 4 != 0))
    return DECODE_BAD_END;
  return DECODED;
}

uint32_t crypt64_number(bytes text) {
  uint32_t number = 0;
  for (size_t i = text.size; i-- > 0;)
    number = number << 6 | ((uint32_t)encoding_digit(&as_crypt64, text.data[i]) & 63);
  return number;
}
