/* libxcrypt's answer for the three DES schemes. */
#include "algorithm/des_reference.h"

#include "algorithm/des_keys.h"
#include "base/number.h"
#include "scheme/encoding.h"

#include <crypt.h>

#define BLOCK_SIZE 8
#define BLOCK_CHARACTERS 11
#define LIBXCRYPT_MOST_BLOCKS 16

/* The lowest digit first. Returns the end of the text. */
static char *spell(char *out, uint32_t number, unsigned digits) {
  for (; digits > 0; digits--, number /= 64)
    *out++ = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"[number % 64];
  return out;
}

/* Writes one block under room->setting, and returns its text. NULL if the library refuses. */
static const char *crypt_block(struct crypt_data *room, bytes password, uint8_t *block) {
  if (password.size >= sizeof room->input)
    return nullptr;
  if (password.size > 0)
    memcpy(room->input, password.data, password.size);
  room->input[password.size] = '\0';
  const char *output = crypt_rn(room->input, room->setting, room, sizeof *room);
  if (!output)
    return nullptr;
  const char *text = output + strlen(room->setting);
  uint8_t decoded[BLOCK_CHARACTERS];
  size_t size;
  if (strlen(text) != BLOCK_CHARACTERS ||
      encoding_decode(&as_crypt64, bytes_of(text), decoded, &size) != DECODED)
    return nullptr;
  memcpy(block, decoded, BLOCK_SIZE);
  return text;
}

/* bigcrypt is chained here, because libxcrypt stops at 16 blocks and other programs do not. */
static bool crypt_blocks(const hash_spec *hash, bytes password, struct crypt_data *room, uint8_t *digest) {
  const size_t blocks = hash->digest.size / BLOCK_SIZE, needed = divide_up(password.size, DES_KEY_CHARACTERS);
  const bool fits = needed == blocks || (blocks == LIBXCRYPT_MOST_BLOCKS && needed > blocks);
  for (size_t i = 0; i < (fits ? blocks : 1); i++) {
    const bytes part = i > 0 ? bytes_after(password, i * DES_KEY_CHARACTERS) : password;
    const char *text = crypt_block(room, bytes_first(part, DES_KEY_CHARACTERS), digest + i * BLOCK_SIZE);
    if (!text)
      return false;
    memcpy(room->setting, text, 2);
  }
  /* A password of another length has a digest of another length, so it must differ after the mark. */
  for (size_t i = BLOCK_SIZE; !fits && i < hash->digest.size; i++)
    digest[i] = hash->digest.data ? (uint8_t)~hash->digest.data[i] : 0;
  return true;
}

bool des_reference(const hash_spec *hash, attempt input, uint8_t *digest) {
  struct crypt_data room = {};
  const bytes password = bytes_split(&input.password, '\0');
  if (hash->variant != DES_BSDI) {
    spell(room.setting, des_salt(hash), 2);
    return crypt_blocks(hash, password, &room, digest);
  }
  room.setting[0] = '_';
  spell(spell(room.setting + 1, hash->iterations, 4), des_salt(hash), 4);
  return crypt_block(&room, password, digest);
}
