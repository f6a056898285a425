/* From distinct hashes to targets (one for each salt), and from targets to cost classes. */
#include "base/error.h"
#include "engine/engine.h"

/* Each has its own place in the wordlists. Real databases have a handful. */
#define MOST_CLASSES 4096

static const hash_spec *spec_of(const run *r, uint32_t hash) {
  return &r->db->hashes.items[hash].spec;
}

static bool under_test(const run *r, uint32_t hash) {
  const outcome *result = &r->db->hashes.items[hash].result;
  return algorithm_of(spec_of(r, hash)) && (!result->weak || result->sought);
}

/* Finds or adds the hash's class. */
static bool find_class(run *r, lookup *by_cost, const hash_spec *hash, uint32_t *index, brine_error *error) {
  const algorithm *kind = algorithm_of(hash);
  const uint64_t key = kind->cost_class(hash);
  const uint64_t code = lookup_code((bytes){(const uint8_t *)&key, sizeof key}, hash->algorithm);
  for (lookup_search search = lookup_start(by_cost, code); lookup_next(&search, index);) {
    cost_class *class = &r->classes.items[*index];
    if (class->algorithm == kind && kind->cost_class(class->costliest) == key) {
      if (hash->memory_kib != class->costliest->memory_kib ? hash->memory_kib > class->costliest->memory_kib
                                                           : hash->iterations > class->costliest->iterations)
        class->costliest = hash;
      return true;
    }
  }
  if (r->classes.count == MOST_CLASSES)
    return fail(error, "the hashes have more than %d different costs; audit them in parts", MOST_CLASSES);
  *index = (uint32_t)r->classes.count;
  return (array_push(&r->classes, (cost_class){.algorithm = kind, .costliest = hash}) &&
          lookup_add(by_cost, code, *index)) ||
         fail_memory(error);
}

/* Points each hash's `hash_targets` at the first hash with the same work, for now. */
static bool find_salts(run *r, lookup *by_cost, size_t *member_count, brine_error *error) {
  lookup by_work = {};
  bool found = true;
  for (uint32_t hash = 0; found && hash < r->db->hashes.count; hash++) {
    uint32_t *first = &r->hash_targets[hash], class = 0;
    *first = NO_TARGET;
    if (!under_test(r, hash))
      continue;
    ++*member_count;
    const hash_spec *spec = spec_of(r, hash);
    const uint64_t code = hash_work_code(spec);
    bool known = false;
    for (lookup_search search = lookup_start(&by_work, code); !known && lookup_next(&search, first);)
      known = hash_same_work(spec, spec_of(r, *first));
    if (known)
      continue;
    *first = hash;
    found = find_class(r, by_cost, spec, &class, error) &&
            (lookup_add(&by_work, code, hash) || fail_memory(error));
    if (found)
      r->classes.items[class].target_count++;
    r->target_count++;
  }
  lookup_free(&by_work);
  return found;
}

/* Lays the targets out class by class, each in input order, and counts their members. */
static bool place_targets(run *r, lookup *by_cost, brine_error *error) {
  target_state *next = r->targets;
  for (size_t i = 0; i < r->classes.count; i++) {
    r->classes.items[i].targets = next;
    next += r->classes.items[i].target_count;
  }
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++) {
    uint32_t *place = &r->hash_targets[hash], index;
    if (*place == hash) {
      if (!find_class(r, by_cost, spec_of(r, hash), &index, error))
        return false;
      cost_class *class = &r->classes.items[index];
      *place = (uint32_t)(class->targets + class->live++ - r->targets);
      r->targets[*place] = (target_state){
          .shared = {.hash = spec_of(r, hash), .id = *place}, .live = 1, .class = (uint16_t)index};
    } else if (*place != NO_TARGET) {
      *place = r->hash_targets[*place];
      r->targets[*place].live++;
    }
  }
  return true;
}

/* A salt is tested from where its least tested hash stands. */
static void place_members(run *r, const session *earlier) {
  const uint64_t *marks = r->marks;
  for (size_t i = 0; i < r->target_count; i++) {
    r->targets[i].shared.marks = marks;
    marks += r->targets[i].live;
  }
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++) {
    target_state *owner = target_of(r, hash);
    if (!owner)
      continue;
    const milestone reached = session_progress(earlier, hash).reached;
    if (owner->shared.mark_count == 0 || position_before(reached.position, owner->done.position)) {
      owner->done = reached;
      owner->issued = owner->tested = reached.guesses;
    }
    members_of(r, owner)[owner->shared.mark_count++] = hash;
  }
}

static int compare_members(const void *a, const void *b, void *r) {
  const uint64_t x = digest_mark(spec_of(r, *(const uint32_t *)a)->digest);
  const uint64_t y = digest_mark(spec_of(r, *(const uint32_t *)b)->digest);
  return (x > y) - (x < y);
}

static void sort_marks(run *r, const target_state *owner) {
  uint32_t *members = members_of(r, owner);
  if (owner->shared.mark_count > 1)
    qsort_r(members, owner->shared.mark_count, sizeof *members, compare_members, r);
  for (size_t i = 0; i < owner->shared.mark_count; i++)
    r->marks[members + i - r->members] = digest_mark(spec_of(r, members[i])->digest);
}

static void link_accounts(run *r) {
  memset(r->first_account, 0xff, r->db->hashes.count * sizeof *r->first_account);
  for (uint32_t i = (uint32_t)r->db->accounts.count; i-- > 0;) {
    const uint32_t hash = r->db->accounts.items[i].hash;
    if (hash == NO_HASH)
      continue;
    r->next_account[i] = r->first_account[hash];
    r->first_account[hash] = i;
    r->weak_accounts += r->db->hashes.items[hash].result.weak;
  }
}

static bool allocate(run *r, size_t member_count) {
  r->targets = calloc(r->target_count + 1, sizeof *r->targets);
  r->members = calloc(member_count + 1, sizeof *r->members);
  r->marks = calloc(member_count + 1, sizeof *r->marks);
  r->hashes = calloc(r->db->hashes.count + 1, sizeof *r->hashes);
  r->first_account = calloc(r->db->hashes.count + 1, sizeof *r->first_account);
  r->next_account = calloc(r->db->accounts.count + 1, sizeof *r->next_account);
  return r->targets && r->members && r->marks && r->hashes && r->first_account && r->next_account;
}

bool classes_build(run *r, const session *earlier, brine_error *error) {
  r->hash_targets = calloc(r->db->hashes.count + 1, sizeof *r->hash_targets);
  if (!r->hash_targets)
    return fail_memory(error);
  lookup by_cost = {};
  size_t member_count = 0;
  bool built = find_salts(r, &by_cost, &member_count, error) &&
               (allocate(r, member_count) || fail_memory(error)) && place_targets(r, &by_cost, error);
  lookup_free(&by_cost);
  if (!built)
    return false;

  place_members(r, earlier);
  for (size_t i = 0; i < r->target_count; i++)
    sort_marks(r, &r->targets[i]);
  link_accounts(r);
  for (size_t i = 0; built && i < r->classes.count; i++)
    built = feed_open(r, &r->classes.items[i], error);
  return built;
}

static void class_free(cost_class *class) {
  while (class->returned) {
    job *undone = class->returned;
    class->returned = undone->next;
    job_free(undone);
    free(undone);
  }
  while (class->oldest_ticket) {
    ticket *open = class->oldest_ticket;
    class->oldest_ticket = open->next;
    ticket_free(open);
  }
  feed_close(&class->feed);
  free(class->feed.order);
  free(class->uses);
}

void classes_free(run *r) {
  for (size_t i = 0; i < r->classes.count; i++)
    class_free(&r->classes.items[i]);
  free(r->classes.items);
  free(r->targets);
  free(r->members);
  free(r->marks);
  free(r->hash_targets);
  free(r->hashes);
  free(r->first_account);
  free(r->next_account);
}
