#include "reader/grid.h"

#include "base/number.h"
#include "base/text.h"

#define LONGEST_COLUMN_NAME 40

static bool is_data(bytes field) {
  size_t letters = 0;
  for (size_t i = 0; i < field.size; i++)
    letters += is_letter(field.data[i]);
  return letters == 0 || is_digit(field.data[0]) || bytes_contain(field, '@');
}

row_traits grid_traits(const reading *job, const field_list *fields) {
  row_traits row = {};
  for (size_t i = 0; i < fields->count; i++) {
    const bytes field = text_trim(fields->items[i]);
    if (field.size == 0)
      continue;
    const bool is_option = option_means(job->hash_field, field) || option_means(job->account_field, field);
    const bool is_datum = is_data(field);
    const column_role role = is_datum || field.size > LONGEST_COLUMN_NAME ? ROLE_NONE : role_of(field);
    const bool is_known = (is_option && !is_datum) || role_is_certain(role);
    if (!is_known) /* a name of thirteen letters can have the shape of a DES hash */
      row.likeness = (hash_likeness)larger(row.likeness, scheme_likeness(field));
    row.filled++;
    row.known += is_known;
    row.names_password |= is_known && (is_option || role_is_secret(role));
    row.has_data |= is_datum;
  }
  return row;
}

hash_likeness grid_likeness(const field_list *fields) {
  uint64_t best = LIKE_NOTHING;
  for (size_t i = 0; i < fields->count; i++)
    best = larger(best, scheme_likeness(fields->items[i]));
  return (hash_likeness)best;
}

bool grid_start(grid *to, bytes name, const field_list *fields, bool is_certain) {
  const reading *job = to->sheet.job;
  to->table = sheet_find_table(&to->sheet, name);
  if (!to->table)
    return false;
  to->table->declared.count = 0;
  if (!fields)
    return true;

  to->width = fields->count;
  for (size_t i = 0; i < fields->count; i++) {
    const bytes field = text_trim(fields->items[i]);
    const column_role role = role_of(field);
    const bool is_kept = is_certain || role_is_certain(role) || option_means(job->hash_field, field) ||
                         option_means(job->account_field, field);
    if (!sheet_declare(&to->sheet, to->table, &to->table->declared,
                       bytes_first(field, is_kept ? field.size : 0)))
      return false;
    if (role_is_secret(role)) /* kept or not, so that `plaintext` never names accounts */
      to->table->declared.items[i]->role = role;
  }
  return true;
}

bool is_row_count(bytes line) {
  const bool has_brackets = bytes_start_with(line, "(") && line.data[line.size - 1] == ')';
  const bytes count = bytes_after(line, has_brackets);
  const bytes rest = bytes_after(count, text_span(count, "0123456789"));
  if (rest.size == count.size)
    return false;
  if (has_brackets)
    return bytes_start_with(rest, " ");
  return text_starts(rest, " row") && (text_has(rest, " in set") || text_has(rest, " selected"));
}

static bool is_decoration(const field_list *fields) {
  for (size_t i = 1; i < fields->count; i++)
    if (text_span(fields->items[i], "-= ") < fields->items[i].size)
      return false;
  const bytes first = fields->count > 0 ? text_trim(fields->items[0]) : (bytes){};
  return text_span(first, "-=` ") == first.size || is_row_count(first) ||
         (first.data[0] == '#' && fields->count == 1);
}

/* Exports that were joined together repeat their header. */
static bool is_another_header(const grid *to, const field_list *fields) {
  /* Looking names up is slow, and nearly every row has a digit. */
  const layout *header = &to->table->declared;
  const bool starts_alike = header->count > 0 && header->items[0]->name.size > 0 &&
                            bytes_equal(text_trim(fields->items[0]), header->items[0]->name);
  for (size_t i = 0; i < fields->count && !starts_alike; i++)
    for (size_t k = 0; k < fields->items[i].size; k++)
      if (is_digit(fields->items[i].data[k]))
        return false;
  const row_traits row = grid_traits(to->sheet.job, fields);
  return row.known >= 2 && row.names_password && !row.has_data && row.likeness < LIKE_BROKEN;
}

/* The text of all the fields, which lie in one buffer. */
static bytes whole_row(const field_list *fields) {
  const bytes first = fields->items[0], last = fields->items[fields->count - 1];
  return (bytes){first.data, (size_t)(last.data - first.data) + last.size};
}

bool grid_add(grid *to, uint64_t line, field_list *fields, const char *damage) {
  if (!damage && is_decoration(fields))
    return true;
  if (is_another_header(to, fields))
    return grid_start(to, whole_row(fields), fields, true);

  while (to->width > 0 && fields->count > to->width && fields->items[fields->count - 1].size == 0)
    fields->count--;
  for (size_t i = 0; i < fields->count; i++)
    if (text_is_null(fields->items[i]))
      fields->items[i].size = 0;
  const sheet_row row = {.table = to->table, .line = line, .damage = damage, .header_fields = to->width};
  return sheet_add_row(&to->sheet, row, &to->table->declared, fields);
}
