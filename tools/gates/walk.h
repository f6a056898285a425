/* A random walk over circuits of the same function, which now and then lets one grow by a gate. */
#pragma once

#include "netlist.h"
#include "random.h"

typedef struct {
  int moves;
  int heat;    /* How many moves in a thousand may add a gate. */
  int ceiling; /* The cost at which none may. */
} walk_stretch;

/* Leaves in `smallest` one of the smallest circuits on the way. */
void walk(netlist *circuit, netlist *smallest, random_source *random, walk_stretch stretch);
