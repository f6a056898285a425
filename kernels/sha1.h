/* SHA-1's compression function. */
#ifndef BRINE_SHA1_H
#define BRINE_SHA1_H

#define SHA_WORD_BITS 32
#define DIGEST_WORDS 5
#define SHA_ROUNDS 80

#include "sha.h"

CONSTANT_TABLE u32 sha1_initial[DIGEST_WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
CONSTANT_TABLE u32 sha1_constants[4] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};

#define sha_initial(index) sha1_initial[index]
#define sha_constant(round) sha1_constants[(round) / 20]

/* The schedule's recurrence still holds with its distances and its rotation doubled, or doubled twice.
 * Words 6 to 14 of a padded digest are zero, so each word takes the form that reaches back to them. */
KERNEL_INLINE word sha1_schedule(const word *w, u32 i) {
  const u32 reach = i >= 64 ? 4 : (i >= 34 && i <= 46 ? 2 : 1);
  return rotate_left(w[i - 16 * reach] ^ w[i - 14 * reach] ^ w[i - 8 * reach] ^ w[i - 3 * reach], reach);
}

/* Rounds by which the schedule runs ahead, to give a CPU's first rounds some independent work. */
#define SCHEDULE_LEAD (ON_GPU ? 0 : 10)

KERNEL_INLINE word sha1_mix(u32 stage, word b, word c, word d) {
  if (stage == 0)
    return sha_choice(b, c, d);
  return stage == 2 ? sha_majority(b, c, d) : sha_parity(b, c, d);
}

KERNEL_INLINE sha_digest sha_compress(sha_digest state, sha_block block, u32 one) {
  word a = state.words[0], b = state.words[1], c = state.words[2], d = state.words[3], e = state.words[4];
  word w[SHA_ROUNDS];
  UNROLL
  for (u32 i = 0; i < 16; i++)
    w[i] = block.words[i];
  UNROLL
  for (u32 i = 0; i < SHA_ROUNDS; i++) {
    const u32 next = i + SCHEDULE_LEAD;
    if (next >= 16 && next < SHA_ROUNDS)
      w[next] = sha1_schedule(w, next);
    const word input = sha_add(e, w[i] + sha_constant(i), one_for(i, one));
    const word sum = sha_add(sha1_mix(i / 20, b, c, d), input, one);
    e = d;
    d = c;
    c = rotate_left(b, 30);
    b = a;
    a = rotate_left(a, 5) + sum;
  }
  return sha_add_digests(state, (sha_digest){{a, b, c, d, e}}, one);
}

#endif
