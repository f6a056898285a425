/* The last run's accounts: for `brine report`, and to tell what has changed since. */
#include "policy/policy.h"
#include "session/tables.h"

/* What `was_weak` holds. */
enum { NO_EARLIER_RUN, WAS_NOT_WEAK, WAS_WEAK };

/* A record has these numbers, then the name, the reason and the scheme. */
enum {
  INPUT,
  LINE,
  VERDICT,
  LOCKED,
  FINDINGS,
  EARLIER,
  HASH,
  ALGORITHM,
  VARIANT,
  VERSION,
  ITERATIONS,
  MEMORY_KIB,
  LANES,
  NUMBER_COUNT
};

static const char *name_of(const scheme *kind) {
  return kind ? scheme_name(kind) : nullptr;
}

static void pack_account(packer *into, const saved_account *saved, const account *before) {
  const account *entry = &saved->entry;
  const hash_spec *costs = &saved->costs;
  const uint64_t numbers[NUMBER_COUNT] = {[INPUT] = entry->input,
                                          [LINE] = entry->line,
                                          [VERDICT] = entry->verdict,
                                          [LOCKED] = entry->locked,
                                          [FINDINGS] = entry->findings,
                                          [EARLIER] = saved->was_weak,
                                          [HASH] = saved->number,
                                          [ALGORITHM] = costs->algorithm,
                                          [VARIANT] = costs->variant,
                                          [VERSION] = costs->version,
                                          [ITERATIONS] = costs->iterations,
                                          [MEMORY_KIB] = costs->memory_kib,
                                          [LANES] = costs->lanes};
  pack_numbers(into, numbers, NUMBER_COUNT);
  pack_text(into, entry->name, before->name);
  pack_text(into, entry->reason, before->reason);
  pack_text(into, name_of(entry->scheme), name_of(before->scheme));
}

/* `saved` holds the record before. */
static bool unpack_account(const session *kept, unpacker *from, saved_account *saved) {
  uint64_t numbers[NUMBER_COUNT];
  unpack_numbers(from, numbers, NUMBER_COUNT);
  account entry = {.input = (uint32_t)numbers[INPUT],
                   .line = (uint32_t)numbers[LINE],
                   .verdict = (uint8_t)numbers[VERDICT],
                   .locked = numbers[LOCKED],
                   .findings = (uint8_t)numbers[FINDINGS],
                   .scheme = saved->entry.scheme,
                   .hash = NO_HASH};
  entry.name = unpack_text(from, saved->entry.name);
  entry.reason = unpack_text(from, saved->entry.reason);
  const char *scheme_text = unpack_text(from, name_of(entry.scheme));
  if (scheme_text != name_of(entry.scheme))
    entry.scheme = scheme_text ? scheme_named(scheme_text) : nullptr;
  *saved = (saved_account){.entry = entry,
                           .number = (uint32_t)numbers[HASH],
                           .costs = {.algorithm = (uint8_t)numbers[ALGORITHM],
                                     .variant = (uint8_t)numbers[VARIANT],
                                     .version = (uint8_t)numbers[VERSION],
                                     .iterations = (uint32_t)numbers[ITERATIONS],
                                     .memory_kib = (uint32_t)numbers[MEMORY_KIB],
                                     .lanes = (uint32_t)numbers[LANES]},
                           .was_weak = (uint8_t)numbers[EARLIER]};
  return !from->failed && numbers[VERDICT] < BRINE_VERDICT_COUNT && numbers[HASH] <= kept->last_number &&
         (numbers[HASH] == 0 || entry.scheme);
}

void session_each_account(session *kept,
                          void (*each)(session *kept, const saved_account *saved, void *context),
                          void *context) {
  sqlite3_stmt *rows = sql_query(&kept->file, "SELECT records FROM accounts ORDER BY page", "");
  while (sql_next(&kept->file, rows)) {
    saved_account saved = {};
    for (unpacker from = {.rest = sql_bytes(rows, 0)}; from.rest.size > 0 && !kept->file.failed;)
      if (session_expects(kept, unpack_account(kept, &from, &saved)))
        each(kept, &saved, context);
  }
}

/* The accounts that were weak in the last full report. */
typedef struct {
  bool exists, last_run_finished;
  bool *weak_hashes; /* by number */
  lookup by_key;
  ARRAY(uint64_t) keys;
} baseline;

/* An export's file name may change each night, so its place among the inputs stands for it. */
static uint64_t account_key(const saved_account *saved) {
  return saved->entry.name ? lookup_code(bytes_of(saved->entry.name), saved->entry.input) : saved->number;
}

/* A run that did not finish has shown nobody a full report, so its own baseline stays. */
static void add_to_baseline(session *kept, const saved_account *saved, void *context) {
  baseline *before = context;
  before->exists |= before->last_run_finished || saved->was_weak != NO_EARLIER_RUN;
  const bool is_weak = saved->entry.verdict == BRINE_NO_PASSWORD || before->weak_hashes[saved->number];
  if (before->last_run_finished ? is_weak : saved->was_weak == WAS_WEAK)
    session_needs(kept,
                  array_push(&before->keys, account_key(saved)) &&
                      lookup_add(&before->by_key, account_key(saved), (uint32_t)before->keys.count - 1));
}

static void read_baseline(session *kept, baseline *before) {
  before->last_run_finished = sql_run(&kept->file, "SELECT finished FROM run", "");
  bool *weak_hashes = calloc((size_t)kept->last_number + 1, sizeof *weak_hashes);
  if (!session_needs(kept, weak_hashes))
    return;
  sqlite3_stmt *rows = sql_query(&kept->file, "SELECT hash FROM weak", "");
  while (sql_next(&kept->file, rows) && session_expects(kept, sql_number(rows, 0) <= kept->last_number))
    weak_hashes[sql_number(rows, 0)] = true;
  before->weak_hashes = weak_hashes;
  session_each_account(kept, add_to_baseline, before);
  free(weak_hashes);
}

static uint8_t was_weak(const baseline *before, uint64_t key) {
  uint32_t at;
  for (lookup_search search = lookup_start(&before->by_key, key); lookup_next(&search, &at);)
    if (before->keys.items && before->keys.items[at] == key)
      return WAS_WEAK;
  return before->exists ? WAS_NOT_WEAK : NO_EARLIER_RUN;
}

static void save_page(session *kept, uint64_t page, const baseline *before, packer *packed) {
  const database *db = &kept->audit->db;
  packed->page.count = 0;
  account previous = {};
  for (size_t i = page * PAGE_RECORDS; i < (page + 1) * PAGE_RECORDS && i < db->accounts.count; i++) {
    saved_account saved = {.entry = db->accounts.items[i]};
    if (saved.entry.hash != NO_HASH) {
      saved.number = session_hash_number(kept, saved.entry.hash);
      saved.costs = db->hashes.items[saved.entry.hash].spec;
    }
    saved.was_weak = was_weak(before, account_key(&saved));
    session_needs(kept, array_push(&kept->was_weak, saved.was_weak));
    pack_account(packed, &saved, &previous);
    previous = saved.entry;
  }
  if (session_needs(kept, !packed->failed))
    sql_run(&kept->file, "INSERT INTO accounts VALUES (?, ?)", "ib", page, byte_array_view(&packed->page));
  session_write_hashes(kept);
}

static void save_inputs(session *kept) {
  const database *db = &kept->audit->db;
  sql_run(&kept->file, "DELETE FROM inputs", "");
  for (uint64_t i = 0; i < db->inputs.count; i++) {
    const brine_input *input = &db->inputs.items[i];
    sql_run(&kept->file, "INSERT INTO inputs VALUES (?, ?, ?, ?, ?, ?, ?)", "ittttit", i, input->name,
            input->format, input->account_field, input->hash_field, (uint64_t)input->other_hashes,
            input->other_fields);
  }
}

static void save_advice(session *kept) {
  const policy *rules = kept->audit->policy;
  sql_run(&kept->file, "DELETE FROM advice", "");
  if (!rules)
    return;
  static const char insert[] = "INSERT INTO advice VALUES (?, ?)";
  sql_run(&kept->file, insert, "tt", "scheme", rules->scheme_advice);
  sql_run(&kept->file, insert, "tt", "salt", rules->salt_advice);
  for (size_t i = 0; i < SCHEME_COUNT; i++)
    if (rules->rules[i].choice_count > 0)
      sql_run(&kept->file, insert, "tt", scheme_name(&schemes[i]), rules->rules[i].cost_advice);
}

void session_save_accounts(session *kept) {
  baseline before = {};
  read_baseline(kept, &before);
  save_inputs(kept);
  save_advice(kept);
  sql_run(&kept->file, "DELETE FROM accounts", "");
  packer packed = {};
  for (uint64_t page = 0; page * PAGE_RECORDS < kept->audit->db.accounts.count && !kept->file.failed;
       page++) {
    save_page(kept, page, &before, &packed);
    /* Tens of millions of accounts take seconds. */
    if (kept->audit->cancelled)
      sql_fail(&kept->file, "interrupted");
  }
  free(packed.page.items);
  lookup_free(&before.by_key);
  free(before.keys.items);
}

void session_mark_changes(session *kept) {
  database *db = &kept->audit->db;
  for (size_t i = 0; i < kept->was_weak.count && i < db->accounts.count; i++) {
    account *entry = &db->accounts.items[i];
    const brine_verdict verdict = account_verdict(db, entry);
    if (kept->was_weak.items[i] == WAS_WEAK && (verdict == BRINE_SURVIVED || verdict == BRINE_DISABLED))
      entry->change = BRINE_FIXED;
    else if (kept->was_weak.items[i] == WAS_NOT_WEAK &&
             (verdict == BRINE_WEAK || verdict == BRINE_NO_PASSWORD))
      entry->change = BRINE_NEWLY_WEAK;
  }
}
