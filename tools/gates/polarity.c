#include "polarity.h"

enum { ATTEMPTS = 1500 };

/* The real nodes that hold a gate's value or its inverse: two after a NOT, else the same twice. */
typedef struct {
  int nodes[2];
} node_forms;

static int add_not(netlist *real, int node) {
  return netlist_add(real, gate_make(TABLE_NOT, ZERO_NODE, ZERO_NODE, node));
}

/* Adds the real gate on two nodes that computes `truth` or its inverse. If none does, the gate
 * only passes on its input C. */
static int add_real_gate(netlist *real, truth_table truth, int b, int c) {
  const truth_table x = real->truth[b];
  const truth_table y = real->truth[c];
  const truth_table results[] = {x & y, x | y, x ^ y, x & ~y, y & ~x};
  const int tables[] = {TABLE_AND, TABLE_OR, TABLE_XOR, TABLE_AND_NOT, TABLE_AND_NOT};
  for (int i = 0; i < 5 && b != ZERO_NODE; i++)
    if (results[i] == truth || results[i] == ~truth)
      return netlist_add(real, gate_make(tables[i], ZERO_NODE, i < 4 ? b : c, i < 4 ? c : b));
  return c;
}

static void add_real_output(netlist *real, truth_table truth, node_forms source, int output) {
  int node = source.nodes[real->truth[source.nodes[0]] == truth ? 0 : 1];
  if (real->truth[node] != truth)
    node = add_not(real, node);
  netlist_add_output(real, gate_make(TABLE_OUTPUT, ZERO_NODE, ZERO_NODE, node), output);
}

/* Puts NOTs after up to two nodes, and lets their readers take either form at random. */
static void realize(netlist *real, const netlist *circuit, const int *inverted, random_source *random) {
  node_forms forms[MAX_NODES] = {};
  netlist_init(real, circuit->set);
  for (int node = 1; node < circuit->count; node++) {
    const netlist_gate *gate = &circuit->gates[node];
    if (gate->output) {
      add_real_output(real, circuit->truth[node], forms[gate->in[2]], gate->output);
      continue;
    }
    int made = node;
    if (node >= FIRST_GATE) {
      const int b = forms[gate->in[1]].nodes[random_below(random, 2)];
      const int c = forms[gate->in[2]].nodes[random_below(random, 2)];
      made = add_real_gate(real, circuit->truth[node], b, c);
    }
    const bool wants_not = node == inverted[0] || node == inverted[1];
    forms[node] = (node_forms){{made, wants_not ? add_not(real, made) : made}};
  }
}

void polarity_assign(netlist *circuit, random_source *random) {
  netlist best;
  realize(&best, circuit, (int[]){ZERO_NODE, ZERO_NODE}, random);
  /* No S-box maps zero to zero, so none can do without a NOT. */
  for (int attempt = 0; attempt < ATTEMPTS && best.count > circuit->count + 1; attempt++) {
    int inverted[2] = {random_below(random, circuit->count), ZERO_NODE};
    if (best.count > circuit->count + 2 && attempt % 2 == 1)
      inverted[1] = random_below(random, circuit->count);
    netlist real;
    realize(&real, circuit, inverted, random);
    if (real.count < best.count)
      best = real;
  }
  *circuit = best;
}
