#include "flatten.h"

#include <math.h>

#include "polarity.h"
#include "schedule.h"
#include "walk.h"

enum { GROWTH_CHANCE = 300, SCHEDULE_STEPS = 20000 };

/* The weights and the temperature are those that gave the fastest code on AVX2. */
static const double gate_weight = 1.5, depth_weight = 0.6, output_depth_weight = 0.1, first_temperature = 0.8;

static double slowness(const netlist *circuit) {
  int depths[MAX_NODES] = {};
  int deepest = 0, output_depths = 0;
  for (int node = FIRST_GATE; node < circuit->count; node++) {
    const netlist_gate *gate = &circuit->gates[node];
    const int b = depths[gate->in[1]], c = depths[gate->in[2]];
    depths[node] = 1 + (b > c ? b : c);
    deepest = depths[node] > deepest ? depths[node] : deepest;
    output_depths += gate->output ? depths[node] : 0;
  }
  return gate_weight * netlist_cost(circuit) + depth_weight * deepest + output_depth_weight * output_depths;
}

void flatten(netlist *circuit, int64_t moves, random_source *random) {
  netlist current = *circuit, trial, unused;
  double now = slowness(circuit), best = now;
  for (int64_t i = 0; i < moves; i++) {
    netlist_copy(&trial, &current);
    walk(&trial, &unused, random, (walk_stretch){.moves = 1, .heat = GROWTH_CHANCE, .ceiling = MAX_NODES});
    const double next = slowness(&trial),
                 temperature = first_temperature * (1.15 - (double)i / (double)moves);
    if (next > now && ldexp((double)random_bits(random), -64) >= exp((now - next) / temperature))
      continue;
    netlist_copy(&current, &trial);
    now = next;
    if (now <= best) {
      best = now;
      netlist_copy(circuit, &current);
    }
  }
  polarity_assign(circuit, random);
  schedule_improve(circuit, random, SCHEDULE_STEPS);
}
