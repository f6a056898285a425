#include "engine/keeper.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/number.h"
#include "base/wait.h"
#include "session/place.h"

#include <math.h>
#include <unistd.h>

/* Saves are spaced so that they take a hundredth of the time, within these bounds. A salt with a hit that is
 * not yet confirmed misses a save, so two pauses must fit in the ten seconds that a crash may lose. */
#define LEAST_PAUSE 0.5
#define MOST_PAUSE 4.5

/* A password from an account's own name or a pot file is not among the other accounts' guesses, and a
 * session without --reveal does not hold it. If the run ends before they have tried it, the next runs find it
 * again; only a few do, so that short runs cannot get stuck on that. */
#define SEARCHES 3

static outcome *result_of(const keeper *keep, uint32_t hash) {
  return &keep->r->db->hashes.items[hash].result;
}

/* Only a session that was asked for is worth stopping the audit for. */
static void give_up(keeper *keep, const brine_error *cause) {
  if (keep->asked_for)
    run_fail(keep->r, cause);
  else
    run_say(keep->r, "this run cannot be resumed if it is interrupted: %s", cause->message);
  keeper_close(keep);
}

static bool open_session(keeper *keep, brine_error *error) {
  keep->is_open =
      (keep->asked_for || folder_make_for(keep->path, error)) && session_open(&keep->kept, keep->path, error);
  return keep->is_open;
}

/* The built-in plan's guesses for a hash depend on its accounts' names. */
static void code_people(keeper *keep) {
  const database *db = keep->r->db;
  for (size_t i = 0; guess_plan_is_built_in(keep->r->plan) && i < db->accounts.count; i++) {
    const account *entry = &db->accounts.items[i];
    const uint64_t code = lookup_code(bytes_of(entry->name ? entry->name : ""), 0);
    if (entry->hash != NO_HASH)
      keep->people[entry->hash] += (uint32_t)lookup_code(bytes_of(entry->about ? entry->about : ""), code);
  }
}

static void restore_progress(keeper *keep) {
  for (uint32_t hash = 0; hash < keep->r->db->hashes.count; hash++) {
    progress_record entry = session_progress(&keep->kept, hash);
    if (entry.people != keep->people[hash])
      entry = (progress_record){};
    entry.reason = nullptr;
    session_set_progress(&keep->kept, hash, entry);
    outcome *result = result_of(keep, hash);
    if (!result->weak) {
      result->guesses = entry.reached.guesses;
      result->device = entry.device;
    }
  }
}

static bool seek_lost_passwords(keeper *keep) {
  run *r = keep->r;
  bool any_left = false;
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++)
    any_left |= !result_of(keep, hash)->weak && algorithm_of(&r->db->hashes.items[hash].spec);
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++) {
    outcome *result = result_of(keep, hash);
    const bool useful = result->unconfirmed || (any_left && guess_plan_is_built_in(r->plan));
    const bool searching = result->searches > 0 && useful;
    result->sought = result->weak && (searching || (r->reveal && !result->password));
    result->searches -= searching;
    if (searching && !array_push(&keep->searching, hash))
      return false;
  }
  return true;
}

static bool restore(keeper *keep, brine_error *error) {
  run *r = keep->r;
  if (!open_session(keep, error))
    return false;
  while (!r->has_plan_id && !r->failed && !r->audit->cancelled)
    wait_for(&r->changed, &r->lock, 0.02);
  if (!r->has_plan_id)
    return fail(error, "interrupted");

  session_begin(&keep->kept);
  const bool other_guesses = session_choose_plan(&keep->kept, r->plan_id);
  session_recognise_hashes(&keep->kept);
  session_read_progress(&keep->kept);
  restore_progress(keep);
  r->earlier_groups = keep->kept.last_group;
  keep->kept.lacked_memory |= !seek_lost_passwords(keep);
  if (keep->asked_for)
    session_save_accounts(&keep->kept);
  session_save_run(&keep->kept, false);
  if (!session_commit(&keep->kept, error))
    return false;
  if (other_guesses)
    run_say(r, "the guesses (a wordlist, a rule, a mask or the pepper) are not the session's, or come from a "
               "pipe, so hashes that survived are tested from the start");
  else if (!keep->asked_for)
    run_say(r, "resuming the interrupted run kept in %s", keep->path);
  return true;
}

bool keeper_open(keeper *keep, run *r, const brine_run_options *options, brine_error *error) {
  *keep = (keeper){.r = r, .asked_for = options->session_path, .next_save = clock_now() + 2 * LEAST_PAUSE};
  if (!keep->asked_for && !options->state_folder)
    return true;
  keep->path = keep->asked_for ? strdup(options->session_path) : session_default_path(r->db, options);
  keep->people = calloc(r->db->hashes.count + 1, sizeof *keep->people);
  if (!keep->path || !keep->people || !session_start(&keep->kept, r->audit, keep->asked_for && r->reveal))
    return fail_memory(error);
  threads_identify_plan(r);
  code_people(keep);
  if (!keep->asked_for && access(keep->path, F_OK) != 0)
    return true;

  keep->next_save = clock_now() + LEAST_PAUSE;
  if (restore(keep, error))
    return true;
  if (r->audit->cancelled) {
    keeper_close(keep);
    return true;
  }
  if (keep->asked_for)
    return false;
  give_up(keep, error);
  return true;
}

typedef struct {
  uint32_t hash;
  outcome result;
} change;

typedef ARRAY(change) change_list;

/* Whether all other accounts have tried a hash's password. One that it opened counts only once that is
 * recorded, since no later run would come upon the password there. */
static bool is_spread(const run *r, uint32_t hash) {
  if (r->borrowed_hits > 0)
    return false;
  for (size_t i = 0; i < r->classes.count; i++) {
    const cost_class *class = &r->classes.items[i];
    if (class->live > 0 && !class->reason && class->found_done < r->hashes[hash].password_number)
      return false;
  }
  return true;
}

static bool list_weak(keeper *keep, change_list *changes) {
  const run *r = keep->r;
  /* A search counts only now, so that runs which are killed at once do not use them up. */
  for (; keep->searching.count > 0; keep->searching.count--) {
    const uint32_t hash = keep->searching.items[keep->searching.count - 1];
    if (!array_push(changes, (change){hash, *result_of(keep, hash)}))
      return false;
  }

  size_t waiting = 0;
  for (size_t i = 0; i < keep->unspread.count; i++) {
    const uint32_t hash = keep->unspread.items[i];
    outcome *result = result_of(keep, hash);
    if (!is_spread(r, hash)) {
      keep->unspread.items[waiting++] = hash;
      continue;
    }
    result->searches = 0;
    if (!array_push(changes, (change){hash, *result}))
      return false;
  }
  keep->unspread.count = waiting;

  for (; keep->weak_saved < r->found_hashes.count; keep->weak_saved++) {
    const uint32_t hash = r->found_hashes.items[keep->weak_saved];
    outcome *result = result_of(keep, hash);
    const bool is_private = result->origin == BRINE_ORIGIN_OWN_NAME || result->origin == BRINE_ORIGIN_POTFILE;
    const bool unspread = is_private && guess_plan_is_built_in(r->plan) && !is_spread(r, hash);
    /* Its progress would give its rank away. */
    session_set_progress(&keep->kept, hash, (progress_record){});
    if (!unspread && !result->unconfirmed)
      result->searches = 0;
    else if (!result->known_before)
      result->searches = SEARCHES;
    if (!array_push(changes, (change){hash, *result}) || (unspread && !array_push(&keep->unspread, hash)))
      return false;
  }
  return true;
}

static void note_progress(keeper *keep) {
  const run *r = keep->r;
  for (uint32_t hash = 0; r->has_plan_id && hash < r->db->hashes.count; hash++) {
    if (!target_of(r, hash))
      continue;
    progress_record entry = results_progress(r, hash, session_progress(&keep->kept, hash));
    entry.people = keep->people[hash];
    session_set_progress(&keep->kept, hash, entry);
  }
}

/* Without the lock. */
static bool write_changes(keeper *keep, const change_list *changes, bool has_plan_id, brine_error *error) {
  const run *r = keep->r;
  if (!keep->is_open && !(open_session(keep, error) && session_is_unused(&keep->kept, error)))
    return false;
  session_begin(&keep->kept);
  if (has_plan_id && keep->kept.plan == 0)
    session_choose_plan(&keep->kept, r->plan_id);
  for (size_t i = 0; i < changes->count; i++)
    session_save_weak(&keep->kept, changes->items[i].hash, &changes->items[i].result);
  if (r->closed) {
    session_save_run(&keep->kept, keep->finished);
    session_mark_changes(&keep->kept);
  }
  return session_commit(&keep->kept, error);
}

static void save(keeper *keep) {
  run *r = keep->r;
  brine_error error;
  change_list changes = {};
  bool saved = list_weak(keep, &changes) || fail_memory(&error);
  note_progress(keep);
  if (saved && (changes.count > 0 || keep->kept.has_changes || (r->closed && keep->is_open))) {
    const bool has_plan_id = r->has_plan_id;
    pthread_mutex_unlock(&r->lock);
    saved = write_changes(keep, &changes, has_plan_id, &error);
    pthread_mutex_lock(&r->lock);
  }
  free(changes.items);
  if (!saved)
    give_up(keep, &error);
}

void keeper_tick(keeper *keep) {
  const double start = clock_now();
  if (!keep->path || start < keep->next_save)
    return;
  save(keep);
  keep->next_save = clock_now() + fmin(MOST_PAUSE, fmax(LEAST_PAUSE, 100 * (clock_now() - start)));
}

void keeper_finish(keeper *keep) {
  const run *r = keep->r;
  if (!keep->path)
    return;
  keep->finished = !r->audit->interrupted && !r->failed;
  if (keep->asked_for || !keep->finished)
    save(keep);
  else if (keep->is_open)
    unlink(keep->path);
  if (keep->is_open && r->audit->interrupted)
    run_say(keep->r, "progress is saved; the same command goes on from here");
}

void keeper_close(keeper *keep) {
  session_close(&keep->kept);
  free(keep->path);
  free(keep->people);
  free(keep->searching.items);
  free(keep->unspread.items);
  *keep = (keeper){.r = keep->r};
}
