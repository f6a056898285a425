#include "guess/mask.h"
#include "guess/short_copy.h"

/* A place of the guess that changes. */
typedef struct {
  bytes set;
  uint32_t at, turned;
} wheel;

/* Writes guess `number`, and sets a wheel for each place that can change. Returns how many. */
static size_t lay_out(const mask *pattern, bytes word, uint64_t number, uint8_t *guess, wheel *wheels) {
  size_t count = 0;
  uint32_t at = 0;
  for (const bytes *set = pattern->sets; set < pattern->sets + pattern->length; set++) {
    if (set->size == 0) {
      memcpy(guess + at, word.data, word.size);
      at += (uint32_t)word.size;
      continue;
    }
    uint32_t turned = 0;
    if (set->size > 1) {
      turned = (uint32_t)(number % set->size);
      number /= set->size;
      wheels[count++] = (wheel){*set, at, turned};
    }
    guess[at++] = set->data[turned];
  }
  return count;
}

static void carry(wheel *from, const wheel *end, uint8_t *guess) {
  for (wheel *each = from; each < end; each++) {
    each->turned = each->turned + 1 < each->set.size ? each->turned + 1 : 0;
    guess[each->at] = each->set.data[each->turned];
    if (each->turned > 0)
      break;
  }
}

/* Writes the model once for each of `characters`, with that character at `at`. */
static uint8_t *spell_run(uint8_t *out, bytes model, size_t at, bytes characters) {
  for (size_t i = 0; i < characters.size; i++, out += model.size) {
    short_copy(out, model.data, model.size);
    out[at] = characters.data[i];
  }
  return out;
}

bool mask_spell(const mask *pattern, bytes word, uint64_t first, uint32_t count, guess_block *block) {
  const size_t size = mask_guess_size(pattern, word), total = size * count;
  if (!array_reserve(&block->text, total + size + 2 * SHORT_COPY) || !array_reserve(&block->offsets, count))
    return false;
  uint8_t *out = block->text.items + block->text.count;
  wheel wheels[MASK_MAX_LENGTH];
  if (count == 1 || pattern->size == 1) {
    lay_out(pattern, word, first, out, wheels);
  } else {
    uint8_t *model = out + total + SHORT_COPY;
    const size_t wheel_count = lay_out(pattern, word, first, model, wheels);
    for (size_t left = count; left > 0 && wheel_count > 0; wheels[0].turned = 0) {
      const bytes run = bytes_first(bytes_after(wheels[0].set, wheels[0].turned), left);
      out = spell_run(out, (bytes){model, size}, wheels[0].at, run);
      left -= run.size;
      carry(wheels + 1, wheels + wheel_count, model);
    }
  }
  uint32_t *offsets = block->offsets.items + block->offsets.count, end = (uint32_t)block->text.count;
  for (uint32_t i = 0; i < count; i++)
    offsets[i] = end += (uint32_t)size;
  block->text.count += total;
  block->offsets.count += count;
  block->count += count;
  return true;
}

const guess_mask *mask_share(mask *pattern) {
  guess_mask *shared = pattern->shared;
  if (shared)
    return shared;
  guess_mask *made = calloc(1, sizeof *made);
  if (!made)
    return nullptr;
  made->length = pattern->length;
  memcpy(made->sets, pattern->sets, pattern->length * sizeof *made->sets);
  if (atomic_compare_exchange_strong(&pattern->shared, &shared, made))
    return made;
  free(made);
  return shared;
}
