/* A move tries `attempts` times to rebuild the window's gate from two new gates, and then from one.
 * The new gates, with the freed gates that they keep alive, number at most `budget`. */
#pragma once

#include "window.h"

void move_lut3(gate_window *window, random_source *random, int budget, int attempts);

/* Treats inversions as free. See polarity.h. */
void move_logic(gate_window *window, random_source *random, int budget, int attempts);

void move_select(gate_window *window, random_source *random, int budget, int attempts);
