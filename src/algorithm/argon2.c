/* Argon2's host side: a seed for each pair, a mark from each tag, and libargon2 as the reference. */
#include "algorithm/argon2_fill.h"
#include "base/lookup.h"
#include "base/number.h"

#include <argon2.h>
#include <endian.h>
#include <sodium.h>

/* Hashes are filled side by side only if all of these are equal. */
typedef struct {
  uint32_t lanes, segment_blocks, passes, version, variant;
} fill_parameters;

static fill_parameters parameters_of(const hash_spec *hash) {
  return (fill_parameters){hash->lanes, argon2_segment_blocks(hash), hash->iterations, hash->version,
                           hash->variant};
}

static bool fill_alike(const span *a, const span *b) {
  const fill_parameters first = parameters_of(a->target->hash), second = parameters_of(b->target->hash);
  return memcmp(&first, &second, sizeof first) == 0;
}

static uint64_t argon2_class(const hash_spec *hash) {
  const fill_parameters parameters = parameters_of(hash);
  return lookup_code((bytes){(const uint8_t *)&parameters, sizeof parameters}, 0);
}

static void absorb_number(crypto_generichash_blake2b_state *state, size_t number) {
  const uint32_t little = htole32((uint32_t)number);
  crypto_generichash_blake2b_update(state, (const uint8_t *)&little, sizeof little);
}

/* H0 (RFC 9106, 3.2). */
static void make_seed(const hash_spec *hash, bytes password, bytes secret, argon2_seed *seed) {
  const size_t numbers[] = {hash->lanes,      hash->digest.size, hash->memory_kib,
                            hash->iterations, hash->version,     hash->variant};
  const bytes texts[] = {password, hash->salt, secret, hash->extra};
  crypto_generichash_blake2b_state state;
  crypto_generichash_blake2b_init(&state, nullptr, 0, sizeof seed->h0);
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    absorb_number(&state, numbers[i]);
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    absorb_number(&state, texts[i].size);
    crypto_generichash_blake2b_update(&state, texts[i].data, texts[i].size);
  }
  crypto_generichash_blake2b_final(&state, (uint8_t *)seed->h0, sizeof seed->h0);
  for (size_t i = 0; i < COUNT_OF(seed->h0); i++)
    seed->h0[i] = le64toh(seed->h0[i]);
  seed->tag_size = hash->digest.size;
}

static uint64_t mark_of(const hash_spec *hash, uint64_t tag_start) {
  const uint64_t little = htole64(tag_start);
  return digest_mark((bytes){(const uint8_t *)&little, smaller(sizeof little, hash->digest.size)});
}

/* Spans `first` up to `end` fill alike. */
static bool run_spans(batch *work, queue *device, uint32_t first, uint32_t end) {
  const span *spans = work->spans.items;
  size_t count = 0;
  for (uint32_t i = first; i < end; i++)
    count += spans[i].count;
  if (count == 0)
    return true;

  argon2_seed *seed = argon2_stage_seeds(device, count);
  if (!seed)
    return false;
  for (uint32_t i = first; i < end; i++)
    for (uint32_t guess = spans[i].first; guess < spans[i].first + spans[i].count; guess++)
      make_seed(spans[i].target->hash, batch_password(work, (pair_id){i, guess}), work->secret, seed++);

  const uint64_t *tag = argon2_fill(device, spans[first].target->hash, count);
  if (!tag)
    return false;
  for (uint32_t i = first; i < end; i++)
    for (uint32_t guess = spans[i].first; guess < spans[i].first + spans[i].count; guess++)
      batch_check(work, (pair_id){i, guess}, 0, mark_of(spans[i].target->hash, *tag++));
  work->evaluations += count;
  return true;
}

/* A class is only a code for the parameters, so a batch might hold several sets of them. */
static bool argon2_run(batch *work, queue *device) {
  if (sodium_init() < 0)
    return queue_fail(device, "libsodium did not start");
  for (uint32_t first = 0, end = 0; first < work->spans.count; first = end) {
    while (end < work->spans.count && fill_alike(&work->spans.items[first], &work->spans.items[end]))
      end++;
    if (!run_spans(work, device, first, end))
      return false;
  }
  return true;
}

/* With no flags, libargon2 does not write to its inputs. */
static bool argon2_reference(const hash_spec *hash, attempt input, uint8_t *digest) {
  argon2_context context = {.outlen = (uint32_t)hash->digest.size,
                            .pwd = (uint8_t *)input.password.data,
                            .pwdlen = (uint32_t)input.password.size,
                            .salt = (uint8_t *)hash->salt.data,
                            .saltlen = (uint32_t)hash->salt.size,
                            .secret = (uint8_t *)input.secret.data,
                            .secretlen = (uint32_t)input.secret.size,
                            .ad = (uint8_t *)hash->extra.data,
                            .adlen = (uint32_t)hash->extra.size,
                            .t_cost = hash->iterations,
                            .m_cost = hash->memory_kib,
                            .lanes = hash->lanes,
                            .threads = 1,
                            .version = hash->version};
  context.out = digest;
  return argon2_ctx(&context, (argon2_type)hash->variant) == ARGON2_OK;
}

const algorithm argon2_algorithm = {
    .name = "argon2",
    /* It has segments of every kind. */
    .sample = {.algorithm = ALGORITHM_ARGON2,
               .variant = ARGON2_ID,
               .version = 19,
               .iterations = 2,
               .memory_kib = 256,
               .lanes = 4,
               .salt = BYTES_LITERAL("sixteen byte sal"),
               .digest = {.size = 32}},
    .cost_class = argon2_class,
    .shape = argon2_shape,
    .run = argon2_run,
    .reference = argon2_reference,
};
