#include "console.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

void say(const char *format, ...) {
  char line[1024], safe[4 * sizeof line];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fprintf(stderr, "brine: %s\n", brine_escape(line, safe, sizeof safe));
}

exit_code complain(const brine_error *error) {
  say("%s", error->message);
  return EXIT_ERROR;
}

bool is_terminal(FILE *stream) {
  const char *kind = getenv("TERM");
  return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

unsigned columns_of(FILE *stream) {
  struct winsize window;
  if (ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col > 0)
    return window.ws_col;
  const char *variable = getenv("COLUMNS");
  const long columns = variable ? strtol(variable, nullptr, 10) : 0;
  return columns > 0 && columns < 10000 ? (unsigned)columns : 80;
}

figure rate_figure(double rate) {
  static const char *const prefixes[] = {"", "k", "M", "G", "T"};
  size_t prefix = 0;
  for (; rate >= 999.5 && prefix + 1 < LENGTH(prefixes); prefix++)
    rate /= 1000;
  figure out;
  snprintf(out.text, sizeof out.text, "%.*f %s/s", (rate < 99.95) + (rate < 9.995), rate, prefixes[prefix]);
  return out;
}

static figure time_figure(double seconds) {
  enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, YEAR = 365 * DAY };
  figure out = {"over a century"};
  if (!(seconds < 100 * (double)YEAR))
    return out;
  const unsigned whole = (unsigned)ceil(seconds);
  if (whole < MINUTE)
    snprintf(out.text, sizeof out.text, "%us", whole);
  else if (whole < HOUR)
    snprintf(out.text, sizeof out.text, "%um%02us", whole / MINUTE, whole % MINUTE);
  else if (whole < 2 * DAY)
    snprintf(out.text, sizeof out.text, "%uh%02um", whole / HOUR, whole % HOUR / MINUTE);
  else
    snprintf(out.text, sizeof out.text, "%u days", whole / DAY);
  return out;
}

/* "42%  3 weak of 9  12.3 k/s  3m25s left", with what matters most first, as a narrow terminal cuts it. */
static void describe(const brine_progress *progress, char *text, size_t size) {
  char percent[16] = "";
  if (progress->fraction >= 0)
    snprintf(percent, sizeof percent, "%.0f%%  ", floor(100 * fmin(progress->fraction, 1)));
  const bool end_known = progress->seconds_left >= 0;
  snprintf(text, size, "%s%zu weak of %zu  %s  %s %s", percent, progress->weak, progress->accounts,
           rate_figure(progress->rate).text,
           time_figure(end_known ? progress->seconds_left : progress->seconds).text,
           end_known ? "left" : "so far");
}

static void draw(const brine_progress *progress) {
  static const char done[] = "==============================";
  enum { TEXT_ROOM = 48 }; /* fixed, so that the bar keeps its length while the figures change theirs */
  char text[128], line[256];
  describe(progress, text, sizeof text);
  const int columns = (int)columns_of(stderr) - 1;
  const int length = (int)fmin(columns - TEXT_ROOM - 3, sizeof done - 1);
  if (progress->fraction >= 0 && length >= 8)
    snprintf(line, sizeof line, "[%-*.*s] %s", length, (int)(length * fmin(progress->fraction, 1)), done,
             text);
  else
    snprintf(line, sizeof line, "%s", text);
  fprintf(stderr, "\r%.*s\033[K", columns, line);
}

void meter_show(void *context, const brine_progress *progress) {
  meter *shown = context;
  /* A log gets a line after 10 seconds, and then ever fewer, down to one in 10 minutes. */
  const double pause = shown->live ? 0.15 : fmin(fmax(10, shown->last_shown / 4), 600);
  if (progress->seconds < shown->last_shown + pause)
    return;
  shown->last_shown = progress->seconds;
  if (shown->live) {
    draw(progress);
    shown->drawn = true;
  } else {
    char text[128];
    describe(progress, text, sizeof text);
    say("%s", text);
  }
}

void meter_clear(meter *shown) {
  if (shown->drawn)
    fputs("\r\033[K", stderr);
  shown->drawn = false;
}

void meter_say(void *context, const char *line) {
  meter_clear(context);
  say("%s", line);
}
