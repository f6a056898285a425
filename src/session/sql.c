#include "session/sql.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 0x4272696e /* "Brin" */
#define FORMAT_VERSION 1
#define BUSY_MILLISECONDS 20000

/* docs/sessions.md describes these. */
static const char tables[] =
    "CREATE TABLE hashes (first INTEGER PRIMARY KEY, ids BLOB NOT NULL);"
    "CREATE TABLE weak (hash INTEGER PRIMARY KEY, rank, origin, password_group, password, device,"
    "  unconfirmed, searches);"
    "CREATE TABLE plans (number INTEGER PRIMARY KEY, id BLOB UNIQUE, last_use);"
    "CREATE TABLE progress (plan, page, records, PRIMARY KEY (plan, page));"
    "CREATE TABLE run (plan, policy, finished, evaluations, microseconds, devices);"
    "CREATE TABLE advice (topic, sentence);"
    "CREATE TABLE inputs (number INTEGER PRIMARY KEY, name, format, account_field, hash_field,"
    "  other_hashes, other_fields);"
    "CREATE TABLE accounts (page INTEGER PRIMARY KEY, records);";

void sql_fail(sql_file *file, const char *cause) {
  if (!file->failed)
    error_set(&file->failure, "session %s: %s", file->path, cause);
  file->failed = true;
}

static bool checked(sql_file *file, int result) {
  if (result != SQLITE_OK)
    sql_fail(file, sqlite3_errmsg(file->db));
  return !file->failed;
}

static sqlite3_stmt *prepared(sql_file *file, const char *text) {
  for (size_t i = 0; i < file->statements.count; i++)
    if (file->statements.items[i].text == text)
      return file->statements.items[i].prepared;
  sql_statement added = {.text = text};
  if (!array_reserve(&file->statements, 1))
    sql_fail(file, "out of memory");
  else if (checked(file, sqlite3_prepare_v2(file->db, text, -1, &added.prepared, nullptr)))
    file->statements.items[file->statements.count++] = added;
  return added.prepared;
}

sqlite3_stmt *sql_query(sql_file *file, const char *text, const char *types, ...) {
  sqlite3_stmt *statement = file->failed ? nullptr : prepared(file, text);
  if (!statement)
    return nullptr;
  sqlite3_reset(statement);
  va_list values;
  va_start(values, types);
  for (int i = 0; types[i]; i++) {
    if (types[i] == 'i') {
      checked(file, sqlite3_bind_int64(statement, i + 1, (sqlite3_int64)va_arg(values, uint64_t)));
    } else if (types[i] == 't') {
      checked(file, sqlite3_bind_text(statement, i + 1, va_arg(values, const char *), -1, SQLITE_STATIC));
    } else {
      const bytes value = va_arg(values, bytes);
      checked(file, sqlite3_bind_blob64(statement, i + 1, value.data, value.size, SQLITE_STATIC));
    }
  }
  va_end(values);
  return statement;
}

bool sql_next(sql_file *file, sqlite3_stmt *rows) {
  if (!rows)
    return false;
  const int result = file->failed ? SQLITE_DONE : sqlite3_step(rows);
  if (result == SQLITE_ROW)
    return true;
  checked(file, result == SQLITE_DONE ? SQLITE_OK : result);
  sqlite3_reset(rows);
  return false;
}

uint64_t sql_finish(sql_file *file, sqlite3_stmt *rows) {
  uint64_t value = 0;
  while (sql_next(file, rows))
    value = sql_number(rows, 0);
  return value;
}

bool sql_commit(sql_file *file, brine_error *error) {
  sql_run(file, "COMMIT", "");
  if (!file->failed)
    return true;
  if (file->db && !sqlite3_get_autocommit(file->db))
    sqlite3_exec(file->db, "ROLLBACK", nullptr, nullptr, nullptr);
  *error = file->failure;
  return false;
}

/* A lock of our own on a byte that SQLite never locks, so that reports can be read during a run. */
static void create_and_lock(sql_file *file) {
  const struct flock first_byte = {.l_type = F_WRLCK, .l_len = 1};
  file->lock_file = open(file->path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file->lock_file < 0)
    sql_fail(file, strerror(errno));
  else if (fcntl(file->lock_file, F_OFD_SETLK, &first_byte) != 0)
    sql_fail(file, errno == EAGAIN || errno == EACCES ? "another run is using it" : strerror(errno));
}

static void check_format(sql_file *file, bool writing) {
  const uint64_t application = sql_run(file, "PRAGMA application_id", "");
  const bool is_empty = sql_run(file, "SELECT count(*) FROM sqlite_schema", "") == 0;
  if (file->failed)
    return;
  if (is_empty && writing) {
    /* It may have been made beforehand, as by mktemp or touch. */
    fchmod(file->lock_file, 0600);
    char script[sizeof tables + 128];
    snprintf(script, sizeof script, "BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT;",
             tables, APPLICATION_ID, FORMAT_VERSION);
    checked(file, sqlite3_exec(file->db, script, nullptr, nullptr, nullptr));
  } else if (application != APPLICATION_ID) {
    sql_fail(file, "it is not a Brine session");
  } else if (sql_run(file, "PRAGMA user_version", "") != FORMAT_VERSION) {
    sql_fail(file, "it was written by a newer Brine");
  }
}

bool sql_open(sql_file *file, const char *path, bool writing, brine_error *error) {
  *file = (sql_file){.lock_file = -1};
  /* With a folder in front, SQLite cannot take a name for a URI or for ":memory:". */
  if (asprintf(&file->path, "%s%s", path[0] == '/' ? "" : "./", path) < 0) {
    file->path = nullptr;
    return fail_memory(error);
  }
  if (writing)
    create_and_lock(file);
  else if (access(path, R_OK) != 0)
    sql_fail(file, strerror(errno));
  /* A reader may write too, to roll back what a killed run left half done. */
  if (!file->failed &&
      checked(file, sqlite3_open_v2(file->path, &file->db, SQLITE_OPEN_READWRITE, nullptr))) {
    sqlite3_busy_timeout(file->db, BUSY_MILLISECONDS);
    /* A weak hash's old progress would give its rank away, so deleted rows are overwritten. */
    sql_run(file, "PRAGMA secure_delete = ON", "");
    check_format(file, writing);
  }
  if (file->failed)
    *error = file->failure;
  return !file->failed;
}

void sql_close(sql_file *file) {
  for (size_t i = 0; i < file->statements.count; i++)
    sqlite3_finalize(file->statements.items[i].prepared);
  sqlite3_close(file->db);
  if (file->path && file->lock_file >= 0)
    close(file->lock_file);
  free(file->statements.items);
  free(file->path);
  *file = (sql_file){};
}
