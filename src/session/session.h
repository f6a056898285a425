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

/* What is kept of a hash that is not weak, for one plan. All zero if it has had no guess. */
typedef struct {
  milestone reached;
  uint64_t tested;             /* with those past a gap, for the report */
  const char *device, *reason; /* last as long as the audit */
  uint32_t people;             /* a code of what its personal guesses were made from */
} progress_record;

typedef struct {
  sql_file file;
  brine_audit *audit;
  bool keeps_passwords;
  uint64_t plan; /* the row of this run's guesses, or 0 before session_choose_plan */

  /* The file numbers its hashes from 1. */
  uint32_t *numbers; /* for each of the audit's, or 0 while it has none */
  uint32_t last_number;
  uint32_t last_group;       /* of passwords, in the file as it was read */
  ARRAY(uint32_t) unwritten; /* the audit's hashes that took the last numbers */

  ARRAY(progress_record) progress; /* by number */
  ARRAY(bool) changed_pages;
  bool has_changes, lacked_memory;

  byte_array was_weak; /* for each account */
} session;

/* A session lives in memory, and needs its file only to be read or written. False if memory ran out. */
bool session_start(session *kept, brine_audit *audit, bool keeps_passwords);
bool session_open(session *kept, const char *path, brine_error *error);
void session_close(session *kept);

/* These two work in memory, and session_commit writes the changes. A zeroed session has no progress. */
progress_record session_progress(const session *kept, uint32_t hash);
void session_set_progress(session *kept, uint32_t hash, progress_record entry);

/* For a file that was opened late, and not read: fails if another run has filled it meanwhile. */
bool session_is_unused(session *kept, brine_error *error);

/* The rest goes between session_begin and session_commit, which reports the first failure. */
void session_begin(session *kept);
bool session_commit(session *kept, brine_error *error);

/* Says which guesses the run makes. True if the session has progress, but with other guesses only. */
bool session_choose_plan(session *kept, const uint8_t id[PLAN_ID_SIZE]);

/* Finds the audit's hashes in the file, and marks those that it knows to be weak. */
void session_recognise_hashes(session *kept);
void session_read_progress(session *kept);

/* Replaces the last run's accounts with the audit's, and remembers which of them were weak. */
void session_save_accounts(session *kept);

void session_save_weak(session *kept, uint32_t hash, const outcome *result);
void session_save_run(session *kept, bool finished);

/* Sets each account's `change`. */
void session_mark_changes(session *kept);
