/* Progress that lasts: which hashes are weak, how far the others were tested, and the last report. */
#pragma once

#include "database/audit.h"
#include "session/sql.h"

#define PLAN_ID_SIZE 16

/* How far a hash or a target has been tested, without a gap. */
typedef struct {
  guess_position position;
  uint64_t guesses;
} milestone;

typedef struct {
  sql_file file;
  brine_audit *audit;
  uint32_t *numbers; /* each hash's row, or 0 while it has none */
  uint64_t plan;     /* the row of this run's guesses, or 0 before session_choose_plan */
  bool keeps_passwords;
} session;

/* Opens it for a run, and marks the hashes that it knows to be weak. Close it even after a failure. */
bool session_open(session *kept, const char *path, brine_audit *audit, bool keeps_passwords,
                  brine_error *error);
void session_close(session *kept);

/* The rest goes between session_begin and session_commit, which reports the first failure. */
void session_begin(session *kept);
bool session_commit(session *kept, brine_error *error);

/* Says which guesses the run makes. True if the session has progress, but with other guesses only. */
bool session_choose_plan(session *kept, const uint8_t id[PLAN_ID_SIZE]);

/* Fills in a milestone for each hash that was tested with those guesses. */
void session_restore_progress(session *kept, milestone *reached);

/* Replaces the last run's accounts with the audit's, and remembers which of them were weak. */
void session_save_accounts(session *kept);

void session_save_progress(session *kept, uint32_t hash, milestone reached, const outcome *result);
void session_save_weak(session *kept, uint32_t hash, const outcome *result);
void session_save_run(session *kept, bool finished);

/* Sets each account's `change`. */
void session_mark_changes(session *kept);

/* For accounts.c. */
uint64_t session_hash_number(session *kept, uint32_t hash);
const char *session_text(session *kept, sqlite3_stmt *row, int column);
void session_read_weak(session *kept, sqlite3_stmt *row, int first_column, outcome *result);
#define WEAK_COLUMNS "rank, origin, password_group, password, weak.device, unconfirmed, searches"
