/* Reads the command line, and explains what is wrong with it. */
#include "settings.h"

#include "console.h"
#include "values.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 64, OPERAND = 1, LONG_ONLY = 256 };

/* A bit for each option that was given, by its index. */
typedef uint64_t option_set;

static size_t option_index(const char *name) {
  size_t index = 0;
  while (strcmp(option_at(index)->name, name) != 0)
    index++;
  return index;
}

static bool given(option_set options, const char *name) {
  return options >> option_index(name) & 1;
}

/* Whether at most `edits` changed, missing or extra letters lie between two words. */
static bool resembles(const char *a, const char *b, unsigned edits) {
  for (; *a && *a == *b; a++)
    b++;
  if (!*a || !*b)
    return strlen(a) + strlen(b) <= edits;
  return edits > 0 && (resembles(a + 1, b + 1, edits - 1) || resembles(a + 1, b, edits - 1) ||
                       resembles(a, b + 1, edits - 1));
}

static bool refuse_option(const char *argument, brine_error *error) {
  if (optopt > 0 && optopt < LONG_ONLY)
    return refuse(error, "there is no option -%c", optopt);
  char name[64];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(argument + 2, "="), argument + 2);
  if (optopt)
    return refuse(error, "--%s takes no value", name);
  for (size_t i = 0; option_at(i); i++)
    if (strncmp(name, option_at(i)->name, strlen(name)) == 0 || resembles(name, option_at(i)->name, 2))
      return refuse(error, "there is no option --%s; did you mean --%s?", name, option_at(i)->name);
  return refuse(error, "there is no option --%s", name);
}

static bool choose_command(settings *chosen, const char *word, brine_error *error) {
  if (strcmp(word, "help") == 0)
    return chosen->help = true;
  for (command_id id = 0; id < COMMAND_NONE; id++)
    if (strcmp(word, command_specs[id].name) == 0) {
      chosen->command = id;
      return true;
    }
  for (command_id id = 0; id < COMMAND_NONE; id++)
    if (resembles(word, command_specs[id].name, 2))
      return refuse(error, "there is no command '%s'; did you mean '%s'?", word, command_specs[id].name);
  return refuse(error, "there is no command '%s'; to audit a file, use 'brine audit FILE'", word);
}

static bool take_operand(settings *chosen, const char *word, brine_error *error) {
  return chosen->command == COMMAND_NONE ? choose_command(chosen, word, error)
                                         : strings_add(&chosen->operands, word, error);
}

static size_t index_of_code(int code) {
  size_t index = 0;
  while (code != option_at(index)->letter && code != LONG_ONLY + (int)index)
    index++;
  return index;
}

static bool read_arguments(settings *chosen, option_set *options, int argc, char **argv, brine_error *error) {
  struct option names[MOST_OPTIONS + 1] = {};
  char letters[2 * MOST_OPTIONS + 3] = "-:", *end = letters + 2; /* operands in order; no messages */
  for (size_t i = 0; option_at(i); i++) {
    const option_spec *option = option_at(i);
    names[i] = (struct option){option->name, option->kind != VALUE_NONE, nullptr, LONG_ONLY + (int)i};
    if (option->letter)
      *end++ = option->letter;
    if (option->letter && option->kind != VALUE_NONE)
      *end++ = ':';
  }
  for (int code; (code = getopt_long(argc, argv, letters, names, nullptr)) != -1;) {
    if (code == '?')
      return refuse_option(argv[optind - 1], error);
    if (code == ':')
      return refuse(error, "%s needs a value", argv[optind - 1]);
    if (code != OPERAND)
      *options |= (option_set)1 << index_of_code(code);
    if (code == OPERAND ? !take_operand(chosen, optarg, error)
                        : !value_store(chosen, option_at(index_of_code(code)), optarg, error))
      return false;
  }
  for (; optind < argc; optind++)
    if (!take_operand(chosen, argv[optind], error))
      return false;
  return true;
}

static bool check_command(const settings *chosen, option_set options, brine_error *error) {
  if (chosen->command == COMMAND_NONE)
    return refuse(error, "name a command, as in 'brine audit FILE'");
  const command_spec *command = &command_specs[chosen->command];
  for (size_t i = 0; option_at(i); i++)
    if (options >> i & 1 && !option_applies(option_at(i), chosen->command))
      return refuse(error, "%s does not take --%s", command->name, option_at(i)->name);
  if (chosen->operands.count < command->least_operands)
    return refuse(error, "name a file: brine %s %s", command->name, command->operands);
  if (chosen->operands.count > command->most_operands)
    return refuse(error, "%s does not expect '%s'", command->name,
                  chosen->operands.items[command->most_operands]);
  return true;
}

static size_t count_dashes(brine_strings paths) {
  size_t count = 0;
  for (size_t i = 0; i < paths.count; i++)
    count += strcmp(paths.items[i], "-") == 0;
  return count;
}

static size_t count_readers_of_stdin(const settings *chosen) {
  size_t count = count_dashes(chosen->operands);
  for (size_t i = 0; option_at(i); i++)
    if (option_takes_file(option_at(i)) && strcmp(option_at(i)->value_name, "FILE") == 0)
      count += count_dashes(settings_inputs(chosen, option_at(i)));
  return count;
}

/* An option that would have no effect is refused: the audit would not be the one that was meant. */
static bool check_combination(const settings *chosen, option_set options, brine_error *error) {
  static const struct {
    const char *option, *needs;
  } needs[] = {{"pepper-mode", "pepper-file"},
               {"increment", "mask"},
               {"increment-min", "increment"},
               {"increment-max", "increment"}};
  for (size_t i = 0; i < LENGTH(needs); i++)
    if (given(options, needs[i].option) && !given(options, needs[i].needs))
      return refuse(error, "--%s needs --%s", needs[i].option, needs[i].needs);
  const brine_guess_options *guesses = &chosen->run.guesses;
  if (guesses->max_length && guesses->min_length > guesses->max_length)
    return refuse(error, "--min-length is above --max-length");
  if (count_readers_of_stdin(chosen) > 1)
    return refuse(error, "standard input ('-') can be read only once");
  return true;
}

static void infer_format(settings *chosen) {
  const char *dot = chosen->output_path ? strrchr(chosen->output_path, '.') : nullptr;
  const int position = dot ? value_choice(option_at(option_index("format")), dot + 1) : -1;
  if (position >= 0)
    chosen->format = (brine_format)position;
}

bool settings_parse(settings *chosen, int argc, char **argv, brine_error *error) {
  *chosen = (settings){.command = COMMAND_NONE};
  option_set options = 0;
  if (!read_arguments(chosen, &options, argc, argv, error))
    return false;
  if (!given(options, "format"))
    infer_format(chosen);
  return chosen->help || chosen->version ||
         (check_command(chosen, options, error) && check_combination(chosen, options, error));
}

void settings_free(settings *chosen) {
  free((void *)chosen->operands.items);
  for (size_t i = 0; option_at(i); i++)
    if (option_at(i)->kind == VALUE_LIST)
      free((void *)((brine_strings *)((char *)chosen + option_at(i)->offset))->items);
}
