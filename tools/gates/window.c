#include "window.h"

#include <string.h>

enum { MAX_REVIVED = 64, NEAR_CHANCE = 700, DEEPER_CHANCE = 400 };

/* Inverts the gate and returns the inputs on which that shows at an output. */
static truth_table find_care(gate_window *window) {
  const netlist *circuit = window->circuit;
  const int count = circuit->count;
  truth_table *inverted = window->when_inverted;
  uint8_t *downstream = window->downstream;
  memcpy(inverted, circuit->truth, (size_t)window->node * sizeof *inverted);
  memset(downstream, 0, sizeof window->downstream);
  inverted[window->node] = ~circuit->truth[window->node];
  downstream[window->node] = 1;
  const bool pairs_only = circuit->set == SET_LOGIC;
  truth_table care = circuit->gates[window->node].output ? UINT64_MAX : 0;
  for (int node = window->node + 1; node < count; node++) {
    const netlist_gate *gate = &circuit->gates[node];
    int reached = downstream[gate->in[1]] | downstream[gate->in[2]];
    truth_table truth = 0;
    if (pairs_only) {
      truth = gate_evaluate_pair(gate, inverted[gate->in[1]], inverted[gate->in[2]]);
    } else {
      truth = gate_evaluate(gate, inverted);
      reached |= downstream[gate->in[0]];
    }
    inverted[node] = truth;
    downstream[node] = (uint8_t)reached;
    care |= (truth ^ circuit->truth[node]) & (0 - (truth_table)(gate->output != 0));
  }
  return care;
}

/* Withdraws a gate's reads, then those of each gate left unread. Lists them all, readers first. */
static int release(const netlist_gate *gates, int node, uint8_t *readers, uint8_t *released) {
  int count = 0;
  released[count++] = (uint8_t)node;
  for (int i = 0; i < count; i++) {
    for (int pin = 0; pin < 3; pin++) {
      const uint8_t source = gates[released[i]].in[pin];
      released[count] = source;
      count += (--readers[source] == 0) & (source >= FIRST_GATE);
    }
  }
  return count;
}

static void find_freed(gate_window *window) {
  const netlist *circuit = window->circuit;
  uint8_t readers[MAX_NODES];
  uint8_t freed[MAX_NODES];
  memcpy(readers, circuit->readers, sizeof readers);
  const int count = release(circuit->gates, window->node, readers, freed);
  window->freed_count = count < MAX_REVIVED ? count : MAX_REVIVED;
  revived_set *revives = window->revives;
  memset(revives, 0, (size_t)circuit->count * sizeof *revives);
  for (int i = window->freed_count - 1; i > 0; i--) {
    const uint8_t *in = circuit->gates[freed[i]].in;
    revives[freed[i]] = (revived_set)1 << i | revives[in[0]] | revives[in[1]] | revives[in[2]];
  }
}

void window_open(gate_window *window, netlist *circuit, int node) {
  window->circuit = circuit;
  window->node = node;
  const truth_table care = find_care(window);
  window->demand = (signal_demand){circuit->truth[node] & care, ~circuit->truth[node] & care};
  find_freed(window);
  int count = 0;
  for (int source = 1, end = circuit->count; source < end; source++) {
    window->divisors[count] = (uint8_t)source;
    count += (window->downstream[source] | circuit->gates[source].output) == 0;
  }
  window->divisor_count = count;
}

int window_neighbour(const gate_window *window, random_source *random) {
  const netlist_gate *gates = window->circuit->gates;
  if (random_chance(random, NEAR_CHANCE)) {
    const int first_pin = window->circuit->set == SET_LOGIC ? 1 : 0;
    int node = window->node;
    do {
      node = gates[node].in[first_pin + random_below(random, 3 - first_pin)];
    } while (gates[node].output || (node >= FIRST_GATE && random_chance(random, DEEPER_CHANCE)));
    if (node != ZERO_NODE)
      return node;
  }
  return window->divisors[random_below(random, window->divisor_count)];
}

void choice_offer(gate_choice *choice, const gate_window *window, random_source *random,
                  gate_candidate candidate) {
  const revived_set *revives = window->revives;
  const int cost = 1 + count_bits(choice->revived | revives[candidate.in[0]] | revives[candidate.in[1]] |
                                  revives[candidate.in[2]]);
  if (cost <= choice->budget && random_below(random, ++choice->offers) == 0)
    choice->pick = candidate;
}

/* The window's gate now has this truth table, which changes those downstream on the same inputs. */
static void propagate(const gate_window *window, truth_table truth) {
  netlist *circuit = window->circuit;
  const truth_table changed = truth ^ circuit->truth[window->node];
  if (changed == 0)
    return;
  for (int node = window->node, end = circuit->count; node < end; node++) {
    const truth_table affected = changed & (0 - (truth_table)window->downstream[node]);
    circuit->truth[node] ^= (circuit->truth[node] ^ window->when_inverted[node]) & affected;
  }
}

/* Drops unread gates, and moves the downstream ones behind everything they may read now. */
static void tidy(const gate_window *window) {
  netlist *circuit = window->circuit;
  uint8_t order[MAX_NODES];
  int length = 0;
  for (int node = FIRST_GATE; node < circuit->count; node++) {
    order[length] = (uint8_t)node;
    length += (circuit->readers[node] != 0) & !window->downstream[node];
  }
  for (int node = window->node; node < circuit->count; node++) {
    order[length] = (uint8_t)node;
    length += (circuit->readers[node] != 0) & window->downstream[node];
  }
  netlist_reorder(circuit, order, length);
}

void window_replace(gate_window *window, netlist_gate gate) {
  netlist *circuit = window->circuit;
  propagate(window, gate_evaluate(&gate, circuit->truth));
  bool in_order = true;
  for (int pin = 0; pin < 3; pin++) {
    circuit->readers[gate.in[pin]]++;
    in_order &= gate.in[pin] < window->node;
  }
  uint8_t released[MAX_NODES];
  const int released_count = release(circuit->gates, window->node, circuit->readers, released);
  gate.output = circuit->gates[window->node].output;
  circuit->gates[window->node] = gate;
  if (released_count > 1 || !in_order)
    tidy(window);
}

static void bypass(gate_window *window, int source, bool inverted) {
  netlist *circuit = window->circuit;
  propagate(window, inverted ? ~circuit->truth[source] : circuit->truth[source]);
  for (int node = window->node + 1; node < circuit->count; node++) {
    const uint8_t *in = circuit->gates[node].in;
    if (in[0] == window->node || in[1] == window->node || in[2] == window->node)
      gate_redirect(&circuit->gates[node], window->node, source, inverted);
  }
  circuit->readers[source] += circuit->readers[window->node];
  circuit->readers[window->node] = 0;
  uint8_t released[MAX_NODES];
  release(circuit->gates, window->node, circuit->readers, released);
  tidy(window);
}

bool window_try_bypass(gate_window *window, random_source *random) {
  const signal_demand demand = window->demand;
  const bool may_invert = window->circuit->set != SET_SELECT;
  int source = ZERO_NODE;
  int matches = 0;
  for (int i = 0, end = window->divisor_count; i < end; i++) {
    const truth_table shared = window->circuit->truth[window->divisors[i]] & (demand.on | demand.off);
    const bool is_match = shared == demand.on || (may_invert && shared == demand.off);
    if (is_match && random_below(random, ++matches) == 0)
      source = window->divisors[i];
  }
  if (source != ZERO_NODE)
    bypass(window, source, (window->circuit->truth[source] & (demand.on | demand.off)) != demand.on);
  return source != ZERO_NODE;
}
