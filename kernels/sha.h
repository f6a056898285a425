/* What SHA-1 and SHA-2 have in common (FIPS 180-4). A hash's header defines SHA_WORD_BITS and
 * DIGEST_WORDS, includes this one, and adds SHA_ROUNDS, sha_initial, sha_constant and sha_compress. */
#ifndef BRINE_SHA_H
#define BRINE_SHA_H

#include "dialect.h"

/* A sha_word holds one sha_scalar of each of SHA_SLICES messages. */
#if SHA_WORD_BITS == 32
typedef u32 sha_scalar;
typedef word sha_word;
#define SHA_SLICES SLICES
#define sha_rotate rotate_right
#else
typedef u64 sha_scalar;
typedef wide sha_word;
#define SHA_SLICES WIDE_SLICES
#define sha_rotate rotate_right64
#endif

#define SHA_SPLAT(value) ((sha_word)ZERO_WORD + (sha_scalar)(value))
#define SHA_WORD_BYTES (SHA_WORD_BITS / 8)
#define SHA_BLOCK_BYTES (16 * SHA_WORD_BYTES)

typedef struct {
  sha_word words[DIGEST_WORDS];
} sha_digest;

typedef struct {
  sha_word words[16];
} sha_block;

/* Word `index` of a block that holds a digest and its padding, after `blocks_before` other blocks. */
KERNEL_INLINE sha_scalar sha_padding(u32 index, u32 blocks_before) {
  if (index == 15)
    return (blocks_before * 16 + DIGEST_WORDS) * SHA_WORD_BITS;
  return index == DIGEST_WORDS ? (sha_scalar)1 << (SHA_WORD_BITS - 1) : 0;
}

KERNEL_INLINE sha_block sha_padded(sha_digest message, u32 blocks_before) {
  sha_block block;
  UNROLL
  for (u32 i = 0; i < 16; i++)
    block.words[i] = i < DIGEST_WORDS ? message.words[i] : SHA_SPLAT(sha_padding(i, blocks_before));
  return block;
}

/* a + b. NVIDIA's logic unit is the bottleneck, and a * one + b runs on the multiplier beside it.
 * Neither may be a constant unless `one` is: a single such call moves `one` from a uniform register to
 * an ordinary one in all calls, and the loop loses a fifth of its speed to register reads. */
KERNEL_INLINE sha_word sha_add(sha_word a, sha_word b, u32 one) {
#if ON_NVIDIA && SHA_WORD_BITS == 32
  u32 sum;
  __asm__("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(one), "r"(b));
  return sum;
#elif !ON_GPU && defined(__AVX2__)
  /* GCC would reorder the additions, and so lengthen the path from one round to the next. */
  sha_word sum = a + b;
  if (!__builtin_constant_p(one))
    __asm__("" : "+v"(sum));
  return sum;
#else
  (void)one;
  return a + b;
#endif
}

/* The `one` for adding what is made of the schedule's word `index`, since padding is constant. */
KERNEL_INLINE u32 one_for(u32 index, u32 one) {
  return index >= DIGEST_WORDS && index < 16 ? 1 : one;
}

KERNEL_INLINE sha_digest sha_add_digests(sha_digest a, sha_digest b, u32 one) {
  UNROLL
  for (u32 i = 0; i < DIGEST_WORDS; i++)
    a.words[i] = sha_add(a.words[i], b.words[i], one);
  return a;
}

KERNEL_INLINE sha_word sha_parity(sha_word a, sha_word b, sha_word c) {
  return a ^ b ^ c;
}

KERNEL_INLINE sha_word sha_choice(sha_word a, sha_word b, sha_word c) {
  return bit_select(a, b, c);
}

KERNEL_INLINE sha_word sha_majority(sha_word a, sha_word b, sha_word c) {
#if HAS_LUT3 && !ON_GPU
  return (sha_word)lut3(a, b, c, 0xe8);
#else
  return bit_select(b ^ c, a, b);
#endif
}

#endif
