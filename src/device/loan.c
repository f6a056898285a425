#include "device/loan.h"

#include "base/number.h"

/* A much larger buffer than was asked for would keep other queues waiting. */
#define MOST_OVERSIZE 4

static bool reuse_spare(device *unit, size_t size, allocation *part) {
  for (size_t i = unit->spare.count; i-- > 0;) {
    if (unit->spare.items[i].size >= size && unit->spare.items[i].size / MOST_OVERSIZE <= size) {
      *part = unit->spare.items[i];
      unit->spare.items[i] = unit->spare.items[--unit->spare.count];
      return true;
    }
  }
  return false;
}

static void release_spares_above(device *unit, uint64_t most) {
  uint64_t kept = 0;
  for (size_t i = 0; i < unit->spare.count; i++)
    kept += unit->spare.items[i].size;
  while (kept > most) {
    const allocation part = unit->spare.items[--unit->spare.count];
    unit->driver->release(unit, part.memory, part.size);
    kept -= part.size;
  }
}

static bool make_room(device *unit, uint64_t size) {
  if (unit->lent + size > unit->traits.memory)
    return false;
  release_spares_above(unit, unit->traits.memory - unit->lent - size);
  return true;
}

static bool add_part(device *unit, size_t size, loan *taken) {
  allocation part = {.size = size};
  if (!reuse_spare(unit, size, &part)) {
    /* Sizes that are no longer asked for must not pile up. */
    release_spares_above(unit, unit->spare.count > 2 * (size_t)unit->traits.threads ? 0 : UINT64_MAX);
    if (!make_room(unit, size))
      return false;
    if (!unit->driver->allocate(unit, size, &part.memory)) {
      release_spares_above(unit, 0);
      if (!unit->driver->allocate(unit, size, &part.memory))
        return false;
    }
  }
  taken->parts[taken->part_count++] = part;
  taken->total += part.size;
  unit->lent += part.size;
  return true;
}

static void repay(device *unit, loan *taken) {
  for (unsigned i = 0; i < taken->part_count; i++)
    if (!array_push(&unit->spare, taken->parts[i]))
      unit->driver->release(unit, taken->parts[i].memory, taken->parts[i].size);
  unit->lent -= taken->total;
  unit->lent_out_of_turn -= taken->out_of_turn;
  *taken = (loan){};
}

static bool lend(device *unit, unsigned parts, size_t size, loan *taken) {
  if (parts == 0) {
    taken->total = size;
    make_room(unit, size);
    unit->lent += size;
    return true;
  }
  while (taken->part_count < parts) {
    if (!add_part(unit, size, taken)) {
      repay(unit, taken);
      release_spares_above(unit, 0);
      return false;
    }
  }
  return true;
}

/* A loan may pass the line if, with all that passed before, it leaves room for each of those that wait.
 * So a large hash that waits for an endless one holds up no small ones, and they cannot starve it. */
static bool may_pass(const device *unit, uint64_t total) {
  return unit->lent_out_of_turn + total + unit->largest_wanted <= unit->traits.memory;
}

static bool take_in_turn(device *unit, unsigned parts, size_t size, loan *taken) {
  const uint64_t total = larger(parts, 1) * size, ticket = unit->loans.drawn++;
  unit->largest_wanted = larger(unit->largest_wanted, total);
  bool waiting = true;
  while (waiting && (ticket != unit->loans.served || unit->lent + total > unit->traits.memory))
    waiting = device_await(unit);
  if (++unit->loans.served == unit->loans.drawn)
    unit->largest_wanted = 0;
  pthread_cond_broadcast(&unit->changed);
  return waiting && lend(unit, parts, size, taken);
}

bool loan_take(device *unit, unsigned parts, size_t size, loan *taken) {
  const uint64_t total = larger(parts, 1) * size;
  if (total > unit->traits.memory)
    return false;
  pthread_mutex_lock(&unit->lock);
  const bool passes =
      unit->largest_wanted > 0 && unit->lent + total <= unit->traits.memory && may_pass(unit, total);
  const bool lent = passes ? lend(unit, parts, size, taken) : take_in_turn(unit, parts, size, taken);
  taken->out_of_turn = passes ? taken->total : 0;
  unit->lent_out_of_turn += taken->out_of_turn;
  pthread_mutex_unlock(&unit->lock);
  return lent;
}

void loan_repay(device *unit, loan *taken) {
  if (taken->total == 0)
    return;
  pthread_mutex_lock(&unit->lock);
  repay(unit, taken);
  pthread_cond_broadcast(&unit->changed);
  pthread_mutex_unlock(&unit->lock);
}
