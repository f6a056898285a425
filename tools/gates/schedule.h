/* Orders a circuit's gates so that few values are alive at once. */
#pragma once

#include "netlist.h"
#include "random.h"

/* Values alive between gates: the inputs count, the caller's output words do not. */
typedef struct {
  int peak;
  int total;
} register_pressure;

register_pressure schedule_pressure(const netlist *circuit);

void schedule_improve(netlist *circuit, random_source *random, int steps);

/* Fewer gates win, then fewer registers. */
bool netlist_is_better(const netlist *circuit, const netlist *rival);
