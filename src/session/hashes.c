/* What a session keeps of each hash. It knows a hash by a digest of it, and cannot give it back. */
#include "base/error.h"
#include "base/number.h"
#include "session/session.h"

#include <nettle/sha2.h>

#define HASH_ID_SIZE 16

/* Enough for a site that takes turns with several wordlists. */
#define PLANS_KEPT "16"

static void add_number(struct sha256_ctx *state, uint64_t number) {
  const uint8_t spelt[] = {(uint8_t)(number >> 24), (uint8_t)(number >> 16), (uint8_t)(number >> 8),
                           (uint8_t)number};
  sha256_update(state, sizeof spelt, spelt);
}

static void hash_id(const hash_spec *hash, uint8_t id[HASH_ID_SIZE]) {
  const uint32_t numbers[] = {hash->algorithm,  hash->variant,    hash->version,
                              hash->iterations, hash->memory_kib, hash->lanes};
  const bytes texts[] = {bytes_of(hash->prepare ? hash->prepare->name : ""), hash->salt, hash->extra,
                         hash->digest};
  struct sha256_ctx state;
  sha256_init(&state);
  for (size_t i = 0; i < COUNT_OF(numbers); i++)
    add_number(&state, numbers[i]);
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    add_number(&state, texts[i].size);
    sha256_update(&state, texts[i].size, texts[i].data);
  }
  sha256_digest(&state, HASH_ID_SIZE, id);
}

uint64_t session_hash_number(session *kept, uint32_t hash) {
  if (kept->numbers[hash] == 0) {
    uint8_t id[HASH_ID_SIZE];
    hash_id(&kept->audit->db.hashes.items[hash].spec, id);
    sql_run(&kept->file, "INSERT INTO hashes (id) VALUES (?)", "b", (bytes){id, sizeof id});
    kept->numbers[hash] = (uint32_t)sqlite3_last_insert_rowid(kept->file.db);
  }
  return kept->numbers[hash];
}

const char *session_text(session *kept, sqlite3_stmt *row, int column) {
  if (sqlite3_column_type(row, column) == SQLITE_NULL)
    return NULL;
  const char *copy = arena_copy(&kept->audit->db.text, sql_bytes(row, column));
  if (!copy)
    sql_fail(&kept->file, "out of memory");
  return copy;
}

void session_read_weak(session *kept, sqlite3_stmt *row, int first_column, outcome *result) {
  *result =
      (outcome){.guesses = sql_number(row, first_column),
                .origin = (uint8_t)smaller(sql_number(row, first_column + 1), BRINE_ORIGIN_POTFILE),
                .password_group = (uint32_t)smaller(sql_number(row, first_column + 2), DATABASE_MAX_ACCOUNTS),
                .password = (const uint8_t *)session_text(kept, row, first_column + 3),
                .password_size = (uint32_t)sql_bytes(row, first_column + 3).size,
                .device = session_text(kept, row, first_column + 4),
                .unconfirmed = sql_number(row, first_column + 5),
                .searches = (uint8_t)sql_number(row, first_column + 6),
                .weak = true,
                .known_before = true};
}

static void match_rows(session *kept, uint8_t (*ids)[HASH_ID_SIZE], const lookup *by_id) {
  sqlite3_stmt *rows = sql_query(
      &kept->file,
      "SELECT number, id, weak.hash, " WEAK_COLUMNS " FROM hashes LEFT JOIN weak ON hash = number", "");
  while (sql_next(&kept->file, rows)) {
    const bytes id = sql_bytes(rows, 1);
    uint32_t hash;
    for (lookup_search search = lookup_start(by_id, digest_mark(id)); lookup_next(&search, &hash);) {
      if (!bytes_equal(id, (bytes){ids[hash], HASH_ID_SIZE}))
        continue;
      kept->numbers[hash] = (uint32_t)sql_number(rows, 0);
      if (sql_number(rows, 2))
        session_read_weak(kept, rows, 3, &kept->audit->db.hashes.items[hash].result);
    }
  }
}

static void recognise_hashes(session *kept) {
  const database *db = &kept->audit->db;
  uint8_t(*ids)[HASH_ID_SIZE] = calloc(db->hashes.count + 1, sizeof *ids);
  lookup by_id = {0};
  bool listed = ids;
  for (uint32_t hash = 0; listed && hash < db->hashes.count; hash++) {
    hash_id(&db->hashes.items[hash].spec, ids[hash]);
    listed = lookup_add(&by_id, digest_mark((bytes){ids[hash], HASH_ID_SIZE}), hash);
  }
  if (listed)
    match_rows(kept, ids, &by_id);
  else
    sql_fail(&kept->file, "out of memory");
  lookup_free(&by_id);
  free(ids);
}

bool session_open(session *kept, const char *path, brine_audit *audit, bool keeps_passwords,
                  brine_error *error) {
  *kept = (session){.audit = audit,
                    .keeps_passwords = keeps_passwords,
                    .numbers = calloc(audit->db.hashes.count + 1, sizeof *kept->numbers)};
  if (!kept->numbers)
    return fail_memory(error);
  if (!sql_open(&kept->file, path, true, error))
    return false;
  session_begin(kept);
  if (sql_run(&kept->file, "SELECT EXISTS (SELECT * FROM hashes)", ""))
    recognise_hashes(kept);
  return session_commit(kept, error);
}

void session_close(session *kept) {
  sql_close(&kept->file);
  free(kept->numbers);
  *kept = (session){0};
}

void session_begin(session *kept) {
  sql_run(&kept->file, "BEGIN", "");
}

bool session_commit(session *kept, brine_error *error) {
  return sql_commit(&kept->file, error);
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

void session_restore_progress(session *kept, milestone *reached) {
  database *db = &kept->audit->db;
  const char *device = NULL;
  for (uint32_t hash = 0; hash < db->hashes.count; hash++) {
    outcome *result = &db->hashes.items[hash].result;
    if (kept->numbers[hash] == 0 || result->weak)
      continue;
    sqlite3_stmt *row = sql_query(
        &kept->file, "SELECT stage, offset, guesses, device FROM progress WHERE plan = ? AND hash = ?", "ii",
        kept->plan, (uint64_t)kept->numbers[hash]);
    while (sql_next(&kept->file, row)) {
      reached[hash] = (milestone){{(uint32_t)sql_number(row, 0), sql_number(row, 1)}, sql_number(row, 2)};
      if (!device || !bytes_equal(bytes_of(device), sql_bytes(row, 3)))
        device = session_text(kept, row, 3);
      result->guesses = reached[hash].guesses;
      result->device = device;
    }
  }
}

void session_save_progress(session *kept, uint32_t hash, milestone reached, const outcome *result) {
  sql_run(&kept->file, "REPLACE INTO progress VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "iiiiiitt", kept->plan,
          session_hash_number(kept, hash), (uint64_t)reached.position.stage, reached.position.offset,
          reached.guesses, result->guesses, result->device, result->reason);
}

void session_save_weak(session *kept, uint32_t hash, const outcome *result) {
  const uint64_t number = session_hash_number(kept, hash);
  const bytes password = {kept->keeps_passwords ? result->password : NULL, result->password_size};
  sql_run(&kept->file,
          "INSERT INTO weak VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (hash) DO UPDATE SET"
          " rank = iif(password IS NULL OR ?5 IS NOT NULL, ?2, rank), origin = ?3, password_group = ?4,"
          " password = coalesce(?5, password), device = ?6, unconfirmed = ?7, searches = ?8",
          "iiiibtii", number, password.data ? result->guesses : blurred_rank(result->guesses),
          (uint64_t)result->origin, (uint64_t)result->password_group, password, result->device,
          (uint64_t)result->unconfirmed, (uint64_t)result->searches);
  sql_run(&kept->file, "DELETE FROM progress WHERE plan IN (SELECT number FROM plans) AND hash = ?", "i",
          number);
}
