#include "commands.h"

#include "console.h"

#include <errno.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static bool threads_left_behind;

void release_audit(brine_audit *audit) {
  if (!brine_free(audit))
    threads_left_behind = true;
}

static exit_code dispatch(const settings *chosen, audit_runner run) {
  if (chosen->version) {
    printf("brine %s\n", brine_version());
    return EXIT_CLEAN;
  }
  if (chosen->help) {
    command_help(chosen->command);
    return EXIT_CLEAN;
  }
  switch (chosen->command) {
  case COMMAND_GUESSES:
    return command_guesses(chosen);
  case COMMAND_DEVICES:
    return command_devices();
  case COMMAND_SCHEMES:
    return command_schemes();
  case COMMAND_BENCH:
    return command_bench(chosen);
  default:
    return command_audit(chosen, run);
  }
}

exit_code command_main(int argc, char **argv, audit_runner run) {
  signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write, which gets a message */
  /* Each thread's own heap would take 64 MiB of a limited address space from the hashes. */
  struct rlimit space;
  if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1);

  settings chosen;
  brine_error error;
  exit_code code = EXIT_ERROR;
  if (settings_parse(&chosen, argc, argv, &error))
    code = dispatch(&chosen, run);
  else if (chosen.command == COMMAND_NONE)
    say("%s (see 'brine --help')", error.message);
  else
    say("%s (see 'brine %s --help')", error.message, command_specs[chosen.command].name);
  settings_free(&chosen);

  if ((fflush(stdout) != 0 || ferror(stdout)) && code != EXIT_ERROR) {
    say("cannot write to standard output: %s", strerror(errno));
    code = EXIT_ERROR;
  }
  if (threads_left_behind)
    quick_exit((int)code);
  return code;
}
