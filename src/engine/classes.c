/* From distinct hashes to targets (one for each salt), and from targets to cost classes. */
#include "base/error.h"
#include "engine/engine.h"

/* Each has its own place in the wordlists. Real databases have a handful. */
#define MOST_CLASSES 4096

typedef struct {
  uint32_t hash, class, members;
  uint32_t place; /* in run->targets */
} draft;

typedef struct {
  ARRAY(draft) drafts;
  uint32_t *draft_of; /* for each hash */
  lookup by_work, by_class;
  size_t member_count;
} grouping;

static const hash_spec *spec_of(const run *r, uint32_t hash) {
  return &r->db->hashes.items[hash].spec;
}

static bool under_test(const run *r, uint32_t hash) {
  const outcome *result = &r->db->hashes.items[hash].result;
  return algorithm_of(spec_of(r, hash)) && (!result->weak || result->sought);
}

static bool find_class(run *r, grouping *groups, const hash_spec *hash, uint32_t *index, brine_error *error) {
  const algorithm *kind = algorithm_of(hash);
  const uint64_t key = kind->cost_class(hash);
  const uint64_t code = lookup_code((bytes){(const uint8_t *)&key, sizeof key}, hash->algorithm);
  for (lookup_search search = lookup_start(&groups->by_class, code); lookup_next(&search, index);) {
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
          lookup_add(&groups->by_class, code, *index)) ||
         fail_memory(error);
}

static bool add_to_draft(run *r, grouping *groups, uint32_t hash, brine_error *error) {
  const hash_spec *spec = spec_of(r, hash);
  const uint64_t code = hash_work_code(spec);
  uint32_t *index = &groups->draft_of[hash];
  groups->member_count++;
  for (lookup_search search = lookup_start(&groups->by_work, code); lookup_next(&search, index);) {
    draft *known = &groups->drafts.items[*index];
    if (hash_same_work(spec, spec_of(r, known->hash))) {
      known->members++;
      return true;
    }
  }
  draft added = {.hash = hash, .members = 1};
  if (!find_class(r, groups, spec, &added.class, error))
    return false;
  r->classes.items[added.class].target_count++;
  *index = (uint32_t)groups->drafts.count;
  return (array_push(&groups->drafts, added) && lookup_add(&groups->by_work, code, *index)) ||
         fail_memory(error);
}

/* Lays the targets out class by class, each in input order. */
static void place_targets(run *r, grouping *groups) {
  target_state *next = r->targets;
  for (size_t i = 0; i < r->classes.count; i++) {
    r->classes.items[i].targets = next;
    next += r->classes.items[i].target_count;
  }
  uint32_t first_member = 0;
  for (size_t i = 0; i < groups->drafts.count; i++) {
    draft *from = &groups->drafts.items[i];
    cost_class *class = &r->classes.items[from->class];
    target_state *placed = &class->targets[class->live++];
    from->place = (uint32_t)(placed - r->targets);
    *placed = (target_state){
        .shared = {.hash = spec_of(r, from->hash), .marks = r->marks + first_member, .id = from->place},
        .class = class,
        .first_member = first_member,
        .live = from->members};
    first_member += from->members;
  }
}

/* A salt is tested from where its least tested hash stands. */
static void place_members(run *r, const grouping *groups, const milestone *earlier) {
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++) {
    if (!under_test(r, hash))
      continue;
    target_state *owner = &r->targets[groups->drafts.items[groups->draft_of[hash]].place];
    if (earlier && (owner->shared.mark_count == 0 || position_before(earlier[hash].position, owner->start))) {
      owner->done = earlier[hash];
      owner->start = earlier[hash].position;
      owner->issued = owner->tested = earlier[hash].guesses;
    }
    r->members[owner->first_member + owner->shared.mark_count++] = hash;
    r->hashes[hash].target = owner;
  }
}

static int compare_members(const void *a, const void *b, void *r) {
  const uint64_t x = digest_mark(spec_of(r, *(const uint32_t *)a)->digest);
  const uint64_t y = digest_mark(spec_of(r, *(const uint32_t *)b)->digest);
  return (x > y) - (x < y);
}

static void sort_marks(run *r, const target_state *owner) {
  uint32_t *members = r->members + owner->first_member;
  if (owner->shared.mark_count > 1)
    qsort_r(members, owner->shared.mark_count, sizeof *members, compare_members, r);
  for (size_t i = 0; i < owner->shared.mark_count; i++)
    r->marks[owner->first_member + i] = digest_mark(spec_of(r, members[i])->digest);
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

static bool allocate(run *r, const grouping *groups) {
  r->target_count = groups->drafts.count;
  r->targets = calloc(r->target_count + 1, sizeof *r->targets);
  r->members = calloc(groups->member_count + 1, sizeof *r->members);
  r->marks = calloc(groups->member_count + 1, sizeof *r->marks);
  r->hashes = calloc(r->db->hashes.count + 1, sizeof *r->hashes);
  r->first_account = calloc(r->db->hashes.count + 1, sizeof *r->first_account);
  r->next_account = calloc(r->db->accounts.count + 1, sizeof *r->next_account);
  return r->targets && r->members && r->marks && r->hashes && r->first_account && r->next_account;
}

bool classes_build(run *r, const milestone *earlier, brine_error *error) {
  grouping groups = {.draft_of = calloc(r->db->hashes.count + 1, sizeof *groups.draft_of)};
  bool built = groups.draft_of || fail_memory(error);
  for (uint32_t hash = 0; built && hash < r->db->hashes.count; hash++)
    built = !under_test(r, hash) || add_to_draft(r, &groups, hash, error);
  lookup_free(&groups.by_work);
  lookup_free(&groups.by_class);

  built = built && (allocate(r, &groups) || fail_memory(error));
  if (built && groups.drafts.count > 0) {
    place_targets(r, &groups);
    place_members(r, &groups, earlier);
    for (size_t i = 0; i < r->target_count; i++)
      sort_marks(r, &r->targets[i]);
  }
  if (built)
    link_accounts(r);
  free(groups.draft_of);
  free(groups.drafts.items);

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
  free(r->hashes);
  free(r->first_account);
  free(r->next_account);
}
