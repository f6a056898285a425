/* The hashes that applications put before bcrypt, to get round its limit of 72 bytes. */
#include "scheme/prepare.h"

#include <nettle/base16.h>
#include <nettle/base64.h>
#include <nettle/hmac.h>
#include <nettle/sha2.h>

static bool append_base64(byte_array *out, const uint8_t *digest, size_t size) {
  const size_t length = BASE64_ENCODE_RAW_LENGTH(size);
  if (!array_reserve(out, length))
    return false;
  base64_encode_raw((char *)out->items + out->count, size, digest);
  out->count += length;
  return true;
}

static void sha256_of(bytes text, uint8_t digest[SHA256_DIGEST_SIZE]) {
  struct sha256_ctx context;
  sha256_init(&context);
  sha256_update(&context, text.size, text.data);
  sha256_digest(&context, SHA256_DIGEST_SIZE, digest);
}

static bool django_sha256(const hash_spec *hash, bytes password, byte_array *out) {
  (void)hash;
  uint8_t digest[SHA256_DIGEST_SIZE], hex[2 * SHA256_DIGEST_SIZE];
  sha256_of(password, digest);
  base16_encode_update((char *)hex, sizeof digest, digest);
  return byte_array_append(out, (bytes){hex, sizeof hex});
}

static bool passlib_sha256(const hash_spec *hash, bytes password, byte_array *out) {
  (void)hash;
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_of(password, digest);
  return append_base64(out, digest, sizeof digest);
}

/* passlib clears the last character's spare bits, so the salt's bytes decide its text. */
static void spell_salt(const uint8_t salt[16], uint8_t text[22]) {
  static const uint8_t alphabet[] = "./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  for (unsigned i = 0; i < 22; i++) {
    const unsigned at = 6 * i / 8, window = (unsigned)salt[at] << 8 | (at < 15 ? salt[at + 1] : 0);
    text[i] = alphabet[window >> (10 - 6 * i % 8) & 63];
  }
}

static bool passlib_hmac(const hash_spec *hash, bytes password, byte_array *out) {
  uint8_t key[22], digest[SHA256_DIGEST_SIZE];
  struct hmac_sha256_ctx context;
  spell_salt(hash->salt.data, key);
  hmac_sha256_set_key(&context, sizeof key, key);
  hmac_sha256_update(&context, password.size, password.data);
  hmac_sha256_digest(&context, sizeof digest, digest);
  return append_base64(out, digest, sizeof digest);
}

/* As PHP's trim. */
static bool is_trimmed(uint8_t byte) {
  return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r' || byte == '\v' || byte == '\0';
}

static bool wordpress(const hash_spec *hash, bytes password, byte_array *out) {
  /* SHA-384 after HMAC's inner and outer blocks for the key "wp-sha384". Starting there halves the work. */
  static const struct sha512_ctx keyed[2] = {
      {.state = {0x9d255a5bdb4663cd, 0x29373a29ec06e5c4, 0xc9c284da52dada74, 0xa85154e1463a521e,
                 0xfa023ba8b81c881d, 0x838a874055dfc241, 0xda350bd892516e59, 0xada45cbfe5853a74},
       .count_low = 1},
      {.state = {0xd2f2d13631efe873, 0x292b7f3bcb65ef9f, 0xfff781df22498525, 0x5989288291341a9e,
                 0x06bf6957c4e49dbc, 0xd36fda2dc65204b4, 0xd02d32c4a36529a2, 0xf23c9553e06b152a},
       .count_low = 1},
  };
  (void)hash;
  while (password.size > 0 && is_trimmed(password.data[0]))
    password = bytes_after(password, 1);
  while (password.size > 0 && is_trimmed(password.data[password.size - 1]))
    password.size--;

  uint8_t digest[SHA384_DIGEST_SIZE];
  bytes text = password;
  for (size_t i = 0; i < COUNT_OF(keyed); i++) {
    struct sha512_ctx context = keyed[i];
    sha384_update(&context, text.size, text.data);
    sha384_digest(&context, sizeof digest, digest);
    text = (bytes){digest, sizeof digest};
  }
  return append_base64(out, digest, sizeof digest);
}

const prepare_step django_sha256_step = {"sha256-hex", django_sha256};
const prepare_step passlib_sha256_step = {"sha256-base64", passlib_sha256};
const prepare_step passlib_hmac_step = {"hmac-sha256-base64", passlib_hmac};
const prepare_step wordpress_step = {"wordpress", wordpress};
