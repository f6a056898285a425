/* The crypt(3) hashes that have no kernel: one library call for each pair, on the CPU. */
#include "algorithm/algorithm.h"

#include "algorithm/apr1.h"
#include "base/lookup.h"
#include "base/number.h"

#include <crypt.h>

#define BATCH_SECONDS 0.05

static bool is_memory_hard(const hash_spec *hash) {
  return hash->memory_kib > 0;
}

/* On a current core, for a short password. */
static double call_seconds(const hash_spec *hash) {
  const double rounds = hash->iterations, memory_kib = hash->memory_kib;
  switch (hash->variant) {
  case CRYPT_MD5:
  case CRYPT_APR1:
    return 0.13e-6 * rounds;
  case CRYPT_SHA256:
  case CRYPT_SHA512:
    return 0.45e-6 * rounds;
  case CRYPT_SHA1:
    return 2e-6 + 1e-6 * rounds;
  case CRYPT_SUNMD5:
    return 1.8e-6 * rounds;
  case CRYPT_SCRYPT:
    return 20e-6 + 2.5e-6 * memory_kib * hash->lanes;
  case CRYPT_YESCRYPT:
  case CRYPT_GOST_YESCRYPT:
    return 20e-6 + 1.2e-6 * memory_kib;
  default:
    return 1e-6;
  }
}

/* yescrypt's parameters as written, which also hold its flavour and its t. */
static bytes yescrypt_parameters(bytes setting) {
  bytes_split(&setting, '$');
  bytes_split(&setting, '$');
  return bytes_split(&setting, '$');
}

/* Memory-hard hashes share a class only with their equals, so that a failure for want of memory stops no
 * others. */
static uint64_t cost_class(const hash_spec *hash) {
  uint64_t cost = floor_log2(hash->iterations | 1);
  if (hash->variant == CRYPT_SCRYPT)
    cost = lookup_code(bytes_first(hash->salt, sizeof "$7$Nrrrrrppppp" - 1), 0);
  else if (is_memory_hard(hash))
    cost = lookup_code(yescrypt_parameters(hash->salt), 0);
  return cost << 8 | hash->variant;
}

static batch_shape shape(const hash_spec *hash, const device_traits *device) {
  const uint64_t memory = hash->memory_kib * KIB;
  if (device->is_gpu || memory > device->memory)
    return (batch_shape){};
  const double rate = device->speed / call_seconds(hash);
  const uint64_t working = memory > 0 ? smaller(device->threads, device->memory / memory) : device->threads;
  return (batch_shape){.pairs = larger(1, (uint64_t)(rate * BATCH_SECONDS)),
                       .guess_step = 1,
                       .rate = rate * (double)working / device->threads};
}

/* What the real system would refuse as a password. */
static bool is_refused(const hash_spec *hash, bytes password) {
  return bytes_contain(password, '\0') ||
         (hash->variant != CRYPT_APR1 && password.size >= CRYPT_MAX_PASSPHRASE_SIZE);
}

/* The digest's text, within `room`. Its data is NULL if the library failed. */
static bytes compute(const hash_spec *hash, bytes password, struct crypt_data *room) {
  if (hash->variant == CRYPT_APR1) {
    bytes salt = bytes_after(hash->salt, strlen("$apr1$"));
    apr1_digest(password, bytes_split(&salt, '$'), (uint8_t *)room->output);
    return (bytes){(const uint8_t *)room->output, APR1_DIGEST_CHARACTERS};
  }
  /* The dot stands for the digest: without one, SunMD5 reads a closing `$` as part of its salt. */
  const bytes setting = hash->salt;
  if (setting.size + sizeof "." > sizeof room->setting)
    return (bytes){};
  memcpy(mempcpy(room->setting, setting.data, setting.size), ".", sizeof ".");
  *(char *)mempcpy(room->input, password.data, password.size) = '\0';

  const char *output = crypt_rn(room->input, room->setting, room, sizeof *room);
  if (!output || strlen(output) != setting.size + hash->digest.size ||
      memcmp(output, setting.data, setting.size) != 0)
    return (bytes){};
  return bytes_after(bytes_of(output), setting.size);
}

static bool run_span(batch *work, uint32_t index, queue *device, struct crypt_data *room) {
  span *part = &work->spans.items[index];
  const hash_spec *hash = part->target->hash;
  for (pair_id pair = {index, part->first}; pair.guess < part->first + part->count; pair.guess++) {
    if (!queue_working(device))
      return false;
    const bytes password = batch_password(work, pair);
    if (is_refused(hash, password)) {
      part->rejected++;
      continue;
    }
    const bytes digest = compute(hash, password, room);
    /* libxcrypt reports a failed allocation as an invalid setting, but the parsers let none of those through.
     */
    if (!digest.data)
      return queue_refuse(device, is_memory_hard(hash)
                                      ? "libxcrypt could not get the memory that this hash needs"
                                      : "this system's libxcrypt does not compute this hash");
    work->evaluations++;
    batch_check(work, pair, 0, digest_mark(digest));
  }
  return true;
}

static bool run(batch *work, queue *device) {
  uint64_t memory_kib = 0;
  for (size_t i = 0; i < work->spans.count; i++)
    memory_kib = larger(memory_kib, work->spans.items[i].target->hash->memory_kib);
  if (memory_kib > 0 && !queue_borrow(device, 0, 0, memory_kib * KIB))
    return queue_working(device) && queue_too_large(device);

  struct crypt_data room = {};
  for (uint32_t i = 0; i < work->spans.count; i++)
    if (!run_span(work, i, device, &room))
      return false;
  return true;
}

static bool reference(const hash_spec *hash, attempt input, uint8_t *digest) {
  if (is_refused(hash, input.password))
    return false;
  struct crypt_data room = {};
  const bytes computed = compute(hash, input.password, &room);
  if (computed.data)
    memcpy(digest, computed.data, computed.size);
  return computed.data;
}

const algorithm crypt_algorithm = {
    .name = "crypt",
    .cpu_only = true,
    .sample = {.algorithm = ALGORITHM_CRYPT,
               .variant = CRYPT_MD5,
               .iterations = 1000,
               .salt = BYTES_LITERAL("$1$planted$"),
               .digest = BYTES_LITERAL("......................")},
    .cost_class = cost_class,
    .shape = shape,
    .run = run,
    .reference = reference,
};
