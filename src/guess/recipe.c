#include "guess/recipe.h"

#include "base/number.h"
#include "guess/short_copy.h"

#include <stdckdint.h>

#define SPARE_EFFORT (1 << 20)

bool recipe_make(recipe *made, const rule_set *rules, mask *masks, size_t mask_count) {
  *made = (recipe){
      rules && rules->files.count > 0 ? rules : nullptr, masks, mask_count, 0, 1, 1, RULE_MAX_RESULT};
  for (size_t i = 0; i < mask_count; i++)
    made->longest = larger(made->longest, mask_guess_size(&masks[i], (bytes){.size = RULE_MAX_RESULT}));
  if (mask_count > 0)
    made->per_rule = masks[mask_count - 1].before + masks[mask_count - 1].size - masks[0].before;
  return !ckd_mul(&made->per_word, made->per_rule, rules ? rule_set_count(rules) : 1);
}

bool recipe_can_wait(const recipe *how, const filling *into) {
  return (how->rules ? !how->rules->rejects : how->mask_count > 0) && filling_takes_any_length(into);
}

void filling_start(filling *into, guess_block *block, uint32_t most) {
  into->block = block;
  into->most = most;
  into->effort_left = (uint64_t)most + SPARE_EFFORT;
  into->numbers.count = 0;
  into->keeps_words = false;
}

void filling_free(filling *into) {
  free(into->numbers.items);
  free(into->room.items);
}

static bool out_of_memory(filling *into) {
  into->problem = "out of memory";
  return false;
}

/* Decides about `count` guesses of one size: true if they are to be written. */
static inline bool wanted(filling *into, size_t size, uint64_t count) {
  if (size < into->min_length || size > into->max_length)
    return false;
  if (size > GUESS_MAX_SIZE)
    into->problem = "a guess is longer than 65536 bytes, which is the limit; --max-length skips such lines";
  else if (ckd_add(&into->counted, into->counted, count))
    into->problem = "the keyspace overflows: it has 2^64 guesses or more";
  return !into->problem && !into->counts_only;
}

static bool keep_numbers(filling *into, uint64_t first, uint32_t count) {
  if (!array_reserve(&into->numbers, count))
    return false;
  for (uint32_t i = 0; i < count; i++)
    into->numbers.items[into->numbers.count++] = into->number_base + first + i;
  return true;
}

/* The room in which a rule can work on a word. */
static size_t working_size(bytes word) {
  return larger(word.size, RULE_MAX_RESULT) + SHORT_COPY;
}

/* Copies a word into the filling's room, after which short_copy can read it. NULL if memory ran out. */
static uint8_t *hold(filling *into, bytes word) {
  return array_reserve(&into->room, working_size(word)) ? memcpy(into->room.items, word.data, word.size)
                                                        : nullptr;
}

/* Takes in a guess that stands after the block's text. */
[[gnu::always_inline]] static inline bool settle(filling *into, size_t size, uint64_t variant) {
  guess_block *block = into->block;
  into->effort_left--;
  if (size == RULE_REJECTED || !wanted(into, size, 1))
    return !into->problem;
  block->text.count += size;
  block->count++;
  return (array_push(&block->offsets, (uint32_t)block->text.count) &&
          (!into->keeps_numbers || keep_numbers(into, variant, 1))) ||
         out_of_memory(into);
}

static bool add_bare(bytes word, filling *into) {
  byte_array *text = &into->block->text;
  if (!array_reserve(text, word.size + 1))
    return out_of_memory(into);
  memcpy(text->items + text->count, word.data, word.size);
  return settle(into, word.size, 0);
}

/* With no masks, each guess is made where it will stay. */
static bool add_ruled(const recipe *how, bytes word, uint64_t *next, uint64_t end, filling *into) {
  byte_array *text = &into->block->text;
  const uint8_t *held = hold(into, word);
  uint64_t rule = *next;
  for (; rule < end && !filling_is_full(into); rule++) {
    if (!held || !array_reserve(text, working_size(word)))
      return out_of_memory(into);
    uint8_t *guess = text->items + text->count;
    short_copy(guess, held, word.size);
    if (!settle(into, rule_apply(how->rules, how->first_rule + rule, guess, word.size), rule))
      return false;
  }
  *next = rule;
  return true;
}

/* The mask that holds a variant, counted as in `before`. */
static const mask *mask_of(const recipe *how, uint64_t variant) {
  const mask *first = how->masks;
  for (size_t count = how->mask_count; count > 1; count -= count / 2)
    if (first[count / 2].before <= variant)
      first += count / 2;
  return first;
}

/* `start` is the first variant of the word's rule, and `end` is not past its last. */
static bool add_masked(const recipe *how, bytes word, uint64_t start, uint64_t *next, uint64_t end,
                       filling *into) {
  const mask *pattern = *next == start ? how->masks : mask_of(how, how->masks->before + (*next - start));
  while (*next < end && !filling_is_full(into) && !into->problem) {
    const uint64_t variant = how->masks->before + (*next - start);
    while (variant >= pattern->before + pattern->size)
      pattern++;
    const size_t size = mask_guess_size(pattern, word);
    uint64_t count = smaller(end - *next, pattern->before + pattern->size - variant);
    if (wanted(into, size, count)) {
      const guess_block *block = into->block;
      count = smaller(count, into->most - block->count);
      if (count * size > BLOCK_MAX_TEXT - block->text.count)
        count = divide_up(BLOCK_MAX_TEXT - block->text.count, size);
      if (!mask_spell(pattern, word, variant - pattern->before, (uint32_t)count, into->block) ||
          (into->keeps_numbers && !keep_numbers(into, *next, (uint32_t)count)))
        return out_of_memory(into);
    }
    *next += count;
    into->effort_left--;
  }
  return !into->problem;
}

/* The block ends before its guesses could be too much text, and so before a very long word. */
static bool keep_word(const recipe *how, bytes word, uint64_t *next, uint64_t end, filling *into) {
  guess_block *block = into->block;
  if (word.size > RULE_MAX_RESULT) {
    into->effort_left = 0;
    return true;
  }
  if (!block->how) {
    block->how = how;
    block->first_variant = *next;
    into->most = (uint32_t)smaller(into->most, BLOCK_MAX_TEXT / how->longest);
  }
  const uint32_t count = (uint32_t)smaller(end - *next, into->most - block->count);
  block->count += count;
  *next += count;
  return (byte_array_append(&block->text, word) &&
          array_push(&block->offsets, (uint32_t)block->text.count)) ||
         out_of_memory(into);
}

bool recipe_apply(const recipe *how, bytes word, uint64_t *next, uint64_t end, filling *into) {
  if (*next >= end || filling_is_full(into))
    return true;
  into->keeps_words &= into->block->how || word.size <= RULE_MAX_RESULT;
  if (into->keeps_words)
    return keep_word(how, word, next, end, into);
  if (how->mask_count == 0 && how->rules)
    return add_ruled(how, word, next, end, into);
  if (how->mask_count == 0) {
    ++*next;
    return add_bare(word, into);
  }
  for (uint64_t rule = *next ? *next / how->per_rule : 0; *next < end && !filling_is_full(into); rule++) {
    const uint64_t start = rule * how->per_rule, stop = smaller(end, start + how->per_rule);
    uint8_t *held = hold(into, word);
    if (!held)
      return out_of_memory(into);
    const bytes changed = {held, how->rules ? rule_apply(how->rules, how->first_rule + rule, held, word.size)
                                            : word.size};
    if (changed.size == RULE_REJECTED) {
      *next = stop;
      into->effort_left--;
    } else if (!add_masked(how, changed, start, next, stop, into)) {
      return false;
    }
  }
  return true;
}
