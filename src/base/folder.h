/* The folders where Brine keeps a user's files. */
#pragma once

#include "brine.h"

/* As brine_state_folder, for what can be made again. */
const char *folder_for_cache(char *out, size_t size);

/* Makes the folders above a file, for their owner alone. */
bool folder_make_for(const char *file, brine_error *error);
