/* What the session's files share. docs/sessions.md describes the tables. */
#pragma once

#include "session/pack.h"
#include "session/session.h"

#define HASH_ID_SIZE 16

static inline bool session_needs(session *kept, bool had_memory) {
  if (!had_memory)
    sql_fail(&kept->file, "out of memory");
  return had_memory;
}

static inline bool session_expects(session *kept, bool is_sound) {
  if (!is_sound)
    sql_fail(&kept->file, "it is damaged");
  return is_sound;
}

/* A copy that lasts as long as the audit: `earlier` if that is the same. */
const char *session_copy(session *kept, const char *text, const char *earlier);
const char *session_text(session *kept, sqlite3_stmt *row, int column);

/* Gives the hash a number if it has none. 0 if memory ran out. */
uint32_t session_hash_number(session *kept, uint32_t hash);
void session_count_hashes(session *kept);
void session_write_hashes(session *kept);
void session_write_progress(session *kept);

/* The weak hashes, and for each of them its number, which is at most `last_number`. */
sqlite3_stmt *session_weak_rows(session *kept);
bool session_next_weak(session *kept, sqlite3_stmt *rows, uint32_t *number, outcome *result);

typedef struct {
  account entry;   /* its texts last only for the call, and it has no `hash` */
  uint32_t number; /* of its hash, or 0 */
  hash_spec costs;
  uint8_t was_weak;
} saved_account;

void session_each_account(session *kept,
                          void (*each)(session *kept, const saved_account *saved, void *context),
                          void *context);
