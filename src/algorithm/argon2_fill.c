#include "algorithm/argon2_fill.h"

#include "base/lookup.h"
#include "base/number.h"

extern const program argon2_program;

enum { SLOT_SEEDS, SLOT_TAGS, SLOT_TABLE, SLOT_MEMORY };

#define LAUNCH_SECONDS 0.05
#define LAUNCH_OVERHEAD_SECONDS 20e-6
#define TABLE_SHARE 4096 /* past this part of the memory, the table holds only some passes at a time */

typedef struct {
  queue *device;
  const device_traits *traits;
  argon2_layout layout;
  argon2_arguments args;
  double unwaited_seconds;
} filler;

/* Adds what all of the kernels have in common. */
static bool start(filler *self, launch what, double seconds) {
  what.program = &argon2_program;
  what.group_size = WARP_THREADS;
  what.arguments = LAUNCH_ARGUMENTS(self->args);
  what.follows = self->unwaited_seconds < UNWAITED_SECONDS;
  self->unwaited_seconds = (what.follows ? self->unwaited_seconds : 0) + seconds + LAUNCH_OVERHEAD_SECONDS;
  return queue_launch(self->device, &what);
}

/* The same for a kernel whose last buffers are the parts of the memory. */
static bool start_on_memory(filler *self, launch what, double seconds) {
  for (uint32_t i = 0; i < MEMORY_PARTS; i++)
    what.slots[what.slot_count++] = (uint8_t)(SLOT_MEMORY + i % self->layout.parts);
  return start(self, what, seconds);
}

/* Groups for kernels that have a thread for each item. */
static size_t groups_for(const filler *self, uint64_t items) {
  return self->traits->is_gpu ? divide_up(items, WARP_THREADS) : items;
}

/* Makes the data-independent references of the current pass, unless the queue still has them. */
static bool provide_table(filler *self) {
  argon2_arguments *args = &self->args;
  const uint64_t row_size = (uint64_t)args->lanes * args->segment_blocks * sizeof(uint32_t);
  const uint64_t room = self->traits->memory / TABLE_SHARE;
  const uint32_t passes = (uint32_t)clamp(room / (LANE_SEGMENTS * row_size), 1, args->passes);
  const uint32_t rows = args->variant == ARGON2_I ? passes * LANE_SEGMENTS : LANE_SEGMENTS / 2;
  args->table_pass = args->pass - args->pass % passes;

  const uint32_t contents[] = {args->variant,        args->passes,     args->lanes,
                               args->segment_blocks, args->table_pass, rows};
  const uint64_t label =
      lookup_code((bytes){(const uint8_t *)contents, sizeof contents}, (uintptr_t)&argon2_program);
  if (*queue_label(self->device, SLOT_TABLE) == label)
    return true;
  if (!queue_reserve(self->device, SLOT_TABLE, rows * row_size) ||
      !start(self,
             (launch){.kernel = "argon2_address",
                      .groups = (size_t)rows * args->lanes * divide_up(args->segment_blocks, BLOCK_WORDS),
                      .local_bytes = EXCHANGE_WORDS * sizeof(uint64_t),
                      .slots = {SLOT_TABLE},
                      .slot_count = 1},
             0))
    return false;
  *queue_label(self->device, SLOT_TABLE) = label;
  return true;
}

static uint32_t segment_kind(const argon2_arguments *args) {
  if (args->variant == ARGON2_I ||
      (args->variant == ARGON2_ID && args->pass == 0 && args->slice < LANE_SEGMENTS / 2))
    return SEGMENT_INDEPENDENT;
  /* With fewer lanes, a last segment is read too often to gain from being sparse. */
  const bool is_last = args->pass == args->passes - 1 && args->slice == LANE_SEGMENTS - 1;
  return is_last && args->lanes > 2 ? SEGMENT_SPARSE : SEGMENT_DEPENDENT;
}

/* Lanes must meet after each segment, and the end of a launch is where any number of them can. */
static bool fill_slice(filler *self) {
  argon2_arguments *args = &self->args;
  args->kind = segment_kind(args);
  if (args->kind == SEGMENT_INDEPENDENT && !provide_table(self))
    return false;
  const uint64_t lanes = (uint64_t)args->hashes * args->lanes;
  const double step_seconds = argon2_step_seconds(self->traits, lanes);
  const uint64_t steps = round_up((uint64_t)(LAUNCH_SECONDS / step_seconds) + 1, 2);
  const launch fill = {.kernel = "argon2_fill",
                       .groups = self->traits->is_gpu ? lanes : divide_up(lanes, CORE_LANES),
                       .local_bytes = EXCHANGE_WORDS * sizeof(uint64_t),
                       .slots = {SLOT_TABLE},
                       .slot_count = 1};
  for (args->from = args->pass == 0 && args->slice == 0 ? 2 : 0; args->from < args->segment_blocks;
       args->from = args->to) {
    args->to = (uint32_t)smaller(args->from + steps, args->segment_blocks);
    if (!start_on_memory(self, fill, step_seconds * (args->to - args->from)))
      return false;
  }
  return true;
}

static bool fill_once(filler *self, bool is_last) {
  argon2_arguments *args = &self->args;
  if (!start_on_memory(self,
                       (launch){.kernel = "argon2_begin",
                                .groups = groups_for(self, UINT64_C(2) * args->hashes * args->lanes),
                                .slots = {SLOT_SEEDS},
                                .slot_count = 1},
                       0))
    return false;
  for (args->pass = 0; args->pass < args->passes; args->pass++)
    for (args->slice = 0; args->slice < LANE_SEGMENTS; args->slice++)
      if (!fill_slice(self))
        return false;
  return start_on_memory(self,
                         (launch){.kernel = "argon2_finish",
                                  .groups = groups_for(self, args->hashes),
                                  .slots = {SLOT_SEEDS, SLOT_TAGS},
                                  .slot_count = 2,
                                  .last = is_last},
                         0);
}

static bool borrow_memory(filler *self, const hash_spec *hash, size_t count) {
  for (self->layout = argon2_lay_out(hash, self->traits, count); self->layout.hashes > 0;
       self->layout = argon2_lay_out(hash, self->traits, self->layout.hashes / 2))
    if (queue_borrow(self->device, SLOT_MEMORY, self->layout.parts, self->layout.part_size))
      return true;
  return queue_too_large(self->device);
}

argon2_seed *argon2_stage_seeds(queue *device, size_t count) {
  return queue_stage(device, SLOT_SEEDS, count * sizeof(argon2_seed));
}

const uint64_t *argon2_fill(queue *device, const hash_spec *hash, size_t count) {
  filler self = {.device = device, .traits = queue_traits(device)};
  /* Argon2d has no table, but its kernel has the parameter. */
  if ((hash->variant == ARGON2_D && !queue_reserve(device, SLOT_TABLE, 0)) ||
      !queue_send(device, SLOT_SEEDS, count * sizeof(argon2_seed)) ||
      !queue_stage(device, SLOT_TAGS, count * sizeof(uint64_t)) || !borrow_memory(&self, hash, count))
    return nullptr;
  self.args = (argon2_arguments){.variant = hash->variant,
                                 .version = hash->version,
                                 .passes = hash->iterations,
                                 .lanes = hash->lanes,
                                 .lanes_reciprocal = UINT64_MAX / hash->lanes + 1,
                                 .segment_blocks = argon2_segment_blocks(hash),
                                 .part_hashes = self.layout.part_hashes};
  /* Fillings of equal size: a small last one would take nearly as long as a full one. */
  for (uint64_t left = divide_up(count, self.layout.hashes); left > 0; left--) {
    self.args.hashes = (uint32_t)divide_up(count - self.args.first_pair, left);
    if (!fill_once(&self, left == 1))
      return nullptr;
    self.args.first_pair += self.args.hashes;
  }
  const uint64_t *tags = queue_fetch(device, SLOT_TAGS, count * sizeof(uint64_t));
  queue_repay(device);
  return tags;
}
