/* What must hold for whatever the parsers are given. The seeded tests and the fuzzer share it. */
#pragma once

#include "algorithm/algorithm.h"
#include "scheme/scan.h"

/* By name, since algorithm_of would link every kernel into the fuzzer. */
extern const algorithm crypt_algorithm;

/* The bounds that the algorithms rely on. */
static inline bool is_computable(const hash_spec *hash) {
  const size_t salt = hash->salt.size, digest = hash->digest.size;
  switch (hash->algorithm) {
  case ALGORITHM_BCRYPT:
    return hash->iterations >= 4 && hash->iterations <= 31 && salt == 16 && digest == 23;
  case ALGORITHM_ARGON2:
    return hash->iterations > 0 && hash->lanes > 0 && hash->memory_kib / 8 >= hash->lanes && salt >= 8 &&
           digest >= 4 && (hash->version == 16 || hash->version == 19);
  case ALGORITHM_DES:
    return hash->iterations > 0 && salt == 3 && digest > 0 && digest % 8 == 0;
  default:
    return hash->algorithm != ALGORITHM_NONE && hash->iterations <= MAX_ITERATIONS + 4096U && digest >= 8 &&
           (hash->iterations > 0 || hash->algorithm == ALGORITHM_CRYPT);
  }
}

/* A setting that the library refused would leave its whole class untested. */
static inline bool library_takes_if_cheap(const hash_spec *hash) {
  if (hash->algorithm != ALGORITHM_CRYPT || hash->iterations > 5000 || hash->memory_kib > 2048 ||
      hash->lanes > 8)
    return true;
  /* yescrypt's t is not among the numbers; a small one takes one character. */
  if (hash->variant == CRYPT_YESCRYPT || hash->variant == CRYPT_GOST_YESCRYPT)
    if (!bytes_contain(bytes_first(bytes_after(hash->salt, 4), 6), '$'))
      return true;
  uint8_t digest[MAX_PART_SIZE];
  return crypt_algorithm.reference(hash, (attempt){.password = bytes_of("guess")}, digest);
}

/* The law that a field breaks, or NULL. */
static inline const char *broken_law(const password_field *field, arena *scratch) {
  parsed_field parsed;
  arena_reset(scratch);
  if (!scheme_parse(field, scratch, &parsed))
    return "parsing needs little memory";
  if ((parsed.kind == FIELD_UNSUPPORTED || parsed.kind == FIELD_MALFORMED) != (parsed.reason != nullptr))
    return "exactly the unsupported and the malformed have a reason";
  const hash_likeness likeness = field->form == FORM_TEXT ? scheme_likeness(field->parts[0]) : LIKE_HASH;
  if (parsed.kind != FIELD_HASH)
    return nullptr;
  if (likeness != LIKE_HASH && likeness != LIKE_MAYBE)
    return "a hash looks like one";
  if (!parsed.scheme || !is_computable(&parsed.hash))
    return "a hash is within its algorithm's bounds";
  return library_takes_if_cheap(&parsed.hash) ? nullptr
                                              : "libxcrypt takes every setting that the parser does";
}
