/* libsodium's unkeyed BLAKE2b, which Argon2's host side calls, for processors whose libsodium is not
 * installed. */
#include "kernels/argon2_blake2b.h"

#include <sodium.h>

#define BLOCK_BYTES 128

typedef struct __attribute__((may_alias)) {
  u64 chain[8], block[16];
  u32 size;
} hasher;

int sodium_init(void) {
  return 0;
}

int crypto_generichash_blake2b_init(crypto_generichash_blake2b_state *state, const unsigned char *key,
                                    const size_t keylen, const size_t outlen) {
  (void)key, (void)keylen;
  hasher *self = (hasher *)state;
  *self = (hasher){};
  blake2b_start(self->chain, outlen);
  return 0;
}

int crypto_generichash_blake2b_update(crypto_generichash_blake2b_state *state, const unsigned char *in,
                                      unsigned long long inlen) {
  hasher *self = (hasher *)state;
  for (size_t i = 0; i < inlen; i++, self->size++) {
    const u32 at = self->size % BLOCK_BYTES;
    if (at == 0 && self->size > 0) {
      blake2b_compress(self->chain, self->block, self->size, false);
      memset(self->block, 0, sizeof self->block);
    }
    self->block[at / 8] |= (u64)in[i] << at % 8 * 8;
  }
  return 0;
}

int crypto_generichash_blake2b_final(crypto_generichash_blake2b_state *state, unsigned char *out,
                                     const size_t outlen) {
  hasher *self = (hasher *)state;
  blake2b_compress(self->chain, self->block, self->size, true);
  for (size_t i = 0; i < outlen; i++)
    out[i] = (u8)(self->chain[i / 8] >> i % 8 * 8);
  return 0;
}
