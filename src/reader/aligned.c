/* Tables as psql, mysql and sqlite3 print them, with or without a box, and their displays of one field a
 * line. */
#include "base/error.h"
#include "base/text.h"
#include "reader/grid.h"

#define MOST_TITLE_LINES 50
#define SQLITE_WRAP 60

typedef struct {
  grid grid;
  byte_array line;  /* with ASCII for its box-drawing characters */
  byte_array above; /* outside a table: the last line, which a rule under it makes the header */
  uint64_t above_number;
  ARRAY(size_t) bars; /* of the header, in characters from the left */
  ARRAY(size_t) gaps; /* likewise, where only spaces part the columns */
  field_list fields;
  uint64_t going_on, hashes; /* bits of the last row's fields */
  bool in_table;
  uint8_t record_separator; /* between a name and its value, when there is one field a line */
} aligned;

/* Turns U+2500 to U+257F into ASCII. Returns the size of the character at the start of `text`. */
static size_t plain_character(bytes text, uint8_t *plain) {
  *plain = text.data[0];
  if (text.size < 3 || text.data[0] != 0xe2 || (text.data[1] & 0xfe) != 0x94)
    return 1;
  if (bytes_start_with(text, "─") || bytes_start_with(text, "═"))
    *plain = '-';
  else
    *plain = bytes_start_with(text, "│") || bytes_start_with(text, "║") ? '|' : '+';
  return 3;
}

static bool is_rule(bytes line) {
  size_t dashes = 0;
  while (line.size > 0) {
    uint8_t plain;
    line = bytes_after(line, plain_character(line, &plain));
    if (!bytes_contain(bytes_of("-=+|: "), plain))
      return false;
    dashes += plain == '-' || plain == '=';
  }
  return dashes >= 3;
}

/* As in `--  -----  ----`. */
static bool is_gapped_rule(bytes line) {
  return text_span(line, "- ") == line.size && bytes_contain(line, ' ') && text_has(line, "---");
}

/* What separates names from values in the record that this line starts, or 0. */
static uint8_t record_start(bytes line) {
  if (text_has(bytes_first(line, 20), "[ RECORD "))
    return '|';
  return bytes_start_with(line, "*****") && text_has(line, ". row *****") ? ':' : 0;
}

bool aligned_recognise(bytes head) {
  bytes line;
  for (size_t i = 0; i < MOST_TITLE_LINES && text_next_unquoted_line(&head, &line); i++) {
    /* Dashes alone may underline a title; psql's rows start with a space. */
    const bool has_corners = text_span(line, "-=: ") < line.size;
    if (record_start(line) || (i > 0 && is_gapped_rule(line)) ||
        (is_rule(line) && (has_corners || (!bytes_contain(line, ' ') && bytes_start_with(head, " ")))))
      return true;
  }
  return false;
}

static bool copy_plainly(aligned *to, bytes line) {
  to->line.count = 0;
  if (!array_reserve(&to->line, line.size))
    return fail_memory(to->grid.sheet.job->error);
  while (line.size > 0)
    line = bytes_after(line, plain_character(line, &to->line.items[to->line.count++]));
  return true;
}

static bool starts_character(uint8_t byte) {
  return (byte & 0xc0) != 0x80;
}

/* Writes a bar in each gap, or at the first space after it. */
static bool draw_bars(const aligned *to, byte_array *line) {
  if (line->count == 0 || is_row_count(text_trim(byte_array_view(line))))
    return true;
  size_t at = 0, characters = 0;
  for (size_t i = 0; i < to->gaps.count; i++) {
    while (at < line->count && (characters < to->gaps.items[i] || line->items[at] != ' '))
      characters += starts_character(line->items[at++]);
    if (at < line->count)
      line->items[at] = '|';
    else if (array_push(line, '|'))
      at++;
    else
      return fail_memory(to->grid.sheet.job->error);
  }
  return true;
}

/* Splits at every bar, or only at those under the header's. The bars of a box make no fields. */
static bool split_at_bars(aligned *to, bytes line, uint64_t number, bool only_aligned) {
  const reading *job = to->grid.sheet.job;
  const bool is_boxed = bytes_start_with(line, "|");
  size_t start = is_boxed, characters = 0, next_bar = 0;
  to->fields.count = 0;
  for (size_t i = 0; i < line.size; characters += starts_character(line.data[i++])) {
    if (line.data[i] != '|' || i < start)
      continue;
    if (only_aligned && (next_bar == to->bars.count || to->bars.items[next_bar] != characters))
      continue;
    next_bar++;
    if (!to->in_table && !array_push(&to->bars, characters))
      return fail_memory(job->error);
    if (!sheet_push_field(job, &to->fields, number, text_trim((bytes){line.data + start, i - start})))
      return false;
    start = i + 1;
  }
  const bytes last = text_trim(bytes_after(line, start));
  return (is_boxed && last.size == 0) || sheet_push_field(job, &to->fields, number, last);
}

static bool split(aligned *to, bytes line, uint64_t number) {
  if (!to->in_table)
    to->bars.count = 0;
  if (!split_at_bars(to, line, number, false))
    return false;
  if (!to->in_table || to->fields.count <= to->grid.width)
    return true;
  return split_at_bars(to, line, number, true) &&
         (to->fields.count == to->grid.width || split_at_bars(to, line, number, false));
}

/* psql marks a value that goes on in the next line; sqlite3 just wraps it. */
static bool may_go_on(bytes field) {
  static const char *const marks[] = {"+", ".", "↵", "…"};
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    if (field.size >= strlen(marks[i]) &&
        bytes_start_with(bytes_after(field, field.size - strlen(marks[i])), marks[i]))
      return true;
  return field.size == SQLITE_WRAP;
}

static bool add_row(aligned *to, bytes line, uint64_t number) {
  if (!split(to, line, number))
    return false;
  uint64_t filled = 0, going_on = 0, hashes = 0;
  for (size_t i = 0; i < to->fields.count; i++) {
    const bytes field = to->fields.items[i];
    const uint64_t bit = UINT64_C(1) << (i % 64);
    filled |= field.size > 0 ? bit : 0;
    going_on |= may_go_on(field) ? bit : 0;
    hashes |= scheme_likeness(field) != LIKE_NOTHING ? bit : 0;
  }
  const bool only_continues = to->fields.count > 1 && !(filled & ~to->going_on) && !hashes;
  to->going_on = going_on;
  if (!only_continues) {
    to->hashes = hashes;
    return grid_add(&to->grid, number, &to->fields, nullptr);
  }
  /* The first part of a hash may pass for a whole one, which no password would match. */
  if (filled & to->hashes)
    sheet_damage_row(&to->grid.sheet, "the hash is wrapped over several lines; export the table as CSV");
  return true;
}

/* Decides what the line above was: a header, a title, or the first row of a table with no header. */
static bool settle_above(aligned *to, bytes line) {
  const bytes above = byte_array_view(&to->above);
  to->above.count = 0;
  if (above.size == 0)
    return true;
  if (!split(to, above, to->above_number))
    return false;
  const row_traits traits = grid_traits(to->grid.sheet.job, &to->fields);
  const bool has_hash = traits.likeness > (traits.known > 0 ? LIKE_MAYBE : LIKE_NOTHING);
  const bool is_boxed = bytes_start_with(above, "|");
  if (!has_hash && is_rule(line) && is_boxed == (line.data[0] == '+' || line.data[0] == '|')) {
    to->in_table = true;
    return grid_start(&to->grid, above, &to->fields, true);
  }
  if (!has_hash && !(is_boxed && bytes_start_with(line, "|")))
    return sheet_pass_line(&to->grid.sheet, to->above_number, above);
  to->in_table = true;
  to->grid.width = to->fields.count;
  return grid_start(&to->grid, bytes_of(""), nullptr, false) &&
         grid_add(&to->grid, to->above_number, &to->fields, nullptr);
}

static bool start_record(aligned *to, uint64_t number) {
  return grid_start(&to->grid, bytes_of(""), nullptr, false) &&
         sheet_start_row(&to->grid.sheet, (sheet_row){.table = to->grid.table, .line = number});
}

static bool add_to_record(aligned *to, bytes line) {
  if (line.size > 1 && line.data[0] == '|' && line.data[line.size - 1] == '|') /* in a box */
    line = (bytes){line.data + 1, line.size - 2};
  const bytes name = text_trim(bytes_split(&line, to->record_separator));
  if (!line.data || name.size == 0)
    return true;
  column *field = sheet_find_column(&to->grid.sheet, to->grid.table, name, 0);
  return field && sheet_put(&to->grid.sheet, field, text_is_null(text_trim(line)) ? bytes_of("") : line);
}

/* Gives a table whose columns are parted by spaces the bars that the others have. */
static bool part_columns(aligned *to) {
  const bytes line = byte_array_view(&to->line), trimmed = text_trim(line);
  if (to->in_table || !is_gapped_rule(trimmed))
    return trimmed.size == 0 || is_rule(trimmed) || draw_bars(to, &to->line);
  to->gaps.count = 0;
  for (size_t i = (size_t)(trimmed.data - line.data); i + 1 < line.size; i++)
    if (line.data[i] == ' ' && line.data[i + 1] == '-' && !array_push(&to->gaps, i))
      return fail_memory(to->grid.sheet.job->error);
  return draw_bars(to, &to->above);
}

static bool take_line(aligned *to, bytes line, uint64_t number) {
  const bytes trimmed = text_trim(line);
  if (trimmed.size == 0)
    return true;
  if (!settle_above(to, trimmed))
    return false;
  if (record_start(trimmed)) {
    to->record_separator = record_start(trimmed);
    return start_record(to, number);
  }
  if (is_row_count(trimmed)) {
    to->in_table = false;
    to->record_separator = 0;
    to->gaps.count = 0;
    return true;
  }
  if (to->record_separator)
    return add_to_record(to, trimmed);
  if (is_rule(trimmed))
    return true;
  if (to->in_table)
    return add_row(to, line, number);
  to->above_number = number;
  return byte_array_append(&to->above, line) || fail_memory(to->grid.sheet.job->error);
}

bool aligned_read(reading *job) {
  aligned to = {.grid.sheet = {.job = job, .kind = SHEET_DOCUMENT}};
  bool ok = true;
  bytes line;
  stream_status status = STREAM_FAILED;
  while (ok && (status = stream_line(job->input, &line, job->error)) == STREAM_GOT)
    ok = copy_plainly(&to, line) && part_columns(&to) &&
         take_line(&to, byte_array_view(&to.line), stream_line_number(job->input));
  ok = ok && status == STREAM_END && settle_above(&to, bytes_of(""));
  free(to.line.items);
  free(to.above.items);
  free(to.bars.items);
  free(to.gaps.items);
  free(to.fields.items);
  return sheet_finish(&to.grid.sheet, ok);
}
