/* How bcrypt's variants turn a password into the 18 key words, and the outside library's answer. */
#pragma once

#include "algorithm/algorithm.h"
#include "kernels/bcrypt.h"

/* Three programs wrote different hashes under the one prefix `$2a$`. They agree on nearly all
 * passwords; the other variants have only the first reading. */
enum {
  READING_STANDARD,          /* with libxcrypt's countermeasure against the sign bug */
  READING_NO_COUNTERMEASURE, /* as `$2b$` */
  READING_WRAPPED_LENGTH,    /* the key's length is kept in a byte */
  BCRYPT_READINGS
};

/* Sets the key and its flip. False if an earlier reading gives the same. */
bool bcrypt_key(unsigned variant, unsigned reading, bytes password, bcrypt_input *input);

bool bcrypt_reference(const hash_spec *hash, attempt input, uint8_t *digest);
