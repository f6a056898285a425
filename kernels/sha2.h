/* The compression function of SHA-256 or SHA-512, as SHA_WORD_BITS is 32 or 64. */
#ifndef BRINE_SHA2_H
#define BRINE_SHA2_H

#define DIGEST_WORDS 8

#include "sha.h"

/* SHA-256's constants are the high halves of SHA-512's. */
#define TOP(bits) (sha_scalar)((u64)(bits) >> (64 - SHA_WORD_BITS))

/* The fractions of the square roots and cube roots of the first primes. */
CONSTANT_TABLE sha_scalar sha2_square_roots[DIGEST_WORDS] = {
    TOP(0x6a09e667f3bcc908), TOP(0xbb67ae8584caa73b), TOP(0x3c6ef372fe94f82b), TOP(0xa54ff53a5f1d36f1),
    TOP(0x510e527fade682d1), TOP(0x9b05688c2b3e6c1f), TOP(0x1f83d9abfb41bd6b), TOP(0x5be0cd19137e2179)};
CONSTANT_TABLE sha_scalar sha2_cube_roots[80] = {
    TOP(0x428a2f98d728ae22), TOP(0x7137449123ef65cd), TOP(0xb5c0fbcfec4d3b2f), TOP(0xe9b5dba58189dbbc),
    TOP(0x3956c25bf348b538), TOP(0x59f111f1b605d019), TOP(0x923f82a4af194f9b), TOP(0xab1c5ed5da6d8118),
    TOP(0xd807aa98a3030242), TOP(0x12835b0145706fbe), TOP(0x243185be4ee4b28c), TOP(0x550c7dc3d5ffb4e2),
    TOP(0x72be5d74f27b896f), TOP(0x80deb1fe3b1696b1), TOP(0x9bdc06a725c71235), TOP(0xc19bf174cf692694),
    TOP(0xe49b69c19ef14ad2), TOP(0xefbe4786384f25e3), TOP(0x0fc19dc68b8cd5b5), TOP(0x240ca1cc77ac9c65),
    TOP(0x2de92c6f592b0275), TOP(0x4a7484aa6ea6e483), TOP(0x5cb0a9dcbd41fbd4), TOP(0x76f988da831153b5),
    TOP(0x983e5152ee66dfab), TOP(0xa831c66d2db43210), TOP(0xb00327c898fb213f), TOP(0xbf597fc7beef0ee4),
    TOP(0xc6e00bf33da88fc2), TOP(0xd5a79147930aa725), TOP(0x06ca6351e003826f), TOP(0x142929670a0e6e70),
    TOP(0x27b70a8546d22ffc), TOP(0x2e1b21385c26c926), TOP(0x4d2c6dfc5ac42aed), TOP(0x53380d139d95b3df),
    TOP(0x650a73548baf63de), TOP(0x766a0abb3c77b2a8), TOP(0x81c2c92e47edaee6), TOP(0x92722c851482353b),
    TOP(0xa2bfe8a14cf10364), TOP(0xa81a664bbc423001), TOP(0xc24b8b70d0f89791), TOP(0xc76c51a30654be30),
    TOP(0xd192e819d6ef5218), TOP(0xd69906245565a910), TOP(0xf40e35855771202a), TOP(0x106aa07032bbd1b8),
    TOP(0x19a4c116b8d2d0c8), TOP(0x1e376c085141ab53), TOP(0x2748774cdf8eeb99), TOP(0x34b0bcb5e19b48a8),
    TOP(0x391c0cb3c5c95a63), TOP(0x4ed8aa4ae3418acb), TOP(0x5b9cca4f7763e373), TOP(0x682e6ff3d6b2b8a3),
    TOP(0x748f82ee5defb2fc), TOP(0x78a5636f43172f60), TOP(0x84c87814a1f0ab72), TOP(0x8cc702081a6439ec),
    TOP(0x90befffa23631e28), TOP(0xa4506cebde82bde9), TOP(0xbef9a3f7b2c67915), TOP(0xc67178f2e372532b),
    TOP(0xca273eceea26619c), TOP(0xd186b8c721c0c207), TOP(0xeada7dd6cde0eb1e), TOP(0xf57d4f7fee6ed178),
    TOP(0x06f067aa72176fba), TOP(0x0a637dc5a2c898a6), TOP(0x113f9804bef90dae), TOP(0x1b710b35131c471b),
    TOP(0x28db77f523047d84), TOP(0x32caab7b40c72493), TOP(0x3c9ebe0a15c9bebc), TOP(0x431d67c49c100d4c),
    TOP(0x4cc5d4becb3e42b6), TOP(0x597f299cfc657e2a), TOP(0x5fcb6fab3ad6faec), TOP(0x6c44198c4a475817)};

#define sha_initial(index) sha2_square_roots[index]
#define sha_constant(round) sha2_cube_roots[round]

#if ON_NVIDIA && SHA_WORD_BITS == 32
/* The last rotation is taken outside, where it joins the addition that follows. */
#define BIG_SIGMA(x, p, q, r) sha_rotate((x) ^ sha_rotate(x, (q) - (p)) ^ sha_rotate(x, (r) - (p)), p)
#else
#define BIG_SIGMA(x, p, q, r) (sha_rotate(x, p) ^ sha_rotate(x, q) ^ sha_rotate(x, r))
#endif
#define SMALL_SIGMA(x, p, q, shift) (sha_rotate(x, p) ^ sha_rotate(x, q) ^ (x) >> (shift))

#if SHA_WORD_BITS == 32
#define SHA_ROUNDS 64
#define big_sigma0(x) BIG_SIGMA(x, 2, 13, 22)
#define big_sigma1(x) BIG_SIGMA(x, 6, 11, 25)
#define small_sigma0(x) SMALL_SIGMA(x, 7, 18, 3)
#define small_sigma1(x) SMALL_SIGMA(x, 17, 19, 10)
#else
/* AVX2 takes three instructions for a rotation, but one for a shuffle. */
KERNEL_INLINE wide rotate_by_byte(wide x) {
#if !ON_GPU && defined(__AVX2__) && SLICES == 8
  const wide order = {0x0007060504030201, 0x080f0e0d0c0b0a09, 0x0007060504030201, 0x080f0e0d0c0b0a09};
  return (wide)_mm256_shuffle_epi8((__m256i)x, (__m256i)order);
#else
  return rotate_right64(x, 8);
#endif
}

#define SHA_ROUNDS 80
#define big_sigma0(x) BIG_SIGMA(x, 28, 34, 39)
#define big_sigma1(x) BIG_SIGMA(x, 14, 18, 41)
#define small_sigma0(x) (sha_rotate(x, 1) ^ rotate_by_byte(x) ^ (x) >> 7)
#define small_sigma1(x) SMALL_SIGMA(x, 19, 61, 6)
#endif

/* Word `i` of the schedule. `w` holds the sixteen before it, each at its index modulo 16. */
KERNEL_INLINE sha_word sha2_schedule(const sha_word *w, u32 i, u32 one) {
  const u32 oldest_one = one_for(i - 16, one);
  sha_word sum = sha_add(small_sigma0(w[(i - 15) % 16]), w[i % 16], one_for(i - 15, oldest_one));
  sum = sha_add(w[(i - 7) % 16], sum, one_for(i - 7, oldest_one));
  return sha_add(small_sigma1(w[(i - 2) % 16]), sum, one_for(i - 2, one));
}

KERNEL_INLINE sha_digest sha2_round(sha_digest state, sha_word *w, u32 i, sha_scalar addend, u32 one) {
  const sha_word a = state.words[0], b = state.words[1], c = state.words[2], d = state.words[3],
                 e = state.words[4], f = state.words[5], g = state.words[6], h = state.words[7];
  if (i >= 16)
    w[i % 16] = sha2_schedule(w, i, one);
  const sha_word input = sha_add(h, w[i % 16] + addend, one_for(i, one));
  const sha_word sum = big_sigma1(e) + sha_add(sha_choice(e, f, g), input, one);
  const sha_word top = big_sigma0(a) + sha_add(sha_majority(a, b, c), sum, one);
  return (sha_digest){{top, a, b, c, sha_add(d, sum, one), e, f, g}};
}

/* Padding shortens the first 32 rounds, if they are unrolled. A CPU's cache of decoded instructions
 * holds that many only with AVX-512's shorter rounds. The rest run as a loop over the last 16. */
#if !ON_GPU
#define UNROLLED_ROUNDS (SLICES == 16 ? 32 : 16)
#elif ON_NVIDIA || SHA_WORD_BITS == 32
#define UNROLLED_ROUNDS SHA_ROUNDS
#else
#define UNROLLED_ROUNDS 32 /* AMD's compiler refuses all 80, and then keeps the schedule in memory */
#endif

KERNEL_INLINE sha_digest sha_compress(sha_digest state, sha_block block, u32 one) {
  /* An unknown index makes GCC load the constants, where it would build each with vector operations.
   * An unknown end keeps the loop a loop. */
  const u64 zero = ON_GPU ? 0 : one - 1;
  sha_digest mixed = state;
  UNROLL
  for (u32 i = 0; i < UNROLLED_ROUNDS; i++)
    mixed = sha2_round(mixed, block.words, i, sha_constant(zero + i), one);
  NO_UNROLL
  for (u64 first = UNROLLED_ROUNDS; first < SHA_ROUNDS + zero; first += 16) {
    UNROLL
    for (u32 i = 0; i < 16; i++)
      mixed = sha2_round(mixed, block.words, SHA_ROUNDS - 16 + i, sha_constant(zero + first + i), one);
  }
  return sha_add_digests(state, mixed, one);
}

#endif
