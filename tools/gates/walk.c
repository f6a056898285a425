#include "walk.h"

#include "moves.h"

enum { TWO_GATE_CHANCE = 700, TWO_GATE_ATTEMPTS = 5 };

static void move(netlist *circuit, random_source *random, bool may_grow) {
  int node = 0;
  do {
    node = FIRST_GATE + random_below(random, netlist_cost(circuit));
    /* Only a three-input gate has room for more than the XOR into an output. */
  } while (circuit->gates[node].output && circuit->set != SET_LUT3);
  gate_window window;
  window_open(&window, circuit, node);
  if (!circuit->gates[node].output && window_try_bypass(&window, random))
    return;
  /* A gate that may as well be constant goes when its readers are rebuilt. */
  if (window.demand.on == 0 || window.demand.off == 0)
    return;
  const int budget = window.freed_count + may_grow;
  const int attempts = budget >= 2 && random_chance(random, TWO_GATE_CHANCE) ? TWO_GATE_ATTEMPTS : 0;
  if (circuit->set == SET_LUT3)
    move_lut3(&window, random, budget, attempts);
  else if (circuit->set == SET_LOGIC)
    move_logic(&window, random, budget, attempts);
  else
    move_select(&window, random, budget, attempts);
}

void walk(netlist *circuit, netlist *smallest, random_source *random, walk_stretch stretch) {
  netlist_copy(smallest, circuit);
  for (int i = 0; i < stretch.moves; i++) {
    const int count = circuit->count;
    const bool has_room = netlist_cost(circuit) < stretch.ceiling && count < MAX_GROWTH;
    move(circuit, random, has_room && random_chance(random, stretch.heat));
    if (circuit->count < count && circuit->count <= smallest->count)
      netlist_copy(smallest, circuit);
  }
}
