/* The accounts of an audit, and their distinct hashes with what became of each. */
#pragma once

#include "base/lookup.h"
#include "guess/guess.h"
#include "scheme/scheme.h"

#define DATABASE_MAX_ACCOUNTS 100000000
#define NO_HASH UINT32_MAX

typedef struct {
  const char *name;   /* NULL for a bare hash */
  const char *about;  /* e-mail, names and GECOS, a line each; or NULL */
  const char *reason; /* static text */
  const scheme *scheme;
  uint32_t input, line;
  uint32_t hash;    /* NO_HASH unless the field is a hash that we can test or name */
  uint8_t verdict;  /* as read: BRINE_UNTESTED for a testable hash, whose outcome then decides */
  uint8_t findings; /* bits of brine_finding */
  uint8_t change;   /* a brine_change */
  bool locked;
} account;

typedef struct {
  uint64_t guesses;   /* tested; if weak, the rank */
  const char *device; /* the last that tested it */
  union {
    const char *reason;      /* unless weak: why it could not be tested */
    const uint8_t *password; /* if weak and revealed */
  };
  uint32_t password_size;
  uint32_t password_group; /* equal for equal passwords */
  uint8_t origin;          /* a brine_origin */
  uint8_t searches;        /* later runs that may still look for its password again */
  bool weak, unconfirmed, shares_password;
  bool known_before; /* a session had it as weak */
  bool sought;       /* and its password is needed again */
} outcome;

typedef struct {
  hash_spec spec;
  const char *text; /* as the file had it; NULL if it was spread over several fields */
  outcome result;
} stored_hash;

typedef struct {
  ARRAY(brine_input) inputs;
  ARRAY(account) accounts;
  ARRAY(stored_hash) hashes;
  lookup hash_lookup;
  arena text, scratch;
  arena spellings; /* each `text` that its hash does not point into */
} database;

/* What a reader found for one account. Its bytes need to last only for the call. */
typedef struct {
  uint64_t line;
  bytes name;  /* data is NULL for a bare hash */
  bytes about; /* as in account */
  password_field password;
  bool empty_opens;   /* an empty field lets anyone log in, as in shadow */
  const char *damage; /* static text: the container itself is broken here, so the row is malformed */
} record;

/* Starts an input, which the following records belong to. Returns it, for the reader to describe
 * with static text or text from `db->text`; the pointer lasts until the next input. */
brine_input *database_add_input(database *db, const char *name, brine_error *error);
bool database_add(database *db, const record *row, brine_error *error);

/* Forgets the last input, which could not be read. Before it, the database had `hash_count` hashes. */
void database_drop_input(database *db, size_t hash_count);

/* Gives each shadow file's accounts the GECOS of a passwd file that is its neighbour among the inputs. Fails
 * for a passwd file that has neither such a neighbour nor passwords of its own. */
bool database_unshadow(database *db, brine_error *error);

/* Makes room for a run: frees what only the adding of accounts needs, and perhaps each hash's `text`. */
void database_seal(database *db, bool keep_spellings);

brine_verdict account_verdict(const database *db, const account *entry);
/* Sets each weak hash's `shares_password`. False if memory ran out. */
bool database_count_groups(database *db);
void database_free(database *db);
