/* PBKDF2's first block (RFC 8018) over the hash whose header was included before this one. */
#ifndef BRINE_PBKDF2_KERNELS_H
#define BRINE_PBKDF2_KERNELS_H

#include "pbkdf2_loop.h"

#define STATE_INDEX (GROUP_INDEX * GROUP_SIZE + THREAD_INDEX)

/* All kernels take the same parameters. */
#define PBKDF2_KERNEL(name)                                                                                  \
  KERNEL(name, PBKDF2_LARGEST_GROUP,                                                                         \
         (const pbkdf2_launch args, GLOBAL const pbkdf2_target *targets, GLOBAL const pbkdf2_lane *lanes,    \
          GLOBAL pbkdf2_state *states, GLOBAL u64 *marks, GLOBAL const u8 *text))

KERNEL_INLINE u64 mark_of(sha_digest digest, u32 slice) {
  (void)slice;
#if SHA_WORD_BITS == 32
  return (u64)SLICE(digest.words[0], slice) << 32 | SLICE(digest.words[1], slice);
#else
  return SLICE(digest.words[0], slice);
#endif
}

/* The key's set-up and the first iteration. */
PBKDF2_KERNEL(pbkdf2_begin) {
  (void)args;
  pbkdf2_text passwords[SHA_SLICES], salts[SHA_SLICES];
  for (u32 slice = 0; slice < SHA_SLICES; slice++) {
    const pbkdf2_lane lane = lanes[STATE_INDEX * SHA_SLICES + slice];
    passwords[slice] = lane.password;
    salts[slice] = targets[lane.target].salt;
  }
  const hmac_key key = hmac_key_of(text_as_key(text, passwords));
  const sha_digest first = hmac_text(key, text, salts);
  states[STATE_INDEX] = (pbkdf2_state){key, first, first};
  for (u32 slice = 0; slice < SHA_SLICES; slice++)
    marks[STATE_INDEX * SHA_SLICES + slice] = mark_of(first, slice);
}

KERNEL_INLINE u32 steps_wanted(pbkdf2_launch args, u32 iterations) {
  const u32 left = iterations > args.done ? iterations - args.done : 0;
  return left < args.steps ? left : args.steps;
}

/* Some more iterations, and the marks so far. A group runs as long as its first lane. */
PBKDF2_KERNEL(pbkdf2_advance) {
  (void)text;
  const u32 first = STATE_INDEX * SHA_SLICES, longest = GROUP_INDEX * GROUP_SIZE * SHA_SLICES;
  sha_word wanted = SHA_SPLAT(0);
  for (u32 slice = 0; slice < SHA_SLICES; slice++)
    SLICE(wanted, slice) = steps_wanted(args, targets[lanes[first + slice].target].iterations);

  pbkdf2_state state = states[STATE_INDEX];
  advance(&state, wanted, steps_wanted(args, targets[lanes[longest].target].iterations), args);
  states[STATE_INDEX].latest = state.latest;
  states[STATE_INDEX].sum = state.sum;
  for (u32 slice = 0; slice < SHA_SLICES; slice++)
    marks[first + slice] = mark_of(state.sum, slice);
}

/* Replaces the marks of SCRAM's lanes by those of H(HMAC(key, "Client Key")) (RFC 5802). */
PBKDF2_KERNEL(pbkdf2_scram) {
  (void)args;
  const u32 first = STATE_INDEX * SHA_SLICES;
  pbkdf2_text labels[SHA_SLICES];
  for (u32 slice = 0; slice < SHA_SLICES; slice++)
    labels[slice] = (pbkdf2_text){0, sizeof SCRAM_LABEL - 1};
  const sha_digest client_key = hmac_text(hmac_key_of(digest_as_key(states[STATE_INDEX].sum)), text, labels);
  const sha_digest stored_key = hash_digest(initial_state(), 0, client_key);
  for (u32 slice = 0; slice < SHA_SLICES; slice++)
    if (targets[lanes[first + slice].target].is_scram)
      marks[first + slice] = mark_of(stored_key, slice);
}

#define PBKDF2_KERNELS(X)                                                                                    \
  X(pbkdf2_begin, pbkdf2_launch, 5) X(pbkdf2_advance, pbkdf2_launch, 5) X(pbkdf2_scram, pbkdf2_launch, 5)
EXPORT_KERNELS(PBKDF2_KERNELS)

#endif
