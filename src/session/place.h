/* Where a run with no session of its own is kept. */
#pragma once

#include "database/database.h"

/* A file in options->state_folder, named after the hashes and the options, so that the same command
 * finds it again. The caller frees it. NULL if memory ran out. */
char *session_default_path(const database *db, const brine_run_options *options);
