#include "algorithm/des_pass.h"

#include "base/number.h"

extern const program des_program;

#define LAUNCH_SECONDS 0.1
#define USUAL_HIT_ROOM 65536

des_layout des_layout_for(const device_traits *device) {
  if (!device->is_gpu)
    return (des_layout){32 * device->slices, 1, 1, (device->slices > 8 ? 1e-6 : 0.65e-6) / device->speed};
  const uint32_t group_size = (uint32_t)smaller(DES_GROUP_SIZE, device->largest_group);
  return (des_layout){32, group_size, group_size * device->units, 8e-6 / device->speed};
}

bool des_pass_add(des_pass *pass, uint32_t span_index, const piece *guesses) {
  const key_table *table = &guesses->table;
  pass->work->spans.items[span_index].rejected += table->rejected;
  pass->work->evaluations += table->distinct;
  if (table->keys == 0)
    return true;
  const des_job job = {.tail = guesses->tail,
                       .first_unit = pass->units,
                       .first_column = table->first_key / pass->keys.column_keys,
                       .keys = table->keys,
                       .target = span_index};
  pass->units +=
      (uint32_t)round_up(divide_up(table->keys, pass->keys.column_keys), pass->narrow ? DES_WARP : 1);
  return array_push(&pass->jobs, job) && array_push(&pass->pieces, *guesses);
}

static size_t planes_size(des_layout layout, size_t columns, size_t planes) {
  return round_up(columns, DES_WARP) * planes * layout.column_keys / 8;
}

static bool send_jobs(const des_pass *pass) {
  const key_list *list = &pass->keys;
  const size_t starts = list->fold_blocks.count > 0 ? list->keys.count + 1 : 0;
  queue *device = pass->device;
  if (!pass->device_keys)
    queue_upload(device, SLOT_KEYS, list->keys.items, list->keys.count * sizeof(uint64_t));
  queue_upload(device, SLOT_FOLD_STARTS, list->fold_starts.items, starts * sizeof(uint32_t));
  queue_upload(device, SLOT_FOLD_BLOCKS, list->fold_blocks.items, list->fold_blocks.count * sizeof(uint64_t));
  return queue_upload(device, SLOT_JOBS, pass->jobs.items, pass->jobs.count * sizeof(des_job));
}

static bool slice_keys(const des_pass *pass, des_layout layout) {
  const des_slicing args = {.columns =
                                (uint32_t)((pass->keys.keys.count + pass->device_keys) / layout.column_keys),
                            .folds = pass->keys.fold_blocks.count > 0};
  return queue_reserve(pass->device, SLOT_PLANES, planes_size(layout, args.columns, DES_KEY_PLANES)) &&
         queue_launch(pass->device,
                      &(launch){.program = &des_program,
                                .kernel = "des_slice",
                                .groups = divide_up(args.columns, layout.group_size),
                                .group_size = layout.group_size,
                                .arguments = LAUNCH_ARGUMENTS(args),
                                .slots = {SLOT_KEYS, SLOT_FOLD_STARTS, SLOT_FOLD_BLOCKS, SLOT_PLANES},
                                .slot_count = 4});
}

static const char *kernel_name(const des_pass *pass) {
  if (pass->keys.folds)
    return "des_bsdi";
  return pass->narrow ? "des_crypt_narrow" : "des_crypt";
}

/* A launch has as many fillings as its time allows, or else one filling and some of the iterations. */
static bool launch_jobs(const des_pass *pass, uint32_t hit_room, bool last) {
  const des_layout layout = des_layout_for(queue_traits(pass->device));
  const uint32_t iterations = pass->work->spans.items[0].target->hash->iterations;
  const uint64_t step = larger(DESCRYPT_ITERATIONS, (uint64_t)(LAUNCH_SECONDS / layout.iteration_seconds));
  const uint64_t window = layout.filling * larger(1, step / iterations);
  if (!queue_reserve(pass->device, SLOT_SAVED,
                     iterations > step ? planes_size(layout, window, DES_BLOCK_PLANES) : 0) ||
      !slice_keys(pass, layout))
    return false;

  for (uint64_t first = 0; first < pass->units; first += window) {
    for (uint64_t done = 0; done < iterations; done += step) {
      const des_launch args = {.first_unit = (uint32_t)first,
                               .jobs = (uint32_t)pass->jobs.count,
                               .iterations = (uint32_t)smaller(step, iterations - done),
                               .begins = done == 0,
                               .ends = done + step >= iterations,
                               .hit_room = hit_room};
      const launch what = {.program = &des_program,
                           .kernel = kernel_name(pass),
                           .groups = divide_up(smaller(window, pass->units - first), layout.group_size),
                           .group_size = layout.group_size,
                           .arguments = LAUNCH_ARGUMENTS(args),
                           .slots = {SLOT_JOBS, SLOT_TARGETS, SLOT_PLANES, SLOT_SAVED, SLOT_MARKS,
                                     SLOT_FILTERS, SLOT_HITS, SLOT_HIT_COUNT},
                           .slot_count = 8,
                           .follows = first == 0 && args.begins,
                           .last = last && args.ends && first + window >= pass->units};
      if (!queue_launch(pass->device, &what))
        return false;
    }
  }
  return true;
}

/* If there are more hits than room, all is computed again with enough. */
static const des_hit *find_hits(const des_pass *pass, bool last, uint32_t *count) {
  queue *device = pass->device;
  for (uint32_t room = USUAL_HIT_ROOM;; room = *count) {
    const uint32_t none = 0;
    if (!queue_upload(device, SLOT_HIT_COUNT, &none, sizeof none) ||
        !queue_stage(device, SLOT_HITS, room * sizeof(des_hit)) || !launch_jobs(pass, room, last))
      return nullptr;
    const uint32_t *counted = queue_fetch(device, SLOT_HIT_COUNT, sizeof *counted);
    if (!counted)
      return nullptr;
    *count = *counted;
    if (*count <= room)
      return queue_fetch(device, SLOT_HITS, *count * sizeof(des_hit));
  }
}

/* For every guess that the key stands for, since bigcrypt's later blocks tell them apart. The others need
 * only the first turn of a mask's cycle, which may repeat millions of times. */
static void hand_in(const des_pass *pass, des_hit hit) {
  const uint32_t span_index = pass->jobs.items[hit.job].target;
  const span *part = &pass->work->spans.items[span_index];
  const piece *from = &pass->pieces.items[hit.job];
  const uint32_t *starts = pass->keys.guesses.items + from->table.first_key;
  const uint32_t stop = hit.key + 1 < from->table.keys ? starts[hit.key + 1] : from->table.guesses;
  const uint64_t stride = part->target->hash->variant == DES_BIG ? from->cycle : part->count;

  for (uint32_t guess = from->first + starts[hit.key]; guess < from->first + stop; guess++) {
    uint8_t room[MASK_MAX_LENGTH];
    if (!des_takes(guess_block_get(part->block, guess, room), pass->keys.folds))
      continue;
    for (uint64_t equal = guess; equal < part->first + part->count; equal += stride)
      batch_check(pass->work, (pair_id){span_index, (uint32_t)equal}, 0, hit.mark);
  }
}

/* The device says only which guess is the first with the key. */
static void hand_in_ruled(const des_pass *pass, des_hit hit, const uint32_t *key_guesses) {
  const uint32_t span_index = pass->jobs.items[hit.job].target;
  const guess_block *block = pass->work->spans.items[span_index].block;
  const piece *from = &pass->pieces.items[hit.job];
  const uint32_t first = from->first + key_guesses[from->table.first_key + hit.key];
  uint64_t key = 0;
  for (uint32_t guess = first; guess < from->first + from->table.guesses; guess++) {
    uint8_t room[MASK_MAX_LENGTH];
    const bytes text = guess_block_get(block, guess, room);
    if (guess > first && (des_key(text) != key || !des_takes(text, false)))
      return;
    key = des_key(text);
    batch_check(pass->work, (pair_id){span_index, guess}, 0, hit.mark);
  }
}

static bool hand_in_all(const des_pass *pass, const des_hit *hits, uint32_t count) {
  if (count == 0 || !pass->device_keys) {
    for (uint32_t i = 0; i < count; i++)
      hand_in(pass, hits[i]);
    return true;
  }
  const uint32_t *key_guesses =
      queue_fetch(pass->device, SLOT_KEY_GUESSES, pass->device_keys * sizeof(uint32_t));
  for (uint32_t i = 0; key_guesses && i < count; i++)
    hand_in_ruled(pass, hits[i], key_guesses);
  return key_guesses;
}

bool des_pass_run(des_pass *pass, bool last) {
  if (pass->jobs.count == 0)
    return true;
  uint32_t count = 0;
  const des_hit *hits = send_jobs(pass) ? find_hits(pass, last, &count) : nullptr;
  const bool handed_in = hits && hand_in_all(pass, hits, count);
  key_list_clear(&pass->keys);
  pass->jobs.count = pass->pieces.count = pass->units = 0;
  return handed_in;
}

void des_pass_free(des_pass *pass) {
  key_list_free(&pass->keys);
  free(pass->jobs.items);
  free(pass->pieces.items);
}
