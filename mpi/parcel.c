#include "parcel.h"

#include "base/number.h"
#include "scheme/spelling.h"

/* Neighbouring spans of one block. The guesses that they cover follow, and then the spans. */
typedef struct {
  uint64_t span_count, mask_first;
  uint32_t guess_count;
  uint16_t is_mask, mask_length;
} packed_group;

typedef struct {
  uint32_t target_id, first, count;
  uint32_t target_follows;
} packed_span;

/* Its marks, salt and extra follow. Devices compare marks, so the digest stays behind. */
typedef struct {
  uint8_t algorithm, variant, version;
  uint8_t step; /* 1 + a row of `spellings` that has the hash's step, or 0 */
  uint32_t iterations, memory_kib, lanes;
  uint32_t mark_count, salt_size, extra_size, digest_size;
} packed_target;

typedef struct {
  uint64_t evaluations, match_count, rejection_count;
  uint64_t out_of_memory;
} packed_results;

typedef struct {
  uint32_t span, count;
} packed_rejection;

/* ---- Targets ---- */

static uint8_t number_of_step(const prepare_step *step) {
  for (size_t i = 0; step && i < spelling_count; i++)
    if (spellings[i].prepare == step)
      return (uint8_t)(i + 1);
  return 0;
}

static void pack_target(const target *from, message *out) {
  const hash_spec *hash = from->hash;
  const packed_target head = {.algorithm = hash->algorithm,
                              .variant = hash->variant,
                              .version = hash->version,
                              .step = number_of_step(hash->prepare),
                              .iterations = hash->iterations,
                              .memory_kib = hash->memory_kib,
                              .lanes = hash->lanes,
                              .mark_count = from->mark_count,
                              .salt_size = (uint32_t)hash->salt.size,
                              .extra_size = (uint32_t)hash->extra.size,
                              .digest_size = (uint32_t)hash->digest.size};
  message_require(out, !hash->prepare || head.step > 0);
  MESSAGE_PUT(out, head);
  message_put(out, from->marks, from->mark_count * sizeof *from->marks);
  message_put(out, hash->salt.data, hash->salt.size);
  message_put(out, hash->extra.data, hash->extra.size);
}

/* One allocation. NULL if the message is broken. */
static target *unpack_target(message *in, uint32_t id) {
  packed_target head;
  MESSAGE_TAKE(in, head);
  const size_t marks_size = head.mark_count * sizeof(uint64_t);
  if (!message_require(in, head.algorithm > ALGORITHM_NONE && head.algorithm < ALGORITHM_COUNT &&
                               head.step <= spelling_count && head.mark_count > 0))
    return nullptr;
  struct {
    target shared;
    hash_spec hash;
    uint64_t marks[];
  } *copy = malloc(sizeof *copy + marks_size + head.salt_size + head.extra_size);
  if (!message_require(in, copy)) {
    free(copy);
    return nullptr;
  }
  uint8_t *salt = (uint8_t *)copy->marks + marks_size, *extra = salt + head.salt_size;
  message_take(in, copy->marks, marks_size);
  message_take(in, salt, head.salt_size);
  message_take(in, extra, head.extra_size);
  copy->shared = (target){.hash = &copy->hash, .marks = copy->marks, .mark_count = head.mark_count, .id = id};
  copy->hash = (hash_spec){.algorithm = head.algorithm,
                           .variant = head.variant,
                           .version = head.version,
                           .iterations = head.iterations,
                           .memory_kib = head.memory_kib,
                           .lanes = head.lanes,
                           .prepare = head.step > 0 ? spellings[head.step - 1].prepare : nullptr,
                           .salt = {salt, head.salt_size},
                           .extra = {extra, head.extra_size},
                           .digest = {nullptr, head.digest_size}};
  return &copy->shared;
}

/* True if the rank does not have the target yet. */
static bool note_sent(sent_targets *sent, uint32_t id, message *out) {
  if (id == PASSING_TARGET)
    return true;
  while (sent->count <= id / 8)
    if (!message_require(out, array_push(sent, 0)))
      return true;
  const uint8_t bit = (uint8_t)(1u << id % 8), before = sent->items[id / 8];
  sent->items[id / 8] |= bit;
  return !(before & bit);
}

/* Takes over an allocation, even if that fails. */
static bool own(parcel *by, void *allocation) {
  if (allocation && array_push(&by->owned, allocation))
    return true;
  free(allocation);
  return false;
}

static const target *find_target(message *in, const packed_span *part, kept_targets *kept, parcel *into) {
  const uint32_t id = part->target_id;
  if (id == PASSING_TARGET) {
    target *passing = unpack_target(in, id);
    return own(into, passing) ? passing : nullptr;
  }
  while (part->target_follows && kept->count <= id)
    if (!array_push(kept, nullptr))
      return nullptr;
  if (part->target_follows)
    kept->items[id] = unpack_target(in, id);
  return id < kept->count ? kept->items[id] : nullptr;
}

void kept_targets_free(kept_targets *kept) {
  for (size_t i = 0; i < kept->count; i++)
    free(kept->items[i]);
  free(kept->items);
  *kept = (kept_targets){};
}

/* ---- Guesses ---- */

static void pack_text(const guess_block *block, uint32_t first, uint32_t count, message *out) {
  const uint32_t *offsets = block->offsets.items + first;
  message_put(out, offsets, (count + UINT64_C(1)) * sizeof *offsets);
  message_put(out, byte_array_view(&block->text).data + offsets[0], offsets[count] - offsets[0]);
}

static bool unpack_text(message *in, guess_block *block) {
  const uint32_t *offsets = message_view(in, (block->count + UINT64_C(1)) * sizeof *offsets);
  if (!offsets || !array_reserve(&block->offsets, block->count))
    return false;
  for (size_t i = 0; i < block->count; i++)
    block->offsets.items[block->offsets.count++] = offsets[i + 1] - offsets[0];
  const size_t size = offsets[block->count] - offsets[0];
  const uint8_t *text = message_view(in, size);
  return text && byte_array_append(&block->text, (bytes){text, size});
}

static bool unpack_mask(message *in, const packed_group *group, guess_block *block, parcel *into) {
  guess_mask *pattern = group->mask_length <= MASK_MAX_LENGTH ? malloc(sizeof *pattern) : nullptr;
  if (!own(into, pattern))
    return false;
  pattern->length = group->mask_length;
  for (size_t i = 0; i < pattern->length; i++)
    pattern->sets[i] = message_take_bytes(in);
  block->mask = pattern;
  block->mask_first = group->mask_first;
  return true;
}

/* ---- Batches ---- */

/* Returns the number of spans in the group. */
static size_t pack_group(const span *spans, size_t most, sent_targets *sent, message *out) {
  const guess_block *block = spans[0].block;
  size_t count = 0;
  uint32_t first = UINT32_MAX, end = 0;
  for (; count < most && spans[count].block == block; count++) {
    first = (uint32_t)smaller(first, spans[count].first);
    end = (uint32_t)larger(end, spans[count].first + spans[count].count);
  }
  const packed_group group = {.span_count = count,
                              .mask_first = block->mask_first + first,
                              .guess_count = end - first,
                              .is_mask = block->mask != nullptr,
                              .mask_length = block->mask ? (uint16_t)block->mask->length : 0};
  MESSAGE_PUT(out, group);
  if (block->mask)
    for (size_t i = 0; i < block->mask->length; i++)
      message_put_bytes(out, block->mask->sets[i]);
  else
    pack_text(block, first, end - first, out);

  for (const span *part = spans; part < spans + count; part++) {
    const uint32_t id = part->target->id;
    const packed_span packed = {id, part->first - first, part->count, note_sent(sent, id, out)};
    MESSAGE_PUT(out, packed);
    if (packed.target_follows)
      pack_target(part->target, out);
  }
  return count;
}

void parcel_pack(const batch *work, sent_targets *sent, message *out) {
  const uint64_t span_count = work->spans.count;
  MESSAGE_PUT(out, span_count);
  message_put_bytes(out, work->secret);
  message_require(out, array_reserve(&out->data, span_count * sizeof(packed_span)));
  for (size_t done = 0; done < span_count;)
    done += pack_group(work->spans.items + done, span_count - done, sent, out);
}

static bool unpack_span(message *in, guess_block *block, kept_targets *kept, parcel *into) {
  packed_span packed;
  MESSAGE_TAKE(in, packed);
  const span part = {.target = find_target(in, &packed, kept, into),
                     .block = block,
                     .first = packed.first,
                     .count = packed.count};
  if (!part.target || in->broken || (uint64_t)part.first + part.count > block->count ||
      !array_push(&into->work.spans, part))
    return false;
  guess_block_retain(block);
  return true;
}

static bool unpack_group(message *in, kept_targets *kept, parcel *into) {
  packed_group group;
  MESSAGE_TAKE(in, group);
  guess_block *block = guess_block_new(BRINE_ORIGIN_WORDLIST);
  if (!block)
    return false;
  block->count = group.guess_count;
  bool whole = group.is_mask ? unpack_mask(in, &group, block, into) : unpack_text(in, block);
  for (uint64_t i = 0; whole && i < group.span_count; i++)
    whole = unpack_span(in, block, kept, into);
  guess_block_release(block);
  return whole;
}

bool parcel_unpack(message *in, kept_targets *kept, parcel *into) {
  uint64_t span_count;
  MESSAGE_TAKE(in, span_count);
  *into = (parcel){.work.secret = message_take_bytes(in)};
  bool whole = span_count > 0;
  while (whole && into->work.spans.count < span_count)
    whole = unpack_group(in, kept, into);
  return message_require(in, whole);
}

void parcel_free(parcel *done) {
  batch_free(&done->work);
  for (size_t i = 0; i < done->owned.count; i++)
    free(done->owned.items[i]);
  free(done->owned.items);
  *done = (parcel){};
}

/* ---- Results. The two ranks' blocks differ, so a match's guess is counted from its span's first. ---- */

void parcel_pack_results(const batch *done, message *out) {
  const span *spans = done->spans.items;
  packed_results head = {.evaluations = done->evaluations,
                         .match_count = done->matches.count,
                         .out_of_memory = done->out_of_memory};
  for (size_t i = 0; i < done->spans.count; i++)
    head.rejection_count += spans[i].rejected > 0;
  MESSAGE_PUT(out, head);
  for (size_t i = 0; i < done->matches.count; i++) {
    match found = done->matches.items[i];
    found.pair.guess -= spans[found.pair.span].first;
    MESSAGE_PUT(out, found);
  }
  for (uint32_t i = 0; i < done->spans.count; i++) {
    const packed_rejection rejection = {i, spans[i].rejected};
    if (rejection.count > 0)
      MESSAGE_PUT(out, rejection);
  }
}

bool parcel_unpack_results(message *in, batch *work) {
  span *spans = work->spans.items;
  packed_results head;
  MESSAGE_TAKE(in, head);
  work->evaluations = head.evaluations;
  work->out_of_memory = head.out_of_memory;
  for (uint64_t i = 0; i < head.match_count; i++) {
    match found;
    MESSAGE_TAKE(in, found);
    if (!message_require(in, found.pair.span < work->spans.count &&
                                 found.pair.guess < spans[found.pair.span].count))
      return false;
    found.pair.guess += spans[found.pair.span].first;
    work->out_of_memory |= !array_push(&work->matches, found);
  }
  for (uint64_t i = 0; i < head.rejection_count; i++) {
    packed_rejection rejection;
    MESSAGE_TAKE(in, rejection);
    if (!message_require(in, rejection.span < work->spans.count &&
                                 rejection.count <= spans[rejection.span].count))
      return false;
    spans[rejection.span].rejected = rejection.count;
  }
  return !in->broken;
}
