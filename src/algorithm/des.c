/* descrypt, bigcrypt and BSDi crypt: a batch's spans become tables of keys, and jobs that share them. */
#include "algorithm/des_reference.h"
#include "algorithm/des_rules.h"
#include "base/number.h"
#include "guess/mask.h"

/* These bound how far a pass can go beyond full. */
#define MOST_PIECE_GUESSES (1u << 18)
#define MOST_SHARING_SPANS 1024

/* A mask's table should fill many columns, and take little time to make. */
#define LEAST_PERIOD 8192

/* The narrow kernel is a tenth faster, which emptier columns than this would undo. */
#define LEAST_NARROW_FILL 0.92

/* Every guess may be a hit of bigcrypt's first block, and each hit takes memory. */
#define MOST_BIGCRYPT_PAIRS (1u << 23)

static uint64_t des_class(const hash_spec *hash) {
  return (uint64_t)hash->iterations << 8 | hash->variant;
}

static batch_shape des_shape(const hash_spec *hash, const device_traits *device) {
  const des_layout layout = des_layout_for(device);
  const uint64_t filling = (uint64_t)layout.filling * layout.column_keys;
  const double seconds = (double)larger(hash->iterations, DESCRYPT_ITERATIONS) * layout.iteration_seconds;
  uint64_t fillings = (uint64_t)((device->is_gpu ? 0.04 : 0.02) / seconds);
  if (hash->variant == DES_BIG)
    fillings = smaller(fillings, MOST_BIGCRYPT_PAIRS / filling);
  return (batch_shape){.pairs = filling * larger(1, fillings),
                       .guess_step = layout.column_keys,
                       .rate = (double)filling / seconds,
                       .applies_rules = device->is_gpu && hash->variant != DES_BSDI};
}

/* ---- Masks ---- */

/* Of a mask's first places; UINT32_MAX if more. */
static uint32_t combinations(const guess_mask *pattern, size_t places) {
  uint64_t product = 1;
  for (size_t i = 0; i < smaller(places, pattern->length); i++)
    product = smaller(product * pattern->sets[i].size, UINT32_MAX);
  return (uint32_t)product;
}

/* The fewest places that make a table worth sharing, but no more than `places`. */
static size_t shortest_head(const guess_mask *pattern, size_t places) {
  size_t head = 0;
  while (head < places && combinations(pattern, head) < LEAST_PERIOD)
    head++;
  return head;
}

/* Longer tables leave fewer warps partly empty, which pays while the span is too short to repeat one. */
static size_t narrow_head(const span *part) {
  const guess_mask *pattern = part->block->mask;
  const size_t most = smaller(pattern->length, DES_NARROW_CHARACTERS);
  return part->count <= smaller(combinations(pattern, most), MOST_PIECE_GUESSES)
             ? most
             : shortest_head(pattern, most);
}

static bool suits_narrow(const span *part) {
  const guess_mask *pattern = part->block->mask;
  if (!pattern)
    return false;
  const uint32_t period = combinations(pattern, narrow_head(part)), row = combinations(pattern, 1);
  const uint64_t guesses = smaller(part->count, period);
  const uint64_t slices = round_up(divide_up(guesses, row) * round_up(row, 32), 32 * DES_WARP);
  return period >= LEAST_PERIOD && (double)guesses >= LEAST_NARROW_FILL * (double)slices;
}

/* How a span's guesses become pieces. */
typedef struct {
  uint32_t cycle;  /* its first so many guesses have all of its keys */
  size_t head;     /* the places of a mask that tables hold */
  uint32_t period; /* how often they repeat, if the other places are left to tails; else 0 */
} division;

static division divide(const des_pass *pass, const span *part) {
  const guess_mask *pattern = part->block->mask;
  if (!pattern)
    return (division){.cycle = part->count};
  const size_t places = pass->keys.folds ? pattern->length : smaller(pattern->length, DES_KEY_CHARACTERS);
  const uint32_t cycle = (uint32_t)smaller(part->count, combinations(pattern, places));
  const size_t head = pass->narrow ? narrow_head(part) : shortest_head(pattern, places);
  const uint32_t period = combinations(pattern, head);
  /* A tail cannot follow a fold, and saves nothing unless several periods share a table. */
  const bool has_tails = pass->narrow || (places <= DES_KEY_CHARACTERS && period <= cycle / 4);
  return has_tails ? (division){cycle, head, period} : (division){cycle, places, 0};
}

static bool add_mask_table(des_pass *pass, const guess_block *block, size_t places, uint32_t count,
                           piece *into) {
  bytes sets[MASK_MAX_LENGTH];
  memcpy(sets, block->mask->sets, places * sizeof *sets);
  const mask head = {.sets = sets, .length = (uint32_t)places, .size = combinations(block->mask, places)};
  const uint64_t number = block->mask_first + into->first;
  const uint32_t row = pass->narrow ? combinations(block->mask, 1) : 0;
  guess_block *spelt = guess_block_new(block->origin);
  const key_source source = {spelt, 0, count, row,
                             row ? (uint32_t)(round_up(number % row, row) - number % row) : 0};
  const bool added = spelt && mask_spell(&head, (bytes){}, number, count, spelt) &&
                     key_list_add(&pass->keys, source, &into->table);
  guess_block_release(spelt);
  return added;
}

/* ---- Pieces ---- */

/* Makes the piece that starts at `at->first`. A whole period keeps the table that `at` has, if that is whole
 * too. */
static bool make_piece(des_pass *pass, const span *part, division parts, piece *at) {
  const guess_block *block = part->block;
  const uint64_t most =
      parts.period ? parts.period - (block->mask_first + at->first) % parts.period : MOST_PIECE_GUESSES;
  const uint32_t count = (uint32_t)smaller(most, part->first + parts.cycle - at->first);
  if (!block->mask)
    return key_list_add(&pass->keys, (key_source){.block = block, .first = at->first, .count = count},
                        &at->table);

  if (parts.period) {
    uint8_t room[MASK_MAX_LENGTH];
    const bytes guess = bytes_first(guess_block_get(block, at->first, room), DES_KEY_CHARACTERS);
    const bytes tail = bytes_after(guess, parts.head);
    at->tail = des_key(tail) >> 8 * parts.head;
    if (!des_takes(tail, false)) {
      at->table = (key_table){.guesses = count, .rejected = count};
      return true;
    }
  }
  const bool reuses = count == parts.period && at->table.guesses == count && at->table.keys > 0;
  return reuses || add_mask_table(pass, block, parts.head, count, at);
}

static bool is_full(const des_pass *pass) {
  return pass->keys.keys.count + pass->keys.fold_blocks.count >= FULL_PASS_KEYS ||
         pass->jobs.count >= FULL_PASS_JOBS || pass->units >= FULL_PASS_SLICES / pass->keys.column_keys;
}

static bool add_spans(des_pass *pass, span_range spans) {
  const span *part = &pass->work->spans.items[spans.first];
  const division parts = divide(pass, part);
  for (piece at = {.first = part->first, .cycle = parts.cycle}; at.first < part->first + parts.cycle;
       at.first += at.table.guesses) {
    if (is_full(pass)) {
      if (!des_pass_run(pass, false))
        return false;
      at.table = (key_table){};
    }
    bool added = make_piece(pass, part, parts, &at);
    for (uint32_t i = spans.first; added && i < spans.end; i++)
      added = des_pass_add(pass, i, &at);
    if (!added)
      return queue_fail(pass->device, "out of memory");
  }
  return true;
}

/* The next spans after `range` that share their guesses, and are ruled or not. False if there are none. */
static bool next_range(const batch *work, bool ruled, span_range *range) {
  const span *spans = work->spans.items;
  uint32_t first = range->end;
  while (first < work->spans.count && guess_block_is_ruled(spans[first].block) != ruled)
    first++;
  uint32_t end = first;
  while (end < work->spans.count && end - first < MOST_SHARING_SPANS &&
         span_same_guesses(&spans[first], &spans[end]))
    end++;
  *range = (span_range){first, end};
  return first < end;
}

/* No DES spelling has a step before the hash, so a guess has the same key for every target. */
static bool des_run(batch *work, queue *device) {
  const span *spans = work->spans.items;
  const bool folds = spans[0].target->hash->variant == DES_BSDI;
  des_pass pass = {.work = work,
                   .device = device,
                   .narrow = queue_traits(device)->is_gpu && !folds,
                   .keys = {.folds = folds, .column_keys = des_layout_for(queue_traits(device)).column_keys}};
  for (size_t i = 0; i < work->spans.count; i++) {
    pass.narrow = pass.narrow && suits_narrow(&spans[i]);
    work->spans.items[i].rejected = 0;
  }
  work->evaluations = 0;

  bool working = des_send_targets(work, device);
  for (span_range range = {}; working && next_range(work, false, &range);)
    working = add_spans(&pass, range);
  working = working && des_pass_run(&pass, !next_range(work, true, &(span_range){}));

  rule_pass ruled = {};
  for (span_range range = {}; working && next_range(work, true, &range);)
    working = rule_pass_add(&ruled, &pass, range);
  working = working && rule_pass_run(&ruled, &pass, true);
  rule_pass_free(&ruled);
  des_pass_free(&pass);
  return working;
}

const algorithm des_algorithm = {
    .name = "des",
    .keeps_masks = true,
    .sample = {.algorithm = ALGORITHM_DES,
               .iterations = DESCRYPT_ITERATIONS,
               .salt = BYTES_LITERAL("\x6d\x0a\x00"),
               .digest = {.size = 8}},
    .cost_class = des_class,
    .shape = des_shape,
    .run = des_run,
    .reference = des_reference,
};
