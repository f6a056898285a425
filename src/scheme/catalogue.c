#include "scheme/catalogue.h"

const scheme schemes[SCHEME_COUNT] = {
    [SCHEME_NONE] = {"any", ALGORITHM_NONE, 0, 0, PARAMETERS_NONE},
    [SCHEME_BCRYPT] = {"bcrypt", ALGORITHM_BCRYPT, BCRYPT_2B, 23, PARAMETERS_COST},
    [SCHEME_BCRYPT_SHA256] = {"bcrypt-sha256", ALGORITHM_BCRYPT, BCRYPT_2B, 23, PARAMETERS_COST},
    [SCHEME_BCRYPT_SHA384] = {"bcrypt-sha384", ALGORITHM_BCRYPT, BCRYPT_2B, 23, PARAMETERS_COST},
    [SCHEME_ARGON2D] = {"argon2d", ALGORITHM_ARGON2, ARGON2_D, 32, PARAMETERS_ARGON2},
    [SCHEME_ARGON2I] = {"argon2i", ALGORITHM_ARGON2, ARGON2_I, 32, PARAMETERS_ARGON2},
    [SCHEME_ARGON2ID] = {"argon2id", ALGORITHM_ARGON2, ARGON2_ID, 32, PARAMETERS_ARGON2},
    [SCHEME_PBKDF2_SHA1] = {"pbkdf2-sha1", ALGORITHM_PBKDF2_SHA1, PBKDF2_PLAIN, 20, PARAMETERS_ITERATIONS},
    [SCHEME_PBKDF2_SHA256] = {"pbkdf2-sha256", ALGORITHM_PBKDF2_SHA256, PBKDF2_PLAIN, 32,
                              PARAMETERS_ITERATIONS},
    [SCHEME_PBKDF2_SHA512] = {"pbkdf2-sha512", ALGORITHM_PBKDF2_SHA512, PBKDF2_PLAIN, 64,
                              PARAMETERS_ITERATIONS},
    [SCHEME_SCRAM_SHA1] = {"scram-sha-1", ALGORITHM_PBKDF2_SHA1, PBKDF2_SCRAM, 20, PARAMETERS_ITERATIONS},
    [SCHEME_SCRAM_SHA256] = {"scram-sha-256", ALGORITHM_PBKDF2_SHA256, PBKDF2_SCRAM, 32,
                             PARAMETERS_ITERATIONS},
    [SCHEME_DESCRYPT] = {"descrypt", ALGORITHM_DES, DES_CRYPT, 8, PARAMETERS_NONE},
    [SCHEME_BSDICRYPT] = {"bsdicrypt", ALGORITHM_DES, DES_BSDI, 8, PARAMETERS_ROUNDS},
    [SCHEME_BIGCRYPT] = {"bigcrypt", ALGORITHM_DES, DES_BIG, 8, PARAMETERS_NONE},
    [SCHEME_YESCRYPT] = {"yescrypt", ALGORITHM_CRYPT, CRYPT_YESCRYPT, 43, PARAMETERS_SCRYPT},
    [SCHEME_GOST_YESCRYPT] = {"gost-yescrypt", ALGORITHM_CRYPT, CRYPT_GOST_YESCRYPT, 43, PARAMETERS_SCRYPT},
    [SCHEME_SCRYPT] = {"scrypt", ALGORITHM_CRYPT, CRYPT_SCRYPT, 43, PARAMETERS_SCRYPT},
    [SCHEME_SHA512CRYPT] = {"sha512crypt", ALGORITHM_CRYPT, CRYPT_SHA512, 86, PARAMETERS_ROUNDS},
    [SCHEME_SHA256CRYPT] = {"sha256crypt", ALGORITHM_CRYPT, CRYPT_SHA256, 43, PARAMETERS_ROUNDS},
    [SCHEME_SHA1CRYPT] = {"sha1crypt", ALGORITHM_CRYPT, CRYPT_SHA1, 28, PARAMETERS_ROUNDS},
    [SCHEME_MD5CRYPT] = {"md5crypt", ALGORITHM_CRYPT, CRYPT_MD5, 22, PARAMETERS_NONE},
    [SCHEME_APR1] = {"apr1", ALGORITHM_CRYPT, CRYPT_APR1, 22, PARAMETERS_NONE},
    [SCHEME_SUNMD5] = {"sunmd5", ALGORITHM_CRYPT, CRYPT_SUNMD5, 22, PARAMETERS_ROUNDS},
    [SCHEME_NT] = {"nt", ALGORITHM_CRYPT, CRYPT_NT, 32, PARAMETERS_NONE},
    [SCHEME_PHPASS] = {"phpass", ALGORITHM_NONE, 0, 22, PARAMETERS_COST},
    [SCHEME_DRUPAL7] = {"drupal7", ALGORITHM_NONE, 0, 43, PARAMETERS_COST},
    [SCHEME_MYSQL41] = {"mysql41", ALGORITHM_NONE, 0, 20, PARAMETERS_NONE},
    [SCHEME_POSTGRES_MD5] = {"postgres-md5", ALGORITHM_NONE, 0, 16, PARAMETERS_NONE},
    [SCHEME_MD5] = {"md5", ALGORITHM_NONE, 0, 16, PARAMETERS_NONE},
    [SCHEME_SHA1] = {"sha1", ALGORITHM_NONE, 0, 20, PARAMETERS_NONE},
    [SCHEME_SHA256] = {"sha256", ALGORITHM_NONE, 0, 32, PARAMETERS_NONE},
    [SCHEME_SHA512] = {"sha512", ALGORITHM_NONE, 0, 64, PARAMETERS_NONE},
    [SCHEME_SALTED_MD5] = {"salted-md5", ALGORITHM_NONE, 0, 16, PARAMETERS_NONE},
    [SCHEME_SALTED_SHA1] = {"salted-sha1", ALGORITHM_NONE, 0, 20, PARAMETERS_NONE},
    [SCHEME_SALTED_SHA256] = {"salted-sha256", ALGORITHM_NONE, 0, 32, PARAMETERS_NONE},
    [SCHEME_SALTED_SHA512] = {"salted-sha512", ALGORITHM_NONE, 0, 64, PARAMETERS_NONE},
    [SCHEME_PLAINTEXT] = {"plaintext", ALGORITHM_NONE, 0, 0, PARAMETERS_NONE},
};

const char *scheme_name(const scheme *kind) {
  return kind->name;
}

const scheme *scheme_named(const char *name) {
  for (size_t i = SCHEME_NONE + 1; i < SCHEME_COUNT; i++)
    if (strcmp(schemes[i].name, name) == 0)
      return &schemes[i];
  return nullptr;
}

size_t scheme_parameters(const scheme *kind, const hash_spec *hash,
                         brine_parameter parameters[BRINE_MAX_PARAMETERS]) {
  switch (kind->parameters) {
  case PARAMETERS_COST:
    parameters[0] = (brine_parameter){"cost", hash->iterations};
    return 1;
  case PARAMETERS_ITERATIONS:
    parameters[0] = (brine_parameter){"iterations", hash->iterations};
    return 1;
  case PARAMETERS_ROUNDS:
    parameters[0] = (brine_parameter){"rounds", hash->iterations};
    return 1;
  case PARAMETERS_ARGON2:
    parameters[0] = (brine_parameter){"m", hash->memory_kib};
    parameters[1] = (brine_parameter){"t", hash->iterations};
    parameters[2] = (brine_parameter){"p", hash->lanes};
    return 3;
  case PARAMETERS_SCRYPT:
    parameters[0] = (brine_parameter){"N", UINT64_C(1) << hash->version % 64};
    parameters[1] = (brine_parameter){"r", hash->iterations};
    parameters[2] = (brine_parameter){"p", hash->lanes};
    return 3;
  default:
    return 0;
  }
}
