#include "algorithm/batch.h"

uint64_t batch_pairs(const batch *work) {
  uint64_t pairs = 0;
  for (size_t i = 0; i < work->spans.count; i++)
    pairs += work->spans.items[i].count;
  return pairs;
}

void batch_clear(batch *work) {
  for (size_t i = 0; i < work->spans.count; i++)
    guess_block_release(work->spans.items[i].block);
  work->spans.count = work->matches.count = 0;
  work->evaluations = 0;
  work->out_of_memory = false;
}

void batch_free(batch *work) {
  batch_clear(work);
  free(work->spans.items);
  free(work->matches.items);
  free(work->prepared.items);
  *work = (batch){};
}

static bool needs_spelling(const guess_block *block, block_forms taken) {
  return block->mask ? !taken.masks : block->how && !(taken.ruled && guess_block_is_ruled(block));
}

uint64_t batch_unspelt(const batch *work, block_forms taken) {
  const span *spans = work->spans.items;
  uint64_t count = 0;
  for (size_t i = 0; i < work->spans.count; i++)
    if (spans[i].block->how && needs_spelling(spans[i].block, taken) &&
        (i == 0 || !span_same_guesses(&spans[i - 1], &spans[i])))
      count += spans[i].count;
  return count;
}

bool batch_spell(batch *work, block_forms taken) {
  span *spans = work->spans.items;
  for (size_t first = 0, end = 0; first < work->spans.count; first = end) {
    while (end < work->spans.count && span_same_guesses(&spans[first], &spans[end]))
      end++;
    const span *part = &spans[first];
    if (!needs_spelling(part->block, taken))
      continue;
    guess_block *spelt = guess_block_spell(part->block, part->first, part->count);
    if (!spelt)
      return false;
    for (size_t i = first; i < end; i++) {
      guess_block_release(spans[i].block);
      spans[i].block = guess_block_retain(spelt);
      spans[i].first = 0;
    }
    guess_block_release(spelt);
  }
  return true;
}

bytes batch_prepare(batch *work, const hash_spec *hash, bytes guess) {
  work->prepared.count = 0;
  if (!hash->prepare->apply(hash, guess, &work->prepared))
    work->out_of_memory = true;
  return byte_array_view(&work->prepared);
}

static int compare_marks(const void *a, const void *b) {
  const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

void marks_sort(uint64_t *marks, size_t count) {
  qsort(marks, count, sizeof *marks, compare_marks);
}

size_t marks_find(const target *among, uint64_t mark) {
  size_t low = 0, high = among->mark_count;
  while (low < high) {
    const size_t middle = (low + high) / 2;
    if (among->marks[middle] < mark)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void batch_search(batch *work, pair_id pair, uint32_t reading, uint64_t mark) {
  const target *against = work->spans.items[pair.span].target;
  const size_t at = marks_find(against, mark);
  if (at < against->mark_count && against->marks[at] == mark &&
      !array_push(&work->matches, (match){pair, reading, mark}))
    work->out_of_memory = true;
}
