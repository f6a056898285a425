#pragma once

#include "algorithm/algorithm.h"

static inline uint32_t des_salt(const hash_spec *hash) {
  return hash->salt.data[0] | (uint32_t)hash->salt.data[1] << 8 | (uint32_t)hash->salt.data[2] << 16;
}

bool des_reference(const hash_spec *hash, attempt input, uint8_t *digest);
