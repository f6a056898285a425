#include "algorithm/bcrypt_key.h"

#include "base/number.h"

/* How much of the password and its NUL is repeated to fill the key. */
static size_t key_period(unsigned variant, unsigned reading, size_t password_size) {
  if (variant == BCRYPT_2)
    return larger(password_size, 1);
  if (reading == READING_WRAPPED_LENGTH)
    return larger((password_size + 1) % 256, 1);
  return password_size + 1;
}

/* Returns whether the sign bug was in reach and yet changed nothing. Such passwords collide with
 * others under that bug, which is what the countermeasure is for. */
static bool fill_key(bytes password, size_t period, bool with_sign_bug, uint32_t key[BCRYPT_SUBKEYS]) {
  bool in_reach = false, changed = false;
  size_t at = 0;
  for (size_t i = 0; i < BCRYPT_SUBKEYS; i++) {
    uint32_t right = 0, wrong = 0;
    for (size_t j = 0; j < 4; j++) {
      const uint32_t byte = at < password.size ? password.data[at] : 0;
      at = at + 1 == period ? 0 : at + 1;
      right = right << 8 | byte;
      wrong = wrong << 8 | byte | (byte & 0x80 ? 0xffffff00 : 0);
      in_reach |= j > 0 && byte & 0x80;
    }
    changed |= right != wrong;
    key[i] = with_sign_bug ? wrong : right;
  }
  return in_reach && !changed;
}

/* Without a high byte in the password, no reading needs the key to be looked at twice. */
static bool has_high_byte(bytes password) {
  uint8_t all = 0;
  for (size_t i = 0; i < password.size; i++)
    all |= password.data[i];
  return all & 0x80;
}

bool bcrypt_key(unsigned variant, unsigned reading, bytes password, bcrypt_input *input) {
  const size_t period = key_period(variant, reading, password.size);
  if (reading != READING_STANDARD && variant != BCRYPT_2A)
    return false;
  if (reading == READING_WRAPPED_LENGTH && (password.size < 255 || period >= sizeof input->key))
    return false;
  if (reading == READING_NO_COUNTERMEASURE && !has_high_byte(password))
    return false;
  const bool collides = fill_key(password, period, variant == BCRYPT_2X, input->key);
  input->first_key_flip = collides && variant == BCRYPT_2A && reading == READING_STANDARD ? 0x10000 : 0;
  return reading != READING_NO_COUNTERMEASURE || collides;
}
