/* The schemes: what is computed, however an application spells it. Reports and policies name these. */
#pragma once

#include "scheme/scheme.h"

typedef enum {
  SCHEME_NONE,
  SCHEME_BCRYPT,
  SCHEME_BCRYPT_SHA256,
  SCHEME_BCRYPT_SHA384,
  SCHEME_ARGON2D,
  SCHEME_ARGON2I,
  SCHEME_ARGON2ID,
  SCHEME_PBKDF2_SHA1,
  SCHEME_PBKDF2_SHA256,
  SCHEME_PBKDF2_SHA512,
  SCHEME_SCRAM_SHA1,
  SCHEME_SCRAM_SHA256,
  SCHEME_DESCRYPT,
  SCHEME_BSDICRYPT,
  SCHEME_BIGCRYPT,
  SCHEME_YESCRYPT,
  SCHEME_GOST_YESCRYPT,
  SCHEME_SCRYPT,
  SCHEME_SHA512CRYPT,
  SCHEME_SHA256CRYPT,
  SCHEME_SHA1CRYPT,
  SCHEME_MD5CRYPT,
  SCHEME_APR1,
  SCHEME_SUNMD5,
  SCHEME_NT,
  SCHEME_PHPASS,
  SCHEME_DRUPAL7,
  SCHEME_MYSQL41,
  SCHEME_POSTGRES_MD5,
  SCHEME_MD5,
  SCHEME_SHA1,
  SCHEME_SHA256,
  SCHEME_SHA512,
  SCHEME_SALTED_MD5,
  SCHEME_SALTED_SHA1,
  SCHEME_SALTED_SHA256,
  SCHEME_SALTED_SHA512,
  SCHEME_PLAINTEXT,
  SCHEME_COUNT
} scheme_id;

/* Which of a hash's numbers are its parameters, and what they are called. */
typedef enum {
  PARAMETERS_NONE,
  PARAMETERS_COST,
  PARAMETERS_ITERATIONS,
  PARAMETERS_ROUNDS,
  PARAMETERS_ARGON2,
  PARAMETERS_SCRYPT,
} parameter_style;

struct scheme {
  const char *name; /* stored in sessions: never change one */
  uint8_t algorithm, variant;
  uint8_t digest_size; /* the usual one, in bytes; for library calls, in characters */
  parameter_style parameters;
};

extern const scheme schemes[SCHEME_COUNT];
