#include "algorithm/bcrypt_key.h"

#include "base/number.h"

#include <endian.h>

/* How much of the password and its NUL is repeated to fill the key. */
static size_t key_period(unsigned variant, unsigned reading, size_t password_size) {
  if (variant == BCRYPT_2)
    return larger(password_size, 1);
  if (reading == READING_WRAPPED_LENGTH)
    return larger((password_size + 1) % 256, 1);
  return password_size + 1;
}

static void fill_key(bytes password, size_t period, uint32_t key[BCRYPT_SUBKEYS]) {
  uint8_t text[4 * BCRYPT_SUBKEYS] = {};
  memcpy(text, password.data, smaller(smaller(password.size, period), sizeof text));
  for (size_t filled = period; filled < sizeof text; filled *= 2)
    memcpy(text + filled, text, smaller(filled, sizeof text - filled));
  memcpy(key, text, sizeof text);
  for (size_t i = 0; i < BCRYPT_SUBKEYS; i++)
    key[i] = be32toh(key[i]);
}

/* The high bits that the sign bug spreads: each sets all of the bytes before it in its word. */
#define SPREAD_BITS 0x00808080u

static uint32_t with_sign_bug(uint32_t word) {
  for (unsigned shift = 8; shift < 32; shift += 8)
    if (word >> (shift - 1) & 1)
      return word | ~0u << shift;
  return word;
}

/* Where the bug is in reach and yet changes nothing, the password collides with others under it. */
static bool needs_countermeasure(const uint32_t key[BCRYPT_SUBKEYS]) {
  uint32_t all = 0;
  for (size_t i = 0; i < BCRYPT_SUBKEYS; i++)
    all |= key[i];
  for (size_t i = 0; all & SPREAD_BITS && i < BCRYPT_SUBKEYS; i++)
    if (with_sign_bug(key[i]) != key[i])
      return false;
  return all & SPREAD_BITS;
}

bool bcrypt_key(unsigned variant, unsigned reading, bytes password, bcrypt_input *input) {
  const size_t period = key_period(variant, reading, password.size);
  if (reading != READING_STANDARD && variant != BCRYPT_2A)
    return false;
  if (reading == READING_WRAPPED_LENGTH && (password.size < 255 || period >= sizeof input->key))
    return false;
  fill_key(password, period, input->key);
  for (size_t i = 0; variant == BCRYPT_2X && i < BCRYPT_SUBKEYS; i++)
    input->key[i] = with_sign_bug(input->key[i]);
  const bool collides = variant == BCRYPT_2A && needs_countermeasure(input->key);
  input->first_key_flip = collides && reading == READING_STANDARD ? 0x10000 : 0;
  return reading != READING_NO_COUNTERMEASURE || collides;
}
