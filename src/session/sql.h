/* A session's SQLite file: opening it safely, and statements whose first failure sticks. */
#pragma once

#include "base/array.h"
#include "brine.h"

#include <sqlite3.h>

typedef struct {
  const char *text;
  sqlite3_stmt *prepared;
} sql_statement;

typedef struct {
  char *path;
  int lock_file;
  sqlite3 *db;
  ARRAY(sql_statement) statements;
  bool failed;
  brine_error failure;
} sql_file;

/* For writing, the file is made if need be, and is refused if another run has it. Close it either way. */
bool sql_open(sql_file *file, const char *path, bool writing, brine_error *error);
void sql_close(sql_file *file);

/* Prepares a statement once (by the address of its text) and binds its parameters, one for each letter
 * of `types`: `i` a uint64_t, `t` a string or NULL, `b` bytes. NULL after a failure. */
sqlite3_stmt *sql_query(sql_file *file, const char *text, const char *types, ...);

/* True while there is another row. */
bool sql_next(sql_file *file, sqlite3_stmt *rows);

#define sql_run(file, ...) sql_finish(file, sql_query(file, __VA_ARGS__))

/* Runs a statement to its end, and returns the first column of its last row, or 0. */
uint64_t sql_finish(sql_file *file, sqlite3_stmt *rows);

static inline uint64_t sql_number(sqlite3_stmt *row, int column) {
  return (uint64_t)sqlite3_column_int64(row, column);
}

static inline bytes sql_bytes(sqlite3_stmt *row, int column) {
  const uint8_t *data = sqlite3_column_blob(row, column);
  return (bytes){data, (size_t)sqlite3_column_bytes(row, column)};
}

void sql_fail(sql_file *file, const char *cause);

/* Ends the open transaction: commits it, or rolls it back and gives the first failure. */
bool sql_commit(sql_file *file, brine_error *error);
