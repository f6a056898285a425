#include "moves.h"

enum { NOT_TOP_CHANCE = 10, XOR_TOP_CHANCE = 70 };

/* Offers the gates that read two given nodes, with `mask` choosing between them. */
static void offer_selects(gate_choice *choice, const gate_window *window, random_source *random, int b, int c,
                          truth_table wrong_b, truth_table wrong_c) {
  for (int i = 0; i < window->divisor_count; i++) {
    const int mask = window->divisors[i];
    const truth_table shared = window->circuit->truth[mask] & (wrong_b | wrong_c);
    if (shared == wrong_c)
      choice_offer(choice, window, random, (gate_candidate){TABLE_SELECT, {mask, b, c}});
    else if (shared == wrong_b)
      choice_offer(choice, window, random, (gate_candidate){TABLE_SELECT, {mask, c, b}});
  }
}

/* Offers the gates on two nodes that are never both wrong: selects, and AND and OR among them. */
static void offer_complementary(gate_choice *choice, const gate_window *window, random_source *random,
                                signal_demand demand, const truth_table *wrong, int i, int j) {
  const int b = window->divisors[i];
  const int c = window->divisors[j];
  if (((wrong[i] | wrong[j]) & demand.on) == 0)
    choice_offer(choice, window, random, (gate_candidate){TABLE_AND, {ZERO_NODE, b, c}});
  else if (((wrong[i] | wrong[j]) & demand.off) == 0)
    choice_offer(choice, window, random, (gate_candidate){TABLE_OR, {ZERO_NODE, b, c}});
  offer_selects(choice, window, random, b, c, wrong[i], wrong[j]);
}

static void offer_and_nots(gate_choice *choice, const gate_window *window, random_source *random,
                           signal_demand demand, int b) {
  const truth_table *truth = window->circuit->truth;
  const truth_table excess = truth[b] & demand.off;
  for (int i = 0; i < window->divisor_count; i++) {
    const int c = window->divisors[i];
    if ((truth[c] & (demand.on | excess)) == excess)
      choice_offer(choice, window, random, (gate_candidate){TABLE_AND_NOT, {ZERO_NODE, b, c}});
  }
}

static void offer_pairs(gate_choice *choice, const gate_window *window, random_source *random,
                        signal_demand demand, const truth_table *wrong, int i) {
  const truth_table xor_partner = wrong[i] ^ demand.on;
  /* Most nodes have no partner, and this loop, free of branches, runs on vectors. */
  int64_t partners = 0;
  for (int j = 0; j < i; j++)
    partners += ((wrong[i] & wrong[j]) == 0) | (wrong[j] == xor_partner);
  for (int j = 0; j < i && partners > 0; j++) {
    if (wrong[j] == xor_partner) {
      const gate_candidate sum = {TABLE_XOR, {ZERO_NODE, window->divisors[i], window->divisors[j]}};
      choice_offer(choice, window, random, sum);
    }
    if ((wrong[i] & wrong[j]) == 0)
      offer_complementary(choice, window, random, demand, wrong, i, j);
  }
}

static bool find_gate(gate_choice *choice, const gate_window *window, random_source *random,
                      signal_demand demand) {
  if (demand.on == 0 || demand.off == 0)
    return false;
  const truth_table care = demand.on | demand.off;
  truth_table wrong[MAX_NODES];
  for (int i = 0; i < window->divisor_count; i++)
    wrong[i] = (window->circuit->truth[window->divisors[i]] ^ demand.on) & care;
  for (int i = 0; i < window->divisor_count; i++) {
    const int node = window->divisors[i];
    if (wrong[i] == 0)
      continue;
    if (wrong[i] == care)
      choice_offer(choice, window, random, (gate_candidate){TABLE_NOT, {ZERO_NODE, ZERO_NODE, node}});
    else if ((wrong[i] & demand.on) == 0)
      offer_and_nots(choice, window, random, demand, node);
    offer_pairs(choice, window, random, demand, wrong, i);
  }
  return choice->offers > 0;
}

/* The last of two gates, and which of its inputs is the first gate. */
typedef struct {
  int table;
  int first_pin;
  int open_pin;
} top_shape;

static top_shape choose_shape(random_source *random) {
  static const top_shape shapes[] = {
      {TABLE_AND, 1, 2},    {TABLE_OR, 1, 2},     {TABLE_AND_NOT, 1, 1}, {TABLE_AND_NOT, 1, 2},
      {TABLE_SELECT, 0, 0}, {TABLE_SELECT, 0, 1}, {TABLE_SELECT, 0, 2},
  };
  /* NOT and XOR always fit, so they would crowd out the others if drawn as often. */
  if (random_chance(random, NOT_TOP_CHANCE))
    return (top_shape){TABLE_NOT, 2, 2};
  if (random_chance(random, XOR_TOP_CHANCE))
    return (top_shape){TABLE_XOR, 1, 2};
  return shapes[random_below(random, sizeof shapes / sizeof *shapes)];
}

/* Chooses the last of two gates and all its inputs but one. Returns what that demands of the open
 * input, which is a contradiction if the choice does not fit. */
static signal_demand choose_top(const gate_window *window, random_source *random, top_shape shape,
                                gate_candidate *top) {
  *top = (gate_candidate){.table = shape.table};
  truth_table inputs[3] = {};
  for (int pin = shape.first_pin; pin < 3; pin++) {
    if (pin != shape.open_pin) {
      top->in[pin] = window_neighbour(window, random);
      inputs[pin] = window->circuit->truth[top->in[pin]];
    }
  }
  const netlist_gate probe = gate_make(shape.table, 0, 1, 2);
  const truth_table care = window->demand.on | window->demand.off;
  const truth_table wrong_if_clear = (gate_evaluate(&probe, inputs) ^ window->demand.on) & care;
  inputs[shape.open_pin] = UINT64_MAX;
  return (signal_demand){wrong_if_clear, (gate_evaluate(&probe, inputs) ^ window->demand.on) & care};
}

static bool rebuild_from_two(gate_window *window, random_source *random, int budget) {
  top_shape shape;
  gate_candidate top;
  signal_demand demand;
  do {
    shape = choose_shape(random);
    demand = choose_top(window, random, shape, &top);
  } while (demand.on & demand.off);
  const revived_set *revives = window->revives;
  gate_choice choice = {.revived = revives[top.in[0]] | revives[top.in[1]] | revives[top.in[2]],
                        .budget = budget - 1};
  if (count_bits(choice.revived) >= choice.budget || !find_gate(&choice, window, random, demand))
    return false;
  top.in[shape.open_pin] = netlist_add(window->circuit, candidate_gate(choice.pick));
  window_replace(window, candidate_gate(top));
  return true;
}

void move_select(gate_window *window, random_source *random, int budget, int attempts) {
  for (int attempt = 0; attempt < attempts; attempt++)
    if (rebuild_from_two(window, random, budget))
      return;
  gate_choice choice = {.budget = budget};
  if (find_gate(&choice, window, random, window->demand))
    window_replace(window, candidate_gate(choice.pick));
}
