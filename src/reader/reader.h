/* The readers: one for each container. They find accounts and know no hash syntax. */
#pragma once

#include "database/database.h"
#include "input/stream.h"

/* One input on its way into the database. */
typedef struct {
  database *db;
  stream *input;
  const char *name;   /* for messages */
  brine_input *about; /* its format is the one asked for or found; a reader may make it more exact */
  const char *hash_field, *account_field;
  bytes head; /* the first whole lines; valid until the reader takes from the stream */
  brine_error *error;
} reading;

bool lines_read(reading *job);
bool csv_read(reading *job);
bool aligned_read(reading *job);
bool json_read(reading *job);
bool ldif_read(reading *job);
bool sql_read(reading *job);

/* These formats give themselves away. */
bool aligned_recognise(bytes head);
bool json_recognise(bytes head);
bool ldif_recognise(bytes head);
bool sql_recognise(bytes head);

/* Counts an account that has run into the end of another's line, as when files are joined. */
static inline bool add_run_on_account(const reading *job, uint64_t line) {
  const record lost = {.line = line, .damage = "a second hash follows the account; is a line end missing?"};
  return database_add(job->db, &lost, job->error);
}

/* How much one line or row speaks for a way of splitting it. The way with the highest sum over the
 * head of the input is taken. */
static inline unsigned split_score(hash_likeness best, bool has_several_fields) {
  if (best == LIKE_NOTHING)
    return 0;
  return (best == LIKE_HASH ? 6U : 1U) + has_several_fields;
}

/* True for a line with a hash in it, or one of shadow's or passwd's. */
bool is_account_line(bytes line);

unsigned lines_score(bytes head);
unsigned csv_score(const reading *job);
