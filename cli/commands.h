/* The commands, for any program's main() to run. */
#pragma once

#include "settings.h"

/* brine_run, or something that keeps its contract. */
typedef bool (*audit_runner)(brine_audit *audit, const brine_run_options *options, brine_error *error);

/* Parses the command line and does what it says. Returns the exit code, but may end the process
 * through quick_exit. */
exit_code command_main(int argc, char **argv, audit_runner run);

/* audit, inspect and report. */
exit_code command_audit(const settings *chosen, audit_runner run);
exit_code command_guesses(const settings *chosen);
exit_code command_devices(void);
exit_code command_schemes(void);
exit_code command_bench(const settings *chosen);
void command_help(command_id command);

/* Frees an audit. From the first that leaves a thread behind, the process must end without exit(). */
void release_audit(brine_audit *audit);
