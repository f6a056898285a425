/* bcrypt's host side: a lane for each pair, and launches of bounded length. */
#include "algorithm/bcrypt_key.h"
#include "base/number.h"

extern const program bcrypt_program;
extern const uint32_t pi_words[BCRYPT_STATE_WORDS];

enum { SLOT_INPUTS, SLOT_PI, SLOT_SAVED, SLOT_MARKS };

#define BOXES_SIZE (4 * BCRYPT_BOX_WORDS * sizeof(uint32_t))

/* About 100 ms on a GPU, and 25 ms on a CPU. */
#define ROUNDS_PER_LAUNCH 256

typedef struct {
  uint32_t group_states;
  uint64_t states; /* that fill the device */
  const char *kernel;
} layout;

static layout layout_for(const device_traits *device) {
  if (!device->is_gpu)
    return (layout){BCRYPT_CPU_WAYS, BCRYPT_CPU_WAYS, "bcrypt_advance"};
  /* A multiple of 8 keeps the columns of one box in different banks. */
  uint32_t states = (uint32_t)smaller(device->local_memory / BOXES_SIZE, smaller(64, device->largest_group));
  if (states > 8)
    states -= states % 8;
  if (states == 0)
    return (layout){};
  const uint64_t groups = larger(1, device->unit_memory / (states * BOXES_SIZE + KIB));
  const bool in_planes = states == 16 || states >= 32;
  return (layout){states, states * groups * device->units,
                  in_planes ? "bcrypt_advance_in_planes" : "bcrypt_advance"};
}

static uint64_t bcrypt_class(const hash_spec *hash) {
  return hash->iterations;
}

static batch_shape bcrypt_shape(const hash_spec *hash, const device_traits *device) {
  const uint64_t states = layout_for(device).states, rounds = UINT64_C(1) << hash->iterations;
  const double round_seconds = (device->is_gpu ? 400e-6 : 90e-6) / device->speed;
  return (batch_shape){.pairs = states * larger(1, ROUNDS_PER_LAUNCH / rounds),
                       .guess_step = 1,
                       .rate = (double)states / ((double)rounds * round_seconds)};
}

typedef struct {
  pair_id pair;
  uint32_t reading;
} lane_owner;

typedef struct {
  ARRAY(bcrypt_input) inputs;
  ARRAY(lane_owner) owners;
} lane_list;

static bool add_lanes(lane_list *lanes, batch *work, pair_id pair) {
  const hash_spec *hash = work->spans.items[pair.span].target->hash;
  const bytes password = batch_password(work, pair);
  bcrypt_input input;
  for (size_t i = 0; i < COUNT_OF(input.salt); i++)
    input.salt[i] = (uint32_t)(digest_mark(bytes_after(hash->salt, 4 * i)) >> 32);
  for (uint32_t reading = 0; reading < BCRYPT_READINGS; reading++)
    if (bcrypt_key(hash->variant, reading, password, &input) &&
        !(array_push(&lanes->inputs, input) && array_push(&lanes->owners, (lane_owner){pair, reading})))
      return false;
  return true;
}

static bool list_lanes(lane_list *lanes, batch *work) {
  if (!array_reserve(&lanes->inputs, batch_pairs(work)) || !array_reserve(&lanes->owners, batch_pairs(work)))
    return false;
  for (uint32_t i = 0; i < work->spans.count; i++) {
    const span *part = &work->spans.items[i];
    for (uint32_t guess = part->first; guess < part->first + part->count; guess++)
      if (!add_lanes(lanes, work, (pair_id){i, guess}))
        return false;
  }
  return true;
}

/* Lanes beyond the batch's, up to `count`, get zeros. */
static bool send_inputs(queue *device, const lane_list *lanes, size_t count) {
  bcrypt_input *staged = queue_stage(device, SLOT_INPUTS, count * sizeof *staged);
  if (!staged)
    return false;
  memcpy(staged, lanes->inputs.items, lanes->inputs.count * sizeof *staged);
  memset(staged + lanes->inputs.count, 0, (count - lanes->inputs.count) * sizeof *staged);
  return queue_send(device, SLOT_INPUTS, count * sizeof *staged);
}

static const uint64_t *compute_marks(queue *device, const lane_list *lanes, uint64_t rounds) {
  const layout plan = layout_for(queue_traits(device));
  if (plan.group_states == 0) {
    queue_too_large(device);
    return nullptr;
  }
  const size_t count = round_up(lanes->inputs.count, plan.group_states);
  /* A few lanes over, for second readings, must not shorten the launches. */
  const uint64_t step = larger(1, ROUNDS_PER_LAUNCH / larger(1, count / plan.states));
  if (!send_inputs(device, lanes, count) || !queue_upload(device, SLOT_PI, pi_words, sizeof pi_words) ||
      !queue_reserve(device, SLOT_SAVED, rounds > step ? count * sizeof pi_words : 0) ||
      !queue_stage(device, SLOT_MARKS, count * sizeof(uint64_t)))
    return nullptr;

  for (uint64_t done = 0; done < rounds; done += step) {
    const bcrypt_launch args = {.lanes = (uint32_t)count,
                                .rounds = (uint32_t)smaller(step, rounds - done),
                                .begins = done == 0,
                                .ends = done + step >= rounds};
    if (!queue_launch(device, &(launch){.program = &bcrypt_program,
                                        .kernel = plan.kernel,
                                        .groups = count / plan.group_states,
                                        .group_size = plan.group_states,
                                        .local_bytes = (uint32_t)(plan.group_states * BOXES_SIZE),
                                        .arguments = LAUNCH_ARGUMENTS(args),
                                        .slots = {SLOT_INPUTS, SLOT_PI, SLOT_SAVED, SLOT_MARKS},
                                        .slot_count = 4,
                                        .last = args.ends}))
      return nullptr;
  }
  return queue_fetch(device, SLOT_MARKS, count * sizeof(uint64_t));
}

static bool bcrypt_run(batch *work, queue *device) {
  lane_list lanes = {};
  const uint64_t *marks = nullptr;
  if (list_lanes(&lanes, work) && lanes.inputs.count > 0)
    marks = compute_marks(device, &lanes, UINT64_C(1) << work->spans.items[0].target->hash->iterations);
  else
    queue_fail(device, "out of memory");
  for (size_t i = 0; marks && i < lanes.owners.count; i++)
    batch_check(work, lanes.owners.items[i].pair, lanes.owners.items[i].reading, marks[i]);
  work->evaluations = batch_pairs(work);
  free(lanes.inputs.items);
  free(lanes.owners.items);
  return marks;
}

const algorithm bcrypt_algorithm = {
    .name = "bcrypt",
    .readings = BCRYPT_READINGS,
    .sample = {.algorithm = ALGORITHM_BCRYPT,
               .iterations = 4,
               .salt = BYTES_LITERAL("sixteen byte sal"),
               .digest = {.size = 23}},
    .cost_class = bcrypt_class,
    .shape = bcrypt_shape,
    .run = bcrypt_run,
    .reference = bcrypt_reference,
};
