/* How many Argon2 hashes a device holds at once, where they lie, and how long they take. */
#pragma once

#include "algorithm/algorithm.h"
#include "kernels/argon2.h"

/* Launches follow each other for this long without a wait, which would idle a GPU. */
#define UNWAITED_SECONDS 0.15

/* One filling of the device's memory: `parts` buffers, each with room for `part_hashes`. */
typedef struct {
  uint32_t hashes; /* 0 if not even one fits */
  uint32_t parts, part_hashes;
  uint64_t part_size;
} argon2_layout;

/* The best layout with no more than `most` hashes. */
argon2_layout argon2_lay_out(const hash_spec *hash, const device_traits *device, uint64_t most);

/* m is rounded down to whole segments. */
static inline uint32_t argon2_segment_blocks(const hash_spec *hash) {
  return hash->memory_kib / (LANE_SEGMENTS * hash->lanes);
}

/* Roughly how long one more block takes in each of `lanes` lanes. */
double argon2_step_seconds(const device_traits *device, uint64_t lanes);

batch_shape argon2_shape(const hash_spec *hash, const device_traits *device);
