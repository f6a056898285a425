#include "schedule.h"

/* A register at the peak weighs this many values kept alive for one more gate. */
enum { PEAK_WEIGHT = 12, FIRST_TOLERANCE = 10 };

typedef struct {
  uint8_t nodes[MAX_NODES];
} gate_order;

static gate_order present_order(const netlist *circuit) {
  gate_order order = {};
  for (int i = 0; i < netlist_cost(circuit); i++)
    order.nodes[i] = (uint8_t)(FIRST_GATE + i);
  return order;
}

static register_pressure measure(const netlist *circuit, const gate_order *order) {
  bool alive[MAX_NODES] = {[ZERO_NODE] = true};
  register_pressure pressure = {};
  int count = 0;
  for (int i = netlist_cost(circuit) - 1; i >= 0; i--) {
    const netlist_gate *gate = &circuit->gates[order->nodes[i]];
    count -= alive[order->nodes[i]];
    for (int pin = gate->output ? 1 : 0; pin < 3; pin++) {
      count += !alive[gate->in[pin]];
      alive[gate->in[pin]] = true;
    }
    pressure.peak = count > pressure.peak ? count : pressure.peak;
    pressure.total += count;
  }
  return pressure;
}

static int weigh(register_pressure pressure) {
  return pressure.peak * PEAK_WEIGHT + pressure.total;
}

static bool is_lower(register_pressure pressure, register_pressure rival) {
  return pressure.peak != rival.peak ? pressure.peak < rival.peak : pressure.total < rival.total;
}

static bool reads(const netlist *circuit, int reader, int node) {
  const uint8_t *in = circuit->gates[reader].in;
  return in[0] == node || in[1] == node || in[2] == node;
}

/* Slides one gate some way up or down, stopping at any gate that it must follow or precede. */
static void slide(const netlist *circuit, gate_order *order, random_source *random) {
  const int length = netlist_cost(circuit);
  int place = random_below(random, length);
  const int goal = random_below(random, length);
  const int direction = goal > place ? 1 : -1;
  const uint8_t node = order->nodes[place];
  for (; place != goal; place += direction) {
    const uint8_t other = order->nodes[place + direction];
    if (reads(circuit, other, node) || reads(circuit, node, other))
      break;
    order->nodes[place] = other;
  }
  order->nodes[place] = node;
}

register_pressure schedule_pressure(const netlist *circuit) {
  const gate_order order = present_order(circuit);
  return measure(circuit, &order);
}

void schedule_improve(netlist *circuit, random_source *random, int steps) {
  gate_order order = present_order(circuit);
  gate_order best = order;
  register_pressure pressure = measure(circuit, &order);
  register_pressure best_pressure = pressure;
  for (int step = 0; step < steps; step++) {
    gate_order trial = order;
    slide(circuit, &trial, random);
    const register_pressure trial_pressure = measure(circuit, &trial);
    const int tolerance = 1 + (int)((int64_t)FIRST_TOLERANCE * (steps - step) / steps);
    if (weigh(trial_pressure) <= weigh(pressure) + random_below(random, tolerance) / 2) {
      order = trial;
      pressure = trial_pressure;
    }
    if (is_lower(pressure, best_pressure)) {
      best = order;
      best_pressure = pressure;
    }
  }
  netlist_reorder(circuit, best.nodes, netlist_cost(circuit));
}

bool netlist_is_better(const netlist *circuit, const netlist *rival) {
  if (circuit->count != rival->count)
    return circuit->count < rival->count;
  return is_lower(schedule_pressure(circuit), schedule_pressure(rival));
}
