/* Argon2's launches: from seeds to the first words of their tags, for one set of parameters. */
#pragma once

#include "algorithm/argon2_plan.h"

/* Room for the seeds, to be written before argon2_fill. NULL if the queue says why. */
argon2_seed *argon2_stage_seeds(queue *device, size_t count);

/* Each tag's first 8 bytes as a little-endian number. NULL if the queue says why. */
const uint64_t *argon2_fill(queue *device, const hash_spec *hash, size_t count);
