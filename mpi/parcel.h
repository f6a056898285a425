/* A batch on its way to another rank, and its results on their way back. Each target travels to a
 * rank once, neighbouring spans' guesses travel once, and a mask travels as numbers. */
#pragma once

#include "algorithm/algorithm.h"
#include "message.h"

/* Rank 0's record of one other rank: a bit for each target that was sent to it. */
typedef byte_array sent_targets;

/* That rank's copies, by id; NULL where it has none. */
typedef ARRAY(target *) kept_targets;

/* A batch that has arrived. It points into its message, and into the kept targets. */
typedef struct {
  batch work;
  ARRAY(void *) owned;
} parcel;

/* A rank must unpack all of its parcels, in the order that they were packed. */
void parcel_pack(const batch *work, sent_targets *sent, message *out);
bool parcel_unpack(message *in, kept_targets *kept, parcel *into);
void parcel_free(parcel *done);
void kept_targets_free(kept_targets *kept);

void parcel_pack_results(const batch *done, message *out);
bool parcel_unpack_results(message *in, batch *work);
