/* SQL dumps. CREATE TABLE names columns, INSERT and COPY give rows, and other statements are only
 * searched for passwords. Nothing is evaluated. */
#include "base/error.h"
#include "base/text.h"
#include "reader/sheet.h"
#include "reader/sql_lexer.h"

#include <inttypes.h>

typedef struct {
  sheet sheet;
  sql_lexer tokens;
  layout listed; /* the columns that the statement names */
  byte_array name, role;
  field_list fields;
  arena values;
} dump;

bool sql_recognise(bytes head) {
  static const char *const starts[] = {"INSERT INTO ",
                                       "INSERT IGNORE ",
                                       "INSERT [",
                                       "REPLACE INTO ",
                                       "CREATE TABLE ",
                                       "CREATE ROLE ",
                                       "ALTER ROLE ",
                                       "CREATE USER ",
                                       "ALTER USER ",
                                       "PRAGMA ",
                                       "/*!",
                                       "-- MySQL dump",
                                       "-- MariaDB dump",
                                       "-- PostgreSQL database "};
  for (bytes line; text_next_unquoted_line(&head, &line);) {
    bool fits = text_starts(line, "COPY ") && text_has(line, " stdin;");
    for (size_t i = 0; i < COUNT_OF(starts) && !fits; i++)
      fits = text_starts(line, starts[i]);
    if (fits)
      return true;
  }
  return false;
}

/* ---- Tokens ---- */

static bytes token(const dump *from) {
  return byte_array_view(&from->tokens.text);
}

static bool at_word(const dump *from, const char *word) {
  return from->tokens.kind == TOKEN_WORD && text_is(token(from), word);
}

static bool at_any_word(const dump *from, const char *const *words) {
  while (*words && !at_word(from, *words))
    words++;
  return *words;
}

static bool at_sign(const dump *from, char sign) {
  return from->tokens.kind == TOKEN_SIGN && from->tokens.text.items[0] == (uint8_t)sign;
}

static bool at_name(const dump *from) {
  return from->tokens.kind != TOKEN_END && from->tokens.kind != TOKEN_SIGN;
}

static bool take_word(dump *from, const char *word) {
  const bool found = at_word(from, word);
  if (found)
    sql_advance(&from->tokens);
  return found;
}

static bool take_sign(dump *from, char sign) {
  const bool found = at_sign(from, sign);
  if (found)
    sql_advance(&from->tokens);
  return found;
}

static void skip_words(dump *from, const char *const *words) {
  while (at_any_word(from, words))
    sql_advance(&from->tokens);
}

static bool copy_token(dump *from, byte_array *copy) {
  copy->count = 0;
  return byte_array_append(copy, token(from)) || fail_memory(from->sheet.job->error);
}

static bool fail_statement(const dump *from, const char *keyword, uint64_t line) {
  const reading *job = from->sheet.job;
  if (from->tokens.failed)
    return false;
  return fail(job->error, "%s: the %s at line %" PRIu64 " is cut short or damaged", job->name, keyword, line);
}

/* Whether an item of a list in brackets goes on. Call it once for each token, with `depth` from 0. */
static bool in_item(const dump *from, size_t *depth) {
  if (from->tokens.kind != TOKEN_SIGN)
    return from->tokens.kind != TOKEN_END;
  if (at_sign(from, ';') || (*depth == 0 && (at_sign(from, ',') || at_sign(from, ')'))))
    return false;
  if (at_sign(from, '(') || at_sign(from, '['))
    ++*depth;
  else if (*depth > 0 && (at_sign(from, ')') || at_sign(from, ']')))
    --*depth;
  return true;
}

/* ---- Statements. Each starts after its keyword, and stops quietly where it is not what we look for. ---- */

/* A table's name without its schema. */
static sheet_table *take_table(dump *from) {
  from->name.count = 0;
  do {
    if (!at_name(from))
      break;
    if (!copy_token(from, &from->name))
      return nullptr;
    sql_advance(&from->tokens);
  } while (take_sign(from, '.'));
  return sheet_find_table(&from->sheet, byte_array_view(&from->name));
}

static bool take_columns(dump *from, sheet_table *owner, layout *order, bool has_constraints) {
  static const char *const constraints[] = {"CONSTRAINT", "PRIMARY", "UNIQUE",  "FOREIGN", "CHECK",
                                            "FULLTEXT",   "SPATIAL", "EXCLUDE", "LIKE",    nullptr};
  static const char *const mysql_constraints[] = {"KEY", "INDEX", nullptr};
  order->count = 0;
  do {
    const bool is_constraint =
        has_constraints && (at_any_word(from, constraints) ||
                            (from->tokens.dialect == SQL_MYSQL && at_any_word(from, mysql_constraints)));
    if (at_name(from) && !is_constraint && !sheet_declare(&from->sheet, owner, order, token(from)))
      return false;
    for (size_t depth = 0; in_item(from, &depth);)
      sql_advance(&from->tokens);
  } while (take_sign(from, ','));
  take_sign(from, ')');
  return true;
}

/* The table and columns of an INSERT or COPY. */
static bool take_target(dump *from, sheet_table **owner, layout **order) {
  *owner = take_table(from);
  if (!*owner)
    return false;
  *order = at_sign(from, '(') ? &from->listed : &(*owner)->declared;
  return !take_sign(from, '(') || take_columns(from, *owner, *order, false);
}

static bool take_definition(dump *from) {
  static const char *const before_kind[] = {"OR", "REPLACE", "UNLOGGED", "TEMP", "TEMPORARY", nullptr};
  static const char *const before_name[] = {"IF", "NOT", "EXISTS", nullptr};
  skip_words(from, before_kind);
  if (take_word(from, "ROLE") || take_word(from, "USER")) {
    skip_words(from, before_name);
    return copy_token(from, &from->role);
  }
  if (!take_word(from, "TABLE"))
    return true;
  skip_words(from, before_name);
  sheet_table *owner = take_table(from);
  return owner && (!take_sign(from, '(') || take_columns(from, owner, &owner->declared, true));
}

/* Of an expression, such as a cast, its first string is taken; else its first word. */
static bool take_value(dump *from, uint64_t line, bool *has_string) {
  bytes value = bytes_of("");
  token_kind kept = TOKEN_END;
  for (size_t depth = 0; in_item(from, &depth); sql_advance(&from->tokens)) {
    const token_kind kind = from->tokens.kind == TOKEN_QUOTED ? TOKEN_STRING : from->tokens.kind;
    if (kind == TOKEN_SIGN || kept == TOKEN_STRING || kept == kind)
      continue;
    kept = kind;
    if (at_word(from, "NULL") || at_word(from, "DEFAULT"))
      continue;
    value = (bytes){(const uint8_t *)arena_copy(&from->values, token(from)), token(from).size};
    if (!value.data)
      return fail_memory(from->sheet.job->error);
  }
  *has_string |= kept == TOKEN_STRING;
  return sheet_push_field(from->sheet.job, &from->fields, line, value);
}

/* The INSERTs inside triggers and procedures have variables for values, and make no rows. */
static bool holds_variables(const field_list *fields) {
  for (size_t i = 0; i < fields->count; i++)
    if (text_is(fields->items[i], "NEW") || text_is(fields->items[i], "OLD"))
      return true;
  return false;
}

static bool add_row(dump *from, sheet_table *owner, layout *order, uint64_t line, bool has_string) {
  const bool is_named = order->count > 0 && order->items[0]->name.size > 0;
  const sheet_row row = {.table = owner, .line = line, .header_fields = is_named ? order->count : 0};
  const size_t declared = order->count;
  const bool added = (!has_string && holds_variables(&from->fields)) ||
                     sheet_add_row(&from->sheet, row, order, &from->fields);
  if (is_named)
    order->count = declared;
  from->fields.count = 0;
  arena_reset(&from->values);
  return added;
}

/* MySQL's INSERT ... SET name = value, ... */
static bool take_assignments(dump *from, sheet_table *owner) {
  const uint64_t line = from->tokens.token_line;
  bool has_string = false;
  from->listed.count = 0;
  do {
    if (!sheet_declare(&from->sheet, owner, &from->listed, token(from)))
      return false;
    sql_advance(&from->tokens);
    if (!take_value(from, line, &has_string))
      return false;
  } while (take_sign(from, ','));
  return add_row(from, owner, &from->listed, line, has_string);
}

static bool take_insert(dump *from) {
  static const char *const before_name[] = {"INTO", "IGNORE", "DELAYED", "OR", "REPLACE", nullptr};
  static const char *const before_values[] = {"OVERRIDING", "SYSTEM", "VALUE", nullptr};
  sheet_table *owner;
  layout *order;
  skip_words(from, before_name);
  if (!at_name(from)) /* the function replace() */
    return true;
  if (!take_target(from, &owner, &order))
    return false;
  if (take_word(from, "SET"))
    return take_assignments(from, owner);
  skip_words(from, before_values);
  if (!take_word(from, "VALUES") && !at_sign(from, '('))
    return true;
  do {
    const uint64_t line = from->tokens.token_line;
    bool has_string = false;
    if (!take_sign(from, '('))
      return fail_statement(from, "INSERT", line);
    do {
      if (!take_value(from, line, &has_string))
        return false;
    } while (take_sign(from, ','));
    if (!take_sign(from, ')'))
      return fail_statement(from, "INSERT", line);
    if (!add_row(from, owner, order, line, has_string))
      return false;
  } while (take_sign(from, ','));
  return true;
}

static bool push_copied_field(dump *from, bytes field, uint64_t line) {
  if (bytes_equal(field, bytes_of("\\N"))) {
    field.size = 0;
  } else if (bytes_contain(field, '\\')) {
    uint8_t *plain = arena_take(&from->values, field.size);
    if (!plain)
      return fail_memory(from->sheet.job->error);
    size_t size = 0;
    for (size_t i = 0; i < field.size; i++)
      plain[size++] =
          field.data[i] == '\\' && i + 1 < field.size ? sql_unescape(field.data[++i]) : field.data[i];
    field = (bytes){plain, size};
  }
  return sheet_push_field(from->sheet.job, &from->fields, line, field);
}

static bool take_copy(dump *from) {
  const uint64_t first_line = from->tokens.token_line;
  sheet_table *owner;
  layout *order;
  if (!take_target(from, &owner, &order))
    return false;
  if (!take_word(from, "FROM") || !at_word(from, "stdin"))
    return true;

  bytes line;
  sql_raw_line(&from->tokens, &line);
  while (!from->tokens.failed && sql_raw_line(&from->tokens, &line) == STREAM_GOT) {
    if (bytes_equal(text_trim(line), bytes_of("\\."))) {
      sql_advance(&from->tokens);
      return true;
    }
    if (line.size == 0)
      continue;
    while (line.data)
      if (!push_copied_field(from, bytes_split(&line, '\t'), from->tokens.token_line))
        return false;
    if (!add_row(from, owner, order, from->tokens.token_line, true))
      return false;
  }
  return fail_statement(from, "COPY", first_line);
}

/* A password outside any row: one in CREATE ROLE or CREATE USER, or one in an UPDATE. */
static bool add_loose_password(dump *from) {
  sheet_table *owner = sheet_find_table(&from->sheet, bytes_of(""));
  if (!owner || !sheet_start_row(&from->sheet, (sheet_row){.table = owner, .line = from->tokens.token_line}))
    return false;
  column *role = sheet_find_column(&from->sheet, owner, bytes_of("rolname"), 0);
  column *password = role ? sheet_find_column(&from->sheet, owner, bytes_of("rolpassword"), 0) : nullptr;
  return password && sheet_put(&from->sheet, role, byte_array_view(&from->role)) &&
         sheet_put(&from->sheet, password, token(from));
}

/* No statement has a hash straight after a colon, but a `user:hash` file that was joined to the dump has. */
static bool at_foreign_line(dump *from) {
  if (!at_sign(from, ':'))
    return false;
  bytes ahead = sql_line_ahead(&from->tokens);
  return scheme_likeness(text_trim(bytes_split(&ahead, ':'))) != LIKE_NOTHING;
}

static bool take_statement_part(dump *from) {
  if (at_foreign_line(from))
    return fail(from->sheet.job->error,
                "%s: line %" PRIu64 " is not SQL; if files were joined, give them apart",
                from->sheet.job->name, from->tokens.token_line);
  if (take_word(from, "INSERT") || take_word(from, "REPLACE"))
    return take_insert(from);
  if (take_word(from, "COPY"))
    return take_copy(from);
  if (take_word(from, "CREATE") || take_word(from, "ALTER"))
    return take_definition(from);

  static const char *const announcements[] = {"PASSWORD", "BY", "AS", nullptr};
  const bool is_announced = from->role.count > 0 && at_any_word(from, announcements);
  if (is_announced)
    skip_words(from, announcements);
  if (from->tokens.kind == TOKEN_STRING && (is_announced || scheme_likeness(token(from)) == LIKE_HASH) &&
      !add_loose_password(from))
    return false;
  if (at_sign(from, ';'))
    from->role.count = 0;
  sql_advance(&from->tokens);
  return true;
}

bool sql_read(reading *job) {
  dump from = {.sheet = {.job = job, .kind = SHEET_DUMP}, .tokens = {.job = job, .line = 1}};
  bool ok = true;
  for (sql_advance(&from.tokens); ok && from.tokens.kind != TOKEN_END;)
    ok = take_statement_part(&from);
  free(from.tokens.text.items);
  free(from.listed.items);
  free(from.name.items);
  free(from.role.items);
  free(from.fields.items);
  arena_free(&from.values);
  return sheet_finish(&from.sheet, ok && !from.tokens.failed);
}
