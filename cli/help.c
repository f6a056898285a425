#include "commands.h"
#include "console.h"

#include <string.h>

enum { WIDEST = 100, COMMAND_INDENT = 12, OPTION_INDENT = 28 };

/* Finishes a line that has reached `column` with text that starts at, and wraps to, `indent`. */
static void wrap(int column, int indent, const char *text) {
  const int columns = columns_of(stdout) < WIDEST ? (int)columns_of(stdout) : WIDEST;
  bool line_starts = true;
  while (*text) {
    const int size = (int)strcspn(text, " ");
    if (line_starts ? column > 0 && column + 2 > indent : column + 1 + size > columns) {
      putchar('\n');
      column = 0;
      line_starts = true;
    }
    column += printf("%*s%.*s", line_starts ? indent - column : 1, "", size, text);
    line_starts = false;
    text += size + (text[size] == ' ');
  }
  putchar('\n');
}

static void show_option(const option_spec *option) {
  int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
  column += printf("--%s", option->name);
  if (option->value_name)
    column += printf(" %s", option->value_name);
  wrap(column, OPTION_INDENT, option->help);
}

static void show_options(command_id command) {
  for (const option_group *group = option_groups; group->title; group++) {
    bool titled = false;
    for (const option_spec *option = group->options; option->name; option++) {
      if (!option_applies(option, command))
        continue;
      if (!titled)
        printf("\n%s:\n", group->title);
      titled = true;
      show_option(option);
    }
  }
}

static void show_examples(const char *examples) {
  printf("\nExamples:\n  ");
  for (; *examples; examples++)
    printf(*examples == '\n' ? "%c  " : "%c", *examples);
  putchar('\n');
}

static void show_commands(void) {
  printf("Usage: brine COMMAND [OPTION...] [FILE...]\n\n");
  wrap(0, 0, program_summary);
  printf("\nCommands:\n");
  for (command_id id = 0; id < COMMAND_NONE; id++)
    wrap(printf("  %s", command_specs[id].name), COMMAND_INDENT, command_specs[id].summary);
  show_options(COMMAND_NONE);
  show_examples(command_specs[COMMAND_AUDIT].examples);
  printf("\n'brine COMMAND --help' lists a command's options.\n");
}

void command_help(command_id command) {
  if (command == COMMAND_NONE) {
    show_commands();
    return;
  }
  const command_spec *spec = &command_specs[command];
  printf("Usage: brine %s [OPTION...]%s%s\n\n", spec->name, spec->operands[0] ? " " : "", spec->operands);
  wrap(0, 0, spec->summary);
  show_options(command);
  show_examples(spec->examples);
  if (spec->least_operands == 0)
    return;
  printf("\nExit codes:\n");
  for (size_t code = 0; code < LENGTH(exit_meanings); code++)
    wrap(printf("  %zu", code), 5, exit_meanings[code]);
}
