/* The threads that run rank 0's batches on one device of another rank, and send the results back. */
#pragma once

#include "calls.h"
#include "parcel.h"

typedef struct crew crew;

/* A crew and its device last until the process ends. NULL if memory ran out. */
crew *crew_new(device *unit);

/* Takes over the rest of a CALL_BATCH. */
bool crew_accept(crew *team, call_id call, message *in, kept_targets *kept, brine_error *error);
