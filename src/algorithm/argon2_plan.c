#include "algorithm/argon2_plan.h"

#include "base/number.h"

#include <math.h>

/* More lanes than this on each unit of a GPU gain nothing. */
#define UNIT_LANES 24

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
  const double first_blocks = 64; /* a lane's first two take about as long as so many others */
  const double steps = first_blocks + (double)argon2_segment_blocks(hash) * LANE_SEGMENTS * hash->iterations;
  return steps * argon2_step_seconds(device, hashes * hash->lanes);
}

/* As many as would keep one queue's share of the device busy, were memory no object. */
static uint64_t hashes_wanted(const hash_spec *hash, const device_traits *device) {
  if (device->is_gpu)
    return larger(1, (uint64_t)device->units * UNIT_LANES / hash->lanes);
  /* Whole groups; and tiny hashes go together, to share the cost of their launches. */
  return round_up(divide_up(MIB, hash_size(hash)), hash->lanes % CORE_LANES ? CORE_LANES : 1);
}

/* As many as fit in one queue's share of the memory, but one if it fits at all. */
static uint64_t hashes_allowed(const hash_spec *hash, const device_traits *device) {
  const uint64_t in_all = device->memory / hash_size(hash), share = in_all / device->threads;
  const uint64_t wanted = hashes_wanted(hash, device);
  /* Short batches of a GPU's two queues run side by side, and fill the gaps between each other's launches. */
  const bool is_short =
      device->is_gpu && filling_seconds(hash, device, smaller(share / 2, wanted)) < UNWAITED_SECONDS;
  /* A long filling must leave room for other hashes. */
  const bool is_long = filling_seconds(hash, device, smaller(share, wanted)) > LONG_FILLING_SECONDS;
  return smaller(in_all, larger(1, is_short || is_long ? share / 2 : share));
}

argon2_layout argon2_lay_out(const hash_spec *hash, const device_traits *device, uint64_t most) {
  const uint64_t allowed = hashes_allowed(hash, device), in_buffer = device->largest_buffer / hash_size(hash);
  const uint64_t hashes =
      smaller(smaller(most, hashes_wanted(hash, device)), smaller(allowed, MEMORY_PARTS * in_buffer));
  if (hashes == 0)
    return (argon2_layout){};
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
  const uint64_t at_once =
      smaller(device->memory / hash_size(hash), hashes_wanted(hash, device) * device->threads);
  const double device_rate =
      (double)at_once / filling_seconds(hash, device, divide_up(at_once, device->threads));
  return (batch_shape){.pairs = hashes *
                                larger(1, (uint64_t)(BATCH_SECONDS / filling_seconds(hash, device, hashes))),
                       .guess_step = 1,
                       .rate = device_rate / device->threads};
}
