#include "guess/guess.h"

guess_block *guess_block_new(brine_origin origin) {
  guess_block *block = calloc(1, sizeof *block);
  if (!block || !array_push(&block->offsets, 0)) {
    free(block);
    return nullptr;
  }
  block->references = 1;
  block->origin = origin;
  return block;
}

bool guess_block_add(guess_block *block, bytes guess) {
  if (!byte_array_append(&block->text, guess) || !array_push(&block->offsets, (uint32_t)block->text.count))
    return false;
  block->count++;
  return true;
}

void guess_block_cut(guess_block *block, uint32_t count) {
  block->count = count;
  block->offsets.count = (size_t)count + 1;
  block->text.count = block->offsets.items[count];
}

guess_block *guess_block_retain(guess_block *block) {
  block->references++;
  return block;
}

void guess_block_release(guess_block *block) {
  if (!block || --block->references > 0)
    return;
  free(block->text.items);
  free(block->offsets.items);
  free(block->repeats.items);
  free(block->later_origins.items);
  free(block);
}

brine_origin guess_block_origin(const guess_block *block, uint32_t index) {
  for (size_t i = block->later_origins.count; i-- > 0;)
    if (block->later_origins.items[i].first <= index)
      return block->later_origins.items[i].origin;
  return block->origin;
}
