/* SHA-256 in SHA-NI; see sha_stream.h. Its SHA-1 is slower than eight vector lanes. */
#ifndef BRINE_SHA_STREAM_X86_H
#define BRINE_SHA_STREAM_X86_H

#define HAS_SHA_STREAMS 1

/* SHA-NI has only SSE encodings, which run tens of times slower beside 256-bit values. */
#define streams_prepare _mm256_zeroupper

KERNEL_INLINE octet stream_state(octet digest) {
  return (octet){__builtin_shufflevector(digest.high, digest.low, 1, 0, 5, 4),
                 __builtin_shufflevector(digest.high, digest.low, 3, 2, 7, 6)};
}

KERNEL_INLINE octet stream_digest(octet state) {
  return (octet){__builtin_shufflevector(state.low, state.high, 3, 2, 7, 6),
                 __builtin_shufflevector(state.low, state.high, 1, 0, 5, 4)};
}

KERNEL_INLINE quad stream_schedule(quad a, quad b, quad c, quad d) {
  const quad sum =
      (quad)_mm_sha256msg1_epu32((__m128i)a, (__m128i)b) + __builtin_shufflevector(c, d, 1, 2, 3, 4);
  return (quad)_mm_sha256msg2_epu32((__m128i)sum, (__m128i)d);
}

KERNEL_INLINE octet stream_rounds(octet state, quad input, u32 step) {
  (void)step;
  const __m128i middle = _mm_sha256rnds2_epu32((__m128i)state.high, (__m128i)state.low, (__m128i)input);
  const __m128i later_input = _mm_shuffle_epi32((__m128i)input, 0x0e);
  return (octet){(quad)_mm_sha256rnds2_epu32((__m128i)state.low, middle, later_input), (quad)middle};
}

#endif
