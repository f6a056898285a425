/* What bcrypt's kernels and their host side share. */
#ifndef BRINE_BCRYPT_H
#define BRINE_BCRYPT_H

#include "types.h"

#define BCRYPT_SUBKEYS 18
#define BCRYPT_BOX_WORDS 256
#define BCRYPT_STATE_WORDS (BCRYPT_SUBKEYS + 4 * BCRYPT_BOX_WORDS)

/* Hashes that one CPU thread interleaves: as many as its registers hold. */
#define BCRYPT_CPU_WAYS 5

typedef struct {
  u32 key[BCRYPT_SUBKEYS];
  u32 salt[4];
  u32 first_key_flip; /* XORed into the first key word, in the first expansion only */
} bcrypt_input;

/* A round here is two expansions: one with the key, one with the salt. */
typedef struct {
  u32 lanes; /* a multiple of the states in a group */
  u32 rounds;
  u32 begins, ends; /* otherwise the states are loaded from, and saved to, global memory */
  u32 zero;         /* unknown to the compiler */
} bcrypt_launch;

#endif
