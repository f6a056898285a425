#include "algorithm/algorithm.h"

extern const algorithm bcrypt_algorithm, argon2_algorithm, pbkdf2_sha1_algorithm, pbkdf2_sha256_algorithm,
    pbkdf2_sha512_algorithm, des_algorithm, crypt_algorithm;

const algorithm *algorithm_of(const hash_spec *hash) {
  static const algorithm *const table[ALGORITHM_COUNT] = {
      [ALGORITHM_BCRYPT] = &bcrypt_algorithm,
      [ALGORITHM_ARGON2] = &argon2_algorithm,
      [ALGORITHM_PBKDF2_SHA1] = &pbkdf2_sha1_algorithm,
      [ALGORITHM_PBKDF2_SHA256] = &pbkdf2_sha256_algorithm,
      [ALGORITHM_PBKDF2_SHA512] = &pbkdf2_sha512_algorithm,
      [ALGORITHM_DES] = &des_algorithm,
      [ALGORITHM_CRYPT] = &crypt_algorithm,
  };
  return table[hash->algorithm];
}

bool algorithm_run(const algorithm *kind, batch *work, queue *line) {
  block_forms taken = {.masks = kind->keeps_masks || queue_is_remote(line)};
  if (work->spans.count > 0 && !queue_is_remote(line))
    taken.ruled = kind->shape(work->spans.items[0].target->hash, queue_traits(line)).applies_rules;
  if (!batch_spell(work, taken))
    return queue_fail(line, "out of memory");
  if (queue_is_remote(line))
    return queue_hand_over(line, work);
  return kind->run(work, line) ||
         (queue_working(line) && queue_fail(line, "the batch ended without a result"));
}

bool algorithm_confirm(const hash_spec *hash, attempt input, uint8_t *digest) {
  byte_array prepared = {};
  const bool ready = !hash->prepare || hash->prepare->apply(hash, input.password, &prepared);
  if (hash->prepare)
    input.password = byte_array_view(&prepared);
  const bool computed = ready && algorithm_of(hash)->reference(hash, input, digest);
  free(prepared.items);
  return computed;
}
