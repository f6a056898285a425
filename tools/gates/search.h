/* Races several walks against each other, and halves the field after each round. */
#pragma once

#include "netlist.h"
#include "random.h"

typedef struct {
  netlist current;
  netlist best;
  int heat;
  int hops_at_best; /* Breaks ties: a cost that is reached often has more ways down. */
} search_walker;

/* The caller sets each walker's `current`. The result has real gates only, in a good order. */
void search(search_walker *walkers, int count, int64_t moves, random_source *random, netlist *result);
