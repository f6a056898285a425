#include "moves.h"
#include "triples.h"

enum { SWAP_CHANCE = 300, EARLIER_SUM_CHANCE = 500, TWO_TERMS_CHANCE = 400 };

static signal_demand xor_demand(signal_demand demand, truth_table truth) {
  const truth_table swapped = truth & (demand.on | demand.off);
  return (signal_demand){demand.on ^ swapped, demand.off ^ swapped};
}

/* What is left to tell apart for a gate that reads two given signals already. */
static demand_parts split(signal_demand demand, truth_table a, truth_table b) {
  const truth_table cells[MAX_PARTS] = {a & b, a & ~b, ~a & b, ~a & ~b};
  demand_parts parts = {};
  for (int i = 0; i < MAX_PARTS; i++) {
    const signal_demand part = {demand.on & cells[i], demand.off & cells[i]};
    parts.parts[parts.count] = part;
    parts.count += part.on != 0 && part.off != 0;
  }
  return parts;
}

/* Finds and adds a gate that, as input C, lets `top` meet the demand. Sets the table of `top`. */
static bool add_gate_under(gate_candidate *top, signal_demand demand, const divisor_columns *columns,
                           random_source *random, gate_choice choice) {
  const gate_window *window = columns->window;
  const truth_table *truth = window->circuit->truth;
  choice.revived |= window->revives[top->in[0]] | window->revives[top->in[1]];
  const demand_parts parts = split(demand, truth[top->in[0]], truth[top->in[1]]);
  if (parts.count == 0 || count_bits(choice.revived) >= choice.budget ||
      !triples_find(&choice, columns, &parts, random))
    return false;
  top->in[2] = netlist_add(window->circuit, candidate_gate(choice.pick));
  return table_fit(top, truth, &(demand_parts){1, {demand}}, random);
}

/* An output gate that XORs a candidate's function of B and C into the sum at `previous`. */
static netlist_gate output_gate(const gate_window *window, gate_candidate term, int previous) {
  const int table = (term.table & ~TABLE_A) * 0x11 ^ TABLE_A;
  netlist_gate gate = gate_make(table, previous, term.in[1], term.in[2]);
  gate.output = window->circuit->gates[window->node].output;
  return gate;
}

/* Tries to end the output with two terms, the last of them a guess. */
static bool add_two_terms(gate_window *window, const divisor_columns *columns, random_source *random,
                          int previous, int budget) {
  static const int tables[] = {TABLE_AND, TABLE_OR, TABLE_AND_NOT, TABLE_AND_NOT, TABLE_XOR};
  netlist *circuit = window->circuit;
  const netlist_gate *current = &circuit->gates[window->node];
  gate_candidate last = {.table = tables[random_below(random, sizeof tables / sizeof *tables)]};
  last.in[1] = window_neighbour(window, random);
  last.in[2] = window_neighbour(window, random);
  if (previous != current->in[0] && random_chance(random, SWAP_CHANCE)) {
    /* Swapping two terms lets each be rebuilt together with the others. */
    const netlist_gate *earlier = &circuit->gates[current->in[0]];
    last = (gate_candidate){earlier->table, {ZERO_NODE, earlier->in[1], earlier->in[2]}};
  }
  const netlist_gate guess = output_gate(window, last, previous);
  const signal_demand rest = xor_demand(window->demand, gate_evaluate(&guess, circuit->truth));
  const revived_set *revives = window->revives;
  gate_choice choice = {.revived = revives[previous] | revives[last.in[1]] | revives[last.in[2]],
                        .budget = budget - 1};
  if (!pairs_find(&choice, columns, rest, random))
    return false;
  const int first = netlist_add(circuit, output_gate(window, choice.pick, previous));
  window_replace(window, output_gate(window, last, first));
  return true;
}

/* The sum that a rebuilt output gate adds to: its present one, an earlier one, or none. */
static int choose_previous(const gate_window *window, random_source *random) {
  const netlist_gate *gates = window->circuit->gates;
  int previous = gates[window->node].output ? gates[window->node].in[0] : ZERO_NODE;
  while (previous != ZERO_NODE && random_chance(random, EARLIER_SUM_CHANCE))
    previous = gates[previous].in[0];
  return previous;
}

static bool rebuild_from_two(gate_window *window, const divisor_columns *columns, random_source *random,
                             int budget) {
  const bool is_output = window->circuit->gates[window->node].output != 0;
  const int previous = choose_previous(window, random);
  if (is_output && random_chance(random, TWO_TERMS_CHANCE))
    return add_two_terms(window, columns, random, previous, budget);
  gate_candidate top = {.in = {ZERO_NODE, window_neighbour(window, random)}};
  while (!is_output && (top.in[0] == ZERO_NODE || top.in[0] == top.in[1]))
    top.in[0] = window_neighbour(window, random);
  const signal_demand demand = xor_demand(window->demand, window->circuit->truth[previous]);
  const gate_choice choice = {.revived = window->revives[previous], .budget = budget - 1};
  if (!add_gate_under(&top, demand, columns, random, choice))
    return false;
  window_replace(window, is_output ? output_gate(window, top, previous) : candidate_gate(top));
  return true;
}

static bool rebuild_from_one(gate_window *window, const divisor_columns *columns, random_source *random,
                             int budget) {
  const bool is_output = window->circuit->gates[window->node].output != 0;
  const int previous = choose_previous(window, random);
  const signal_demand demand = xor_demand(window->demand, window->circuit->truth[previous]);
  gate_choice choice = {.revived = window->revives[previous], .budget = budget};
  if (is_output ? !pairs_find(&choice, columns, demand, random)
                : !triples_find(&choice, columns, &(demand_parts){1, {demand}}, random))
    return false;
  window_replace(window,
                 is_output ? output_gate(window, choice.pick, previous) : candidate_gate(choice.pick));
  return true;
}

void move_lut3(gate_window *window, random_source *random, int budget, int attempts) {
  divisor_columns columns;
  columns_init(&columns, window, random);
  for (int attempt = 0; attempt < attempts; attempt++)
    if (rebuild_from_two(window, &columns, random, budget))
      return;
  rebuild_from_one(window, &columns, random, budget);
}
