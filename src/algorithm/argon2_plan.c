#include "algorithm/argon2_plan.h"

#include "base/number.h"

#include <math.h>

/* Lanes on each unit of a GPU: the most that gain anything, and the fewest that lose almost nothing. */
#define AMPLE_LANES 24
#define ENOUGH_LANES 18

#define BATCH_SECONDS 0.1
#define LONG_FILLING_SECONDS 4.0

double argon2_step_seconds(const device_traits *device, uint64_t lanes) {
  const double latency = 1e-6, unit_block = 0.14e-6, core_block = 0.22e-6;
  const double seconds =
      device->is_gpu ? fmax(latency, (double)lanes * unit_block / device->units) : (double)lanes * core_block;
  return seconds / device->speed;
}

static uint64_t hash_size(const hash_spec *hash) {
  return (uint64_t)argon2_segment_blocks(hash) * LANE_SEGMENTS * hash->lanes * KIB;
}

static double filling_seconds(const hash_spec *hash, const device_traits *device, uint64_t hashes) {
  return argon2_step_seconds(device, hashes * hash->lanes) * argon2_segment_blocks(hash) * LANE_SEGMENTS *
         hash->iterations;
}

/* As many as would keep one queue's share of the device busy, were memory no object. */
static uint64_t hashes_wanted(const hash_spec *hash, const device_traits *device) {
  if (device->is_gpu)
    return larger(1, (uint64_t)device->units * AMPLE_LANES / hash->lanes);
  /* Whole groups; and tiny hashes go together, to share the cost of their launches. */
  return round_up(divide_up(MIB, hash_size(hash)), hash->lanes % CORE_LANES ? CORE_LANES : 1);
}

/* As many as fit in one queue's share of the memory, but one if it fits at all. */
static uint64_t hashes_allowed(const hash_spec *hash, const device_traits *device) {
  const uint64_t in_all = device->memory / hash_size(hash), share = in_all / device->threads;
  /* With half of the memory each, a GPU's two queues fill the gaps between each other's launches. */
  const bool half_is_enough = device->is_gpu && share / 2 * hash->lanes >= device->units * ENOUGH_LANES;
  /* A long filling must leave room for other hashes. */
  const bool is_long =
      filling_seconds(hash, device, smaller(share, hashes_wanted(hash, device))) > LONG_FILLING_SECONDS;
  return smaller(in_all, larger(1, half_is_enough || is_long ? share / 2 : share));
}

argon2_layout argon2_lay_out(const hash_spec *hash, const device_traits *device, uint64_t most) {
  const uint64_t allowed = hashes_allowed(hash, device), in_buffer = device->largest_buffer / hash_size(hash);
  const uint64_t hashes =
      smaller(smaller(most, hashes_wanted(hash, device)), smaller(allowed, MEMORY_PARTS * in_buffer));
  if (hashes == 0)
    return (argon2_layout){0};
  const uint64_t parts = divide_up(hashes, in_buffer);
  const uint64_t part_hashes = smaller(divide_up(hashes, parts), allowed / parts);
  return (argon2_layout){.hashes = (uint32_t)smaller(hashes, parts * part_hashes),
                         .parts = (uint32_t)parts,
                         .part_hashes = (uint32_t)part_hashes,
                         .part_size = part_hashes * hash_size(hash)};
}

batch_shape argon2_shape(const hash_spec *hash, const device_traits *device) {
  const uint64_t hashes = argon2_lay_out(hash, device, UINT64_MAX).hashes;
  if (hashes == 0)
    return (batch_shape){.guess_step = 1};
  /* A lane's first blocks take about as long as 64 others. */
  const double seconds =
      filling_seconds(hash, device, hashes) + 64 * argon2_step_seconds(device, hashes * hash->lanes);
  const double running = (double)smaller(device->threads, device->memory / hash_size(hash)) / device->threads;
  return (batch_shape){.pairs = hashes * larger(1, (uint64_t)(BATCH_SECONDS / seconds)),
                       .guess_step = 1,
                       .rate = running * (double)hashes / seconds};
}
