#include "algorithm/hash.h"

#include "base/lookup.h"

/* bigcrypt's later blocks are left to the library, so their number does not change the work. */
static size_t output_size(const hash_spec *hash) {
  return hash->algorithm == ALGORITHM_DES ? 8 : hash->digest.size;
}

bool hash_same_work(const hash_spec *a, const hash_spec *b) {
  return a->algorithm == b->algorithm && a->variant == b->variant && a->version == b->version &&
         a->iterations == b->iterations && a->memory_kib == b->memory_kib && a->lanes == b->lanes &&
         a->prepare == b->prepare && output_size(a) == output_size(b) && bytes_equal(a->salt, b->salt) &&
         bytes_equal(a->extra, b->extra);
}

uint64_t hash_work_code(const hash_spec *hash) {
  const uint32_t numbers[] = {hash->algorithm,  hash->variant, hash->iterations,
                              hash->memory_kib, hash->lanes,   (uint32_t)output_size(hash)};
  const uint64_t code = lookup_code((bytes){(const uint8_t *)numbers, sizeof numbers}, 0);
  return lookup_code(hash->salt, lookup_code(hash->extra, code));
}
