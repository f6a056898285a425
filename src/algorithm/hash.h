/* A stored hash with its spelling taken away: what to compute, and what should come out. */
#pragma once

#include "base/array.h"

typedef enum {
  ALGORITHM_NONE, /* named and graded, but not testable */
  ALGORITHM_BCRYPT,
  ALGORITHM_ARGON2,
  ALGORITHM_PBKDF2_SHA1,
  ALGORITHM_PBKDF2_SHA256,
  ALGORITHM_PBKDF2_SHA512,
  ALGORITHM_DES,
  ALGORITHM_CRYPT, /* no kernel: a library call on the CPU */
  ALGORITHM_COUNT
} algorithm_id;

/* bcrypt. iterations: the cost, 4 to 31; salt: 16 bytes; digest: 23 bytes. `$2y$` is BCRYPT_2B. */
enum { BCRYPT_2B, BCRYPT_2A, BCRYPT_2X, BCRYPT_2 };

/* Argon2. iterations: t; memory_kib: m as written; lanes: p; version: 16 or 19; extra: associated
 * data; digest: the tag, 4 bytes or more. The variants are the specification's type numbers. */
enum { ARGON2_D, ARGON2_I, ARGON2_ID };

/* PBKDF2. digest: the derived key of any length, or for SCRAM (SHA-1 and SHA-256) the stored key,
 * H(HMAC(key, "Client Key")). */
enum { PBKDF2_PLAIN, PBKDF2_SCRAM };

/* DES. iterations: 25, or BSDi's count; salt: its 12 or 24 bits as 3 bytes, low byte first; digest:
 * the 8 bytes of the final block in the order that crypt(3) spells them. bigcrypt is DES_BIG with 8
 * bytes for each block, and the first block's salt. */
enum { DES_CRYPT, DES_BSDI, DES_BIG };

/* Library calls. salt: the setting as text, up to and with the last `$`; extra: the salt alone, for
 * grading; digest: the text after the setting; iterations: the rounds. For scrypt and yescrypt, version:
 * log2 of N; iterations: r; lanes: p; memory_kib: what one call needs. */
enum {
  CRYPT_MD5,
  CRYPT_APR1,
  CRYPT_SHA256,
  CRYPT_SHA512,
  CRYPT_SCRYPT,
  CRYPT_YESCRYPT,
  CRYPT_GOST_YESCRYPT,
  CRYPT_SHA1,
  CRYPT_SUNMD5,
  CRYPT_NT,
};

typedef struct hash_spec hash_spec;

/* What a spelling does to a password before the algorithm sees it: a pre-hash, or SASLprep. */
typedef struct {
  const char *name; /* stored in sessions: never change one */
  /* Appends the result to `out`. False if memory ran out. Called from many threads. */
  bool (*apply)(const hash_spec *hash, bytes password, byte_array *out);
} prepare_step;

/* Fields that an algorithm does not use are zero. */
struct hash_spec {
  uint8_t algorithm, variant, version;
  uint32_t iterations, memory_kib, lanes;
  const prepare_step *prepare; /* or NULL */
  bytes salt, extra, digest;
};

/* True if one computation serves both: all is equal but for the digests' contents. DES digests
 * may also differ in length. */
bool hash_same_work(const hash_spec *a, const hash_spec *b);
uint64_t hash_work_code(const hash_spec *hash);

/* False where other passwords share the right one's mark: bigcrypt's is of 8 characters only, and
 * NT's 8 hex digits match by chance. */
static inline bool hash_mark_decides(const hash_spec *hash) {
  if (hash->algorithm == ALGORITHM_CRYPT)
    return hash->variant != CRYPT_NT;
  return hash->algorithm != ALGORITHM_DES || hash->digest.size <= 8;
}

/* The first 8 bytes of a digest as a big-endian number, with zeros for any that are missing.
 * Devices return marks; the outside library compares the rest. */
static inline uint64_t digest_mark(bytes digest) {
  uint64_t mark = 0;
  for (size_t i = 0; i < 8; i++)
    mark = mark << 8 | (i < digest.size ? digest.data[i] : 0);
  return mark;
}
