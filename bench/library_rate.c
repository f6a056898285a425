/* Prints the rate of an audit through the library. An empty argument leaves that source out. */
#include <brine.h>

#include <stdlib.h>

static brine_strings unless_empty(const char *const *argument) {
  return (brine_strings){argument, (*argument)[0] != '\0'};
}

int main(int count, const char *const *arguments) {
  if (count != 8) {
    fputs("usage: library-rate HASHES DEVICE THREADS SECONDS WORDLIST RULES MASK\n", stderr);
    return 2;
  }
  const brine_run_options options = {.devices = arguments[2],
                                     .threads = (unsigned)strtoul(arguments[3], nullptr, 10),
                                     .seconds = strtod(arguments[4], nullptr),
                                     .guesses = {.wordlists = unless_empty(&arguments[5]),
                                                 .rules = unless_empty(&arguments[6]),
                                                 .masks = unless_empty(&arguments[7])}};
  brine_error error;
  brine_audit *audit = brine_new(&error);
  const bool ran =
      audit && brine_read_file(audit, arguments[1], nullptr, &error) && brine_run(audit, &options, &error);
  if (ran) {
    const brine_summary summary = brine_get_summary(audit);
    printf("%.1f\n", summary.seconds > 0 ? (double)summary.evaluations / summary.seconds : 0);
  } else {
    fprintf(stderr, "%s\n", error.message);
  }
  fflush(stdout);
  brine_free(audit);
  _Exit(ran ? 0 : 2);
}
