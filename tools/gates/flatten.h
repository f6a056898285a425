/* Trades a few gates for depth: a CPU runs about three gates a cycle, if they do not wait for each other. */
#pragma once

#include "netlist.h"
#include "random.h"

/* For two-input circuits. The result has real gates only, in a good order. */
void flatten(netlist *circuit, int64_t moves, random_source *random);
