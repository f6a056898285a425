/* SHA-1 and SHA-256 in ARMv8's instructions; see sha_stream.h. */
#ifndef BRINE_SHA_STREAM_ARM_H
#define BRINE_SHA_STREAM_ARM_H

#include <arm_neon.h>

#define HAS_SHA_STREAMS 1

#define streams_prepare() ((void)0)
#define stream_state(digest) (digest)
#define stream_digest(state) (state)

#if DIGEST_WORDS == 5

KERNEL_INLINE quad stream_schedule(quad a, quad b, quad c, quad d) {
  return vsha1su1q_u32(vsha1su0q_u32(a, b, c), d);
}

KERNEL_INLINE octet stream_rounds(octet state, quad input, u32 step) {
  const quad next_e = {vsha1h_u32(state.low[0])};
  if (step / 5 == 0)
    return (octet){vsha1cq_u32(state.low, state.high[0], input), next_e};
  if (step / 5 == 2)
    return (octet){vsha1mq_u32(state.low, state.high[0], input), next_e};
  return (octet){vsha1pq_u32(state.low, state.high[0], input), next_e};
}

#else

KERNEL_INLINE quad stream_schedule(quad a, quad b, quad c, quad d) {
  return vsha256su1q_u32(vsha256su0q_u32(a, b), c, d);
}

KERNEL_INLINE octet stream_rounds(octet state, quad input, u32 step) {
  (void)step;
  return (octet){vsha256hq_u32(state.low, state.high, input), vsha256h2q_u32(state.high, state.low, input)};
}

#endif
#endif
