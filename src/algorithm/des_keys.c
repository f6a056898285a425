#include "algorithm/des_keys.h"

#include "algorithm/hash.h"
#include "base/number.h"

#include <crypt.h>
#include <endian.h>

#define KEY_BITS UINT64_C(0xfefefefefefefefe)

bool des_takes(bytes guess, bool folds) {
  if (folds)
    return guess.size < CRYPT_MAX_PASSPHRASE_SIZE && !bytes_contain(guess, '\0');
  return !bytes_contain(bytes_first(guess, DES_KEY_CHARACTERS), '\0');
}

uint64_t des_key(bytes guess) {
  return digest_mark(guess) << 1 & KEY_BITS;
}

/* The same in one load, where the text goes on far enough. */
static uint64_t key_within(bytes guess, const uint8_t *text_end) {
  uint64_t characters;
  if (text_end - guess.data < (ptrdiff_t)sizeof characters)
    return des_key(guess);
  memcpy(&characters, guess.data, sizeof characters);
  const unsigned half_shift = 4 * (unsigned)smaller(guess.size, DES_KEY_CHARACTERS);
  return be64toh(characters) << 1 & KEY_BITS & ~(UINT64_MAX >> half_shift >> half_shift);
}

static bool make_room(key_list *list, size_t keys) {
  return array_reserve(&list->keys, keys) && array_reserve(&list->guesses, keys) &&
         (!list->folds || array_reserve(&list->fold_starts, keys + 1));
}

static inline void put_key(key_list *list, uint64_t key, uint32_t guess) {
  if (list->folds)
    list->fold_starts.items[list->fold_starts.count++] = (uint32_t)list->fold_blocks.count;
  list->keys.items[list->keys.count++] = key;
  list->guesses.items[list->guesses.count++] = guess;
}

/* With copies of the last key, which stand for no guess before `next_guess`. */
static void fill_column(key_list *list, uint32_t next_guess) {
  for (size_t left = round_up(list->keys.count, list->column_keys) - list->keys.count; left > 0; left--)
    put_key(list, list->keys.items[list->keys.count - 1], next_guess);
}

static bool add_fold_blocks(key_list *list, bytes guess, const uint8_t *text_end) {
  for (size_t at = DES_KEY_CHARACTERS; at < guess.size; at += DES_KEY_CHARACTERS)
    if (!array_push(&list->fold_blocks, key_within(bytes_after(guess, at), text_end)))
      return false;
  return true;
}

bool key_list_add(key_list *list, key_source source, key_table *table) {
  const size_t rows = source.row ? source.count / source.row + 2 : 1;
  if (!make_room(list, source.count + rows * list->column_keys))
    return false;
  const bytes text = byte_array_view(&source.block->text);
  const uint32_t *offsets = source.block->offsets.items + source.first;
  const bool any_nul =
      bytes_contain((bytes){text.data + offsets[0], offsets[source.count] - offsets[0]}, '\0');

  key_table made = {.first_key = (uint32_t)list->keys.count, .guesses = source.count};
  const uint64_t no_key = ~KEY_BITS;
  uint64_t previous = no_key;
  for (uint32_t i = 0, next_row = source.row ? source.first_row : UINT32_MAX; i < source.count; i++) {
    if (i == next_row) {
      fill_column(list, i);
      next_row += source.row;
    }
    const bytes guess = {text.data + offsets[i], offsets[i + 1] - offsets[i]};
    const bool folded = list->folds && guess.size > DES_KEY_CHARACTERS;
    if ((any_nul || folded) && !des_takes(guess, list->folds)) {
      made.rejected++;
      continue;
    }
    const uint64_t key = key_within(guess, text.data + text.size);
    if (key == previous && !folded)
      continue;
    put_key(list, key, i);
    made.distinct++;
    previous = folded ? no_key : key;
    if (folded && !add_fold_blocks(list, guess, text.data + text.size))
      return false;
  }
  made.keys = (uint32_t)list->keys.count - made.first_key;
  fill_column(list, source.count);
  if (list->folds)
    list->fold_starts.items[list->fold_starts.count] = (uint32_t)list->fold_blocks.count;
  *table = made;
  return true;
}

void key_list_clear(key_list *list) {
  list->keys.count = list->guesses.count = list->fold_starts.count = list->fold_blocks.count = 0;
}

void key_list_free(key_list *list) {
  free(list->keys.items);
  free(list->guesses.items);
  free(list->fold_starts.items);
  free(list->fold_blocks.items);
}
