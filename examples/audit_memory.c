/* Audits hashes that are in memory, shows progress, and stops early on Ctrl-C or at the first weak account.
 *
 *   cc audit_memory.c $(pkg-config --cflags --libs brine) */
#include <brine.h>

#include <signal.h>
#include <stdlib.h>

static const char accounts[] = "ada:$2b$05$Jq4nV8sLx2BfRk7TmW1cZe8nXIW.4OS2hV1C7sSCIkLwr7WvhJrDq\n"
                               "bruno:$2b$05$Yt6hC3dPa9GwNs5XrE2bUuRU7gbuMOToNmr5HzIma7QCEqag4OiKi\n";

static brine_audit *audit;

static void on_interrupt(int number) {
  (void)number;
  brine_cancel(audit); /* NOLINT(bugprone-signal-handler,cert-*): brine.h allows it */
}

static void on_progress(void *context, const brine_progress *progress) {
  fprintf(stderr, "%.1f s, %.0f hashes a second, %zu weak\n", progress->seconds, progress->rate,
          progress->weak);
  if (progress->weak > 0)
    brine_cancel(context);
}

static void print_verdicts(void) {
  const brine_summary summary = brine_get_summary(audit);
  for (size_t i = 0; i < summary.accounts; i++) {
    const brine_account account = brine_get_account(audit, i);
    char name[64];
    printf("%s: %s\n", brine_escape(account.name ? account.name : "", name, sizeof name),
           account.verdict == BRINE_WEAK ? "weak" : "not guessed");
  }
  if (summary.interrupted)
    puts("stopped early");
}

int main(void) {
  brine_error error;
  audit = brine_new(&error);
  const brine_run_options options = {.seconds = 60, .on_progress = on_progress, .context = audit};

  bool ok = audit && brine_read_memory(audit, "memory", accounts, sizeof accounts - 1, NULL, &error);
  if (ok) {
    signal(SIGINT, on_interrupt);
    ok = brine_run(audit, &options, &error);
    signal(SIGINT, SIG_DFL);
  }
  if (ok)
    print_verdicts();
  else
    fprintf(stderr, "%s\n", error.message);

  const int status = ok ? EXIT_SUCCESS : EXIT_FAILURE;
  if (!brine_free(audit)) { /* a thread is still inside a long hash */
    fflush(stdout);
    _Exit(status);
  }
  return status;
}
