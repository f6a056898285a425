#include "engine/keeper.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/number.h"
#include "base/wait.h"
#include "session/place.h"

#include <math.h>
#include <unistd.h>

/* Saves are spaced so that they take a hundredth of the time, within these bounds. */
#define LEAST_PAUSE 0.5
#define MOST_PAUSE 7.0

/* A password made from an account's own name is not among the other accounts' guesses, and a session
 * without --reveal does not hold it. If the run ends before they have tried it, the next runs find it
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
  session_close(&keep->kept);
  free(keep->path);
  keep->path = NULL;
  keep->is_open = false;
}

static bool open_session(keeper *keep, brine_error *error) {
  keep->is_open =
      (keep->asked_for || folder_make_for(keep->path, error)) &&
      session_open(&keep->kept, keep->path, keep->r->audit, keep->asked_for && keep->r->reveal, error);
  return keep->is_open;
}

static void seek_lost_passwords(keeper *keep) {
  run *r = keep->r;
  bool any_left = false;
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++)
    any_left |= !result_of(keep, hash)->weak && algorithm_of(&r->db->hashes.items[hash].spec);
  for (uint32_t hash = 0; hash < r->db->hashes.count; hash++) {
    outcome *result = result_of(keep, hash);
    const bool useful = result->unconfirmed || (any_left && guess_plan_is_built_in(r->plan));
    const bool searching = result->searches > 0 && useful;
    result->sought = result->weak && (searching || (r->reveal && !result->password));
    r->earlier_groups = (uint32_t)larger(r->earlier_groups, result->password_group);
    if (searching) {
      result->searches--;
      session_save_weak(&keep->kept, hash, result);
    }
  }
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
  keep->has_plan = true;
  session_restore_progress(&keep->kept, keep->saved);
  seek_lost_passwords(keep);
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
  keep->saved = calloc(r->db->hashes.count + 1, sizeof *keep->saved);
  if (!keep->path || !keep->saved)
    return fail_memory(error);
  threads_identify_plan(r);
  if (!keep->asked_for && access(keep->path, F_OK) != 0)
    return true;

  keep->next_save = clock_now() + LEAST_PAUSE;
  if (restore(keep, error))
    return true;
  if (r->audit->cancelled) {
    keeper_close(keep);
    return true;
  }
  if (!keep->asked_for)
    give_up(keep, error);
  return !keep->asked_for;
}

typedef struct {
  uint32_t hash;
  outcome result;
} change;

typedef ARRAY(change) change_list;

static bool is_spread(const run *r, const outcome *result) {
  for (size_t i = 0; i < r->classes.count; i++) {
    const cost_class *class = &r->classes.items[i];
    if (class->live > 0 && !class->reason && class->found_done < result->password_number)
      return false;
  }
  return true;
}

static bool list_weak(keeper *keep, change_list *changes) {
  const run *r = keep->r;
  size_t waiting = 0;
  for (size_t i = 0; i < keep->unspread.count; i++) {
    const uint32_t hash = keep->unspread.items[i];
    outcome *result = result_of(keep, hash);
    if (!is_spread(r, result)) {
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
    const bool unspread = result->origin == BRINE_ORIGIN_OWN_NAME && !is_spread(r, result);
    if (!unspread && !result->unconfirmed)
      result->searches = 0;
    else if (!result->known_before)
      result->searches = SEARCHES;
    if (!array_push(changes, (change){hash, *result}) || (unspread && !array_push(&keep->unspread, hash)))
      return false;
  }
  return true;
}

static bool list_progress(keeper *keep, change_list *changes) {
  const run *r = keep->r;
  for (uint32_t hash = 0; r->has_plan_id && r->hashes && hash < r->db->hashes.count; hash++) {
    milestone reached;
    if (!results_milestone(r, hash, &reached))
      continue;
    outcome result = results_outcome(r, hash);
    const bool further = position_before(keep->saved[hash].position, reached.position);
    /* A faulty device's work is taken back. */
    const bool taken_back = result.reason && reached.guesses == 0 && keep->saved[hash].guesses > 0;
    if (further || taken_back)
      keep->saved[hash] = reached;
    const bool for_report =
        r->closed && keep->asked_for && (result.reason || result.guesses > keep->saved[hash].guesses);
    if ((further || taken_back || for_report) && !array_push(changes, (change){hash, result}))
      return false;
  }
  return true;
}

static bool write_changes(keeper *keep, const change_list *changes, bool has_plan_id, brine_error *error) {
  session_begin(&keep->kept);
  if (has_plan_id && !keep->has_plan)
    session_choose_plan(&keep->kept, keep->r->plan_id);
  keep->has_plan |= has_plan_id;
  for (size_t i = 0; i < changes->count; i++) {
    const change *next = &changes->items[i];
    if (next->result.weak)
      session_save_weak(&keep->kept, next->hash, &next->result);
    else
      session_save_progress(&keep->kept, next->hash, keep->saved[next->hash], &next->result);
  }
  if (keep->r->closed) {
    session_save_run(&keep->kept, !keep->r->audit->interrupted && !keep->r->failed);
    session_mark_changes(&keep->kept);
  }
  return session_commit(&keep->kept, error);
}

static void save(keeper *keep) {
  run *r = keep->r;
  brine_error error;
  change_list changes = {0};
  bool saved = (list_weak(keep, &changes) && list_progress(keep, &changes)) || fail_memory(&error);
  if (saved && (changes.count > 0 || (r->closed && keep->is_open))) {
    saved = keep->is_open || open_session(keep, &error);
    const bool has_plan_id = r->has_plan_id;
    pthread_mutex_unlock(&r->lock);
    saved = saved && write_changes(keep, &changes, has_plan_id, &error);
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
  if (keep->asked_for || r->audit->interrupted || r->failed)
    save(keep);
  else if (keep->is_open)
    unlink(keep->path);
  if (keep->is_open && r->audit->interrupted)
    run_say(keep->r, "progress is saved; the same command goes on from here");
}

void keeper_close(keeper *keep) {
  session_close(&keep->kept);
  free(keep->path);
  free(keep->saved);
  free(keep->unspread.items);
  *keep = (keeper){.r = keep->r};
}
