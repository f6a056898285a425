/* bcrypt by Nettle, which, unlike libxcrypt, takes a key with a NUL in it. */
#include "algorithm/bcrypt_key.h"

#include <nettle/blowfish.h>

#define KEY_SIZE 72
#define DIGEST_CHARACTERS 31

static void decode_digest(const uint8_t *text, uint8_t *digest) {
  static const char alphabet[] = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  unsigned bits = 0, count = 0;
  for (size_t i = 0; i < DIGEST_CHARACTERS; i++) {
    bits = bits << 6 | (unsigned)(strchr(alphabet, text[i]) - alphabet);
    count += 6;
    if (count >= 8) {
      count -= 8;
      *digest++ = (uint8_t)(bits >> count);
    }
  }
}

bool bcrypt_reference(const hash_spec *hash, attempt input, uint8_t *digest) {
  const char *scheme = hash->variant == BCRYPT_2X ? "2x" : "2b";
  if (hash->variant == BCRYPT_2A && input.reading == READING_STANDARD)
    scheme = "2a";

  /* Nettle reads the NUL that ends a key. It knows neither `$2$` nor the wrapped length, so for those
   * it gets the `$2b$` key that equals theirs. */
  const bytes password = input.password;
  const bool wrapped = input.reading == READING_WRAPPED_LENGTH && password.size >= 255;
  const bool repeats = password.size > 0 && (hash->variant == BCRYPT_2 || wrapped);
  const size_t period = wrapped ? (uint8_t)(password.size + 1) : password.size;
  const size_t size = repeats ? KEY_SIZE : bytes_first(password, KEY_SIZE).size;
  uint8_t key[KEY_SIZE + 1] = {};
  for (size_t i = 0; i < size; i++)
    key[i] = password.data[period ? i % period : 0];

  uint8_t text[BLOWFISH_BCRYPT_HASH_SIZE];
  if (!blowfish_bcrypt_hash(text, size, key, 2, (const uint8_t *)scheme, (int)hash->iterations,
                            hash->salt.data))
    return false;
  decode_digest(text + strlen((const char *)text) - DIGEST_CHARACTERS, digest);
  return true;
}
