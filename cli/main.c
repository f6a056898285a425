#include "commands.h"

static bool run(brine_audit *audit, const brine_run_options *options, brine_error *error) {
  return brine_run(audit, options, error);
}

int main(int argc, char **argv) {
  return (int)command_main(argc, argv, run);
}
