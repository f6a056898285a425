/* The side of every rank but 0. */
#pragma once

#include "brine.h"

/* Answers rank 0's calls until it is gone. Threads may go on running, so end with _Exit. */
bool serve(brine_error *error);
