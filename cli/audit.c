/* audit, inspect and report: fill an audit, write its report, and choose the exit code. */
#include "commands.h"
#include "console.h"
#include "output.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static brine_audit *_Atomic cancellable;

/* While files are being read there is nothing to report or to save. */
static void abandon(int number) {
  (void)number;
  static const char message[] = "brine: interrupted before any guess was tested\n";
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  _Exit(EXIT_INCOMPLETE);
}

static void cancel(int number) {
  (void)number;
  brine_audit *audit = cancellable;
  if (audit)
    brine_cancel(audit);
}

static void on_stop_signals(void (*handler)(int), int flags) {
  const struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
  struct sigaction hangup;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup ignores it */
    sigaction(SIGHUP, &action, nullptr);
}

static void warn_of_idle_context(const brine_guess_options *guesses) {
  if (guesses->context.count > 0 &&
      guesses->wordlists.count + guesses->rules.count + guesses->masks.count > 0)
    say("--context is for the built-in plan, and has no effect beside -w, -r or -m");
}

static bool guess(brine_audit *audit, const settings *chosen, audit_runner run, brine_error *error) {
  char folder[PATH_MAX];
  meter shown = {.live = is_terminal(stderr)};
  brine_run_options options = chosen->run;
  options.state_folder = brine_state_folder(folder, sizeof folder);
  options.on_progress = chosen->quiet ? nullptr : meter_show;
  options.on_message = meter_say;
  options.context = &shown;
  options.guesses.on_warning = meter_say;
  options.guesses.warning_context = &shown;
  warn_of_idle_context(&options.guesses);

  cancellable = audit;
  on_stop_signals(cancel, SA_RESTART);
  const bool ok = run(audit, &options, error);
  /* A second Ctrl-C must not lose the report, but it does end a write that nobody reads. */
  on_stop_signals(cancel, 0);
  cancellable = nullptr;
  meter_clear(&shown);
  return ok;
}

static bool load(brine_audit *audit, const settings *chosen, brine_error *error) {
  if (chosen->command == COMMAND_REPORT)
    return brine_read_session(audit, chosen->operands.items[0], chosen->run.reveal, error);
  if (chosen->command == COMMAND_AUDIT)
    on_stop_signals(abandon, 0);
  for (size_t i = 0; i < chosen->operands.count; i++)
    if (!brine_read_file(audit, chosen->operands.items[i], &chosen->input, error))
      return false;
  return brine_grade(audit, chosen->policy_path, error);
}

static exit_code judge(const brine_summary *summary, command_id command) {
  const size_t *verdicts = summary->verdicts;
  size_t found = verdicts[BRINE_WEAK] + verdicts[BRINE_NO_PASSWORD];
  size_t missed = verdicts[BRINE_UNSUPPORTED] + verdicts[BRINE_MALFORMED];
  if (command == COMMAND_INSPECT)
    for (size_t i = 0; i < BRINE_FINDING_COUNT; i++)
      found += summary->findings[i];
  else
    missed += verdicts[BRINE_UNTESTED] + summary->interrupted;
  if (found > 0)
    return EXIT_FOUND;
  return missed > 0 ? EXIT_INCOMPLETE : EXIT_CLEAN;
}

static exit_code conclude(brine_audit *audit, const settings *chosen, audit_runner run, const output *place) {
  brine_error run_error, write_error;
  const bool ran = chosen->command != COMMAND_AUDIT || guess(audit, chosen, run, &run_error);
  const brine_summary summary = brine_get_summary(audit);
  /* The weak accounts that a failed run found are worth having. Its survivors would only reassure. */
  const bool wanted = ran || summary.verdicts[BRINE_WEAK] > 0;
  const bool written = wanted && output_write(place, audit, chosen->format, &write_error);
  if (written && !place->stream && !chosen->quiet && is_terminal(stderr))
    say("wrote %s", chosen->output_path);
  if (!ran)
    return complain(&run_error);
  return written ? judge(&summary, chosen->command) : complain(&write_error);
}

exit_code command_audit(const settings *chosen, audit_runner run) {
  /* Listings end quietly on a closed pipe, as filters do. A run must go on, and a lost report be named. */
  signal(SIGPIPE, SIG_IGN);
  brine_error error;
  output place;
  brine_audit *audit = output_prepare(&place, chosen, &error) ? brine_new(&error) : nullptr;
  const exit_code code =
      audit && load(audit, chosen, &error) ? conclude(audit, chosen, run, &place) : complain(&error);
  release_audit(audit);
  return code;
}
