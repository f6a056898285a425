/* guesses, devices and schemes. */
#include "commands.h"
#include "console.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Lines are gathered here, since a call to stdio for each would halve the rate. */
typedef struct {
  bool for_terminal;
  size_t used;
  uint8_t text[64 * 1024];
} line_buffer;

static bool flush_lines(line_buffer *lines) {
  const size_t used = lines->used;
  lines->used = 0;
  return fwrite(lines->text, 1, used, stdout) == used && !ferror(stdout);
}

/* Whether a wordlist with this line would give another guess, or a terminal would obey it. */
static bool needs_hex(const line_buffer *lines, const uint8_t *guess, size_t size) {
  if (size == 0)
    return false;
  for (size_t i = 0; lines->for_terminal && i < size; i++)
    if (guess[i] < ' ' || guess[i] == 0x7f)
      return true;
  return guess[size - 1] == '\r' || memchr(guess, '\n', size) ||
         (guess[size - 1] == ']' && size > 5 && memcmp(guess, "$HEX[", 5) == 0);
}

static bool print_guess(void *context, const uint8_t *guess, size_t size) {
  line_buffer *lines = context;
  const bool hex = needs_hex(lines, guess, size);
  if ((hex || size >= sizeof lines->text - lines->used) && !flush_lines(lines))
    return false;
  if (hex) {
    fputs("$HEX[", stdout);
    for (size_t i = 0; i < size; i++)
      printf("%02x", guess[i]);
    putchar(']');
  } else if (size >= sizeof lines->text) {
    fwrite(guess, 1, size, stdout);
  } else if (size > 0) {
    memcpy(lines->text + lines->used, guess, size);
    lines->used += size;
  }
  lines->text[lines->used++] = '\n';
  return true;
}

static void warn(void *context, const char *line) {
  (void)context;
  say("%s", line);
}

exit_code command_guesses(const settings *chosen) {
  brine_guess_options options = chosen->run.guesses;
  options.on_warning = warn;
  brine_error error;
  if (chosen->count) {
    uint64_t count;
    if (!brine_count_guesses(&options, &count, &error))
      return complain(&error);
    printf("%" PRIu64 "\n", count);
    return EXIT_CLEAN;
  }
  line_buffer lines = {.for_terminal = isatty(STDOUT_FILENO)};
  const bool ok = brine_list_guesses(&options, print_guess, &lines, &error);
  flush_lines(&lines);
  return ok ? EXIT_CLEAN : complain(&error);
}

#define DEVICE_ROW "%-14s %-8s %10s  %s%s%s\n"

static void print_device(void *context, const brine_device *device) {
  (void)context;
  char memory[32] = "";
  if (device->memory > 0)
    snprintf(memory, sizeof memory, "%.1f GiB", (double)device->memory / (1 << 30));
  const char *description = device->description ? device->description : "";
  const char *use = device->is_default ? "default" : "if named";
  printf(DEVICE_ROW, device->name, device->problem ? "unusable" : use, memory, description,
         device->problem && description[0] ? ": " : "", device->problem ? device->problem : "");
}

exit_code command_devices(void) {
  brine_error error;
  printf(DEVICE_ROW, "Device", "Used", "Memory", "Description", "", "");
  return brine_list_devices(print_device, nullptr, &error) ? EXIT_CLEAN : complain(&error);
}

exit_code command_schemes(void) {
  brine_scheme scheme;
  for (size_t i = 0; brine_get_scheme(i, &scheme); i++) {
    const char *where = scheme.on_gpu ? "GPU and CPU" : "CPU";
    printf("%s: %s (%s)\n    %s\n", scheme.name, scheme.description, scheme.testable ? where : "graded only",
           scheme.example);
  }
  return EXIT_CLEAN;
}
