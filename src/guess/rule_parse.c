#include "base/error.h"
#include "guess/rule.h"
#include "input/stream.h"

#include <ctype.h>
#include <inttypes.h>

/* What follows each function's letter: N is a position (0-9, A-Z), X any character. */
static const char *const arguments[256] = {
    [':'] = "",   ['l'] = "",   ['u'] = "",   ['c'] = "",    ['C'] = "",   ['t'] = "",   ['T'] = "N",
    ['r'] = "",   ['d'] = "",   ['p'] = "N",  ['f'] = "",    ['{'] = "",   ['}'] = "",   ['$'] = "X",
    ['^'] = "X",  ['['] = "",   [']'] = "",   ['D'] = "N",   ['x'] = "NN", ['O'] = "NN", ['i'] = "NX",
    ['o'] = "NX", ['\''] = "N", ['s'] = "XX", ['@'] = "X",   ['z'] = "N",  ['Z'] = "N",  ['q'] = "",
    ['k'] = "",   ['K'] = "",   ['*'] = "NN", ['L'] = "N",   ['R'] = "N",  ['+'] = "N",  ['-'] = "N",
    ['.'] = "N",  [','] = "N",  ['y'] = "N",  ['Y'] = "N",   ['E'] = "",   ['e'] = "X",  ['3'] = "NX",
    ['M'] = "",   ['4'] = "",   ['6'] = "",   ['X'] = "NNN", ['Q'] = "",   ['<'] = "N",  ['>'] = "N",
    ['_'] = "N",  ['!'] = "X",  ['/'] = "X",  ['('] = "X",   [')'] = "X",  ['='] = "NX", ['%'] = "NX",
};

typedef struct {
  bytes line;
  size_t at;
  size_t fault;   /* the column to name, from 0 */
  bool has_found; /* an earlier function has set the position p */
} rule_parser;

/* Anywhere in a rule, \xNN stands for that byte. */
static uint8_t take_byte(rule_parser *parser) {
  const bytes rest = bytes_after(parser->line, parser->at);
  parser->fault = parser->at;
  if (rest.size < 4 || !bytes_start_with(rest, "\\x") || !isxdigit(rest.data[2]) || !isxdigit(rest.data[3]))
    return parser->line.data[parser->at++];
  parser->at += 4;
  return (uint8_t)strtoul((char[]){(char)rest.data[2], (char)rest.data[3], '\0'}, NULL, 16);
}

/* These return what is wrong, or NULL. */

static const char *take_position(rule_parser *parser, uint8_t *position) {
  const uint8_t letter = take_byte(parser);
  if (letter >= '0' && letter <= '9')
    *position = letter - '0';
  else if (letter >= 'A' && letter <= 'Z')
    *position = letter - 'A' + 10;
  else if (letter == 'p' && parser->has_found)
    *position = RULE_FOUND_POSITION;
  else
    return "a position must be 0 to 9 or A to Z, or p after / or %";
  return NULL;
}

static const char *take_step(rule_parser *parser, uint8_t name, rule_step *step) {
  const size_t start = parser->fault;
  const char *kinds = arguments[name];
  if (!kinds)
    return "unknown rule function";
  uint8_t values[3] = {0};
  for (size_t i = 0; kinds[i]; i++) {
    if (parser->at == parser->line.size) {
      parser->fault = start;
      return "the rule function lacks an argument";
    }
    const char *problem = kinds[i] == 'N' ? take_position(parser, &values[i]) : NULL;
    if (problem)
      return problem;
    if (kinds[i] == 'X')
      values[i] = take_byte(parser);
    else if (values[i] == RULE_FOUND_POSITION)
      step->found_at |= (uint8_t)(1 << i);
  }
  *step = (rule_step){name, {values[0], values[1], values[2]}, step->found_at};
  parser->has_found |= name == '/' || name == '%';
  return NULL;
}

static const char *take_rule(rule_parser *parser, rule_set *rules, rule_file *file) {
  if (!array_push(&file->starts, (uint32_t)file->steps.count))
    return "out of memory";
  while (parser->at < parser->line.size) {
    const uint8_t name = take_byte(parser);
    if (name == ' ' || name == ':')
      continue;
    rule_step step = {0};
    const char *problem = take_step(parser, name, &step);
    if (problem)
      return problem;
    rules->recalls |= strchr("46XQ", name) != NULL;
    if (!array_push(&file->steps, step))
      return "out of memory";
  }
  if (file->steps.count >= UINT32_MAX)
    return "the file has 2^32 rule functions or more, which is the limit";
  return array_push(&file->steps, (rule_step){0}) ? NULL : "out of memory";
}

/* Takes over `input`, which may be NULL. */
static bool read_rules(rule_set *rules, stream *input, brine_error *error) {
  if (!input)
    return false;
  const uint64_t before = rule_set_count(rules);
  bool ok = array_push(&rules->files, (rule_file){0}) || fail_memory(error);
  rule_file *file = ok ? &rules->files.items[rules->files.count - 1] : NULL;
  stream_status status = STREAM_FAILED;
  for (bytes line; ok && (status = stream_line(input, &line, error)) == STREAM_GOT;) {
    rule_parser parser = {.line = line};
    const char *problem = line.size > 0 && line.data[0] != '#' ? take_rule(&parser, rules, file) : NULL;
    ok = !problem || fail(error, "%s: line %" PRIu64 ", column %zu: %s", stream_name(input),
                          stream_line_number(input), parser.fault + 1, problem);
  }
  ok = ok && status == STREAM_END &&
       (file->starts.count > 0 || fail(error, "%s: has no rules", stream_name(input)));
  if (ok && before > UINT64_MAX / file->starts.count)
    ok = fail(error, "%s: the keyspace overflows: the rule files multiply to 2^64 or more",
              stream_name(input));
  stream_close(input);
  return ok;
}

bool rule_set_load(rule_set *rules, const char *path, brine_error *error) {
  return read_rules(rules, stream_open(path, error), error);
}

bool rule_set_add(rule_set *rules, bytes lines, brine_error *error) {
  return read_rules(rules, stream_open_memory("rules", lines, error), error);
}

void rule_set_free(rule_set *rules) {
  for (size_t i = 0; i < rules->files.count; i++) {
    free(rules->files.items[i].steps.items);
    free(rules->files.items[i].starts.items);
  }
  free(rules->files.items);
}
