/* The last run's accounts: for `brine report`, and to tell what has changed since. */
#include "base/error.h"
#include "base/number.h"
#include "session/session.h"

/* What `was_weak` holds. */
enum { NO_EARLIER_RUN, WAS_NOT_WEAK, WAS_WEAK };

typedef struct {
  bool exists;
  lookup by_key;
  ARRAY(uint64_t) keys; /* of the weak accounts */
} baseline;

/* An export's file name may change each night, so its place among the inputs stands for it. */
static uint64_t account_key(uint64_t input, bytes name, uint64_t hash_number) {
  return name.data ? lookup_code(name, input) : hash_number;
}

/* A run that did not finish has shown nobody a full report, so its own baseline stays. */
static void read_baseline(session *kept, baseline *before) {
  sql_file *file = &kept->file;
  const uint64_t finished = sql_run(file, "SELECT finished FROM run", "");
  before->exists = finished || sql_run(file, "SELECT was_weak FROM accounts LIMIT 1", "") != NO_EARLIER_RUN;
  sqlite3_stmt *rows =
      sql_query(file,
                "SELECT input, name, hash FROM accounts"
                " WHERE iif(?, verdict = ? OR hash IN (SELECT hash FROM weak), was_weak = ?)",
                "iii", finished, (uint64_t)BRINE_NO_PASSWORD, (uint64_t)WAS_WEAK);
  while (sql_next(file, rows)) {
    const uint64_t key = account_key(sql_number(rows, 0), sql_bytes(rows, 1), sql_number(rows, 2));
    if (!array_push(&before->keys, key) ||
        !lookup_add(&before->by_key, key, (uint32_t)before->keys.count - 1))
      sql_fail(file, "out of memory");
  }
}

static uint64_t was_weak(const baseline *before, uint64_t key) {
  uint32_t at;
  for (lookup_search search = lookup_start(&before->by_key, key); lookup_next(&search, &at);)
    if (before->keys.items && before->keys.items[at] == key)
      return WAS_WEAK;
  return before->exists ? WAS_NOT_WEAK : NO_EARLIER_RUN;
}

static void save_account(session *kept, uint64_t index, const baseline *before) {
  const database *db = &kept->audit->db;
  const account *entry = &db->accounts.items[index];
  const hash_spec hash = entry->hash == NO_HASH ? (hash_spec){0} : db->hashes.items[entry->hash].spec;
  const uint64_t number = entry->hash == NO_HASH ? 0 : session_hash_number(kept, entry->hash);
  const bytes name = entry->name ? bytes_of(entry->name) : (bytes){0};
  sql_run(&kept->file, "INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          "iiititiiitiiiiiii", index, (uint64_t)entry->input, (uint64_t)entry->line, entry->name,
          (uint64_t)entry->verdict, entry->reason, (uint64_t)entry->locked, (uint64_t)entry->findings,
          was_weak(before, account_key(entry->input, name, number)),
          entry->scheme ? scheme_name(entry->scheme) : NULL, number, (uint64_t)hash.algorithm,
          (uint64_t)hash.variant, (uint64_t)hash.version, (uint64_t)hash.iterations,
          (uint64_t)hash.memory_kib, (uint64_t)hash.lanes);
}

void session_save_accounts(session *kept) {
  const database *db = &kept->audit->db;
  baseline before = {0};
  read_baseline(kept, &before);
  sql_run(&kept->file, "DELETE FROM inputs", "");
  sql_run(&kept->file, "DELETE FROM accounts", "");
  for (uint64_t i = 0; i < db->inputs.count; i++) {
    const brine_input *input = &db->inputs.items[i];
    sql_run(&kept->file, "INSERT INTO inputs VALUES (?, ?, ?, ?, ?)", "itttt", i, input->name, input->format,
            input->account_field, input->hash_field);
  }
  for (uint64_t i = 0; i < db->accounts.count && !kept->file.failed; i++) {
    save_account(kept, i, &before);
    /* Millions of accounts take seconds. */
    if (kept->audit->cancelled)
      sql_fail(&kept->file, "interrupted");
  }
  lookup_free(&before.by_key);
  free(before.keys.items);
}

void session_save_run(session *kept, bool finished) {
  const brine_audit *audit = kept->audit;
  byte_array devices = {0};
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

void session_mark_changes(session *kept) {
  database *db = &kept->audit->db;
  sqlite3_stmt *rows = sql_query(&kept->file, "SELECT number, was_weak FROM accounts WHERE was_weak", "");
  while (sql_next(&kept->file, rows)) {
    if (sql_number(rows, 0) >= db->accounts.count)
      continue;
    account *entry = &db->accounts.items[sql_number(rows, 0)];
    const brine_verdict verdict = account_verdict(db, entry);
    if (sql_number(rows, 1) == WAS_WEAK && (verdict == BRINE_SURVIVED || verdict == BRINE_DISABLED))
      entry->change = BRINE_FIXED;
    else if (sql_number(rows, 1) != WAS_WEAK && (verdict == BRINE_WEAK || verdict == BRINE_NO_PASSWORD))
      entry->change = BRINE_NEWLY_WEAK;
  }
}
