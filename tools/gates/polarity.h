/* The search for two-input gates lets any input or result be inverted for nothing, which makes far
 * more moves possible. AND, OR, XOR and AND-NOT can then compute each gate or its inverse, so only
 * the outputs can come out wrong, and one well-placed NOT usually mends them all. */
#pragma once

#include "netlist.h"
#include "random.h"

/* Rewrites a circuit with real gates only, and with as few NOTs as it finds. */
void polarity_assign(netlist *circuit, random_source *random);
