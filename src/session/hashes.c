/* A session's hashes, and which are weak. It knows a hash by a digest of it, and cannot give it back. */
#include "base/number.h"
#include "session/tables.h"

#include <nettle/sha2.h>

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

uint32_t session_hash_number(session *kept, uint32_t hash) {
  if (kept->numbers[hash] == 0) {
    if (array_push(&kept->unwritten, hash))
      kept->numbers[hash] = ++kept->last_number;
    else
      kept->lacked_memory = true;
  }
  return kept->numbers[hash];
}

void session_write_hashes(session *kept) {
  const stored_hash *hashes = kept->audit->db.hashes.items;
  for (size_t first = 0; first < kept->unwritten.count && !kept->file.failed; first += PAGE_RECORDS) {
    const uint32_t *page = kept->unwritten.items + first;
    const size_t count = smaller(PAGE_RECORDS, kept->unwritten.count - first);
    uint8_t ids[PAGE_RECORDS][HASH_ID_SIZE];
    for (size_t i = 0; i < count; i++)
      hash_id(&hashes[page[i]].spec, ids[i]);
    sql_run(&kept->file, "INSERT INTO hashes VALUES (?, ?)", "ib", (uint64_t)kept->numbers[page[0]],
            (bytes){(const uint8_t *)ids, count * HASH_ID_SIZE});
  }
  kept->unwritten.count = 0;
}

void session_count_hashes(session *kept) {
  const uint64_t size = sql_run(&kept->file, "SELECT sum(length(ids)) FROM hashes", "");
  if (session_expects(kept, size / HASH_ID_SIZE < UINT32_MAX - DATABASE_MAX_ACCOUNTS))
    kept->last_number = (uint32_t)(size / HASH_ID_SIZE);
}

sqlite3_stmt *session_weak_rows(session *kept) {
  return sql_query(
      &kept->file,
      "SELECT hash, rank, origin, password_group, password, device, unconfirmed, searches FROM weak", "");
}

bool session_next_weak(session *kept, sqlite3_stmt *rows, uint32_t *number, outcome *result) {
  if (!sql_next(&kept->file, rows) || !session_expects(kept, sql_number(rows, 0) <= kept->last_number))
    return false;
  *number = (uint32_t)sql_number(rows, 0);
  *result = (outcome){.guesses = sql_number(rows, 1),
                      .origin = (uint8_t)smaller(sql_number(rows, 2), BRINE_ORIGIN_POTFILE),
                      .password_group = (uint32_t)smaller(sql_number(rows, 3), DATABASE_MAX_ACCOUNTS),
                      .password = (const uint8_t *)session_text(kept, rows, 4),
                      .password_size = (uint32_t)sql_bytes(rows, 4).size,
                      .device = session_text(kept, rows, 5),
                      .unconfirmed = sql_number(rows, 6),
                      .searches = (uint8_t)sql_number(rows, 7),
                      .weak = true,
                      .known_before = true};
  kept->last_group = (uint32_t)larger(kept->last_group, result->password_group);
  return true;
}

/* Fills in `numbers`, and the other way round, `hash_of`: the audit's hash plus one. */
static void match_ids(session *kept, const uint8_t *ids, const lookup *by_id, uint32_t *hash_of) {
  sqlite3_stmt *rows = sql_query(&kept->file, "SELECT first, ids FROM hashes ORDER BY first", "");
  uint32_t number = 1;
  while (sql_next(&kept->file, rows) && session_expects(kept, sql_number(rows, 0) == number)) {
    for (bytes rest = sql_bytes(rows, 1); rest.size >= HASH_ID_SIZE && number <= kept->last_number;
         number++) {
      uint32_t hash;
      for (lookup_search search = lookup_start(by_id, digest_mark(rest)); lookup_next(&search, &hash);) {
        if (memcmp(rest.data, ids + (size_t)hash * HASH_ID_SIZE, HASH_ID_SIZE) == 0) {
          kept->numbers[hash] = number;
          hash_of[number] = hash + 1;
        }
      }
      rest = bytes_after(rest, HASH_ID_SIZE);
    }
  }
}

static void mark_weak(session *kept, const uint32_t *hash_of) {
  uint32_t number;
  outcome result;
  for (sqlite3_stmt *rows = session_weak_rows(kept); session_next_weak(kept, rows, &number, &result);)
    if (hash_of[number] > 0)
      kept->audit->db.hashes.items[hash_of[number] - 1].result = result;
}

void session_recognise_hashes(session *kept) {
  session_count_hashes(kept);
  if (kept->last_number == 0)
    return;
  const database *db = &kept->audit->db;
  uint8_t *ids = calloc(db->hashes.count + 1, HASH_ID_SIZE);
  uint32_t *hash_of = calloc((size_t)kept->last_number + 1, sizeof *hash_of);
  lookup by_id = {};
  bool listed = ids && hash_of;
  for (uint32_t hash = 0; listed && hash < db->hashes.count; hash++) {
    uint8_t *id = ids + (size_t)hash * HASH_ID_SIZE;
    hash_id(&db->hashes.items[hash].spec, id);
    listed = lookup_add(&by_id, digest_mark((bytes){id, HASH_ID_SIZE}), hash);
  }
  if (session_needs(kept, listed)) {
    match_ids(kept, ids, &by_id, hash_of);
    mark_weak(kept, hash_of);
  }
  lookup_free(&by_id);
  free(hash_of);
  free(ids);
}

void session_save_weak(session *kept, uint32_t hash, const outcome *result) {
  const uint64_t number = session_hash_number(kept, hash);
  const bytes password = {kept->keeps_passwords ? result->password : nullptr, result->password_size};
  sql_run(&kept->file,
          "INSERT INTO weak VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (hash) DO UPDATE SET"
          " rank = iif(password IS NULL OR ?5 IS NOT NULL, ?2, rank), origin = ?3, password_group = ?4,"
          " password = coalesce(?5, password), device = ?6, unconfirmed = ?7, searches = ?8",
          "iiiibtii", number, password.data ? result->guesses : blurred_rank(result->guesses),
          (uint64_t)result->origin, (uint64_t)result->password_group, password, result->device,
          (uint64_t)result->unconfirmed, (uint64_t)result->searches);
}
