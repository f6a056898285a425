#include "search.h"

#include "polarity.h"
#include "schedule.h"
#include "walk.h"

enum {
  HOT_MOVES = 30000,
  COLD_MOVES = 2500,
  HOP_MOVES = 2 * HOT_MOVES + COLD_MOVES,
  SETBACK_CHANCE = 350, /* For each gate by which a hop ends above its start. */
  MAX_SETBACK = 3,
  QUICK_SCHEDULE_STEPS = 3000,
  FULL_SCHEDULE_STEPS = 200000,
};

static const struct {
  int least_heat;
  int most_heat;
  int headroom; /* How far a hop may climb above the walker's best. */
} climates[SET_COUNT] = {
    [SET_LUT3] = {6, 70, 9},
    [SET_LOGIC] = {40, 260, 22},
    [SET_SELECT] = {12, 120, 14},
};

/* A circuit loses its structure above a certain heat, which is higher the better it is, and hardly
 * changes well below. These steps settle where about one hop in four loses it. */
static void adapt_heat(search_walker *walker, const netlist *outcome) {
  const gate_set set = outcome->set;
  const bool melted = outcome->count > walker->current.count + 1;
  if (melted && walker->heat > climates[set].least_heat)
    walker->heat -= 1 + walker->heat / 8;
  else if (!melted && walker->heat < climates[set].most_heat)
    walker->heat += 1 + walker->heat / 28;
}

/* Heats the walker's circuit and cools it again. Returns whether the result is its best so far. */
static bool hop(search_walker *walker, random_source *random) {
  const walk_stretch hot = {
      .moves = HOT_MOVES,
      .heat = walker->heat,
      .ceiling = netlist_cost(&walker->best) + climates[walker->best.set].headroom,
  };
  netlist circuit = walker->current;
  netlist smallest;
  /* The first stretch only gets away: its smallest circuit is usually the one it began with. */
  walk(&circuit, &smallest, random, hot);
  walk(&circuit, &smallest, random, hot);
  walk(&smallest, &circuit, random, (walk_stretch){.moves = COLD_MOVES});
  circuit = smallest;
  adapt_heat(walker, &circuit);

  if (circuit.count <= walker->best.count) {
    walker->hops_at_best = circuit.count < walker->best.count ? 1 : walker->hops_at_best + 1;
    walker->current = walker->best = circuit;
    return true;
  }
  bool accepted = true;
  for (int count = walker->current.count; count < circuit.count; count++)
    accepted &= random_chance(random, SETBACK_CHANCE);
  if (accepted)
    walker->current = circuit;
  if (walker->current.count > walker->best.count + MAX_SETBACK)
    walker->current = walker->best;
  return false;
}

static bool leads(const search_walker *walker, const search_walker *rival) {
  if (walker->best.count != rival->best.count)
    return walker->best.count < rival->best.count;
  return walker->hops_at_best > rival->hops_at_best;
}

/* Not qsort, whose order among equals differs between C libraries. */
static void rank(search_walker *walkers, int count) {
  for (int i = 1; i < count; i++) {
    const search_walker walker = walkers[i];
    int place = i;
    for (; place > 0 && leads(&walker, &walkers[place - 1]); place--)
      walkers[place] = walkers[place - 1];
    walkers[place] = walker;
  }
}

static netlist finish(netlist circuit, random_source *random) {
  if (circuit.set == SET_LOGIC)
    polarity_assign(&circuit, random);
  schedule_improve(&circuit, random, QUICK_SCHEDULE_STEPS);
  return circuit;
}

void search(search_walker *walkers, int count, int64_t moves, random_source *random, netlist *result) {
  int rounds = 1;
  for (int left = count; left > 1; left = (left + 1) / 2)
    rounds++;
  const int64_t hops_per_round = moves / HOP_MOVES / rounds;
  for (int i = 0; i < count; i++) {
    walkers[i].best = walkers[i].current;
    walkers[i].hops_at_best = 0;
    walkers[i].heat = 2 * climates[walkers[i].best.set].least_heat;
  }
  for (; count > 1; count = (count + 1) / 2) {
    for (int64_t i = 0; i < hops_per_round; i++)
      hop(&walkers[i % count], random);
    rank(walkers, count);
  }
  *result = finish(walkers->best, random);
  for (int64_t i = 0; i < hops_per_round; i++) {
    if (hop(walkers, random)) {
      const netlist finished = finish(walkers->best, random);
      if (netlist_is_better(&finished, result))
        *result = finished;
    }
  }
  schedule_improve(result, random, FULL_SCHEDULE_STEPS);
}
