/* SHA-1 and SHA-256 in the processor's own instructions, four rounds to a step. Each step waits for
 * the one before, so callers interleave several streams. Include it after the hash's header.
 *
 * A processor's header defines HAS_SHA_STREAMS, and for it:
 *   streams_prepare   to call before a loop of steps
 *   stream_state      a digest in the order that the instructions keep it, and stream_digest, back
 *   stream_schedule   the next four words of the schedule, from the last sixteen
 *   stream_rounds     four rounds */
#ifndef BRINE_SHA_STREAM_H
#define BRINE_SHA_STREAM_H

#if !ON_GPU && SHA_WORD_BITS == 32
typedef u32 quad __attribute__((vector_size(16)));

/* A digest or a state of one message. SHA-1 leaves the last three words zero. */
typedef struct {
  quad low, high;
} octet;

#if defined(KERNEL_NEON)
#include "sha_stream_arm.h"
#elif defined(__AVX2__) && DIGEST_WORDS == 8
#include "sha_stream_x86.h"
#endif
#endif

#ifndef HAS_SHA_STREAMS
#define HAS_SHA_STREAMS 0
#else

#define STREAMS 4

KERNEL_INLINE octet octet_of(const sha_digest *digests, u32 slice) {
  u32 w[8] = {0};
  for (u32 i = 0; i < DIGEST_WORDS; i++)
    w[i] = SLICE(digests->words[i], slice);
  return (octet){{w[0], w[1], w[2], w[3]}, {w[4], w[5], w[6], w[7]}};
}

KERNEL_INLINE void octet_store(octet digest, sha_digest *digests, u32 slice) {
  for (u32 i = 0; i < DIGEST_WORDS; i++)
    SLICE(digests->words[i], slice) = (i < 4 ? digest.low : digest.high)[i % 4];
}

#define QUAD_OF(term, first) ((quad){term(first), term((first) + 1), term((first) + 2), term((first) + 3)})
#define HMAC_PADDING(index) sha_padding(index, 1)

/* Replaces each digest by its hash, going on from a state that has had one block. */
KERNEL_INLINE void streams_hash(const octet keyed[STREAMS], octet digests[STREAMS]) {
  octet states[STREAMS];
  quad w[STREAMS][4];
  UNROLL
  for (u32 s = 0; s < STREAMS; s++) {
    states[s] = keyed[s];
    w[s][0] = digests[s].low;
    w[s][1] = digests[s].high | QUAD_OF(HMAC_PADDING, 4);
    w[s][2] = QUAD_OF(HMAC_PADDING, 8);
    w[s][3] = QUAD_OF(HMAC_PADDING, 12);
  }
  UNROLL
  for (u32 step = 0; step < SHA_ROUNDS / 4; step++) {
    UNROLL
    for (u32 s = 0; s < STREAMS; s++) {
      quad *next = &w[s][step % 4];
      if (step >= 4)
        *next = stream_schedule(*next, w[s][(step + 1) % 4], w[s][(step + 2) % 4], w[s][(step + 3) % 4]);
      states[s] = stream_rounds(states[s], *next + QUAD_OF(sha_constant, 4 * step), step);
    }
  }
  UNROLL
  for (u32 s = 0; s < STREAMS; s++) {
    const octet sum = {states[s].low + keyed[s].low, states[s].high + keyed[s].high};
    digests[s] = stream_digest(sum);
  }
}

#endif
#endif
