/* Makes the manual page and the bash completion from the command's tables, at build time. Copies standard
 * input to standard output, and replaces each line that holds an @marker@. */
#include "settings.h"

#include <string.h>

static void put_roff(const char *text) {
  for (; *text; text++) {
    if (*text == '-' || *text == '\'')
      fputs(*text == '-' ? "\\-" : "\\(aq", stdout);
    else
      putchar(*text);
  }
}

static void put_roff_line(const char *start, const char *text) {
  fputs(start, stdout);
  put_roff(text);
  putchar('\n');
}

static void manual_title(void) {
  puts(".TH BRINE 1 \"\" \"Brine " BRINE_VERSION "\" \"User Commands\"");
}

static void manual_summary(void) {
  put_roff_line("", program_summary);
}

static void manual_commands(void) {
  for (const command_spec *command = command_specs; command < command_specs + COMMAND_NONE; command++) {
    printf(".TP\n\\fBbrine %s\\fR \\fI%s\\fR\n", command->name, command->operands);
    put_roff_line("", command->summary);
  }
}

static void manual_option(const option_spec *option) {
  puts(".TP");
  if (option->letter)
    printf("\\fB\\-%c\\fR, ", option->letter);
  fputs("\\fB\\-\\-", stdout);
  put_roff(option->name);
  printf("\\fR \\fI%s\\fR\n", option->value_name ? option->value_name : "");
  put_roff_line("\\&", option->help);
  if (option_applies(option, COMMAND_NONE))
    return;
  const char *separator = "[";
  for (command_id id = 0; id < COMMAND_NONE; id++)
    if (option_applies(option, id)) {
      printf("%s%s", separator, command_specs[id].name);
      separator = ", ";
    }
  puts("]");
}

static void manual_options(void) {
  for (const option_group *group = option_groups; group->title; group++) {
    printf(".SS %s\n", group->title);
    for (const option_spec *option = group->options; option->name; option++)
      manual_option(option);
  }
}

static void manual_exit_codes(void) {
  for (size_t code = 0; code < LENGTH(exit_meanings); code++) {
    printf(".TP\n.B %zu\n", code);
    put_roff_line("", exit_meanings[code]);
  }
}

static void manual_examples(void) {
  for (command_id id = 0; id < COMMAND_NONE; id++)
    put_roff_line("", command_specs[id].examples);
}

static void bash_commands(void) {
  printf("  commands=(");
  for (command_id id = 0; id < COMMAND_NONE; id++)
    printf(" %s", command_specs[id].name);
  puts(" )");
}

static void bash_options(void) {
  for (command_id id = 0; id <= COMMAND_NONE; id++) {
    printf("  options[%s]='", id < COMMAND_NONE ? command_specs[id].name : "none");
    for (size_t i = 0; option_at(i); i++)
      if (option_applies(option_at(i), id))
        printf(" --%s", option_at(i)->name);
    puts("'");
  }
}

static void bash_values(void) {
  for (size_t i = 0; option_at(i); i++) {
    const option_spec *option = option_at(i);
    if (option->kind == VALUE_NONE)
      continue;
    const char *words = option->choices ? option->choices : "";
    words = option_takes_file(option) ? "FILE" : words;
    printf("  values[--%s]='%s'\n", option->name, words);
    if (option->letter)
      printf("  values[-%c]='%s'\n", option->letter, words);
  }
}

static void expand_line(const char *line) {
  static const struct {
    const char *marker;
    void (*write)(void);
  } parts[] = {{"@title@", manual_title},           {"@summary@", manual_summary},
               {"@commands@", manual_commands},     {"@options@", manual_options},
               {"@exit-codes@", manual_exit_codes}, {"@examples@", manual_examples},
               {"@bash-commands@", bash_commands},  {"@bash-options@", bash_options},
               {"@bash-values@", bash_values}};
  for (size_t i = 0; i < LENGTH(parts); i++)
    if (strstr(line, parts[i].marker)) {
      parts[i].write();
      return;
    }
  fputs(line, stdout);
}

int main(void) {
  for (char line[1024]; fgets(line, sizeof line, stdin);)
    expand_line(line);
  return fflush(stdout) != 0 || ferror(stdout) || ferror(stdin);
}
