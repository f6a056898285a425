/* A batch's salts, marks and filters, as the DES kernels compare with them. */
#include "algorithm/des_pass.h"

#include "algorithm/des_reference.h"
#include "base/lookup.h"
#include "base/number.h"

/* With a word for each of these parts of a mark, about one wrong result in a thousand passes. */
#define FILTER_WORDS_A_MARK 4
#define LEAST_FILTER_WORDS 64

static bool repeats_target(const batch *work, size_t index) {
  return index > 0 && work->spans.items[index].target == work->spans.items[index - 1].target;
}

static uint32_t filter_words(uint32_t marks) {
  if (marks == 1)
    return 0;
  const uint64_t wanted =
      clamp((uint64_t)marks * FILTER_WORDS_A_MARK, LEAST_FILTER_WORDS, DES_MOST_FILTER_WORDS);
  return 1u << floor_log2(wanted + wanted / 2);
}

static void write_target(const target *from, des_target place, uint64_t *marks, uint32_t *filters) {
  memcpy(marks + place.first_mark, from->marks, place.marks * sizeof *marks);
  for (uint32_t i = 0; place.marks > 1 && i < place.marks; i++) {
    const uint32_t half = (uint32_t)(from->marks[i] >> 32);
    filters[DES_FILTER_WORD(place, half)] |=
        1u << DES_FILTER_FIRST_BIT(half) | 1u << DES_FILTER_SECOND_BIT(half);
  }
}

static bool send_marks(const batch *work, const des_target *places, size_t mark_count, size_t word_count,
                       queue *device) {
  uint64_t *marks = queue_stage(device, SLOT_MARKS, mark_count * sizeof *marks);
  uint32_t *filters = queue_stage(device, SLOT_FILTERS, word_count * sizeof *filters);
  if (!marks || !filters)
    return false;
  memset(filters, 0, word_count * sizeof *filters);
  for (size_t i = 0; i < work->spans.count; i++)
    if (!repeats_target(work, i))
      write_target(work->spans.items[i].target, places[i], marks, filters);
  return queue_send(device, SLOT_MARKS, mark_count * sizeof *marks) &&
         queue_send(device, SLOT_FILTERS, word_count * sizeof *filters);
}

bool des_send_targets(const batch *work, queue *device) {
  des_target *places = queue_stage(device, SLOT_TARGETS, work->spans.count * sizeof *places);
  if (!places)
    return false;
  uint32_t mark_count = 0, word_count = 0;
  uint64_t label = 0;
  for (size_t i = 0; i < work->spans.count; i++) {
    if (repeats_target(work, i)) {
      places[i] = places[i - 1];
      continue;
    }
    const target *from = work->spans.items[i].target;
    const uint32_t words = filter_words(from->mark_count);
    places[i] = (des_target){des_salt(from->hash), mark_count, from->mark_count, word_count, words - 1};
    mark_count += from->mark_count;
    word_count += words;
    label = lookup_code((bytes){(const uint8_t *)from->marks, from->mark_count * sizeof *from->marks}, label);
  }

  /* Filtering a million marks takes as long as a batch, so the last batch's are kept if they are the same. */
  label |= 1;
  uint64_t *held_marks = queue_label(device, SLOT_MARKS), *held_filters = queue_label(device, SLOT_FILTERS);
  if ((*held_marks != label || *held_filters != label) &&
      !send_marks(work, places, mark_count, word_count, device))
    return false;
  *held_marks = *held_filters = label;
  return queue_send(device, SLOT_TARGETS, work->spans.count * sizeof *places);
}
