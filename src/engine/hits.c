/* From a device's match to a weak account, by way of an outside library. */
#include "base/error.h"
#include "base/number.h"
#include "engine/engine.h"

static stored_hash *stored(const run *r, uint32_t hash) {
  return &r->db->hashes.items[hash];
}

static void leave_batches(run *r, uint32_t hash, uint64_t rank) {
  hash_state *state = &r->hashes[hash];
  target_state *owner = target_of(r, hash);
  if (!state->left && owner && --owner->live == 0)
    class_of(r, owner)->live--;
  state->best_rank = state->left ? smaller(state->best_rank, rank) : rank;
  state->left = true;
}

/* Returns the password's number among those found, from 1; 0 if memory ran out. A password that
 * a session had in `known_group` stays in it, so that new accounts join the old ones. */
static uint32_t remember(run *r, bytes password, uint32_t known_group) {
  const uint64_t code = lookup_code(password, 0);
  uint32_t index;
  for (lookup_search search = lookup_start(&r->found_lookup, code); lookup_next(&search, &index);)
    if (bytes_equal(guess_block_text(r->found, index), password))
      return index + 1;
  index = r->found->count;
  return array_push(&r->found_groups, known_group ? known_group : r->earlier_groups + index + 1) &&
                 guess_block_add(r->found, password) && lookup_add(&r->found_lookup, code, index)
             ? r->found->count
             : 0;
}

static void record_weak(run *r, const hit *from, bool confirmed) {
  outcome *result = &stored(r, from->hash)->result;
  const bool known = result->weak;
  if (known && result->guesses <= from->rank && (!confirmed || !result->unconfirmed) && !result->sought)
    return;
  const bytes password = {from->password + r->pepper.before, from->size - r->pepper.before - r->pepper.after};
  const uint32_t number = remember(r, password, result->password_group);
  const char *kept = r->reveal ? arena_copy(&r->db->text, password) : nullptr;
  if (number == 0 || (r->reveal && !kept) || !array_push(&r->found_hashes, from->hash))
    run_fail_memory(r);

  const uint32_t group = number > 0 ? r->found_groups.items[number - 1] : 0;
  r->hashes[from->hash].password_number = number;
  *result = (outcome){.guesses = from->rank,
                      .device = from->finder ? from->finder->name : nullptr,
                      .password = (const uint8_t *)kept,
                      .password_size = kept ? (uint32_t)password.size : 0,
                      .password_group = group,
                      .origin = (uint8_t)from->origin,
                      .searches = result->searches,
                      .known_before = result->known_before,
                      .weak = true,
                      .unconfirmed = !confirmed && (!known || result->unconfirmed)};

  leave_batches(r, from->hash, from->rank);
  for (uint32_t at = r->first_account[from->hash]; !known && at != NO_ACCOUNT; at = r->next_account[at])
    r->weak_accounts++;
}

static hit *new_hit(hit fields, bytes password) {
  hit *made = malloc(sizeof *made + password.size);
  if (made) {
    *made = fields;
    made->size = password.size;
    if (password.size > 0)
      memcpy(made->password, password.data, password.size);
  }
  return made;
}

static void count_open(run *r, const hit *open, int change) {
  const target_state *owner = target_of(r, open->hash);
  r->hashes[open->hash].open_hits += (unsigned)change;
  if (open->origin == BRINE_ORIGIN_REUSED || open->origin == BRINE_ORIGIN_OWN_NAME)
    r->borrowed_hits += (unsigned)change;
  if (open->source == HIT_CANARY)
    r->canaries += (unsigned)change;
  else if (open->source == HIT_FROM_POTFILE && owner)
    class_of(r, owner)->claims += (unsigned)change;
}

static void enqueue(run *r, hit *added) {
  added->previous = r->last_hit;
  *(r->last_hit ? &r->last_hit->next : &r->first_hit) = added;
  r->last_hit = added;
  count_open(r, added, 1);
}

static void dequeue(run *r, hit *done) {
  *(done->previous ? &done->previous->next : &r->first_hit) = done->next;
  *(done->next ? &done->next->previous : &r->last_hit) = done->previous;
  count_open(r, done, -1);
  free(done);
}

static void add_device_hit(run *r, hit fields, bytes password) {
  const stored_hash *hash = stored(r, fields.hash);
  hash_state *state = &r->hashes[fields.hash];
  /* Batches end in any order, so a later hit may have an earlier rank. */
  if (state->left && state->best_rank <= fields.rank)
    return;
  hit *added = new_hit(fields, password);
  if (!added) {
    run_fail_memory(r);
    return;
  }
  enqueue(r, added);
  if (hash_mark_decides(&hash->spec))
    leave_batches(r, fields.hash, fields.rank);
}

void hits_add_match(run *r, station *finder, const job *from, const match *found) {
  const span *part = &from->work.spans.items[found->pair.span];
  const target_state *owner = &r->targets[part->target->id];
  uint8_t room[MASK_MAX_LENGTH];
  const bytes password = guess_block_get(part->block, found->pair.guess, room);
  hit fields = {.source = HIT_FROM_DEVICE,
                .reading = found->reading,
                .rank = from->ranks.items[found->pair.span] + (found->pair.guess - part->first) + 1,
                .origin = guess_block_origin(part->block, found->pair.guess),
                .finder = finder};
  for (size_t i = marks_find(&owner->shared, found->mark);
       i < owner->shared.mark_count && owner->shared.marks[i] == found->mark; i++) {
    fields.hash = members_of(r, owner)[i];
    add_device_hit(r, fields, password);
  }
}

bool hits_add_claim(run *r, hit_source source, uint32_t hash, bytes password, const char *canary_name) {
  const hit fields = {
      .source = source, .hash = hash, .rank = 1, .origin = BRINE_ORIGIN_POTFILE, .canary_name = canary_name};
  byte_array peppered = {};
  hit *added =
      pepper_apply(&r->pepper, password, &peppered) ? new_hit(fields, byte_array_view(&peppered)) : nullptr;
  free(peppered.items);
  if (added)
    enqueue(r, added);
  return added;
}

hit *hits_waiting(const run *r) {
  hit *first = r->first_hit;
  while (first && first->taken)
    first = first->next;
  return first;
}

typedef enum {
  LIBRARY_DISAGREES,
  LIBRARY_AGREES_ON_MARK,
  LIBRARY_CONFIRMS,
  LIBRARY_CANNOT_TELL
} library_answer;

/* A file does not say which reading of its password was used. */
static library_answer ask_library(const run *r, const hit *open, uint8_t *digest) {
  const hash_spec *hash = &stored(r, open->hash)->spec;
  const uint32_t readings = open->finder ? 1 : (uint32_t)larger(1, algorithm_of(hash)->readings);
  library_answer answer = LIBRARY_DISAGREES;
  for (uint32_t i = 0; i < readings; i++) {
    const attempt input = {{open->password, open->size}, r->pepper.secret, open->reading + i};
    const bytes computed = {digest, hash->digest.size};
    if (!algorithm_confirm(hash, input, digest))
      return LIBRARY_CANNOT_TELL;
    if (bytes_equal(computed, hash->digest))
      return LIBRARY_CONFIRMS;
    if (digest_mark(computed) == digest_mark(hash->digest))
      answer = LIBRARY_AGREES_ON_MARK;
  }
  return answer;
}

static library_answer ask_within_memory(const run *r, const hit *open, queue *line) {
  const hash_spec *hash = &stored(r, open->hash)->spec;
  uint8_t *digest = malloc(hash->digest.size);
  queue_begin(line, 0);
  const bool has_room = digest && (hash->memory_kib == 0 || queue_borrow(line, 0, 0, KIB * hash->memory_kib));
  const library_answer answer = has_room ? ask_library(r, open, digest) : LIBRARY_CANNOT_TELL;
  queue_end(line);
  free(digest);
  return answer;
}

/* 64 bits do not match by chance, so a hit that no library could check is still reported. */
static void record_unconfirmed(run *r, const hit *open) {
  stored_hash *hash = stored(r, open->hash);
  if (open->source != HIT_FROM_DEVICE)
    return;
  r->hashes[open->hash].doubted = true;
  if (hash_mark_decides(&hash->spec) && !open->finder->lied)
    record_weak(r, open, false);
  else if (!hash->result.weak)
    hash->result.reason = "a guess may match, but the run ended before that was checked";
}

static void act_on(run *r, const hit *open, library_answer answer) {
  if (open->source == HIT_CANARY) {
    brine_error error;
    error_set(&error,
              "the canary's password for %s does not fit its hash, so no verdict could be trusted; "
              "check the password, the pepper and the hash field",
              open->canary_name);
    if (answer != LIBRARY_CONFIRMS && !r->stopping)
      run_fail(r, &error);
  } else if (answer == LIBRARY_CONFIRMS) {
    record_weak(r, open, true);
  } else if (answer == LIBRARY_CANNOT_TELL) {
    record_unconfirmed(r, open);
  } else if (answer == LIBRARY_DISAGREES && open->finder) {
    station_drop(r, open->finder, "it found a password that the outside library does not confirm", true);
  }
}

void hits_confirm(run *r, hit *waiting, queue *line) {
  waiting->taken = true;
  r->confirming++;
  pthread_mutex_unlock(&r->lock);
  const library_answer answer = ask_within_memory(r, waiting, line);
  pthread_mutex_lock(&r->lock);
  r->confirming--;
  if (!r->closed)
    act_on(r, waiting, answer);
  dequeue(r, waiting);
}

void hits_close(run *r) {
  for (const hit *open = r->first_hit; open; open = open->next)
    record_unconfirmed(r, open);
}
