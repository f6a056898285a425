/* Turns a batch's pairs into the kernels' lanes, and their marks back into pairs. Nearly every batch
 * is one load; one with too much text takes several. */
#pragma once

#include "algorithm/algorithm.h"
#include "kernels/pbkdf2.h"

enum { SLOT_TARGETS, SLOT_LANES, SLOT_STATES, SLOT_MARKS, SLOT_TEXT, PBKDF2_SLOTS };

/* Neighbouring guesses of one span. */
typedef struct {
  pair_id first;
  uint32_t count, iterations;
} lane_run;

typedef struct {
  batch *work;
  ARRAY(lane_run) waiting; /* the costliest last */
  ARRAY(lane_run) loaded;  /* the costliest first */
  size_t count, padded_count;
  bool has_scram;
} pbkdf2_lanes;

/* Idle lanes for whole groups to cover: up to a multiple, and then some to spare. */
typedef struct {
  uint32_t multiple, spare;
} lane_padding;

/* False if memory ran out. Close it either way. */
bool pbkdf2_lanes_open(pbkdf2_lanes *lanes, batch *work);
void pbkdf2_lanes_close(pbkdf2_lanes *lanes);

/* Sends the next waiting lanes, with their targets and text, to the device. */
bool pbkdf2_lanes_load(pbkdf2_lanes *lanes, lane_padding padding, queue *device);

/* Of a loaded lane. The first has the most. */
uint32_t pbkdf2_lane_iterations(const pbkdf2_lanes *lanes, size_t lane);

/* How many of the loaded lanes need more iterations than `done`. */
size_t pbkdf2_lanes_beyond(const pbkdf2_lanes *lanes, uint32_t done);

/* Gives the loaded lanes' marks to the batch, and counts them as evaluations. */
void pbkdf2_lanes_check(const pbkdf2_lanes *lanes, const uint64_t *marks);
