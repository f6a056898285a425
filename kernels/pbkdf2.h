/* What the host and the PBKDF2 kernels share. A lane is one (password, salt) pair. */
#ifndef BRINE_PBKDF2_H
#define BRINE_PBKDF2_H

#include "types.h"

#define PBKDF2_LARGEST_GROUP 512

/* A lane's memory between launches, in digests. */
#define PBKDF2_STATE_DIGESTS 4

/* The text buffer starts with this; salts and passwords follow. */
#define SCRAM_LABEL "Client Key"

/* A part of the text buffer. */
typedef struct {
  u32 at, size;
} pbkdf2_text;

typedef struct {
  pbkdf2_text salt; /* with the number of the first block after it */
  u32 iterations;
  u32 is_scram;
} pbkdf2_target;

/* Lanes stand in falling order of iterations. */
typedef struct {
  pbkdf2_text password;
  u32 target;
} pbkdf2_lane;

typedef struct {
  u32 done, steps; /* iterations before this launch, and in it; steps is under 2^31 */
  u32 one;         /* 1, which the compiler must not know */
  u32 in_streams;  /* use the processor's SHA instructions */
} pbkdf2_launch;

#endif
