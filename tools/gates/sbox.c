#include "sbox.h"

/* The standard's four rows for each S-box, one hexadecimal digit a column. */
static const char *const sbox_rows[SBOX_COUNT][4] = {
    {"e4d12fb83a6c5907", "0f74e2d1a6cb9538", "41e8d62bfc973a50", "fc8249175b3ea06d"},
    {"f18e6b34972dc05a", "3d47f28ec01a69b5", "0e7ba4d158c6932f", "d8a13f42b67c05e9"},
    {"a09e63f51dc7b428", "d709346a285ecbf1", "d6498f30b12c5ae7", "1ad069874fe3b52c"},
    {"7de3069a1285bc4f", "d8b56f03472c1ae9", "a690cb7df13e5284", "3f06a1d8945bc72e"},
    {"2c417ab6853fd0e9", "eb2c47d150fa3986", "421bad78f9c5630e", "b8c71e2d6f09a453"},
    {"c1af92680d34e75b", "af427c9561de0b38", "9ef528c3704a1db6", "432c95fabe17608d"},
    {"4b2ef08d3c975a61", "d0b7491ae35c2f86", "14bdc37eaf680592", "6bd814a7950fe23c"},
    {"d2846fb1a93e50c7", "1fd8a374c56b0e92", "7b419ce206adf358", "21e74a8dfc90356b"},
};

static truth_table output_truth(int sbox, int output) {
  truth_table truth = 0;
  for (int input = 0; input < 64; input++) {
    const char digit = sbox_rows[sbox - 1][(input >> 4 & 2) | (input & 1)][input >> 1 & 15];
    const int value = digit >= 'a' ? digit - 'a' + 10 : digit - '0';
    truth |= (truth_table)(value >> (OUTPUT_COUNT - output) & 1) << input;
  }
  return truth;
}

bool sbox_is_computed_by(int sbox, const netlist *circuit) {
  for (int output = 1; output <= OUTPUT_COUNT; output++)
    if (circuit->truth[netlist_output_node(circuit, output)] != output_truth(sbox, output))
      return false;
  return true;
}

/* Returns a node for a function that is not constant, as f(x = 0) ^ (x & the change that x makes),
 * for each input x in turn. */
static int expand(netlist *circuit, truth_table truth, const int *inputs) {
  for (int node = 1; node < circuit->count; node++)
    if (circuit->truth[node] == truth && circuit->gates[node].output == 0)
      return node;
  const int input = inputs[0];
  const int distance = 1 << (INPUT_COUNT - input);
  const truth_table where_clear = truth & ~circuit->truth[input];
  const truth_table where_set = truth & circuit->truth[input];
  const truth_table base = where_clear | where_clear << distance;
  const truth_table change = base ^ (where_set | where_set >> distance);
  if (change == 0)
    return expand(circuit, truth, inputs + 1);
  int term = input;
  if (change != UINT64_MAX) {
    const int table = change & 1 ? TABLE_AND_NOT : TABLE_AND;
    const int factor = expand(circuit, change & 1 ? ~change : change, inputs + 1);
    term = netlist_add(circuit, gate_make(table, ZERO_NODE, input, factor));
  }
  if (base == 0)
    return term;
  const int rest = expand(circuit, base, inputs + 1);
  return netlist_add(circuit, gate_make(TABLE_XOR, ZERO_NODE, rest, term));
}

void sbox_expand(int sbox, gate_set set, random_source *random, netlist *circuit) {
  int inputs[INPUT_COUNT] = {};
  for (int i = 0; i < INPUT_COUNT; i++) {
    const int place = random_below(random, i + 1);
    inputs[i] = inputs[place];
    inputs[place] = i + 1;
  }
  netlist_init(circuit, set);
  for (int output = 1; output <= OUTPUT_COUNT; output++) {
    const truth_table truth = output_truth(sbox, output);
    int node = expand(circuit, truth & 1 ? ~truth : truth, inputs);
    if (truth & 1)
      node = netlist_add(circuit, gate_make(TABLE_NOT, ZERO_NODE, ZERO_NODE, node));
    netlist_add_output(circuit, gate_make(TABLE_OUTPUT, ZERO_NODE, ZERO_NODE, node), output);
  }
}
