#pragma once

#include "algorithm/algorithm.h"

/* The `reference` of all three PBKDF2 algorithms. */
bool pbkdf2_reference(const hash_spec *hash, attempt input, uint8_t *digest);
