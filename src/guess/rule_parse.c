#include "base/error.h"
#include "base/lookup.h"
#include "base/text.h"
#include "guess/rule.h"
#include "input/stream.h"

#include <ctype.h>
#include <inttypes.h>

#define NAMED_BAD_RULES 5
#define GOOD_RULES_FOR_A_BAD 100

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

/* In an argument, \xNN stands for that byte. */
static uint8_t take_byte(rule_parser *parser) {
  const bytes rest = bytes_after(parser->line, parser->at);
  parser->fault = parser->at;
  if (rest.size < 4 || !bytes_start_with(rest, "\\x") || !isxdigit(rest.data[2]) || !isxdigit(rest.data[3]))
    return parser->line.data[parser->at++];
  parser->at += 4;
  return (uint8_t)strtoul((char[]){(char)rest.data[2], (char)rest.data[3], '\0'}, nullptr, 16);
}

/* These return what is wrong, or NULL. */

static const char *take_position(rule_parser *parser, uint8_t *position) {
  const uint8_t letter = take_byte(parser);
  if (is_digit(letter))
    *position = letter - '0';
  else if (is_upper(letter))
    *position = letter - 'A' + 10;
  else if (letter == 'p' && parser->has_found)
    *position = RULE_FOUND_POSITION;
  else
    return "a position must be 0 to 9 or A to Z, or p after / or %";
  return nullptr;
}

static const char *take_step(rule_parser *parser, uint8_t name, rule_step *step) {
  const size_t start = parser->fault;
  const char *kinds = arguments[name];
  if (!kinds)
    return "unknown rule function";
  *step = (rule_step){.name = name};
  uint8_t *values = step->arguments;
  for (size_t i = 0; kinds[i]; i++) {
    if (parser->at == parser->line.size) {
      parser->fault = start;
      return "the rule function lacks an argument";
    }
    const char *problem = kinds[i] == 'N' ? take_position(parser, &values[i]) : nullptr;
    if (problem)
      return problem;
    if (kinds[i] == 'X')
      values[i] = take_byte(parser);
    else if (values[i] == RULE_FOUND_POSITION)
      step->found_at |= (uint8_t)(1 << i);
  }
  parser->has_found |= name == '/' || name == '%';
  return nullptr;
}

typedef struct {
  rule_set *rules;
  rule_file file;
  stream *input;
  size_t bad_count;
  brine_error bad[NAMED_BAD_RULES];
} rule_loader;

/* Adds a rule, or notes why it is bad. False if memory ran out. */
static bool take_rule(rule_loader *loader, bytes line) {
  rule_parser parser = {.line = line};
  rule_file *file = &loader->file;
  const size_t start = file->steps.count;
  if (start + line.size >= UINT32_MAX || !array_reserve(&file->steps, line.size + 1))
    return false;
  const char *problem = nullptr;
  while (parser.at < line.size && !problem) {
    const uint8_t name = line.data[parser.fault = parser.at++];
    if (name != ' ' && name != ':')
      problem = take_step(&parser, name, &file->steps.items[file->steps.count++]);
    loader->rules->recalls |= bytes_contain(bytes_of("46XQ"), name);
    loader->rules->rejects |= bytes_contain(bytes_of("46XQ<>_!()=/%"), name);
  }
  if (!problem) {
    file->steps.items[file->steps.count++] = (rule_step){};
    return array_push(&file->starts, (uint32_t)start);
  }
  file->steps.count = start;
  if (loader->bad_count++ < NAMED_BAD_RULES)
    error_set(&loader->bad[loader->bad_count - 1], "%s: line %" PRIu64 ", column %zu: %s",
              stream_name(loader->input), stream_line_number(loader->input), parser.fault + 1, problem);
  return true;
}

static bool excuse_bad_rules(const rule_loader *loader, const brine_guess_options *options,
                             brine_error *error) {
  if (!options || !options->on_warning ||
      loader->bad_count * GOOD_RULES_FOR_A_BAD > loader->file.starts.count)
    return fail(error, "%s", loader->bad[0].message);
  for (size_t i = 0; i < loader->bad_count && i < NAMED_BAD_RULES; i++)
    options->on_warning(options->warning_context, loader->bad[i].message);
  brine_error summary;
  error_set(&summary, "%s: skipped %zu of its %zu rules as bad", stream_name(loader->input),
            loader->bad_count, loader->bad_count + loader->file.starts.count);
  options->on_warning(options->warning_context, summary.message);
  return true;
}

static bool read_rules(rule_loader *loader, const brine_guess_options *options, brine_error *error) {
  stream_status status;
  for (bytes line; (status = stream_line(loader->input, &line, error)) == STREAM_GOT;)
    if (line.size > 0 && line.data[0] != '#' && !take_rule(loader, line))
      return fail_memory(error);
  if (status == STREAM_FAILED || (loader->bad_count > 0 && !excuse_bad_rules(loader, options, error)))
    return false;
  const char *name = stream_name(loader->input);
  if (loader->file.starts.count == 0)
    return fail(error, "%s: has no rules", name);
  if (rule_set_count(loader->rules) > UINT64_MAX / loader->file.starts.count)
    return fail(error, "%s: the keyspace overflows: the rule files multiply to 2^64 or more", name);
  const bytes steps = {(const uint8_t *)loader->file.steps.items,
                       loader->file.steps.count * sizeof(rule_step)};
  loader->rules->code = lookup_code(steps, loader->rules->code);
  return array_push(&loader->rules->files, loader->file) || fail_memory(error);
}

static void free_file(rule_file *file) {
  free(file->steps.items);
  free(file->starts.items);
}

/* Takes over `input`, which may be NULL. */
static bool add_file(rule_set *rules, stream *input, const brine_guess_options *options, brine_error *error) {
  if (!input)
    return false;
  rule_loader loader = {.rules = rules, .input = input};
  stream_limit_expansion(input);
  const bool ok = read_rules(&loader, options, error);
  if (!ok)
    free_file(&loader.file);
  stream_close(input);
  return ok;
}

bool rule_set_load(rule_set *rules, const char *path, const brine_guess_options *options,
                   brine_error *error) {
  return add_file(rules, stream_open(path, error), options, error);
}

bool rule_set_add(rule_set *rules, bytes lines, brine_error *error) {
  return add_file(rules, stream_open_memory("rules", lines, error), nullptr, error);
}

void rule_set_free(rule_set *rules) {
  for (size_t i = 0; i < rules->files.count; i++)
    free_file(&rules->files.items[i]);
  free(rules->files.items);
}
