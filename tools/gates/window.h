/* One gate's surroundings: what it must compute, what it could be built from, and at what cost. */
#pragma once

#include "netlist.h"
#include "random.h"

/* The inputs on which a signal must be 1, and 0. On the others no output depends on it. */
typedef struct {
  truth_table on;
  truth_table off;
} signal_demand;

/* A subset of the gates that only the window's gate needs, one bit for each. */
typedef uint64_t revived_set;

typedef struct {
  netlist *circuit;
  int node;
  signal_demand demand;
  int freed_count; /* The gate itself, and the gates that only it needs. */
  int divisor_count;
  uint8_t divisors[MAX_NODES];          /* The nodes that a replacement may read. */
  revived_set revives[MAX_NODES];       /* By node: the freed gates that stay if it is read. */
  uint8_t downstream[MAX_NODES];        /* By node: whether it is the gate or depends on it. */
  truth_table when_inverted[MAX_NODES]; /* By node: its truth table were the gate's inverted. */
} gate_window;

/* A gate that a replacement could use. */
typedef struct {
  int table;
  int in[3];
} gate_candidate;

/* Picks at random among the candidates within a budget. Preferring the cheapest traps the walk. */
typedef struct {
  revived_set revived; /* What the rest of the replacement keeps alive already. */
  int budget;          /* The most gates that a candidate may add and keep alive. */
  int offers;
  gate_candidate pick;
} gate_choice;

static inline int count_bits(uint64_t bits) {
  return __builtin_popcountll(bits);
}

void window_open(gate_window *window, netlist *circuit, int node);

/* A divisor, most often one that the gate reads directly or through another gate. */
int window_neighbour(const gate_window *window, random_source *random);

void choice_offer(gate_choice *choice, const gate_window *window, random_source *random,
                  gate_candidate candidate);

static inline netlist_gate candidate_gate(gate_candidate candidate) {
  return gate_make(candidate.table, candidate.in[0], candidate.in[1], candidate.in[2]);
}

/* Closes the window. The new gate may read one gate added since the window opened. */
void window_replace(gate_window *window, netlist_gate gate);

/* Drops the gate, and closes the window, if a divisor can take its place. */
bool window_try_bypass(gate_window *window, random_source *random);
