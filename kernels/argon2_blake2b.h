/* BLAKE2b (RFC 7693) for the two ends of Argon2. It is a sliver of the work, so it is kept small. */
#ifndef BRINE_ARGON2_BLAKE2B_H
#define BRINE_ARGON2_BLAKE2B_H

#include "dialect.h"

CONSTANT_TABLE u64 blake2b_iv[8] = {
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
};

/* Each round's order of the message words, a hexadecimal digit for each, from the left. */
CONSTANT_TABLE u64 blake2b_sigma[10] = {
    0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
    0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
};

KERNEL_INLINE void blake2b_start(u64 state[8], u64 digest_size) {
  UNROLL
  for (u32 i = 0; i < 8; i++)
    state[i] = blake2b_iv[i];
  state[0] ^= 0x01010000 | digest_size;
}

/* `size` counts the bytes so far, these included. */
KERNEL_INLINE void blake2b_compress(u64 state[8], const u64 message[16], u32 size, bool last) {
  u64 v[16];
  UNROLL
  for (u32 i = 0; i < 8; i++) {
    v[i] = state[i];
    v[i + 8] = blake2b_iv[i];
  }
  v[12] ^= size;
  v[14] = last ? ~v[14] : v[14];
  NO_UNROLL
  for (u32 round = 0; round < 12; round++) {
    const u64 order = blake2b_sigma[round % 10];
    UNROLL
    for (u32 turn = 0; turn < 16; turn++) { /* two to a G: on four columns, then four diagonals */
      const u32 a = turn / 2 % 4, skew = turn / 8;
      const u32 b = 4 + (a + skew) % 4, c = 8 + (a + 2 * skew) % 4, d = 12 + (a + 3 * skew) % 4;
      v[a] += v[b] + message[order >> (60 - 4 * turn) & 15];
      v[d] = rotate_right64(v[d] ^ v[a], turn % 2 ? 16 : 32);
      v[c] += v[d];
      v[b] = rotate_right64(v[b] ^ v[c], turn % 2 ? 63 : 24);
    }
  }
  UNROLL
  for (u32 i = 0; i < 8; i++)
    state[i] ^= v[i] ^ v[i + 8];
}

#endif
