/* The command line: the tables that define it, and what it asked for. Parsing, --help, the manual page and
 * bash completion all come from these tables. */
#pragma once

#include "brine.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

typedef enum {
  COMMAND_AUDIT,
  COMMAND_INSPECT,
  COMMAND_REPORT,
  COMMAND_GUESSES,
  COMMAND_DEVICES,
  COMMAND_SCHEMES,
  COMMAND_BENCH,
  COMMAND_NONE
} command_id;

typedef enum { EXIT_CLEAN, EXIT_FOUND, EXIT_ERROR, EXIT_INCOMPLETE } exit_code;

typedef struct {
  command_id command;
  brine_strings operands;
  brine_input_options input;
  brine_run_options run;
  brine_format format;
  const char *policy_path, *output_path;
  bool quiet, count, help, version;
} settings;

typedef struct {
  const char *name, *operands;
  size_t least_operands, most_operands;
  const char *summary;
  const char *examples; /* one a line */
} command_spec;

typedef enum {
  VALUE_NONE,     /* sets a bool */
  VALUE_TEXT,     /* a const char * */
  VALUE_LIST,     /* adds to a brine_strings */
  VALUE_NUMBER,   /* an unsigned */
  VALUE_DURATION, /* a double, in seconds */
  VALUE_CHOICE,   /* an enum: the position in `choices` */
} value_kind;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that the table reads best */
typedef struct {
  const char *name;
  char letter;
  const char *value_name;
  value_kind kind;
  size_t offset;     /* in settings */
  unsigned commands; /* a bit for each command_id that takes it */
  const char *help;
  const char *choices; /* with spaces between; but for VALUE_CHOICE, only suggestions */
} option_spec;

typedef struct {
  const char *title;
  const option_spec *options; /* up to one with no name */
} option_group;

extern const char program_summary[];
extern const command_spec command_specs[COMMAND_NONE];
extern const option_group option_groups[]; /* up to one with no title */
extern const char *const exit_meanings[EXIT_INCOMPLETE + 1];

/* The options of all groups in turn; NULL past the last. */
const option_spec *option_at(size_t index);

static inline bool option_applies(const option_spec *option, command_id command) {
  return option->commands >> command & 1;
}

bool option_takes_file(const option_spec *option);

/* On failure the error is a usage message. Free the settings either way; they point into `argv`. */
bool settings_parse(settings *chosen, int argc, char **argv, brine_error *error);
void settings_free(settings *chosen);

/* The files that an option names for reading, if it is of that kind. */
brine_strings settings_inputs(const settings *chosen, const option_spec *option);
