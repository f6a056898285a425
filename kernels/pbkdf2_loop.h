/* PBKDF2's iterations: in the slices of a word, or in streams of a processor's SHA instructions. */
#ifndef BRINE_PBKDF2_LOOP_H
#define BRINE_PBKDF2_LOOP_H

#include "pbkdf2_hmac.h"
#include "sha_stream.h"

/* The SHA_SLICES lanes of one thread. */
typedef struct {
  hmac_key key;
  sha_digest latest, sum; /* the last iteration's result, and the XOR of them all */
} pbkdf2_state;

/* Half of an HMAC. Then the key's two states change places. */
KERNEL_INLINE void hash_latest(pbkdf2_state *state, u32 one) {
  state->latest = sha_compress(state->key.inner, sha_padded(state->latest, 1), one);
  state->key = (hmac_key){state->key.outer, state->key.inner};
}

/* Only SHA-1 is short enough for two copies in an instruction cache. */
KERNEL_INLINE void iterate(pbkdf2_state *state, u32 one) {
#if DIGEST_WORDS == 5
  hash_latest(state, one);
  hash_latest(state, one);
#elif ON_GPU
  NO_UNROLL
  for (u32 i = 0; i < 2; i++)
    hash_latest(state, one);
#else
  /* The key is in memory, so it stays where it is. GCC unrolls two known turns, whatever it is told. */
  sha_digest latest = state->latest;
  NO_UNROLL
  for (u32 i = 0; i < 1 + one; i++)
    latest = sha_compress(*(i ? &state->key.outer : &state->key.inner), sha_padded(latest, 1), one);
  state->latest = latest;
#endif
}

/* Runs `steps` iterations, of which each slice adds only its first `wanted` to the sum. */
KERNEL_INLINE void advance_slices(pbkdf2_state *state, sha_word wanted, u32 steps, u32 one) {
  NO_UNROLL
  for (u32 step = 0; step < steps; step++) {
    group_barrier(); /* warps that keep together share their instruction fetches */
    iterate(state, one);
    const sha_word is_wanted = -((step - wanted) >> (SHA_WORD_BITS - 1));
    UNROLL
    for (u32 i = 0; i < DIGEST_WORDS; i++)
      state->sum.words[i] ^= state->latest.words[i] & is_wanted;
  }
}

#if HAS_SHA_STREAMS
/* The same for the STREAMS slices from `first` on, of which the first wants the most. */
KERNEL_CALLED void advance_streams(pbkdf2_state *state, const sha_word *wanted, u32 first) {
  octet keyed[2][STREAMS], latest[STREAMS], sums[STREAMS];
  for (u32 s = 0; s < STREAMS; s++) {
    keyed[0][s] = stream_state(octet_of(&state->key.inner, first + s));
    keyed[1][s] = stream_state(octet_of(&state->key.outer, first + s));
    latest[s] = octet_of(&state->latest, first + s);
    sums[s] = octet_of(&state->sum, first + s);
  }
  streams_prepare();
  for (u32 step = 0; step < SLICE(*wanted, first); step++) {
    streams_hash(keyed[0], latest);
    streams_hash(keyed[1], latest);
    UNROLL
    for (u32 s = 0; s < STREAMS; s++)
      if (step < SLICE(*wanted, first + s))
        sums[s] = (octet){sums[s].low ^ latest[s].low, sums[s].high ^ latest[s].high};
  }
  for (u32 s = 0; s < STREAMS; s++) {
    octet_store(latest[s], &state->latest, first + s);
    octet_store(sums[s], &state->sum, first + s);
  }
}
#endif

KERNEL_INLINE void advance(pbkdf2_state *state, sha_word wanted, u32 steps, pbkdf2_launch args) {
#if HAS_SHA_STREAMS
  if (args.in_streams) {
    for (u32 slice = 0; slice < SHA_SLICES; slice += STREAMS)
      advance_streams(state, &wanted, slice);
    return;
  }
#endif
  advance_slices(state, wanted, steps, args.one);
}

#endif
