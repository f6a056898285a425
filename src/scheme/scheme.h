/* Spellings: from the text of a password field to a hash_spec. */
#pragma once

#include "algorithm/hash.h"
#include "base/arena.h"
#include "brine.h"

typedef struct scheme scheme;

/* Most applications store one string. Two spread a hash over several fields. */
typedef enum {
  FORM_TEXT,     /* parts: the string; its data is NULL for a database's NULL */
  FORM_KEYCLOAK, /* parts: secretData and credentialData, each JSON text */
  FORM_GITEA,    /* parts: passwd, salt, passwd_hash_algo */
} field_form;

typedef struct {
  field_form form;
  bytes parts[3];
} password_field;

typedef enum {
  FIELD_HASH,
  FIELD_EMPTY,
  FIELD_DISABLED,    /* `*`, `!`, `x`, NULL and the like */
  FIELD_UNSUPPORTED, /* with a scheme if we can name it */
  FIELD_MALFORMED,
} field_kind;

typedef struct {
  field_kind kind;
  bool locked;
  const scheme *scheme; /* NULL if none was recognised */
  const char *reason;   /* static text, for unsupported and malformed; it never quotes the field */
  hash_spec hash;       /* for FIELD_HASH, and with ALGORITHM_NONE for a named FIELD_UNSUPPORTED */
} parsed_field;

/* The hash's bytes point into `field` or `scratch`. False if memory ran out. */
bool scheme_parse(const password_field *field, arena *scratch, parsed_field *parsed);

/* How strongly a text says "I am a password hash", for readers that look for the right column. */
typedef enum {
  LIKE_NOTHING,
  LIKE_MAYBE,  /* valid, but with no prefix: DES, or a bare hex digest */
  LIKE_BROKEN, /* a known prefix, but malformed */
  LIKE_HASH,
} hash_likeness;

hash_likeness scheme_likeness(bytes text);

/* True if the text has an unmistakable hash in it, perhaps among other words. Quick where it has none. */
bool scheme_holds_hash(bytes text);

/* As reports show it, such as "bcrypt" or "argon2id". */
const char *scheme_name(const scheme *kind);

/* The scheme with that name, or NULL. */
const scheme *scheme_named(const char *name);

/* Returns how many it wrote. Reads only the hash's numbers, which is all that a session keeps. */
size_t scheme_parameters(const scheme *kind, const hash_spec *hash,
                         brine_parameter parameters[BRINE_MAX_PARAMETERS]);
