#include "moves.h"

enum { HASH_BITS = 9, AND_TOP_CHANCE = 500 };

/* A node or its inverse. */
typedef struct {
  truth_table truth;
  int node;
  bool inverted;
} node_literal;

static int literal_table(int table, bool inverted) {
  return inverted ? table ^ TABLE_ONE : table;
}

/* Lists the literals that are 1 on all the given inputs: only they can feed an AND that is. */
static int find_covers(const gate_window *window, truth_table inputs, node_literal *covers) {
  const truth_table *truth = window->circuit->truth;
  uint8_t nodes[MAX_NODES];
  int count = 0;
  for (int i = 0, end = window->divisor_count; i < end; i++) {
    const uint8_t node = window->divisors[i];
    const truth_table shared = truth[node] & inputs;
    nodes[count] = node;
    count += (shared == 0) | (shared == inputs);
  }
  for (int i = 0; i < count; i++) {
    const bool inverted = (truth[nodes[i]] & inputs) == 0;
    covers[i] = (node_literal){truth[nodes[i]] ^ (0 - (truth_table)inverted), nodes[i], inverted};
  }
  return count;
}

static void offer_pair(gate_choice *choice, const gate_window *window, random_source *random, int table,
                       int b, int c) {
  /* What the gate reads already is no news, and would crowd out the real alternatives. */
  const uint8_t *in = window->circuit->gates[window->node].in;
  const bool is_same = (in[1] == b && in[2] == c) || (in[1] == c && in[2] == b);
  if (!is_same)
    choice_offer(choice, window, random, (gate_candidate){table, {ZERO_NODE, b, c}});
}

static void offer_ands(gate_choice *choice, const gate_window *window, random_source *random,
                       signal_demand demand, bool inverted) {
  const truth_table on = inverted ? demand.off : demand.on;
  const truth_table off = inverted ? demand.on : demand.off;
  node_literal covers[MAX_NODES];
  const int count = find_covers(window, on, covers);
  for (int i = 0; i < count; i++) {
    const node_literal c = covers[i];
    const int c_table = literal_table(TABLE_C, c.inverted);
    const truth_table wrong = c.truth & off;
    if (wrong == 0)
      continue;
    for (int j = 0; j < i; j++) {
      if ((covers[j].truth & wrong) == 0) {
        const int table = literal_table(TABLE_B, covers[j].inverted) & c_table;
        offer_pair(choice, window, random, literal_table(table, inverted), covers[j].node, c.node);
      }
    }
  }
}

/* Two nodes make the demand by XOR if they differ by it, so a hash table finds them in one pass. */
static void offer_xors(gate_choice *choice, const gate_window *window, random_source *random,
                       signal_demand demand) {
  const truth_table *truth = window->circuit->truth;
  const truth_table care = demand.on | demand.off;
  const int pivot = __builtin_ctzll(demand.off);
  uint8_t first[1 << HASH_BITS] = {};
  uint8_t next[MAX_NODES];
  for (int i = 0, end = window->divisor_count; i < end; i++) {
    const int node = window->divisors[i];
    /* Clearing the pivot by inversion makes a node and its inverse meet. */
    const truth_table key = (truth[node] ^ (0 - (truth[node] >> pivot & 1))) & care;
    const uint64_t wanted = (key ^ demand.on) * 0x9e3779b97f4a7c15U >> (64 - HASH_BITS);
    for (int other = first[wanted]; other != ZERO_NODE; other = next[other]) {
      const truth_table sum = (truth[node] ^ truth[other]) & care;
      if (sum == demand.on || sum == demand.off)
        offer_pair(choice, window, random, literal_table(TABLE_XOR, sum == demand.off), other, node);
    }
    const uint64_t slot = key * 0x9e3779b97f4a7c15U >> (64 - HASH_BITS);
    next[node] = first[slot];
    first[slot] = (uint8_t)node;
  }
}

static bool find_gate(gate_choice *choice, const gate_window *window, random_source *random,
                      signal_demand demand) {
  if (demand.on == 0 || demand.off == 0)
    return false;
  offer_ands(choice, window, random, demand, false);
  offer_ands(choice, window, random, demand, true);
  offer_xors(choice, window, random, demand);
  return choice->offers > 0;
}

/* Chooses the last of two gates and its input B. Returns what that demands of its input C. */
static signal_demand choose_top(const gate_window *window, random_source *random, gate_candidate *top) {
  const signal_demand demand = window->demand;
  if (random_chance(random, AND_TOP_CHANCE)) {
    node_literal covers[2 * MAX_NODES];
    const int on_count = find_covers(window, demand.on, covers);
    const int count = on_count + find_covers(window, demand.off, covers + on_count);
    if (count > 0) {
      const int pick = random_below(random, count);
      const node_literal b = covers[pick];
      const int table = literal_table(TABLE_B, b.inverted) & TABLE_C;
      *top = (gate_candidate){literal_table(table, pick >= on_count), {ZERO_NODE, b.node}};
      return pick < on_count ? (signal_demand){demand.on, demand.off & b.truth}
                             : (signal_demand){demand.off, demand.on & b.truth};
    }
  }
  const int b = window_neighbour(window, random);
  const truth_table swapped = window->circuit->truth[b] & (demand.on | demand.off);
  *top = (gate_candidate){TABLE_XOR, {ZERO_NODE, b}};
  return (signal_demand){demand.on ^ swapped, demand.off ^ swapped};
}

static bool rebuild_from_two(gate_window *window, random_source *random, int budget) {
  gate_candidate top;
  const signal_demand demand = choose_top(window, random, &top);
  gate_choice choice = {.revived = window->revives[top.in[1]], .budget = budget - 1};
  if (count_bits(choice.revived) >= choice.budget || !find_gate(&choice, window, random, demand))
    return false;
  top.in[2] = netlist_add(window->circuit, candidate_gate(choice.pick));
  window_replace(window, candidate_gate(top));
  return true;
}

void move_logic(gate_window *window, random_source *random, int budget, int attempts) {
  for (int attempt = 0; attempt < attempts; attempt++)
    if (rebuild_from_two(window, random, budget))
      return;
  gate_choice choice = {.budget = budget};
  if (find_gate(&choice, window, random, window->demand))
    window_replace(window, candidate_gate(choice.pick));
}
