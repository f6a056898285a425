/* JSON and JSON Lines, through YAJL's streaming parser. It is fed a line at a time, so that values
 * have line numbers and a bad line of JSON Lines spoils only itself. */
#include "base/error.h"
#include "base/text.h"
#include "reader/json_tree.h"

#include <inttypes.h>
#include <yajl/yajl_parse.h>

#define MOST_TITLE_LINES 5

typedef struct {
  sheet sheet;
  json_tree *tree;
  yajl_handle parser;
  uint64_t line;
  size_t since_token; /* bytes */
  bool is_lines, line_is_bad;
} json;

/* Hashes may start with a label in braces, and titles and column names may stand in brackets. */
static bool starts_json(bytes text) {
  const bytes rest = text_trim(bytes_after(text, 1));
  return text_span(text, "{[") > 0 &&
         (rest.size == 0 || text_span(rest, text.data[0] == '{' ? "\"}" : "\"{[]") > 0);
}

/* The size of the title lines above the JSON; SIZE_MAX if there is no JSON. */
static size_t titles_size(bytes head) {
  bytes rest = head, line;
  for (size_t i = 0; i <= MOST_TITLE_LINES && text_next_line(&rest, &line); i++) {
    const size_t size = (size_t)(line.data - head.data);
    if (starts_json(bytes_after(head, size)))
      return size;
    if (lines_score(line) > 0 || bytes_contain(line, '"') || bytes_contain(line, '\t'))
      break;
  }
  return SIZE_MAX;
}

static bool is_whole_value(bytes line) {
  return line.size > 2 && starts_json(line) && line.data[line.size - 1] == (line.data[0] == '{' ? '}' : ']');
}

static bool has_mostly_whole_lines(bytes head) {
  size_t whole = 0, lines = 0;
  for (bytes line; text_next_line(&head, &line); lines++)
    whole += is_whole_value(line);
  return lines > 1 && 2 * whole >= lines;
}

bool json_recognise(bytes head) {
  return titles_size(head) != SIZE_MAX || has_mostly_whole_lines(head);
}

/* In a single document, a line with a whole value is the last of its list, or ends in a comma. */
static bool is_json_lines(bytes head) {
  bytes rest = head;
  for (bytes line; text_next_line(&rest, &line);)
    if (is_whole_value(line) && text_span(rest, "{[") > 0)
      return true;
  return has_mostly_whole_lines(head);
}

static json_tree *tree_at_token(void *context) {
  json *reader = context;
  reader->since_token = 0;
  return reader->tree;
}

static int on_string(void *context, const unsigned char *text, size_t size) {
  return json_tree_scalar(tree_at_token(context), (bytes){text, size}, ((json *)context)->line);
}

static int on_number(void *context, const char *text, size_t size) {
  return on_string(context, (const unsigned char *)text, size);
}

static int on_null(void *context) {
  return on_number(context, "", 0);
}

static int on_boolean(void *context, int value) {
  return value ? on_number(context, "true", strlen("true")) : on_null(context);
}

static int on_key(void *context, const unsigned char *text, size_t size) {
  return json_tree_key(tree_at_token(context), (bytes){text, size});
}

static int on_object(void *context) {
  return json_tree_open(tree_at_token(context), JSON_OBJECT, ((json *)context)->line);
}

static int on_array(void *context) {
  return json_tree_open(tree_at_token(context), JSON_ARRAY, ((json *)context)->line);
}

static int on_close(void *context) {
  return json_tree_close(tree_at_token(context));
}

static bool restart(json *reader) {
  static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                           .yajl_boolean = on_boolean,
                                           .yajl_number = on_number,
                                           .yajl_string = on_string,
                                           .yajl_start_map = on_object,
                                           .yajl_map_key = on_key,
                                           .yajl_end_map = on_close,
                                           .yajl_start_array = on_array,
                                           .yajl_end_array = on_close};
  if (reader->parser)
    yajl_free(reader->parser);
  reader->parser = yajl_alloc(&callbacks, nullptr, reader);
  if (!reader->parser)
    return fail_memory(reader->sheet.job->error);
  yajl_config(reader->parser, yajl_allow_multiple_values, 1);
  yajl_config(reader->parser, yajl_dont_validate_strings, 1);
  json_tree_abandon(reader->tree);
  reader->line_is_bad = false;
  return true;
}

/* `piece` is a line or a part of one. Messages never quote it. */
static bool feed(json *reader, bytes piece) {
  const reading *job = reader->sheet.job;
  reader->since_token += piece.size;
  if (reader->since_token > STREAM_MAX_LINE)
    return fail(job->error, "%s: a value at line %" PRIu64 " is longer than %d MiB, which is the limit",
                job->name, reader->line, STREAM_MAX_LINE_MIB);
  const yajl_status status =
      reader->line_is_bad ? yajl_status_error : yajl_parse(reader->parser, piece.data, piece.size);
  if (status == yajl_status_client_canceled)
    return false;
  reader->line_is_bad = status == yajl_status_error;
  if (reader->line_is_bad && !reader->is_lines)
    return fail(job->error, "%s: line %" PRIu64 " is not valid JSON; mend it, or use --input-format",
                job->name, reader->line);
  if (piece.data[piece.size - 1] != '\n')
    return true;

  const sheet_row damaged = {.line = reader->line++, .damage = "the line is not valid JSON"};
  if (reader->is_lines && (reader->line_is_bad || json_tree_is_open(reader->tree)))
    return sheet_start_row(&reader->sheet, damaged) && restart(reader);
  return true;
}

static bool feed_all(json *reader) {
  const reading *job = reader->sheet.job;
  for (;;) {
    bytes ahead;
    if (!stream_peek(job->input, 1, &ahead, job->error))
      return false;
    if (ahead.size == 0)
      break;
    const uint8_t *end = memchr(ahead.data, '\n', ahead.size);
    const bytes piece = bytes_first(ahead, end ? (size_t)(end - ahead.data) + 1 : ahead.size);
    if (!feed(reader, piece))
      return false;
    stream_skip(job->input, piece.size);
  }
  if (!reader->is_lines && json_tree_is_open(reader->tree))
    return fail(job->error, "%s: the JSON is cut short at line %" PRIu64, job->name, reader->line);
  return feed(reader, bytes_of("\n"));
}

bool json_read(reading *job) {
  const size_t found = titles_size(job->head), titles = found == SIZE_MAX ? 0 : found;
  json reader = {.sheet = {.job = job, .kind = SHEET_DOCUMENT},
                 .line = 1 + text_count(bytes_first(job->head, titles), '\n')};
  stream_skip(job->input, titles);
  reader.is_lines = strcmp(job->about->format, "jsonl") == 0 || is_json_lines(bytes_after(job->head, titles));
  job->about->format = reader.is_lines ? "jsonl" : "json";
  reader.tree = json_tree_new(&reader.sheet, reader.is_lines);
  const bool ok = (reader.tree || fail_memory(job->error)) && restart(&reader) && feed_all(&reader);
  if (reader.parser)
    yajl_free(reader.parser);
  json_tree_free(reader.tree);
  return sheet_finish(&reader.sheet, ok);
}
