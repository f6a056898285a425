/* Messages and progress, on standard error. */
#pragma once

#include "settings.h"

/* One line, escaped: messages quote file names and files' contents. */
[[gnu::format(printf, 1, 2)]] void say(const char *format, ...);

/* Says the error. */
exit_code complain(const brine_error *error);

/* Sets the error and is false, for `return refuse(error, ...)`. */
#define refuse(error, ...) (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), refused())

static inline bool refused(void) {
  return false;
}

/* True for a terminal that understands escape sequences. */
bool is_terminal(FILE *stream);

/* The width of a terminal, else $COLUMNS, else 80. */
unsigned columns_of(FILE *stream);

typedef struct {
  char text[32];
} figure;

/* "12.3 k/s" */
figure rate_figure(double rate);

/* A zeroed meter shows progress as plain lines. */
typedef struct {
  bool live;         /* redraw one line in place */
  bool drawn;        /* that line is on the screen */
  double last_shown; /* seconds into the run */
} meter;

/* For brine_run_options, with a meter as the context. */
void meter_show(void *context, const brine_progress *progress);
void meter_say(void *context, const char *line);
void meter_clear(meter *shown);
