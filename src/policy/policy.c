/* Reads a policy file; docs/policy.md describes it. */
#include "policy/policy.h"

#include "base/error.h"
#include "input/stream.h"

#include <inttypes.h>
#include <strings.h>
#include <time.h>

static const uint8_t default_policy[] = {
#embed "default.policy"
};

#define BLANKS " \t"
#define LONGEST_LINE 1000

static bool read_number(const char *text, uint64_t *value, brine_error *error) {
  const size_t digits = strspn(text, "0123456789");
  if (digits == 0 || digits > 10 || text[digits])
    return fail(error, "\"%s\" is not a whole number of at most ten digits", text);
  *value = strtoull(text, nullptr, 10);
  return true;
}

static bool read_text(const char *text, char into[POLICY_MAX_TEXT + 1], brine_error *error) {
  if (strlen(text) > POLICY_MAX_TEXT)
    return fail(error, "the text is longer than %d bytes", POLICY_MAX_TEXT);
  memcpy(into, text, strlen(text) + 1);
  return true;
}

static bool read_date(policy *rules, const char *text, brine_error *error) {
  struct tm day = {};
  const char *end = strptime(text, "%Y-%m-%d", &day);
  if (!end || *end || strlen(text) != sizeof rules->date - 1)
    return fail(error, "the date must be written as YYYY-MM-DD");
  memcpy(rules->date, text, sizeof rules->date);
  return true;
}

/* One NAME=NUMBER. */
static bool read_minimum(const scheme *kind, char *word, uint64_t *minimums, brine_error *error) {
  brine_parameter known[BRINE_MAX_PARAMETERS];
  const size_t count = scheme_parameters(kind, &(hash_spec){}, known);
  char *equals = strchr(word, '=');
  if (!equals)
    return fail(error, "\"%s\" is not a minimum such as cost=12", word);
  *equals = '\0';

  char names[64] = "";
  for (size_t i = 0; i < count; i++) {
    if (strcasecmp(word, known[i].name) == 0)
      return minimums[i] ? fail(error, "%s is given twice", word)
                         : read_number(equals + 1, &minimums[i], error);
    snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i > 0 ? ", " : "", known[i].name);
  }
  return fail(error, "%s has no parameter \"%s\"; it has %s", kind->name, word, count > 0 ? names : "none");
}

static bool read_accept(policy *rules, char *text, brine_error *error) {
  char *place;
  const char *name = strtok_r(text, BLANKS, &place);
  const scheme *kind = scheme_named(name);
  if (!kind)
    return fail(error, "no scheme is named \"%s\"; `brine schemes` lists them", name);
  scheme_rule *rule = &rules->rules[kind - schemes];
  if (rule->choice_count == POLICY_MAX_CHOICES)
    return fail(error, "%s has more than %d lines", name, POLICY_MAX_CHOICES);
  uint64_t *minimums = rule->choices[rule->choice_count++];
  for (char *word; (word = strtok_r(nullptr, BLANKS ",", &place));)
    if (!read_minimum(kind, word, minimums, error))
      return false;
  return true;
}

/* Copies a line without its comment and its closing blanks. */
static bool copy_line(bytes line, char into[LONGEST_LINE + 1], brine_error *error) {
  line = bytes_split(&line, '#');
  while (line.size > 0 && bytes_contain(bytes_of(BLANKS), line.data[line.size - 1]))
    line.size--;
  if (line.size > LONGEST_LINE)
    return fail(error, "the line is longer than %d bytes", LONGEST_LINE);
  for (size_t i = 0; i < line.size; i++) {
    if ((line.data[i] < ' ' && line.data[i] != '\t') || line.data[i] == 0x7f)
      return fail(error, "the line has a control character; save the policy as UTF-8 text");
    into[i] = (char)line.data[i];
  }
  into[line.size] = '\0';
  return true;
}

static bool read_line(policy *rules, bytes line, brine_error *error) {
  char text[LONGEST_LINE + 1], *value;
  if (!copy_line(line, text, error))
    return false;
  const char *keyword = strtok_r(text, BLANKS, &value);
  if (!keyword)
    return true;
  value += strspn(value, BLANKS);

  /* The line is not quoted: this may be a password file, given by mistake. */
  static const char expected[] = "expected title, date, prefer, salt or accept, and a value after it";
  if (!*value)
    return fail(error, expected);
  if (strcasecmp(keyword, "accept") == 0)
    return read_accept(rules, value, error);
  if (strcasecmp(keyword, "salt") == 0)
    return read_number(value, &rules->salt_size, error);
  if (strcasecmp(keyword, "title") == 0)
    return read_text(value, rules->title, error);
  if (strcasecmp(keyword, "prefer") == 0)
    return read_text(value, rules->preferred, error);
  if (strcasecmp(keyword, "date") == 0)
    return read_date(rules, value, error);
  return fail(error, expected);
}

static bool accepts_any(const policy *rules) {
  for (size_t i = 0; i < SCHEME_COUNT; i++)
    if (rules->rules[i].choice_count > 0)
      return true;
  return false;
}

static bool read_policy(policy *rules, stream *input, const char *name, brine_error *error) {
  bytes line;
  stream_status status;
  for (uint64_t number = 1; (status = stream_line(input, &line, error)) == STREAM_GOT; number++) {
    brine_error cause;
    if (!read_line(rules, line, &cause))
      return fail(error, "%s:%" PRIu64 ": %s", name, number, cause.message);
  }
  if (status == STREAM_FAILED)
    return false;
  if (!accepts_any(rules))
    return fail(error, "%s: the policy accepts no scheme; add a line such as \"accept bcrypt cost=12\"",
                name);

  snprintf(rules->name, sizeof rules->name, "%.*s%s%s", POLICY_MAX_TEXT,
           rules->title[0] ? rules->title : name, rules->date[0] ? ", " : "", rules->date);
  policy_write_advice(rules);
  return true;
}

policy *policy_load(const char *path, brine_error *error) {
  const char *name = path ? path : "the built-in policy";
  const bytes built_in = {default_policy, sizeof default_policy};
  stream *input = path ? stream_open(path, error) : stream_open_memory(name, built_in, error);
  if (!input)
    return nullptr;
  policy *rules = calloc(1, sizeof *rules);
  if (!(rules ? read_policy(rules, input, name, error) : fail_memory(error))) {
    free(rules);
    rules = nullptr;
  }
  stream_close(input);
  return rules;
}
