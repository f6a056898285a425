/* From one row of a sheet to accounts. Each row takes the best of its own fields that has a value,
 * so one with no login is known by its e-mail address. */
#include "base/error.h"
#include "base/text.h"
#include "reader/sheet.h"

#include <inttypes.h>
#include <sodium.h>

/* Each of a row's passwords gets a copy of its name and description, so these bound the memory. */
#define MOST_PASSWORDS 100
#define LONGEST_DESCRIPTION 1024

typedef struct {
  const cell *cells;
  size_t count;
  const cell *password, *account; /* NULL if the row has none with a value */
  const cell *salt, *gitea_algorithm, *keycloak_parameters, *type;
  const cell *stray; /* a hash outside the password's columns */
  bool has_password_field;
} picked;

static bool may_hold_password(const column *field) {
  return field->claim == field->table->claim || (field->claim != CLAIM_NONE && field->role == ROLE_PASSWORD);
}

/* A column that we cannot name might hold anything, so only the table's choice among those counts. */
static bool may_name_account(const column *field) {
  const sheet_table *owner = field->table;
  /* Beside a `share_password`, a `code` may be another secret. */
  const bool is_doubtful = owner->claim == CLAIM_LAST_RESORT && owner->password->may_be_password &&
                           field->rank == RANK_WORDS && !field->may_be_name;
  return field->rank != RANK_NONE &&
         ((field == owner->account && !is_doubtful) || field->named_account || role_is_identity(field->role));
}

static bool pick_password(const reading *job, const sheet_row *row, picked *found, const cell *next) {
  const cell *best = found->password;
  if (!best || next->column->claim > best->column->claim) {
    found->password = next;
    return true;
  }
  if (next->column->claim < best->column->claim || next->column == best->column ||
      bytes_equal(next->value, best->value))
    return true;
  const hash_likeness ours = scheme_likeness(best->value), theirs = scheme_likeness(next->value);
  if (theirs > ours)
    found->password = next;
  if (theirs != ours || ours == LIKE_NOTHING)
    return true;
  return fail(job->error, "%s: line %" PRIu64 " has a hash in both %s and %s; choose one with --hash-field",
              job->name, row->line, best->column->label, next->column->label);
}

static bool is_stray_password(const reading *job, const cell *each) {
  return !job->hash_field && each->column->role != ROLE_OTHER_SECRET && scheme_holds_hash(each->value) &&
         scheme_likeness(each->value) == LIKE_HASH;
}

static bool pick(const reading *job, const sheet_row *row, picked *found) {
  for (const cell *each = found->cells; each < found->cells + found->count; each++) {
    const column *field = each->column;
    const bool is_password = row->table->claim != CLAIM_NONE && may_hold_password(field);
    found->has_password_field |= is_password;
    if (each->value.size == 0)
      continue;
    if (is_password && !pick_password(job, row, found, each))
      return false;
    if (!is_password && !found->stray && is_stray_password(job, each))
      found->stray = each;
    if (!is_password && may_name_account(field) &&
        (!found->account || field->rank > found->account->column->rank))
      found->account = each;
    if (field->role == ROLE_SALT)
      found->salt = each;
    else if (field->role == ROLE_GITEA_ALGORITHM)
      found->gitea_algorithm = each;
    else if (field->role == ROLE_KEYCLOAK_PARAMETERS)
      found->keycloak_parameters = each;
    else if (field->role == ROLE_TYPE)
      found->type = each;
  }
  return true;
}

static bool is_account(const sheet_table *owner, const picked *found) {
  if (found->keycloak_parameters && found->type && names_other_credential(found->type->value))
    return false;
  if (found->password || found->has_password_field)
    return true;
  if (!owner->is_sparse)
    return owner->claim != CLAIM_NONE;
  const column *name = found->account ? found->account->column : nullptr;
  return name && owner->claim != CLAIM_NONE &&
         (name == owner->account || name->role == ROLE_LOGIN || name->role == ROLE_EMAIL);
}

static bool describe_person(sheet *from, const picked *found) {
  from->about.count = 0;
  for (const cell *each = found->cells; each < found->cells + found->count; each++) {
    if (each == found->account || each->value.size == 0 || !column_is_personal(each->column))
      continue;
    if ((from->about.count > 0 && !array_push(&from->about, '\n')) ||
        !byte_array_append(&from->about, each->value))
      return fail_memory(from->job->error);
  }
  return true;
}

/* A binary column is exported in hexadecimal or Base64, even if it holds a hash as text. */
static bool unwrap_binary(sheet *from, bytes *value) {
  byte_array *plain = &from->decoded;
  plain->count = 0;
  if (!array_reserve(plain, value->size))
    return fail_memory(from->job->error);
  const char *text = (const char *)value->data;
  const int status = text_starts(*value, "\\x") || text_starts(*value, "0x")
                         ? sodium_hex2bin(plain->items, value->size, text + 2, value->size - 2, nullptr,
                                          &plain->count, nullptr)
                         : sodium_base642bin(plain->items, value->size, text, value->size, nullptr,
                                             &plain->count, nullptr, sodium_base64_VARIANT_ORIGINAL);
  if (status == 0 && scheme_likeness(byte_array_view(plain)) == LIKE_HASH)
    *value = byte_array_view(plain);
  return true;
}

static password_field field_of(const picked *found, bytes value) {
  if (found->keycloak_parameters)
    return (password_field){FORM_KEYCLOAK, {value, found->keycloak_parameters->value}};
  if (found->gitea_algorithm)
    return (password_field){
        FORM_GITEA, {value, found->salt ? found->salt->value : bytes_of(""), found->gitea_algorithm->value}};
  return (password_field){FORM_TEXT, {value}};
}

/* True if a row of another width than its header has lost its password field, or has it elsewhere. */
static bool is_out_of_step(const sheet_row *row, const picked *found) {
  if (row->header_fields == 0 || row->header_fields == row->cell_count ||
      (found->password && scheme_likeness(found->password->value) != LIKE_NOTHING))
    return false;
  if (!found->has_password_field || row->cell_count > row->header_fields)
    return true;
  for (size_t i = 0; i < found->count; i++)
    if (scheme_likeness(found->cells[i].value) == LIKE_HASH)
      return true;
  return false;
}

/* In such a row, a password may have slid into the account's column. */
static bool name_is_in_place(const sheet_row *row, const picked *found) {
  const uint32_t position = found->account->column->position;
  const bool starts_right = position == 1 || text_is_number(found->cells[0].value);
  return row->cell_count > 1 && position < row->table->password->position &&
         (starts_right || row->cell_count > row->header_fields);
}

static bool runs_on(const sheet_row *row, const picked *found) {
  for (size_t i = row->header_fields; row->header_fields > 0 && i < found->count; i++)
    if (&found->cells[i] != found->password && scheme_likeness(found->cells[i].value) != LIKE_NOTHING)
      return true;
  return false;
}

/* A directory entry or a list may hold several passwords for one account. */
static bool add_passwords(sheet *from, const picked *found, record *entry) {
  const reading *job = from->job;
  size_t count = 0;
  for (const cell *each = found->password; each < found->cells + found->count; each++) {
    bytes value = each->value;
    if (each->column != found->password->column || value.size == 0)
      continue;
    if (++count > MOST_PASSWORDS)
      return fail(job->error,
                  "%s: the account at line %" PRIu64 " has more than %d passwords, which is the limit",
                  job->name, entry->line, MOST_PASSWORDS);
    if (!unwrap_binary(from, &value))
      return false;
    entry->password = field_of(found, value);
    if (!database_add(job->db, entry, job->error))
      return false;
  }
  return true;
}

/* Every hash that is no account's password is counted, so that a wrong choice of column shows. */
static void count_other_hashes(const reading *job, const picked *found) {
  const cell *password = found->password;
  for (const cell *each = found->cells; each < found->cells + found->count; each++) {
    if (password && (each->column == password->column || bytes_equal(each->value, password->value)))
      continue;
    if (!scheme_holds_hash(each->value) && !column_may_hide(each->column, each->value))
      continue;
    each->column->gave[GIFT_OTHER_HASH] = true;
    job->about->other_hashes++;
  }
}

/* Drops a name that may be a password or a hash, and returns what is wrong with the row, if anything. */
static const char *check_places(const sheet_row *row, picked *found) {
  if (found->account && scheme_holds_hash(found->account->value)) {
    found->account = nullptr;
    if (!found->password || scheme_likeness(found->password->value) == LIKE_NOTHING)
      return "the hash stands in the column of account names";
  }
  if (!is_out_of_step(row, found))
    return row->damage;
  if (found->account && !name_is_in_place(row, found))
    found->account = nullptr;
  return "the row has more or fewer fields than the others";
}

bool sheet_take_row(sheet *from, const sheet_row *row) {
  const reading *job = from->job;
  record entry = {.line = row->line, .damage = row->damage};
  if (!row->table)
    return database_add(job->db, &entry, job->error);
  row->table->passed_over |= row->table->claim == CLAIM_NONE;

  picked found = {.cells = from->cells.items + row->first_cell, .count = row->cell_count};
  if (!pick(job, row, &found))
    return false;
  /* Settings and odd records keep a password where the other rows have none. */
  if (!found.password && (row->header_fields == 0 || row->header_fields == row->cell_count))
    found.password = found.stray;
  if (!is_account(row->table, &found) && !(row->damage && row->table->password)) {
    count_other_hashes(job, &found);
    return true;
  }
  entry.damage = check_places(row, &found);
  const bool has_run_on = !entry.damage && runs_on(row, &found);
  if (!entry.damage && !has_run_on)
    count_other_hashes(job, &found);
  if (found.account) {
    found.account->column->gave[GIFT_ACCOUNT] = true;
    entry.name = bytes_first(found.account->value, LONGEST_DESCRIPTION);
  }
  if (!describe_person(from, &found))
    return false;
  entry.about = bytes_first(byte_array_view(&from->about), LONGEST_DESCRIPTION);

  (found.password ? found.password->column : row->table->password)->gave[GIFT_PASSWORD] = true;
  if (found.password ? !add_passwords(from, &found, &entry) : !database_add(job->db, &entry, job->error))
    return false;
  return !has_run_on || add_run_on_account(job, row->line);
}
