/* Spellings of DES crypt. Only BSDi's has a prefix, so the others are known by their shape. */
#include "scheme/spelling.h"

#define BLOCK_CHARACTERS 11

/* System V keeps a password's age after a comma in the same field. */
bytes without_ageing(bytes field) {
  bytes age = field;
  const bytes hash = bytes_split(&age, ',');
  return age.size >= 1 && age.size <= 6 && encoding_spells(&as_crypt64, age) ? hash : field;
}

/* The salt may be anything here, so that a bad one is reported. Eleven characters hold 66 bits, of which the
 * last two are zero: that rules out most 13-letter words. */
bool fits_des(bytes rest, const scheme *kind) {
  const bytes text = without_ageing(rest);
  const size_t blocks = text.size / BLOCK_CHARACTERS;
  if (text.size % BLOCK_CHARACTERS != 2 || blocks == 0 || (blocks > 1) != (kind->variant == DES_BIG))
    return false;
  for (size_t block = 1; block <= blocks; block++)
    if (encoding_digit(&as_crypt64, text.data[1 + block * BLOCK_CHARACTERS]) % 4 != 0)
      return false;
  return encoding_spells(&as_crypt64, bytes_after(text, 2));
}

/* Many names start with `_`. A count below 262,144 ends in `.`, which marks even a hash of the wrong size. */
bool fits_bsdi(bytes rest, const scheme *kind) {
  (void)kind;
  return rest.size == 8 + BLOCK_CHARACTERS || (rest.size >= 8 && rest.data[3] == '.');
}

static void scan_des_salt(scan *in, bytes text) {
  scan_check_alphabet(in, text, &as_crypt64, PART_SALT);
  uint8_t *salt = scan_room(in, 3);
  if (!salt)
    return;
  const uint32_t number = crypt64_number(text);
  for (unsigned i = 0; i < 3; i++)
    salt[i] = (uint8_t)(number >> 8 * i);
  in->hash.salt = (bytes){salt, 3};
}

void parse_des(scan *in) {
  in->rest = without_ageing(in->rest);
  in->hash.iterations = 25;
  scan_des_salt(in, scan_take(in, 2));

  const size_t blocks = in->rest.size / BLOCK_CHARACTERS;
  uint8_t *digest = scan_room(in, 8 * blocks);
  for (size_t block = 0; digest && block < blocks; block++) {
    scan_usual_digest(in, scan_take(in, BLOCK_CHARACTERS), &as_crypt64);
    memcpy(digest + 8 * block, in->hash.digest.data, in->hash.digest.size);
  }
  in->hash.digest = (bytes){digest, 8 * blocks};
}

void parse_bsdi(scan *in) {
  in->rest = without_ageing(in->rest);
  const bytes count = scan_take(in, 4);
  in->hash.iterations = crypt64_number(count);
  scan_require(in, encoding_spells(&as_crypt64, count), "the count has a character outside its alphabet");
  scan_require(in, in->hash.iterations > 0, "the count must not be zero");
  scan_des_salt(in, scan_take(in, 4));
  scan_usual_digest(in, scan_rest(in), &as_crypt64);
}
