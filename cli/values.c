#include "values.h"

#include "console.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LARGEST_NUMBER 1000000

bool strings_add(brine_strings *list, const char *text, brine_error *error) {
  const char **items = reallocarray((void *)list->items, list->count + 1, sizeof *items);
  if (!items)
    return refuse(error, "out of memory");
  items[list->count++] = text;
  list->items = items;
  return true;
}

int value_choice(const option_spec *option, const char *word) {
  const char *choice = option->choices;
  for (int position = 0; *choice; position++) {
    const size_t size = strcspn(choice, " ");
    if (size == strlen(word) && strncasecmp(choice, word, size) == 0)
      return position;
    choice += size + strspn(choice + size, " ");
  }
  return -1;
}

static bool parse_number(const char *text, unsigned *number) {
  const unsigned long value = strtoul(text, nullptr, 10);
  *number = (unsigned)value;
  return text[0] && !text[strspn(text, DIGITS)] && value <= LARGEST_NUMBER;
}

static double unit_seconds(const char *name, size_t size) {
  static const struct {
    const char *name;
    double seconds;
  } units[] = {{"ms", 0.001}, {"s", 1}, {"sec", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
  for (size_t i = 0; i < LENGTH(units); i++)
    if (strlen(units[i].name) == size && strncasecmp(name, units[i].name, size) == 0)
      return units[i].seconds;
  return NAN;
}

/* Amounts with units, such as 1h30m. One amount alone is seconds. */
static bool parse_duration(const char *text, double *seconds) {
  *seconds = BRINE_NO_TIME_LIMIT;
  if (strcasecmp(text, "none") == 0)
    return true;
  *seconds = 0;
  for (const char *at = text; *at;) {
    char *unit;
    const double amount = strtod(at, &unit);
    if (unit == at || unit != at + strspn(at, DIGITS "."))
      return false;
    const size_t size = strcspn(unit, DIGITS ".");
    *seconds += amount * (at == text && !*unit ? 1 : unit_seconds(unit, size));
    at = unit + size;
  }
  return *seconds > 0 && *seconds < 1e9;
}

bool value_store(settings *chosen, const option_spec *option, const char *text, brine_error *error) {
  void *field = (char *)chosen + option->offset;
  switch (option->kind) {
  case VALUE_NONE:
    *(bool *)field = true;
    return true;
  case VALUE_TEXT:
    if (*(const char **)field)
      return refuse(error, "--%s can be given only once", option->name);
    *(const char **)field = text;
    return text[0] || refuse(error, "--%s needs a value, and was given an empty one", option->name);
  case VALUE_LIST:
    return strings_add(field, text, error);
  case VALUE_NUMBER: {
    /* The library reads 0 as "no bound", which is true only of a lower one. */
    const unsigned least = strstr(option->name, "min") ? 0 : 1;
    return (parse_number(text, field) && *(unsigned *)field >= least) ||
           refuse(error, "--%s takes a whole number from %u to %d, not '%s'", option->name, least,
                  LARGEST_NUMBER, text);
  }
  case VALUE_DURATION:
    return parse_duration(text, field) ||
           refuse(error, "--%s takes a duration such as 90s, 10m or 8h, or none; not '%s'", option->name,
                  text);
  case VALUE_CHOICE: {
    const int position = value_choice(option, text);
    memcpy(field, &position, sizeof position);
    return position >= 0 ||
           refuse(error, "--%s takes one of: %s; not '%s'", option->name, option->choices, text);
  }
  }
  return false;
}

brine_strings settings_inputs(const settings *chosen, const option_spec *option) {
  if (!option_takes_file(option) || option->offset == offsetof(settings, output_path))
    return (brine_strings){};
  const void *field = (const char *)chosen + option->offset;
  if (option->kind == VALUE_LIST)
    return *(const brine_strings *)field;
  const char *const *text = field;
  return (brine_strings){text, *text != nullptr};
}
