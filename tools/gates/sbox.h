/* The S-boxes of FIPS 46-3, numbered 1 to 8. */
#pragma once

#include "netlist.h"
#include "random.h"

enum { SBOX_COUNT = 8 };

bool sbox_is_computed_by(int sbox, const netlist *circuit);

/* Builds a correct but large circuit for a search to start from. */
void sbox_expand(int sbox, gate_set set, random_source *random, netlist *circuit);
