/* CSV with any usual separator. The head of the input is parsed with each, and the one that shows the
 * most hashes and column names is taken. */
#include "base/error.h"
#include "base/text.h"
#include "reader/grid.h"

#include <csv.h>
#include <inttypes.h>

#define MOST_SEPARATORS_IN_HASH 4
#define MOST_TITLE_ROWS 100

typedef struct {
  uint8_t separator, quote;
} dialect;

/* The earlier wins a tie. */
static const dialect dialects[] = {{',', '"'}, {'\t', '"'}, {';', '"'},   {'|', '"'},  {':', '"'},
                                   {' ', '"'}, {',', '\''}, {'\t', '\''}, {';', '\''}, {'|', '\''}};

/* ---- From lines to rows ---- */

typedef struct splitter splitter;
struct splitter {
  const reading *job;
  dialect dialect;
  bool (*take_row)(splitter *from);
  void *context;
  const size_t *width; /* that rows should have; 0 if unknown */

  struct csv_parser parser;
  byte_array text; /* the fields, each with a separator after it */
  field_list fields;
  uint64_t line;    /* where the row starts */
  size_t open_size; /* of a row that has not ended */
  const char *damage;
  bool spans_lines, failed;
};

static void on_field(void *data, size_t size, void *opaque) {
  splitter *to = opaque;
  if (to->failed || (size == 0 && to->dialect.separator == ' '))
    return;
  to->failed = !sheet_push_field(to->job, &to->fields, to->line, (bytes){nullptr, size});
  if (!byte_array_append(&to->text, (bytes){data, size}) || !array_push(&to->text, to->dialect.separator))
    to->failed = !fail_memory(to->job->error);
}

/* How many of the fields from `first` on are pieces of one hash that was not quoted. */
static size_t pieces_of_hash(const field_list *fields, size_t first, bytes *whole) {
  const bytes start = fields->items[first];
  for (size_t last = first; last < fields->count && last <= first + MOST_SEPARATORS_IN_HASH; last++) {
    const bytes end = fields->items[last];
    *whole = (bytes){start.data, (size_t)(end.data - start.data) + end.size};
    if (scheme_likeness(*whole) == LIKE_HASH)
      return last - first + 1;
  }
  *whole = start;
  return 1;
}

static void rejoin_hashes(field_list *fields) {
  size_t kept = 0;
  for (size_t next = 0; next < fields->count; kept++) {
    bytes whole;
    next += pieces_of_hash(fields, next, &whole);
    fields->items[kept] = whole;
  }
  fields->count = kept;
}

static void on_row(int end, void *opaque) {
  (void)end;
  splitter *to = opaque;
  if (!to->failed) {
    const uint8_t *next = to->text.items;
    for (size_t i = 0; i < to->fields.count; i++) {
      to->fields.items[i].data = next;
      next += to->fields.items[i].size + 1;
    }
    if (to->fields.count > *to->width && strchr(",:", to->dialect.separator))
      rejoin_hashes(&to->fields);
    to->failed = !to->take_row(to);
  }
  to->text.count = to->fields.count = to->open_size = 0;
  to->damage = nullptr;
}

static void splitter_start(splitter *to) {
  csv_init(&to->parser, CSV_REPALL_NL);
  csv_set_delim(&to->parser, to->dialect.separator);
  csv_set_quote(&to->parser, to->dialect.quote);
  csv_set_blk_size(&to->parser, SHEET_LONGEST_VALUE);
}

/* The open field is left out. The others can be trusted, unless it has swallowed other lines. */
static void end_open_row(splitter *to) {
  csv_fini(&to->parser, nullptr, nullptr, nullptr);
  if (to->spans_lines || to->fields.count < 2) {
    to->damage = "a quote is not closed";
    on_field(nullptr, 0, to);
  }
  on_row(0, to);
}

/* Whether a line can go on with a quoted field. If it shows a hash before the closing quote, or
 * closes the quote in the middle of a field, then the quote was a stray one and would swallow it. */
static bool continues_quote(dialect style, bytes line) {
  size_t end = 0;
  while (end < line.size &&
         (line.data[end] != style.quote || (end + 1 < line.size && line.data[end + 1] == style.quote)))
    end += line.data[end] == style.quote ? 2 : 1;
  if (end > 0 && end + 1 < line.size && line.data[end - 1] == style.separator &&
      line.data[end + 1] != style.separator)
    return false;
  if (end == 0 && line.size > 1 && line.data[1] != style.separator && !is_blank(line.data[1]))
    return false;
  bytes quoted = bytes_first(line, end);
  if (!bytes_contain(quoted, style.separator))
    return true;
  while (quoted.data)
    if (scheme_likeness(text_trim(bytes_split(&quoted, style.separator))) != LIKE_NOTHING)
      return false;
  return true;
}

static bool splitter_feed(splitter *to, bytes line, uint64_t number) {
  if (to->open_size > 0 && !continues_quote(to->dialect, line))
    end_open_row(to);
  if (to->open_size == 0)
    to->line = number;
  to->spans_lines = to->open_size > 0 && (to->spans_lines || line.size > 0);
  if (to->open_size > STREAM_MAX_LINE)
    return fail(to->job->error,
                "%s: the quoted field at line %" PRIu64 " is longer than %d MiB, which is the limit",
                to->job->name, to->line, STREAM_MAX_LINE_MIB);
  const bool parsed =
      line.size == 0 || csv_parse(&to->parser, line.data, line.size, on_field, on_row, to) == line.size;
  to->open_size += line.size + 1;
  if (!parsed || csv_parse(&to->parser, "\n", 1, on_field, on_row, to) != 1)
    return fail_memory(to->job->error);
  return !to->failed;
}

static void splitter_free(splitter *to) {
  csv_free(&to->parser);
  free(to->text.items);
  free(to->fields.items);
}

/* ---- The dialect and the header ---- */

typedef struct {
  uint64_t line; /* 0 if there is no such row */
  size_t width;
  row_traits traits;
} surveyed_row;

typedef struct {
  dialect dialect;
  unsigned score;
  size_t early_rows;
  surveyed_row first_hash;
  surveyed_row most_known, widest; /* the candidates for the header */
} survey;

/* Looks at a row above the first hash. Returns how much it looks like an account's. */
static hash_likeness survey_early_row(survey *seen, const splitter *from) {
  const surveyed_row row = {from->line, from->fields.count, grid_traits(from->job, &from->fields)};
  const row_traits *traits = &row.traits, *best = &seen->most_known.traits;
  const bool is_all_names = traits->known >= 2 && !traits->has_data;
  if (traits->likeness > (is_all_names ? LIKE_MAYBE : LIKE_NOTHING))
    return traits->likeness;

  const bool may_be_header = traits->known >= 2 || (traits->known == 1 && !traits->has_data);
  if (may_be_header &&
      (traits->known > best->known || (traits->known == best->known && traits->filled > best->filled)))
    seen->most_known = row;
  if (traits->filled > seen->widest.traits.filled)
    seen->widest = row;
  seen->early_rows += traits->filled > 0;
  return LIKE_NOTHING;
}

static bool survey_row(splitter *from) {
  survey *seen = from->context;
  const field_list *fields = &from->fields;
  const bool is_early = seen->first_hash.line == 0 && seen->early_rows < MOST_TITLE_ROWS;
  const hash_likeness likeness = is_early ? survey_early_row(seen, from) : grid_likeness(fields);
  if (likeness == LIKE_NOTHING)
    return true;
  if (seen->first_hash.line == 0)
    seen->first_hash = (surveyed_row){from->line, fields->count, grid_traits(from->job, fields)};
  /* A comment is no row, and what follows `hash:` may be its password: those are left to the lines reader. */
  if (!bytes_start_with(fields->items[0], "#") &&
      (from->dialect.separator != ':' || scheme_likeness(fields->items[0]) == LIKE_NOTHING))
    seen->score += split_score(likeness, fields->count > 1);
  return true;
}

/* Names that we know make a header, and so do words above numbers and addresses. */
static surveyed_row header_of(const survey *seen) {
  const row_traits *known = &seen->most_known.traits, *widest = &seen->widest.traits;
  const row_traits *data = &seen->first_hash.traits;
  if (known->known >= 2 || (known->known == 1 && known->filled >= data->filled))
    return seen->most_known;
  if (data->has_data && !widest->has_data && widest->filled >= data->filled && widest->filled > 2)
    return seen->widest;
  return (surveyed_row){};
}

static survey survey_with(const reading *job, dialect style) {
  /* A dialect that fails is simply not the file's. */
  brine_error ignored;
  reading quiet = *job;
  quiet.error = &ignored;
  survey seen = {.dialect = style};
  const size_t unknown = 0;
  splitter lines = {
      .job = &quiet, .dialect = style, .take_row = survey_row, .context = &seen, .width = &unknown};
  splitter_start(&lines);
  bytes rest = job->head;
  for (uint64_t number = 1;
       rest.data && splitter_feed(&lines, text_without_cr(bytes_split(&rest, '\n')), number);)
    number++;
  splitter_free(&lines);

  /* `admin:password` is an account. */
  const row_traits header = header_of(&seen).traits;
  if (header.known >= 2 || (header.names_password && style.separator != ':'))
    seen.score += (unsigned)header.known * split_score(LIKE_HASH, true);
  return seen;
}

static survey best_survey(const reading *job) {
  const bool wants_tabs = job->about->format && strcmp(job->about->format, "tsv") == 0;
  survey best = survey_with(job, dialects[wants_tabs]);
  for (const dialect *each = dialects + 1; each < dialects + COUNT_OF(dialects); each++) {
    if (!bytes_contain(job->head, each->separator) ||
        (each->quote != '"' && !bytes_contain(job->head, each->quote)) ||
        (wants_tabs && each->separator != '\t'))
      continue;
    const survey other = survey_with(job, *each);
    if (other.score > best.score)
      best = other;
  }
  return best;
}

unsigned csv_score(const reading *job) {
  return best_survey(job).score;
}

/* ---- Reading ---- */

typedef struct {
  grid grid;
  surveyed_row header;
  bool is_past_titles;
} csv_table;

static bool read_row(splitter *from) {
  csv_table *to = from->context;
  if (from->line < to->header.line) /* less its last separator */
    return sheet_pass_line(&to->grid.sheet, from->line,
                           bytes_first(byte_array_view(&from->text), from->text.count - 1));
  if (from->line == to->header.line && !to->is_past_titles) {
    to->is_past_titles = true;
    return grid_start(&to->grid, bytes_of(""), &from->fields, to->header.traits.known >= 2);
  }
  if (!to->is_past_titles) {
    const row_traits row = grid_traits(from->job, &from->fields);
    if (row.filled == 0 ||
        (row.filled == 1 && row.likeness == LIKE_NOTHING &&
         (from->fields.count < to->grid.width || bytes_contain(from->fields.items[0], ' '))))
      return true;
    to->is_past_titles = true;
  }
  return grid_add(&to->grid, from->line, &from->fields, from->damage);
}

bool csv_read(reading *job) {
  const survey seen = best_survey(job);
  job->about->format = seen.dialect.separator == '\t' ? "tsv" : "csv";
  csv_table rows = {.grid = {.sheet = {.job = job, .kind = SHEET_ONE_TABLE}, .width = seen.first_hash.width},
                    .header = header_of(&seen)};
  splitter lines = {
      .job = job, .dialect = seen.dialect, .take_row = read_row, .context = &rows, .width = &rows.grid.width};
  splitter_start(&lines);

  bool ok = grid_start(&rows.grid, bytes_of(""), nullptr, false);
  bytes line;
  stream_status status = STREAM_FAILED;
  while (ok && (status = stream_line(job->input, &line, job->error)) == STREAM_GOT)
    ok = splitter_feed(&lines, line, stream_line_number(job->input));
  if (status == STREAM_END && lines.open_size > 0)
    end_open_row(&lines);
  splitter_free(&lines);
  return sheet_finish(&rows.grid.sheet, ok && status == STREAM_END && !lines.failed);
}
