/* A parsed rule, as the host and the kernels share it. */
#ifndef BRINE_RULES_H
#define BRINE_RULES_H

#include "types.h"

/* A function whose result would be longer leaves the word as it is. */
#define RULE_MAX_RESULT 255

/* A size that stands for no guess. */
#define RULE_REJECTED 0xffffffffu

/* One function. A step named 0 ends its rule. */
typedef struct {
  u8 name;         /* the function's letter */
  u8 arguments[3]; /* its characters and positions, as written */
  u8 found_at;     /* a bit for each argument that is the position p */
} rule_step;

#endif
