#include "database/database.h"

#include "base/error.h"
#include "base/number.h"

#include <malloc.h>

brine_input *database_add_input(database *db, const char *name, brine_error *error) {
  const char *copy = arena_copy(&db->text, bytes_of(name));
  if (!copy || !array_push(&db->inputs, (brine_input){.name = copy})) {
    fail_memory(error);
    return nullptr;
  }
  return &db->inputs.items[db->inputs.count - 1];
}

void database_drop_input(database *db, size_t hash_count) {
  db->accounts.count -= db->inputs.items[--db->inputs.count].accounts;
  db->hashes.count = hash_count;
}

static uint64_t hash_code(const hash_spec *hash) {
  return lookup_code(hash->digest, hash_work_code(hash));
}

static uint32_t find_by_code(const database *db, const hash_spec *hash, uint64_t code) {
  uint32_t index;
  for (lookup_search search = lookup_start(&db->hash_lookup, code); lookup_next(&search, &index);) {
    const hash_spec *other = &db->hashes.items[index].spec;
    /* The lookup still lists the hashes of a dropped input. */
    if (index < db->hashes.count && bytes_equal(hash->digest, other->digest) && hash_same_work(hash, other))
      return index;
  }
  return NO_HASH;
}

static bool lies_within(bytes part, bytes field) {
  return (uintptr_t)part.data - (uintptr_t)field.data < field.size;
}

/* A part that lies within the field shares the field's copy, if there is one. */
static bool keep_bytes(database *db, bytes *text, bytes field, const char *copy) {
  if (copy && lies_within(*text, field))
    text->data = (const uint8_t *)copy + (text->data - field.data);
  else
    text->data = (const uint8_t *)(text->size > 0 ? arena_copy(&db->text, *text) : "");
  return text->data;
}

static bool keep_hash(database *db, hash_spec hash, const password_field *field, uint32_t *index) {
  const uint64_t code = hash_code(&hash);
  *index = find_by_code(db, &hash, code);
  if (*index != NO_HASH)
    return true;
  *index = (uint32_t)db->hashes.count;
  /* Only what can be found is kept: any other field may be a password in clear. */
  const bool has_text = field->form == FORM_TEXT && hash.algorithm != ALGORITHM_NONE;
  const bytes whole = field->parts[0];
  const bool is_shared = lies_within(hash.digest, whole);
  const char *text = has_text ? arena_copy(is_shared ? &db->text : &db->spellings, whole) : nullptr;
  const char *shared = is_shared ? text : nullptr;
  return (text || !has_text) && keep_bytes(db, &hash.salt, whole, shared) &&
         keep_bytes(db, &hash.extra, whole, shared) && keep_bytes(db, &hash.digest, whole, shared) &&
         array_push(&db->hashes, (stored_hash){.spec = hash, .text = text}) &&
         lookup_add(&db->hash_lookup, code, *index);
}

static brine_verdict verdict_as_read(field_kind kind, const record *row) {
  switch (kind) {
  case FIELD_HASH:
    return BRINE_UNTESTED;
  case FIELD_EMPTY:
    return row->empty_opens ? BRINE_NO_PASSWORD : BRINE_DISABLED;
  case FIELD_DISABLED:
    return BRINE_DISABLED;
  case FIELD_UNSUPPORTED:
    return BRINE_UNSUPPORTED;
  default:
    return BRINE_MALFORMED;
  }
}

bool database_add(database *db, const record *row, brine_error *error) {
  brine_input *input = &db->inputs.items[db->inputs.count - 1];
  if (db->accounts.count == DATABASE_MAX_ACCOUNTS || row->line > UINT32_MAX)
    return fail(error, "%s: an audit holds at most %d accounts, from files of at most %u lines", input->name,
                DATABASE_MAX_ACCOUNTS, UINT32_MAX);

  parsed_field parsed = {.kind = FIELD_MALFORMED, .reason = row->damage};
  arena_reset(&db->scratch);
  if (!row->damage && !scheme_parse(&row->password, &db->scratch, &parsed))
    return fail_memory(error);

  account added = {.reason = parsed.reason,
                   .scheme = parsed.scheme,
                   .input = (uint32_t)db->inputs.count - 1,
                   .line = (uint32_t)row->line,
                   .hash = NO_HASH,
                   .verdict = (uint8_t)verdict_as_read(parsed.kind, row),
                   .locked = parsed.locked};
  const bool has_hash = parsed.kind == FIELD_HASH || (parsed.kind == FIELD_UNSUPPORTED && parsed.scheme);
  if (row->name.data)
    added.name = arena_copy(&db->text, row->name);
  if (row->about.size > 0)
    added.about = arena_copy(&db->text, row->about);
  if ((row->name.data && !added.name) || (row->about.size > 0 && !added.about) ||
      (has_hash && !keep_hash(db, parsed.hash, &row->password, &added.hash)) ||
      !array_push(&db->accounts, added))
    return fail_memory(error);
  input->accounts++;
  return true;
}

void database_seal(database *db, bool keep_spellings) {
  lookup_free(&db->hash_lookup);
  if (keep_spellings)
    return;
  for (size_t i = 0; i < db->hashes.count; i++)
    db->hashes.items[i].text = nullptr;
  arena_free(&db->spellings);
  /* Its chunks lie between others, where the run's large arrays could not use them. */
  malloc_trim(0);
}

bool database_count_groups(database *db) {
  uint32_t last_group = 0;
  for (size_t i = 0; i < db->hashes.count; i++)
    last_group = (uint32_t)larger(last_group, db->hashes.items[i].result.password_group);
  uint32_t *accounts = calloc((size_t)last_group + 1, sizeof *accounts);
  if (!accounts)
    return false;
  for (size_t i = 0; i < db->accounts.count; i++)
    if (db->accounts.items[i].hash != NO_HASH)
      accounts[db->hashes.items[db->accounts.items[i].hash].result.password_group]++;
  for (size_t i = 0; i < db->hashes.count; i++) {
    outcome *result = &db->hashes.items[i].result;
    result->shares_password = result->password_group != 0 && accounts[result->password_group] > 1;
  }
  free(accounts);
  return true;
}

void database_free(database *db) {
  free(db->inputs.items);
  free(db->accounts.items);
  free(db->hashes.items);
  lookup_free(&db->hash_lookup);
  arena_free(&db->text);
  arena_free(&db->spellings);
  arena_free(&db->scratch);
  *db = (database){};
}
