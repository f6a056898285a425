#include "algorithm/pbkdf2_lanes.h"

#include "base/number.h"

#define MOST_TEXT (128 * MIB)

/* What a spelling's step is expected to add to a password. */
#define PREPARED_GROWTH 64

static const bytes first_block = BYTES_LITERAL("\0\0\0\1");

static int compare_runs(const void *left, const void *right) {
  const lane_run *a = left, *b = right;
  return (a->iterations > b->iterations) - (a->iterations < b->iterations);
}

bool pbkdf2_lanes_open(pbkdf2_lanes *lanes, batch *work) {
  *lanes = (pbkdf2_lanes){.work = work};
  if (!array_reserve(&lanes->waiting, work->spans.count) || !array_reserve(&lanes->loaded, work->spans.count))
    return false;
  for (uint32_t i = 0; i < work->spans.count; i++) {
    const span *part = &work->spans.items[i];
    if (part->count > 0)
      lanes->waiting.items[lanes->waiting.count++] =
          (lane_run){{i, part->first}, part->count, part->target->hash->iterations};
  }
  bool mixed = false;
  for (size_t i = 1; i < lanes->waiting.count; i++)
    mixed |= lanes->waiting.items[i].iterations != lanes->waiting.items[0].iterations;
  if (mixed)
    qsort(lanes->waiting.items, lanes->waiting.count, sizeof(lane_run), compare_runs);
  return true;
}

void pbkdf2_lanes_close(pbkdf2_lanes *lanes) {
  free(lanes->waiting.items);
  free(lanes->loaded.items);
}

/* The host's side of the slots. */
typedef struct {
  pbkdf2_target *targets;
  pbkdf2_lane *lanes;
  uint8_t *text;
  size_t text_size, text_room;
} staging;

static bool add_text(staging *staged, bytes text) {
  if (text.size > staged->text_room - staged->text_size)
    return false;
  if (text.size > 0)
    memcpy(staged->text + staged->text_size, text.data, text.size);
  staged->text_size += text.size;
  return true;
}

static pbkdf2_text text_since(const staging *staged, size_t start) {
  return (pbkdf2_text){(uint32_t)start, (uint32_t)(staged->text_size - start)};
}

/* Returns how many of the run's lanes had room. */
static uint32_t add_run(pbkdf2_lanes *lanes, staging *staged, lane_run run) {
  const hash_spec *hash = lanes->work->spans.items[run.first.span].target->hash;
  const uint32_t target_index = (uint32_t)lanes->loaded.count;
  size_t start = staged->text_size;
  if (!add_text(staged, hash->salt) || !add_text(staged, first_block))
    return 0;
  const bool is_scram = hash->variant == PBKDF2_SCRAM;
  staged->targets[target_index] = (pbkdf2_target){text_since(staged, start), hash->iterations, is_scram};
  lanes->has_scram |= is_scram;

  for (uint32_t i = 0; i < run.count; i++) {
    start = staged->text_size;
    if (!add_text(staged, batch_password(lanes->work, (pair_id){run.first.span, run.first.guess + i})))
      return i;
    staged->lanes[lanes->count + i] = (pbkdf2_lane){text_since(staged, start), target_index};
  }
  return run.count;
}

static void add_runs(pbkdf2_lanes *lanes, staging *staged) {
  staged->text_size = lanes->count = lanes->loaded.count = 0;
  lanes->has_scram = false;
  add_text(staged, bytes_of(SCRAM_LABEL));
  for (; lanes->waiting.count > 0; lanes->waiting.count--) {
    lane_run *run = &lanes->waiting.items[lanes->waiting.count - 1];
    const uint32_t added = add_run(lanes, staged, *run);
    if (added > 0)
      lanes->loaded.items[lanes->loaded.count++] = (lane_run){run->first, added, run->iterations};
    lanes->count += added;
    run->first.guess += added;
    run->count -= added;
    if (run->count > 0)
      return;
  }
}

/* A power of two, so that the slot seldom grows. */
static size_t likely_text_room(const batch *work) {
  uint64_t size = sizeof SCRAM_LABEL;
  for (size_t i = 0; i < work->spans.count; i++) {
    const span *part = &work->spans.items[i];
    const hash_spec *hash = part->target->hash;
    const uint32_t *offsets = part->block->offsets.items + part->first;
    size += hash->salt.size + first_block.size + offsets[part->count] - offsets[0];
    size += hash->prepare ? (uint64_t)part->count * PREPARED_GROWTH : 0;
  }
  return smaller(UINT64_C(2) << floor_log2(size), MOST_TEXT);
}

static size_t padded(size_t count, lane_padding padding) {
  return round_up(count, padding.multiple) + padding.spare;
}

bool pbkdf2_lanes_load(pbkdf2_lanes *lanes, lane_padding padding, queue *device) {
  const size_t most = padded(batch_pairs(lanes->work), padding);
  staging staged = {.targets =
                        queue_stage(device, SLOT_TARGETS, lanes->waiting.count * sizeof(pbkdf2_target)),
                    .lanes = queue_stage(device, SLOT_LANES, most * sizeof(pbkdf2_lane))};
  lanes->count = 0;
  /* The room doubles only for a single pair that is larger. */
  for (staged.text_room = likely_text_room(lanes->work); lanes->count == 0; staged.text_room *= 2) {
    staged.text = queue_stage(device, SLOT_TEXT, staged.text_room);
    if (!staged.text)
      return false;
    add_runs(lanes, &staged);
  }
  lanes->padded_count = padded(lanes->count, padding);
  for (size_t i = lanes->count; i < lanes->padded_count; i++)
    staged.lanes[i] = (pbkdf2_lane){.target = (uint32_t)lanes->loaded.count - 1};
  return queue_send(device, SLOT_TARGETS, lanes->loaded.count * sizeof(pbkdf2_target)) &&
         queue_send(device, SLOT_LANES, lanes->padded_count * sizeof(pbkdf2_lane)) &&
         queue_send(device, SLOT_TEXT, staged.text_size);
}

uint32_t pbkdf2_lane_iterations(const pbkdf2_lanes *lanes, size_t lane) {
  const lane_run *run = lanes->loaded.items;
  for (; lane >= run->count; run++)
    lane -= run->count;
  return run->iterations;
}

size_t pbkdf2_lanes_beyond(const pbkdf2_lanes *lanes, uint32_t done) {
  size_t count = 0;
  for (size_t i = 0; i < lanes->loaded.count && lanes->loaded.items[i].iterations > done; i++)
    count += lanes->loaded.items[i].count;
  return count;
}

void pbkdf2_lanes_check(const pbkdf2_lanes *lanes, const uint64_t *marks) {
  for (size_t i = 0; i < lanes->loaded.count; i++) {
    const lane_run run = lanes->loaded.items[i];
    const size_t key_size = lanes->work->spans.items[run.first.span].target->hash->digest.size;
    const uint64_t in_key = key_size < 8 ? ~(UINT64_MAX >> 8 * key_size) : UINT64_MAX;
    for (uint32_t guess = 0; guess < run.count; guess++)
      batch_check(lanes->work, (pair_id){run.first.span, run.first.guess + guess}, 0, *marks++ & in_key);
  }
  lanes->work->evaluations += lanes->count;
}
