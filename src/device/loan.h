/* A device's large memory, which its queues borrow in turn. Allocating it costs as much as using
 * it, so repaid buffers are kept for the next loan. */
#pragma once

#include "device/device.h"

typedef struct {
  allocation parts[QUEUE_SLOTS];
  unsigned part_count;
  uint64_t total, out_of_turn;
} loan;

/* As queue_borrow. False if the allocation failed or the run is stopping. */
bool loan_take(device *unit, unsigned parts, size_t size, loan *taken);
void loan_repay(device *unit, loan *taken);
