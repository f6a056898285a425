/* The text of guesses that a block only stands for. */
#include "guess/recipe.h"
#include "guess/short_copy.h"

/* What a rule is taken to add to a word. */
#define RULE_GROWTH 3

size_t guess_block_likely_size(const guess_block *block) {
  const recipe *how = block->how;
  if (block->count == 0)
    return 0;
  bytes word = {.size = block->text.count / (block->offsets.count - 1) + 1};
  word.size += how && how->rules ? RULE_GROWTH : 0;
  return how && how->mask_count > 0 ? mask_guess_size(&how->masks[how->mask_count - 1], word) : word.size;
}

static bool spell_mask(const guess_block *block, uint32_t first, uint32_t count, guess_block *into) {
  guess_mask places = *block->mask;
  const uint64_t number = block->mask_first + first;
  const mask pattern = {.sets = places.sets, .length = (uint32_t)places.length, .size = number + count};
  return mask_spell(&pattern, (bytes){}, number, count, into);
}

static bool spell_variants(const guess_block *block, uint32_t first, uint32_t count, guess_block *into) {
  const recipe *how = block->how;
  const uint64_t number = block->first_variant + first;
  uint32_t word = (uint32_t)(number / how->per_word);
  filling work = {.max_length = SIZE_MAX};
  filling_start(&work, into, count);
  /* Growing step by step would cost as much as filling. */
  bool ok = array_reserve(&into->offsets, count) &&
            array_reserve(&into->text, count * guess_block_likely_size(block));
  for (uint64_t next = number % how->per_word; ok && into->count < count; next = 0)
    ok = recipe_apply(how, guess_block_text(block, word++), &next, how->per_word, &work);
  filling_free(&work);
  return ok;
}

guess_block *guess_block_spell(const guess_block *block, uint32_t first, uint32_t count) {
  guess_block *spelt = guess_block_new(block->origin);
  if (spelt && (block->mask ? spell_mask : spell_variants)(block, first, count, spelt))
    return spelt;
  guess_block_release(spelt);
  return nullptr;
}

bool guess_block_is_ruled(const guess_block *block) {
  return block->how && block->how->mask_count == 0;
}

static bytes ruled_guess(const guess_block *block, uint32_t index, uint8_t room[MASK_MAX_LENGTH]) {
  static_assert(RULE_MAX_RESULT <= MASK_MAX_LENGTH);
  const recipe *how = block->how;
  const uint64_t variant = block->first_variant + index;
  const bytes word = guess_block_text(block, (uint32_t)(variant / how->per_word));
  uint8_t guess[RULE_MAX_RESULT + SHORT_COPY];
  memcpy(guess, word.data, word.size);
  const size_t size = rule_apply(how->rules, how->first_rule + variant % how->per_word, guess, word.size);
  return (bytes){memcpy(room, guess, size), size};
}

bytes guess_block_get(const guess_block *block, uint32_t index, uint8_t room[MASK_MAX_LENGTH]) {
  if (block->how)
    return ruled_guess(block, index, room);
  if (!block->mask)
    return guess_block_text(block, index);
  uint64_t number = block->mask_first + index;
  for (size_t i = 0; i < block->mask->length; i++) {
    const bytes set = block->mask->sets[i];
    room[i] = set.data[number % set.size];
    number /= set.size;
  }
  return (bytes){room, block->mask->length};
}
