/* A session's life, its plans and its last run. */
#include "base/error.h"
#include "session/tables.h"

/* Enough for a site that takes turns with several wordlists. */
#define PLANS_KEPT "16"

bool session_start(session *kept, brine_audit *audit, bool keeps_passwords) {
  *kept = (session){.audit = audit,
                    .keeps_passwords = keeps_passwords,
                    .numbers = calloc(audit->db.hashes.count + 1, sizeof *kept->numbers)};
  return kept->numbers;
}

bool session_open(session *kept, const char *path, brine_error *error) {
  return sql_open(&kept->file, path, true, error);
}

bool session_is_unused(session *kept, brine_error *error) {
  return !sql_run(&kept->file, "SELECT EXISTS (SELECT * FROM hashes)", "") ||
         fail(error, "session %s: another run has used it meanwhile", kept->file.path);
}

void session_close(session *kept) {
  sql_close(&kept->file);
  free(kept->numbers);
  free(kept->unwritten.items);
  free(kept->progress.items);
  free(kept->changed_pages.items);
  free(kept->was_weak.items);
  *kept = (session){};
}

void session_begin(session *kept) {
  sql_run(&kept->file, "BEGIN", "");
}

bool session_commit(session *kept, brine_error *error) {
  session_needs(kept, !kept->lacked_memory);
  session_write_hashes(kept);
  session_write_progress(kept);
  return sql_commit(&kept->file, error);
}

const char *session_copy(session *kept, const char *text, const char *earlier) {
  if (!text || same_text(text, earlier))
    return text ? earlier : nullptr;
  const char *copy = arena_copy(&kept->audit->db.text, bytes_of(text));
  session_needs(kept, copy);
  return copy;
}

const char *session_text(session *kept, sqlite3_stmt *row, int column) {
  if (sqlite3_column_type(row, column) == SQLITE_NULL)
    return nullptr;
  const char *copy = arena_copy(&kept->audit->db.text, sql_bytes(row, column));
  session_needs(kept, copy);
  return copy;
}

bool session_choose_plan(session *kept, const uint8_t id[PLAN_ID_SIZE]) {
  sql_file *file = &kept->file;
  const bytes identity = {id, PLAN_ID_SIZE};
  const bool is_new = sql_run(file, "SELECT count(*) > 0 AND NOT max(id = ?) FROM plans", "b", identity);
  kept->plan = sql_run(
      file,
      "INSERT INTO plans (id, last_use) SELECT ?, 1 + coalesce(max(last_use), 0) FROM plans WHERE true"
      " ON CONFLICT (id) DO UPDATE SET last_use = excluded.last_use RETURNING number",
      "b", identity);
#define OLD_PLANS "(SELECT number FROM plans ORDER BY last_use DESC LIMIT -1 OFFSET " PLANS_KEPT ")"
  sql_run(file, "DELETE FROM progress WHERE plan IN " OLD_PLANS, "");
  sql_run(file, "DELETE FROM plans WHERE number IN " OLD_PLANS, "");
  return is_new;
}

void session_save_run(session *kept, bool finished) {
  const brine_audit *audit = kept->audit;
  byte_array devices = {};
  for (size_t i = 0; i < audit->devices.count; i++)
    if ((i > 0 && !array_push(&devices, ',')) ||
        !byte_array_append(&devices, bytes_of(audit->devices.items[i])))
      sql_fail(&kept->file, "out of memory");
  sql_run(&kept->file,
          "REPLACE INTO run (rowid, plan, policy, finished, evaluations, microseconds, devices)"
          " VALUES (1, ?, ?, ?, ?, ?, ?)",
          "itiiib", kept->plan, audit->policy_name, (uint64_t)finished, audit->evaluations,
          (uint64_t)(audit->seconds * 1e6 + 0.5), (bytes){devices.items, devices.count});
  free(devices.items);
}
