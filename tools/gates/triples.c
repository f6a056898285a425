#include "triples.h"

enum { SAMPLE_COUNT = 64 };

/* For each of some pairs of inputs that the gate must tell apart, the divisors that do. */
typedef struct {
  uint32_t sets[SAMPLE_COUNT];
  uint32_t keys[SAMPLE_COUNT]; /* The set's size, then its index: the least key names the smallest. */
} pair_samples;

static inline void swap_blocks(uint64_t *words, int size, uint64_t low_blocks) {
  for (int start = 0; start < MAX_COLUMNS; start += 2 * size) {
    for (int i = start; i < start + size; i++) {
      const uint64_t change = (words[i] >> size ^ words[i + size]) & low_blocks;
      words[i] ^= change << size;
      words[i + size] ^= change;
    }
  }
}

void columns_init(divisor_columns *columns, const gate_window *window, random_source *random) {
  const int total = window->divisor_count;
  const int count = total < MAX_COLUMNS ? total : MAX_COLUMNS;
  columns->window = window;
  columns->count = count;
  uint64_t words[MAX_COLUMNS] = {};
  /* Only a circuit that is still far too large has more divisors than columns. */
  for (int i = 0, taken = 0; taken < count; i++) {
    if (total == count || random_below(random, total - i) < count - taken) {
      columns->nodes[taken] = window->divisors[i];
      words[taken++] = window->circuit->truth[window->divisors[i]];
    }
  }
  swap_blocks(words, 16, 0x0000ffff0000ffffU);
  swap_blocks(words, 8, 0x00ff00ff00ff00ffU);
  swap_blocks(words, 4, 0x0f0f0f0f0f0f0f0fU);
  swap_blocks(words, 2, 0x3333333333333333U);
  swap_blocks(words, 1, 0x5555555555555555U);
  for (int i = 0; i < MAX_COLUMNS; i++) {
    columns->rows[i] = (uint32_t)words[i];
    columns->rows[i + MAX_COLUMNS] = (uint32_t)(words[i] >> 32);
  }
}

/* The first input of a set at or after `start`, going round. */
static unsigned next_input(truth_table inputs, unsigned start) {
  const truth_table rotated = inputs >> (start & 63) | inputs << (-start & 63);
  return (start + (unsigned)__builtin_ctzll(rotated)) & 63;
}

/* Returns false if some pair shows that no gate will do. */
static bool draw_samples(pair_samples *samples, const divisor_columns *columns, const demand_parts *parts,
                         random_source *random) {
  const unsigned offset = (unsigned)random_bits(random);
  const unsigned stride = (unsigned)parts->count;
  bool possible = true;
  for (unsigned first = 0; first < stride; first++) {
    const signal_demand part = parts->parts[first];
    for (unsigned i = first, start = offset; i < SAMPLE_COUNT; i += stride, start += 11) {
      const uint32_t set = columns->rows[next_input(part.on, start)] ^
                           columns->rows[next_input(part.off, start ^ (i & 8 ? i >> 1 : 1U << (i & 7)))];
      samples->sets[i] = set;
      samples->keys[i] = (uint32_t)count_bits(set) * SAMPLE_COUNT + i;
      possible &= set != 0;
    }
  }
  return possible;
}

/* The smallest set with none of the chosen divisors, or every divisor if there is no such set. */
static uint32_t smallest_missed(const pair_samples *samples, uint32_t chosen) {
  uint32_t least = UINT32_MAX;
  for (int i = 0; i < SAMPLE_COUNT; i++) {
    const uint32_t key = samples->keys[i] | (0 - (uint32_t)((samples->sets[i] & chosen) != 0));
    least = key < least ? key : least;
  }
  return least == UINT32_MAX ? UINT32_MAX : samples->sets[least % SAMPLE_COUNT];
}

/* The divisors that are in every set with none of the chosen ones. */
static uint32_t completions(const pair_samples *samples, uint32_t chosen) {
  uint32_t lacking = 0;
  for (int i = 0; i < SAMPLE_COUNT; i++)
    lacking |= ~samples->sets[i] & (0 - (uint32_t)((samples->sets[i] & chosen) == 0));
  return ~lacking;
}

/* The rows of a gate's table that the given inputs reach. */
static int reached_rows(const truth_table *cells, truth_table inputs) {
  int rows = 0;
  for (int row = 0; row < 8; row++)
    rows |= ((cells[row] & inputs) != 0) << row;
  return rows;
}

bool table_fit(gate_candidate *candidate, const truth_table *truth, const demand_parts *parts,
               random_source *random) {
  const truth_table a = truth[candidate->in[0]];
  const truth_table b = truth[candidate->in[1]];
  const truth_table c = truth[candidate->in[2]];
  const truth_table cells[8] = {~a & ~b & ~c, ~a & ~b & c, ~a & b & ~c, ~a & b & c,
                                a & ~b & ~c,  a & ~b & c,  a & b & ~c,  a & b & c};
  int rows[MAX_PARTS][2];
  for (int i = 0; i < parts->count; i++) {
    rows[i][0] = reached_rows(cells, parts->parts[i].off);
    rows[i][1] = reached_rows(cells, parts->parts[i].on);
    if (rows[i][0] & rows[i][1])
      return false;
  }
  /* The first part is never inverted, so a demand in one part is met as it stands. */
  const int noise = random_below(random, 1 << 16);
  for (int attempt = 0; attempt < 1 << parts->count; attempt += 2) {
    const int inversions = attempt ^ (noise >> 8 & ~1);
    int zeros = 0;
    int ones = 0;
    for (int i = 0; i < parts->count; i++) {
      zeros |= rows[i][inversions >> i & 1];
      ones |= rows[i][~inversions >> i & 1];
    }
    if ((zeros & ones) == 0) {
      candidate->table = (ones | (noise & ~zeros)) & TABLE_ONE;
      return true;
    }
  }
  return false;
}

static int lowest_node(const divisor_columns *columns, uint32_t set) {
  return columns->nodes[__builtin_ctz(set)];
}

static uint32_t lowest(uint32_t set) {
  return set & (0 - set);
}

/* The divisors that a new gate can read within the budget. */
static uint32_t affordable(const gate_choice *choice, const divisor_columns *columns) {
  uint32_t set = 0;
  for (int i = 0; i < columns->count; i++) {
    const revived_set revived = choice->revived | columns->window->revives[columns->nodes[i]];
    set |= (uint32_t)(count_bits(revived) < choice->budget) << i;
  }
  return set;
}

static void offer_each(gate_choice *choice, const divisor_columns *columns, const demand_parts *parts,
                       random_source *random, gate_candidate candidate, uint32_t last_inputs) {
  for (; last_inputs != 0; last_inputs &= last_inputs - 1) {
    candidate.in[2] = lowest_node(columns, last_inputs);
    if (table_fit(&candidate, columns->window->circuit->truth, parts, random))
      choice_offer(choice, columns->window, random, candidate);
  }
}

bool triples_find(gate_choice *choice, const divisor_columns *columns, const demand_parts *parts,
                  random_source *random) {
  pair_samples samples;
  if (!draw_samples(&samples, columns, parts, random))
    return false;
  uint32_t untried = affordable(choice, columns);
  for (uint32_t as = smallest_missed(&samples, 0) & untried; as != 0; as &= as - 1) {
    untried &= ~lowest(as);
    uint32_t rest = untried;
    for (uint32_t bs = smallest_missed(&samples, lowest(as)) & rest; bs != 0; bs &= bs - 1) {
      rest &= ~lowest(bs);
      const uint32_t cs = completions(&samples, lowest(as) | lowest(bs)) & rest;
      if (cs != 0) {
        const gate_candidate candidate = {.in = {lowest_node(columns, as), lowest_node(columns, bs)}};
        offer_each(choice, columns, parts, random, candidate, cs);
      }
    }
  }
  return choice->offers > 0;
}

bool pairs_find(gate_choice *choice, const divisor_columns *columns, signal_demand demand,
                random_source *random) {
  const demand_parts parts = {1, {demand}};
  pair_samples samples;
  if (demand.on == 0 || demand.off == 0 || !draw_samples(&samples, columns, &parts, random))
    return false;
  uint32_t untried = affordable(choice, columns);
  for (uint32_t bs = smallest_missed(&samples, 0) & untried; bs != 0; bs &= bs - 1) {
    untried &= ~lowest(bs);
    const gate_candidate candidate = {.in = {ZERO_NODE, lowest_node(columns, bs)}};
    offer_each(choice, columns, &parts, random, candidate, completions(&samples, lowest(bs)) & untried);
  }
  return choice->offers > 0;
}
