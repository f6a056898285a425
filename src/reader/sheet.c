#include "reader/sheet.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>

/* Rows whose password column is known pass through a window that fits a cache. Others wait for
 * evidence, for at least half of the long window. */
#define SHORT_WINDOW (128 * KIB)
#define LONG_WINDOW (32 * MIB)

#define LONGEST_LABEL 160
#define MOST_LABELS 8

/* ---- Tables and columns ---- */

static void *new_part(sheet *to, size_t size, bytes *name) {
  if (to->tables.count + to->columns.count == SHEET_MAX_COLUMNS) {
    error_set(to->job->error, "%s: has more than %d different columns or keys, which is the limit",
              to->job->name, SHEET_MAX_COLUMNS);
    return nullptr;
  }
  name->data = (const uint8_t *)arena_copy(&to->names, *name);
  void *part = nullptr;
  if (name->data && array_reserve(&to->tables, 1) && array_reserve(&to->columns, 1))
    part = calloc(1, size);
  if (!part)
    fail_memory(to->job->error);
  return part;
}

sheet_table *sheet_find_table(sheet *to, bytes name) {
  const uint64_t code = lookup_code(name, 0);
  uint32_t index;
  for (lookup_search search = lookup_start(&to->table_lookup, code); lookup_next(&search, &index);)
    if (bytes_equal(to->tables.items[index]->name, name))
      return to->tables.items[index];

  sheet_table *added = new_part(to, sizeof *added, &name);
  if (!added)
    return nullptr;
  *added = (sheet_table){.name = name, .number = (uint32_t)to->tables.count};
  to->tables.items[to->tables.count++] = added;
  return lookup_add(&to->table_lookup, code, added->number) || fail_memory(to->job->error) ? added : nullptr;
}

static const char *new_label(sheet *to, const column *field) {
  const char *owner = to->kind == SHEET_DUMP ? (const char *)field->table->name.data : "";
  const char *dot = *owner ? "." : "";
  char label[LONGEST_LABEL];
  if (field->name.size > 0)
    snprintf(label, sizeof label, "%s%s%s", owner, dot, (const char *)field->name.data);
  else
    snprintf(label, sizeof label, "%s%s%s%" PRIu32, owner, dot, *owner ? "" : "column ", field->position);
  return arena_copy(&to->names, bytes_of(label));
}

static bool is_named_by(const char *option, const column *field) {
  if (option && text_is_number(bytes_of(option)))
    return field->position > 0 && strtoull(option, nullptr, 10) == field->position;
  return option_means(option, bytes_of(field->label));
}

column *sheet_find_column(sheet *to, sheet_table *owner, bytes name, uint32_t position) {
  const uint64_t code = lookup_code(name, (uint64_t)owner->number << 32 | position);
  uint32_t index;
  for (lookup_search search = lookup_start(&to->column_lookup, code); lookup_next(&search, &index);) {
    column *other = to->columns.items[index];
    if (other->table == owner && other->position == position && bytes_equal(other->name, name))
      return other;
  }

  column *added = new_part(to, sizeof *added, &name);
  if (!added)
    return nullptr;
  *added = (column){.table = owner, .name = name, .position = position, .role = role_of(name)};
  added->may_be_password =
      (added->role == ROLE_SECRET || added->role == ROLE_HASH) && ends_like_password(name);
  added->may_be_name = name.size == 0 || ends_like_name(name);
  added->is_foreign = to->kind == SHEET_DOCUMENT && path_is_foreign(name);
  added->label = new_label(to, added);
  to->columns.items[to->columns.count++] = added;
  if (!added->label || !lookup_add(&to->column_lookup, code, (uint32_t)to->columns.count - 1)) {
    fail_memory(to->job->error);
    return nullptr;
  }
  added->named_hash = is_named_by(to->job->hash_field, added);
  added->named_account = is_named_by(to->job->account_field, added);
  to->has_hash_field |= added->named_hash;
  to->has_account_field |= added->named_account;
  owner->is_gitea |= added->role == ROLE_GITEA_ALGORITHM;
  return added;
}

bool sheet_declare(sheet *to, sheet_table *owner, layout *order, bytes name) {
  column *field = sheet_find_column(to, owner, name, (uint32_t)order->count + 1);
  return field && (array_push(order, field) || fail_memory(to->job->error));
}

/* ---- The window ---- */

static bool judge_columns(sheet *from, bool is_last) {
  const reading *job = from->job;
  const circumstances given = {.hash_is_named = job->hash_field,
                               .account_is_named = job->account_field,
                               .table_is_alone =
                                   from->kind == SHEET_ONE_TABLE || (is_last && from->tables_with_rows == 1)};
  const uint64_t ranked = ++from->windows, claimed = ++from->windows;
  for (size_t i = 0; i < from->cells.count; i++) {
    column *field = from->cells.items[i].column;
    if (field->judged_in != ranked)
      column_rank(field, given);
    field->judged_in = ranked;
  }
  for (size_t i = 0; i < from->cells.count; i++) {
    column *field = from->cells.items[i].column;
    if (field->judged_in == claimed)
      continue;
    field->judged_in = claimed;
    column_claim(field, given);
    if (field->claim != CLAIM_NONE && field->table->passed_over)
      return fail(job->error,
                  "%s: the first hash in %s comes after too many rows with none; use --hash-field", job->name,
                  field->label);
    if (field->named_account && (field->claim > CLAIM_LAST_RESORT || field->role == ROLE_PASSWORD))
      return fail(job->error, "%s: %s holds passwords, so it cannot be the --account-field", job->name,
                  field->label);
  }
  return true;
}

static bool empty_window(sheet *from, bool is_last) {
  if (!judge_columns(from, is_last))
    return false;
  for (size_t i = 0; i < from->rows.count; i++)
    if (!sheet_take_row(from, &from->rows.items[i]))
      return false;
  from->rows.count = from->cells.count = from->window_size = 0;
  from->has_unsettled_rows = false;
  arena_reset(&from->values);
  return true;
}

static bool window_is_full(const sheet *to, const sheet_table *next) {
  if (!to->has_unsettled_rows)
    return to->window_size >= SHORT_WINDOW;
  if (to->kind == SHEET_DOCUMENT && to->job->hash_field &&
      !to->has_hash_field) /* the key may yet turn up in any table */
    return false;
  return to->window_size >= (next && !next->has_rows ? LONG_WINDOW / 2 : LONG_WINDOW);
}

bool sheet_start_row(sheet *to, sheet_row row) {
  sheet_table *owner = row.table;
  if (window_is_full(to, owner) && !empty_window(to, false))
    return false;
  if (owner) {
    to->tables_with_rows += !owner->has_rows;
    owner->has_rows = true;
    to->has_unsettled_rows |= owner->claim == CLAIM_NONE;
  }
  to->window_size += sizeof(sheet_row);
  row.first_cell = to->cells.count;
  /* Even a row with no cells points among them. */
  return (array_reserve(&to->cells, 1) && array_push(&to->rows, row)) || fail_memory(to->job->error);
}

bool sheet_put(sheet *to, column *field, bytes value) {
  value = value.size > SHEET_LONGEST_VALUE ? bytes_of("(too long)") : text_trim(value);
  column_sample(field, value);
  value.data = (const uint8_t *)arena_copy(&to->values, value);
  if (!value.data || !array_push(&to->cells, (cell){field, value}))
    return fail_memory(to->job->error);
  to->rows.items[to->rows.count - 1].cell_count++;
  to->window_size += sizeof(cell) + value.size;
  return true;
}

void sheet_damage_row(sheet *to, const char *damage) {
  if (to->rows.count > 0)
    to->rows.items[to->rows.count - 1].damage = damage;
}

bool sheet_pass_line(sheet *to, uint64_t number, bytes line) {
  const sheet_row lost = {.line = number,
                          .damage = "the line is not of the file's format; were files joined?"};
  return !is_account_line(line) || sheet_start_row(to, lost);
}

bool sheet_add_row(sheet *to, sheet_row row, layout *order, const field_list *fields) {
  if (!sheet_start_row(to, row))
    return false;
  for (size_t i = 0; i < fields->count; i++)
    if ((i == order->count && !sheet_declare(to, row.table, order, bytes_of(""))) ||
        !sheet_put(to, order->items[i], fields->items[i]))
      return false;
  return true;
}

bool sheet_push_field(const reading *job, field_list *fields, uint64_t line, bytes value) {
  if (fields->count == SHEET_MAX_FIELDS)
    return fail(job->error, "%s: line %" PRIu64 " has more than %d fields, which is the limit", job->name,
                line, SHEET_MAX_FIELDS);
  return array_push(fields, value) || fail_memory(job->error);
}

/* ---- The end ---- */

static bool list_labels(sheet *from, column_gift gift, const char **list) {
  const char *seen[MOST_LABELS];
  char text[MOST_LABELS * (LONGEST_LABEL + 2) + 8], *end = text;
  size_t count = 0;
  for (size_t i = 0; i < from->columns.count; i++) {
    const column *field = from->columns.items[i];
    bool is_new = field->gave[gift];
    for (size_t k = 0; k < count && is_new; k++)
      is_new = strcmp(seen[k], field->label) != 0;
    if (!is_new)
      continue;
    end = stpcpy(stpcpy(end, count > 0 ? ", " : ""), count < MOST_LABELS ? field->label : "...");
    if (count == MOST_LABELS)
      break;
    seen[count++] = field->label;
  }
  *list = count > 0 ? arena_copy(&from->job->db->text, bytes_of(text)) : nullptr;
  return count == 0 || *list || fail_memory(from->job->error);
}

static bool describe(sheet *from) {
  const reading *job = from->job;
  if (job->hash_field && !from->has_hash_field)
    return fail(job->error, "%s: has no column '%s'; check --hash-field", job->name, job->hash_field);
  if (job->account_field && !from->has_account_field)
    return fail(job->error, "%s: has no column '%s'; check --account-field", job->name, job->account_field);
  if (!list_labels(from, GIFT_PASSWORD, &job->about->hash_field) ||
      !list_labels(from, GIFT_ACCOUNT, &job->about->account_field) ||
      !list_labels(from, GIFT_OTHER_HASH, &job->about->other_fields))
    return false;
  if (!job->about->hash_field && job->about->other_fields)
    return fail(job->error, "%s: read as %s, it has hashes only within other text or as tokens, in %s",
                job->name, job->about->format, job->about->other_fields);
  if (from->tables_with_rows > 0 && !job->about->hash_field)
    return fail(job->error, "%s: read as %s, no column holds password hashes; name one with --hash-field",
                job->name, job->about->format);
  return true;
}

bool sheet_finish(sheet *to, bool ok) {
  ok = ok && empty_window(to, true) && describe(to);
  for (size_t i = 0; i < to->tables.count; i++) {
    free(to->tables.items[i]->declared.items);
    free(to->tables.items[i]);
  }
  for (size_t i = 0; i < to->columns.count; i++)
    free(to->columns.items[i]);
  free(to->tables.items);
  free(to->columns.items);
  lookup_free(&to->table_lookup);
  lookup_free(&to->column_lookup);
  arena_free(&to->names);
  free(to->rows.items);
  free(to->cells.items);
  arena_free(&to->values);
  free(to->about.items);
  free(to->decoded.items);
  return ok;
}
