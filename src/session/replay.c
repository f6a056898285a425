/* brine_read_session: an audit as a session's last run left it. */
#include "base/error.h"
#include "base/number.h"
#include "session/session.h"

static void need_memory(session *kept, bool had_it) {
  if (!had_it)
    sql_fail(&kept->file, "out of memory");
}

static void read_run(session *kept) {
  brine_audit *audit = kept->audit;
  sqlite3_stmt *row = sql_query(
      &kept->file, "SELECT plan, policy, finished, evaluations, microseconds, devices FROM run", "");
  while (sql_next(&kept->file, row)) {
    kept->plan = sql_number(row, 0);
    audit->policy_name = session_text(kept, row, 1);
    audit->interrupted = !sql_number(row, 2);
    audit->evaluations = sql_number(row, 3);
    audit->seconds = (double)sql_number(row, 4) / 1e6;
    for (bytes rest = sql_bytes(row, 5); rest.data;) {
      const char *name = arena_copy(&audit->db.text, bytes_split(&rest, ','));
      need_memory(kept, name && array_push(&audit->devices, name));
    }
  }
}

static void read_inputs(session *kept) {
  sqlite3_stmt *rows = sql_query(
      &kept->file, "SELECT coalesce(name, ''), format, account_field, hash_field FROM inputs ORDER BY number",
      "");
  while (sql_next(&kept->file, rows)) {
    const brine_input input = {session_text(kept, rows, 0), session_text(kept, rows, 1),
                               session_text(kept, rows, 2), session_text(kept, rows, 3), 0};
    need_memory(kept, array_push(&kept->audit->db.inputs, input));
  }
}

enum {
  INPUT,
  LINE,
  NAME,
  VERDICT,
  REASON,
  LOCKED,
  FINDINGS,
  SCHEME,
  HASH,
  COSTS,
  TESTED = COSTS + 6,
  WEAK = TESTED + 3
};

/* Each account gets a hash of its own, which has only its numbers. */
static uint32_t read_hash(session *kept, sqlite3_stmt *row) {
  database *db = &kept->audit->db;
  stored_hash hash = {.spec = {.algorithm = (uint8_t)sql_number(row, COSTS),
                               .variant = (uint8_t)sql_number(row, COSTS + 1),
                               .version = (uint8_t)sql_number(row, COSTS + 2),
                               .iterations = (uint32_t)sql_number(row, COSTS + 3),
                               .memory_kib = (uint32_t)sql_number(row, COSTS + 4),
                               .lanes = (uint32_t)sql_number(row, COSTS + 5)},
                      .result = {.guesses = sql_number(row, TESTED),
                                 .device = session_text(kept, row, TESTED + 1),
                                 .reason = session_text(kept, row, TESTED + 2)}};
  if (sql_number(row, WEAK))
    session_read_weak(kept, row, WEAK + 1, &hash.result);
  need_memory(kept, array_push(&db->hashes, hash));
  return (uint32_t)db->hashes.count - 1;
}

static void read_account(session *kept, sqlite3_stmt *row) {
  database *db = &kept->audit->db;
  const char *scheme_text = (const char *)sqlite3_column_text(row, SCHEME);
  account entry = {.input = (uint32_t)sql_number(row, INPUT),
                   .line = (uint32_t)sql_number(row, LINE),
                   .name = session_text(kept, row, NAME),
                   .verdict = (uint8_t)sql_number(row, VERDICT),
                   .reason = session_text(kept, row, REASON),
                   .locked = sql_number(row, LOCKED),
                   .findings = (uint8_t)sql_number(row, FINDINGS),
                   .scheme = scheme_text ? scheme_named(scheme_text) : NULL,
                   .hash = NO_HASH};
  if (entry.input >= db->inputs.count || entry.verdict >= BRINE_VERDICT_COUNT ||
      (sql_number(row, HASH) && !entry.scheme)) {
    sql_fail(&kept->file, "it is damaged");
    return;
  }
  if (sql_number(row, HASH))
    entry.hash = read_hash(kept, row);
  db->inputs.items[entry.input].accounts++;
  need_memory(kept, array_push(&db->accounts, entry));
}

static void read_accounts(session *kept) {
  sqlite3_stmt *rows = sql_query(
      &kept->file,
      "SELECT input, line, name, verdict, accounts.reason, locked, findings, scheme, accounts.hash,"
      " algorithm, variant, version, iterations, memory_kib, lanes, tested, progress.device, progress.reason,"
      " weak.hash, " WEAK_COLUMNS " FROM accounts LEFT JOIN weak ON weak.hash = accounts.hash"
      " LEFT JOIN progress ON plan = ? AND progress.hash = accounts.hash ORDER BY number",
      "i", kept->plan);
  while (sql_next(&kept->file, rows))
    read_account(kept, rows);
  if (kept->audit->db.accounts.count == 0)
    sql_fail(&kept->file, "it holds no run");
}

bool brine_read_session(brine_audit *audit, const char *path, bool reveal, brine_error *error) {
  if (audit->guessed || audit->db.inputs.count > 0)
    return fail(error, "a session can be read only into a new audit");
  session kept = {.audit = audit};
  bool read = sql_open(&kept.file, path, false, error);
  if (read) {
    audit->guessed = true;
    audit->revealed = reveal;
    session_begin(&kept);
    read_run(&kept);
    read_inputs(&kept);
    read_accounts(&kept);
    session_mark_changes(&kept);
    need_memory(&kept, kept.file.failed || database_count_groups(&audit->db));
    read = session_commit(&kept, error);
  }
  if (!read)
    database_free(&audit->db);
  session_close(&kept);
  return read;
}
