/* A circuit for one S-box: gates in an order they can run in, each with its truth table. */
#pragma once

#include <stdint.h>

/* A signal's value on all 64 inputs: bit i is for the input whose bits x1..x6 spell i. */
typedef uint64_t truth_table;

typedef enum { SET_LUT3, SET_LOGIC, SET_SELECT, SET_COUNT } gate_set;

/* Node 0 is the constant zero, nodes 1 to 6 are x1 to x6, and the gates follow. */
enum { ZERO_NODE = 0, INPUT_COUNT = 6, FIRST_GATE = 7, OUTPUT_COUNT = 4, MAX_NODES = 256 };

/* Circuits stay below this size, which leaves room for a move and for NOTs. */
enum { MAX_GROWTH = MAX_NODES - 16 };

/* Gate tables as lop3 writes them. A gate that needs fewer inputs ignores A first, then B. */
enum {
  TABLE_A = 0xf0,
  TABLE_B = 0xcc,
  TABLE_C = 0xaa,
  TABLE_ONE = 0xff,
  TABLE_NOT = TABLE_C ^ TABLE_ONE,
  TABLE_AND = TABLE_B & TABLE_C,
  TABLE_OR = TABLE_B | TABLE_C,
  TABLE_XOR = TABLE_B ^ TABLE_C,
  TABLE_AND_NOT = TABLE_B & ~TABLE_C,
  TABLE_SELECT = (TABLE_A & TABLE_B) | (~TABLE_A & TABLE_C),
  TABLE_OUTPUT = TABLE_A ^ TABLE_C,
};

/* An output gate XORs a function of B and C into the caller's word. Its truth table is the sum so
 * far, and its input A is the previous gate of the same output or else the zero node. No other
 * gate may read it, as the caller's word holds more than that sum. */
typedef struct {
  int8_t terms[8]; /* The table as an XOR of products, each 0 or -1: quicker to evaluate. */
  uint8_t in[3];
  uint8_t table;
  int output; /* 1 to 4 for an output gate, else 0. */
} netlist_gate;

typedef struct {
  gate_set set;
  int count;
  uint8_t readers[MAX_NODES]; /* The caller counts as a reader of each output's last gate. */
  truth_table truth[MAX_NODES];
  netlist_gate gates[MAX_NODES];
} netlist;

netlist_gate gate_make(int table, int a, int b, int c);

static inline truth_table gate_evaluate_pair(const netlist_gate *gate, truth_table b, truth_table c) {
  const int8_t *terms = gate->terms;
  return (truth_table)terms[0] ^ (c & (truth_table)terms[1]) ^
         (b & ((truth_table)terms[2] ^ (c & (truth_table)terms[3])));
}

static inline truth_table gate_evaluate(const netlist_gate *gate, const truth_table *truth) {
  const int8_t *terms = gate->terms;
  const truth_table b = truth[gate->in[1]];
  const truth_table c = truth[gate->in[2]];
  const truth_table with_a = (truth_table)terms[4] ^ (c & (truth_table)terms[5]) ^
                             (b & ((truth_table)terms[6] ^ (c & (truth_table)terms[7])));
  return gate_evaluate_pair(gate, b, c) ^ (truth[gate->in[0]] & with_a);
}

/* Makes the gate read `node` wherever it read `old`, given that one may be the other's inverse. */
void gate_redirect(netlist_gate *gate, int old, int node, bool inverted);

void netlist_init(netlist *circuit, gate_set set);

/* Quicker than assignment, as it skips the unused nodes. */
void netlist_copy(netlist *copy, const netlist *circuit);

/* Both return the new node. The circuit must have room for it. */
int netlist_add(netlist *circuit, netlist_gate gate);
int netlist_add_output(netlist *circuit, netlist_gate gate, int output);

/* The last gate of an output (1 to 4), or the zero node if it has none yet. */
int netlist_output_node(const netlist *circuit, int output);

/* Keeps only the gates listed, in that order. */
void netlist_reorder(netlist *circuit, const uint8_t *order, int length);

static inline int netlist_cost(const netlist *circuit) {
  return circuit->count - FIRST_GATE;
}
