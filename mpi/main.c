/* brine-mpi: rank 0 is the brine command, and the other ranks lend it their devices. */
#include "base/error.h"
#include "base/number.h"
#include "commands.h"
#include "console.h"
#include "post.h"
#include "proxy.h"
#include "serve.h"

#include <malloc.h>
#include <signal.h>
#include <unistd.h>

#define DEFAULT_PATIENCE 60
#define LEAST_PATIENCE 2
#define MOST_PATIENCE 86400

/* Time for rank 0, which a launcher signals at the same moment, to collect the last batches and save. */
#define LINGER_SECONDS 3

static bool read_patience(unsigned *seconds, brine_error *error) {
  const char *text = getenv("BRINE_MPI_PATIENCE");
  char *end = nullptr;
  const unsigned long value = text ? strtoul(text, &end, 10) : DEFAULT_PATIENCE;
  *seconds = (unsigned)value;
  return (value >= LEAST_PATIENCE && value <= MOST_PATIENCE && !(end && *end)) ||
         fail(error, "BRINE_MPI_PATIENCE must be %d to %d seconds", LEAST_PATIENCE, MOST_PATIENCE);
}

static bool run(brine_audit *audit, const brine_run_options *options, brine_error *error) {
  return run_on(audit, options, post_rank_count() > 1 ? cluster_devices : devices_choose, error);
}

static void take_leave(void) {
  post_close();
}

static exit_code lead(int argc, char **argv) {
  /* mpirun's standard output is a terminal even where the user's is a file. */
  setenv("NO_COLOR", "1", false);
  /* A batch of text takes megabytes, and fresh pages for each cost a quarter of rank 0's time. */
  mallopt(M_MMAP_THRESHOLD, 32 * MIB);
  mallopt(M_TRIM_THRESHOLD, 64 * MIB);
  at_quick_exit(take_leave);
  const exit_code code = command_main(argc, argv, run);
  take_leave();
  return code;
}

static void linger(int number) {
  (void)number;
  alarm(LINGER_SECONDS);
}

/* Only rank 0's exit code tells of the audit. A rank that gives up has its work redone by the others. */
[[noreturn]] static void follow(void) {
  const struct sigaction action = {.sa_handler = linger, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  brine_error error;
  if (!serve(&error))
    say("rank %u: %s", post_rank(), error.message);
  _Exit(post_close() ? EXIT_CLEAN : EXIT_ERROR);
}

int main(int argc, char **argv) {
  brine_error error;
  unsigned patience;
  if (!read_patience(&patience, &error) || !post_open(patience, &error))
    return (int)complain(&error);
  if (post_rank() > 0)
    follow();
  return (int)lead(argc, argv);
}
