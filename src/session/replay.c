/* brine_read_session: an audit as a session's last run left it. */
#include "base/error.h"
#include "policy/policy.h"
#include "session/tables.h"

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
    for (bytes rest = sql_bytes(row, 5); rest.size > 0;) {
      const char *name = arena_copy(&audit->db.text, bytes_split(&rest, ','));
      session_needs(kept, name && array_push(&audit->devices, name));
    }
  }
}

static void read_inputs(session *kept) {
  sqlite3_stmt *rows =
      sql_query(&kept->file,
                "SELECT coalesce(name, ''), format, account_field, hash_field, other_hashes, other_fields"
                " FROM inputs ORDER BY number",
                "");
  while (sql_next(&kept->file, rows)) {
    const brine_input input = {session_text(kept, rows, 0),         session_text(kept, rows, 1),
                               session_text(kept, rows, 2),         session_text(kept, rows, 3),
                               .other_hashes = sql_number(rows, 4), session_text(kept, rows, 5)};
    session_needs(kept, array_push(&kept->audit->db.inputs, input));
  }
}

/* Of the policy, a report needs only the sentences. */
static void read_advice(session *kept) {
  policy *rules = calloc(1, sizeof *rules);
  if (!session_needs(kept, rules))
    return;
  free((void *)kept->audit->policy);
  kept->audit->policy = rules;
  sqlite3_stmt *rows = sql_query(&kept->file, "SELECT topic, sentence FROM advice", "");
  while (sql_next(&kept->file, rows)) {
    const char *topic = session_text(kept, rows, 0), *sentence = session_text(kept, rows, 1);
    if (!session_expects(kept, topic && sentence))
      return;
    const scheme *kind = scheme_named(topic);
    if (kind)
      snprintf(rules->rules[kind - schemes].cost_advice, sizeof rules->rules->cost_advice, "%s", sentence);
    else if (strcmp(topic, "salt") == 0)
      snprintf(rules->salt_advice, sizeof rules->salt_advice, "%s", sentence);
    else if (strcmp(topic, "scheme") == 0)
      snprintf(rules->scheme_advice, sizeof rules->scheme_advice, "%s", sentence);
  }
}

/* By the hashes' numbers. */
static outcome *read_outcomes(session *kept) {
  outcome *outcomes = calloc((size_t)kept->last_number + 1, sizeof *outcomes);
  if (!session_needs(kept, outcomes))
    return nullptr;
  session_read_progress(kept);
  for (size_t i = 0; i < kept->progress.count && i <= kept->last_number; i++) {
    const progress_record *entry = &kept->progress.items[i];
    outcomes[i] = (outcome){.guesses = entry->tested, .device = entry->device, .reason = entry->reason};
  }
  uint32_t number;
  outcome weak;
  for (sqlite3_stmt *rows = session_weak_rows(kept); session_next_weak(kept, rows, &number, &weak);)
    outcomes[number] = weak;
  return outcomes;
}

/* Each account gets a hash of its own, which has only its costs. */
static void add_account(session *kept, const saved_account *saved, void *context) {
  const outcome *outcomes = context;
  database *db = &kept->audit->db;
  account entry = saved->entry;
  if (!session_expects(kept, entry.input < db->inputs.count))
    return;
  entry.name = session_copy(kept, entry.name, nullptr);
  entry.reason = session_copy(kept, entry.reason, nullptr);
  if (saved->number > 0) {
    entry.hash = (uint32_t)db->hashes.count;
    session_needs(kept, array_push(&db->hashes,
                                   (stored_hash){.spec = saved->costs, .result = outcomes[saved->number]}));
  }
  db->inputs.items[entry.input].accounts++;
  session_needs(kept, array_push(&db->accounts, entry) && array_push(&kept->was_weak, saved->was_weak));
}

static void read_accounts(session *kept) {
  session_count_hashes(kept);
  outcome *outcomes = read_outcomes(kept);
  if (outcomes)
    session_each_account(kept, add_account, outcomes);
  free(outcomes);
  if (kept->audit->db.accounts.count == 0)
    sql_fail(&kept->file, "it holds no run");
  if (!kept->file.failed) {
    session_mark_changes(kept);
    session_needs(kept, database_count_groups(&kept->audit->db));
  }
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
    read_advice(&kept);
    read_accounts(&kept);
    read = session_commit(&kept, error);
  }
  if (!read)
    database_free(&audit->db);
  session_close(&kept);
  return read;
}
