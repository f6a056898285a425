#include "netlist.h"

#include <assert.h>
#include <string.h>

netlist_gate gate_make(int table, int a, int b, int c) {
  netlist_gate gate = {.in = {(uint8_t)a, (uint8_t)b, (uint8_t)c}, .table = (uint8_t)table};
  int terms = table;
  terms ^= terms << 1 & TABLE_C;
  terms ^= terms << 2 & TABLE_B;
  terms ^= terms << 4 & TABLE_A;
  for (int i = 0; i < 8; i++)
    gate.terms[i] = (int8_t)(0 - (terms >> i & 1));
  return gate;
}

void gate_redirect(netlist_gate *gate, int old, int node, bool inverted) {
  static const int where_set[3] = {TABLE_A, TABLE_B, TABLE_C};
  int table = gate->table;
  for (int pin = 0; pin < 3; pin++) {
    if (gate->in[pin] != old)
      continue;
    gate->in[pin] = (uint8_t)node;
    if (inverted) {
      const int distance = 4 >> pin;
      table = (table & where_set[pin]) >> distance | (table & ~where_set[pin]) << distance;
    }
  }
  const int output = gate->output;
  *gate = gate_make(table, gate->in[0], gate->in[1], gate->in[2]);
  gate->output = output;
}

void netlist_init(netlist *circuit, gate_set set) {
  static const truth_table inputs[FIRST_GATE] = {
      0,
      0xffffffff00000000U,
      0xffff0000ffff0000U,
      0xff00ff00ff00ff00U,
      0xf0f0f0f0f0f0f0f0U,
      0xccccccccccccccccU,
      0xaaaaaaaaaaaaaaaaU,
  };
  *circuit = (netlist){.set = set, .count = FIRST_GATE};
  memcpy(circuit->truth, inputs, sizeof inputs);
}

int netlist_add(netlist *circuit, netlist_gate gate) {
  assert(circuit->count < MAX_NODES);
  const int node = circuit->count++;
  circuit->gates[node] = gate;
  circuit->truth[node] = gate_evaluate(&gate, circuit->truth);
  circuit->readers[node] = 0;
  for (int pin = 0; pin < 3; pin++)
    circuit->readers[gate.in[pin]]++;
  return node;
}

int netlist_add_output(netlist *circuit, netlist_gate gate, int output) {
  const int previous = netlist_output_node(circuit, output);
  gate.in[0] = (uint8_t)previous;
  gate.output = output;
  const int node = netlist_add(circuit, gate);
  circuit->readers[previous]--;
  circuit->readers[node]++;
  return node;
}

int netlist_output_node(const netlist *circuit, int output) {
  for (int node = circuit->count - 1; node >= FIRST_GATE; node--)
    if (circuit->gates[node].output == output)
      return node;
  return ZERO_NODE;
}

void netlist_reorder(netlist *circuit, const uint8_t *order, int length) {
  uint8_t renamed[MAX_NODES];
  for (int node = 0; node < FIRST_GATE; node++)
    renamed[node] = (uint8_t)node;
  netlist_gate gates[MAX_NODES];
  truth_table truth[MAX_NODES];
  uint8_t readers[MAX_NODES];
  for (int i = 0; i < length; i++) {
    const int node = order[i];
    renamed[node] = (uint8_t)(FIRST_GATE + i);
    gates[i] = circuit->gates[node];
    for (int pin = 0; pin < 3; pin++)
      gates[i].in[pin] = renamed[circuit->gates[node].in[pin]];
    truth[i] = circuit->truth[node];
    readers[i] = circuit->readers[node];
  }
  circuit->count = FIRST_GATE + length;
  memcpy(circuit->gates + FIRST_GATE, gates, (size_t)length * sizeof *gates);
  memcpy(circuit->truth + FIRST_GATE, truth, (size_t)length * sizeof *truth);
  memcpy(circuit->readers + FIRST_GATE, readers, (size_t)length * sizeof *readers);
}

void netlist_copy(netlist *copy, const netlist *circuit) {
  const size_t count = (size_t)circuit->count;
  copy->set = circuit->set;
  copy->count = circuit->count;
  memcpy(copy->readers, circuit->readers, count * sizeof *copy->readers);
  memcpy(copy->truth, circuit->truth, count * sizeof *copy->truth);
  memcpy(copy->gates, circuit->gates, count * sizeof *copy->gates);
}
