#include "algorithm/des_rules.h"

#include "base/number.h"
#include "guess/recipe.h"

extern const program des_rules_program;

/* Enough that the last, partly empty filling does not matter. A key takes 19 bytes of the device's memory. */
#define PASS_FILLINGS 16

static bool add_table(rule_pass *ruled, const span *part, uint32_t column_keys) {
  const guess_block *block = part->block;
  const recipe *how = block->how;
  const uint64_t variant = block->first_variant + part->first;
  const uint32_t *offsets = block->offsets.items + variant / how->per_word;
  const size_t words = (variant % how->per_word + part->count - 1) / how->per_word + 1;
  const uint32_t row_guesses = (uint32_t)smaller(how->per_word, part->count);
  const des_rule_table table = {.first_rule = how->first_rule,
                                .word_rules = how->per_word,
                                .skipped = variant % how->per_word,
                                .first_word = (uint32_t)ruled->offsets.count,
                                .guesses = part->count,
                                .row_guesses = row_guesses,
                                .rows = (uint32_t)divide_up(part->count, row_guesses),
                                .first_key = (uint32_t)ruled->keys};
  if (!array_reserve(&ruled->offsets, words + 1))
    return false;
  uint32_t *moved = ruled->offsets.items + ruled->offsets.count;
  const uint32_t distance = (uint32_t)ruled->text.count - offsets[0];
  for (size_t i = 0; i <= words; i++)
    moved[i] = offsets[i] + distance;
  ruled->offsets.count += words + 1;
  ruled->keys += round_up(part->count, column_keys);
  const bytes text = {byte_array_view(&block->text).data + offsets[0], offsets[words] - offsets[0]};
  return byte_array_append(&ruled->text, text) && array_push(&ruled->tables, table);
}

bool rule_pass_add(rule_pass *ruled, des_pass *pass, span_range spans) {
  const span *part = &pass->work->spans.items[spans.first];
  const des_layout layout = des_layout_for(queue_traits(pass->device));
  const bool full = ruled->keys >= (uint64_t)PASS_FILLINGS * layout.filling * layout.column_keys ||
                    ruled->text.count >= BLOCK_MAX_TEXT || ruled->pairs >= FULL_PASS_SLICES ||
                    ruled->jobs >= FULL_PASS_JOBS;
  if ((full || ruled->rules != part->block->how->rules) && !rule_pass_run(ruled, pass, false))
    return false;
  ruled->rules = part->block->how->rules;
  ruled->jobs += spans.end - spans.first;
  ruled->pairs += (spans.end - spans.first) * round_up(part->count, layout.column_keys);
  return (add_table(ruled, part, layout.column_keys) && array_push(&ruled->users, spans)) ||
         queue_fail(pass->device, "out of memory");
}

/* They stay on the device from pass to pass. */
static bool send_rules(queue *device, const rule_set *rules) {
  if (*queue_label(device, SLOT_RULE_STARTS) == (rules->code | 1))
    return true;
  size_t step_count = 0, start_count = 0;
  for (size_t i = 0; i < rules->files.count; i++) {
    step_count += rules->files.items[i].steps.count;
    start_count += 1 + rules->files.items[i].starts.count;
  }
  rule_step *steps = queue_stage(device, SLOT_RULE_STEPS, step_count * sizeof *steps);
  uint32_t *starts = queue_stage(device, SLOT_RULE_STARTS, start_count * sizeof *starts);
  if (!steps || !starts)
    return false;
  for (size_t i = 0, first_step = 0; i < rules->files.count; i++) {
    const rule_file *file = &rules->files.items[i];
    memcpy(steps + first_step, file->steps.items, file->steps.count * sizeof *steps);
    *starts++ = (uint32_t)file->starts.count;
    for (size_t rule = 0; rule < file->starts.count; rule++)
      *starts++ = (uint32_t)first_step + file->starts.items[rule];
    first_step += file->steps.count;
  }
  queue_send(device, SLOT_RULE_STEPS, step_count * sizeof *steps);
  if (!queue_send(device, SLOT_RULE_STARTS, start_count * sizeof *starts))
    return false;
  *queue_label(device, SLOT_RULE_STARTS) = rules->code | 1;
  return true;
}

static bool send_words(queue *device, const rule_pass *ruled) {
  queue_upload(device, SLOT_RULE_TABLES, ruled->tables.items, ruled->tables.count * sizeof(des_rule_table));
  queue_upload(device, SLOT_WORD_TEXT, ruled->text.items, ruled->text.count);
  return queue_upload(device, SLOT_WORD_OFFSETS, ruled->offsets.items,
                      ruled->offsets.count * sizeof(uint32_t));
}

/* Leaves the keys on the device, and returns a tally for each table. */
static const des_rule_tally *make_keys(queue *device, const rule_pass *ruled) {
  const size_t tallies_size = ruled->tables.count * sizeof(des_rule_tally);
  void *tallies = queue_stage(device, SLOT_TALLIES, tallies_size);
  if (!tallies)
    return nullptr;
  memset(tallies, 0, tallies_size);
  if (!queue_send(device, SLOT_TALLIES, tallies_size) || !send_rules(device, ruled->rules) ||
      !send_words(device, ruled) || !queue_reserve(device, SLOT_KEYS, ruled->keys * sizeof(uint64_t)) ||
      !queue_stage(device, SLOT_KEY_GUESSES, ruled->keys * sizeof(uint32_t)))
    return nullptr;

  uint64_t threads = 0;
  for (size_t i = 0; i < ruled->tables.count; i++) {
    const des_rule_table *table = &ruled->tables.items[i];
    threads = larger(threads, table->rows * divide_up(table->row_guesses, DES_RULES_RUN));
  }
  const uint32_t group_size = (uint32_t)smaller(DES_RULES_GROUP_SIZE, queue_traits(device)->largest_group);
  const des_ruling args = {(uint32_t)divide_up(threads, group_size), (uint32_t)ruled->rules->files.count};
  queue_launch(device,
               &(launch){.program = &des_rules_program,
                         .kernel = "des_rules",
                         .groups = args.table_groups * ruled->tables.count,
                         .group_size = group_size,
                         .arguments = LAUNCH_ARGUMENTS(args),
                         .slots = {SLOT_RULE_TABLES, SLOT_WORD_TEXT, SLOT_WORD_OFFSETS, SLOT_RULE_STEPS,
                                   SLOT_RULE_STARTS, SLOT_KEYS, SLOT_KEY_GUESSES, SLOT_TALLIES},
                         .slot_count = 8});
  return queue_fetch(device, SLOT_TALLIES, tallies_size);
}

bool rule_pass_run(rule_pass *ruled, des_pass *pass, bool last) {
  if (ruled->tables.count == 0)
    return true;
  const des_rule_tally *tallies = make_keys(pass->device, ruled);
  if (!tallies)
    return false;
  for (size_t i = 0; i < ruled->tables.count; i++) {
    const des_rule_table *table = &ruled->tables.items[i];
    const span_range users = ruled->users.items[i];
    const piece guesses = {.table = {.first_key = table->first_key,
                                     .keys = tallies[i].keys,
                                     .guesses = table->guesses,
                                     .distinct = tallies[i].keys,
                                     .rejected = tallies[i].rejected},
                           .first = pass->work->spans.items[users.first].first};
    for (uint32_t user = users.first; user < users.end; user++)
      if (!des_pass_add(pass, user, &guesses))
        return queue_fail(pass->device, "out of memory");
  }
  pass->device_keys = ruled->keys;
  ruled->tables.count = ruled->users.count = ruled->text.count = ruled->offsets.count = 0;
  ruled->keys = ruled->pairs = ruled->jobs = 0;
  const bool ran = des_pass_run(pass, last);
  pass->device_keys = 0;
  return ran;
}

void rule_pass_free(rule_pass *ruled) {
  free(ruled->tables.items);
  free(ruled->users.items);
  free(ruled->text.items);
  free(ruled->offsets.items);
}
