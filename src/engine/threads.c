/* Starting a run's threads, and leaving behind those that are stuck. */
#include "base/error.h"
#include "base/number.h"
#include "engine/engine.h"

#include <signal.h>
#include <unistd.h>

static void *thread_main(void *argument) {
  worker *self = argument;
  run *r = self->owner;
  pthread_mutex_lock(&r->lock);
  self->task(self);
  self->finished = true;
  if (self->role == ROLE_EXTRA)
    self->at->extra_workers--;
  if (self->role == ROLE_SPELLER)
    self->at->spellers--;
  const bool last = --r->thread_count == 0 && r->abandoned;
  pthread_cond_broadcast(&r->changed);
  pthread_mutex_unlock(&r->lock);
  if (last)
    run_free(r);
  return nullptr;
}

/* The caller's thread gets the signals, so that none breaks into a worker's read. */
static int create_thread(worker *who) {
  static const int blocked[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGWINCH, SIGUSR1, SIGUSR2};
  sigset_t signals, before;
  sigemptyset(&signals);
  for (size_t i = 0; i < COUNT_OF(blocked); i++)
    sigaddset(&signals, blocked[i]);
  pthread_sigmask(SIG_BLOCK, &signals, &before);
  const int problem = pthread_create(&who->thread, nullptr, thread_main, who);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return problem;
}

static void start_thread(run *r, void (*task)(worker *), station *at, worker_role role) {
  worker *who = malloc(sizeof *who);
  if (!who) {
    run_fail_memory(r);
    return;
  }
  *who = (worker){.next = r->workers, .owner = r, .task = task, .at = at, .role = role};
  const int problem = create_thread(who);
  if (problem) {
    free(who);
    brine_error error;
    error_set(&error, "cannot start a thread: %s", strerror(problem));
    if (role == ROLE_SPELLER)
      at->crowded = true;
    else
      run_fail(r, &error);
    return;
  }
  r->workers = who;
  r->thread_count++;
  if (role == ROLE_EXTRA)
    at->extra_workers++;
  if (role == ROLE_SPELLER)
    at->spellers++;
}

static bool add_stations(run *r) {
  const device_list *devices = &r->choice.devices;
  for (size_t i = 0; i < devices->count; i++) {
    device *unit = devices->items[i];
    unit->stopping = &r->stopping;
    const station added = {.unit = unit,
                           .name = arena_copy(&r->db->text, bytes_of(unit->name)),
                           .index = i,
                           .traits = unit->traits,
                           .takes_all = !unit->in_reserve};
    if (!added.name || !array_push(&r->stations, added))
      return false;
  }
  for (size_t i = 0; i < r->classes.count; i++) {
    r->classes.items[i].uses = calloc(devices->count + 1, sizeof(class_use));
    if (!r->classes.items[i].uses)
      return false;
  }
  return true;
}

/* Another machine's device gets some more workers, whose batches travel while the others run. */
static void staff_stations(run *r) {
  for (size_t i = 0; i < r->stations.count; i++) {
    station *at = &r->stations.items[i];
    if (!schedule_needs_staff(r, at))
      continue;
    at->staffed = true;
    const unsigned queues = device_queues(&at->traits);
    const uint64_t count = queues + (at->unit->driver->run_batch ? divide_up(queues, 4) : 0);
    for (unsigned n = 0; n < count && !r->stopping; n++)
      start_thread(r, worker_work, at, ROLE_REGULAR);
  }
}

/* In a thread of its own, since a driver can take seconds to open. */
static void open_devices(worker *self) {
  run *r = self->owner;
  bool want_gpu = false;
  for (size_t i = 0; i < r->classes.count; i++)
    want_gpu |= !r->classes.items[i].algorithm->cpu_only;
  brine_error error;
  pthread_mutex_unlock(&r->lock);
  const bool chosen = r->source(r->device_names, r->threads, want_gpu, &r->choice, &error);
  pthread_mutex_lock(&r->lock);
  if (!chosen)
    run_fail(r, &error);
  if (r->stopping)
    return;
  if (!add_stations(r)) {
    run_fail_memory(r);
    return;
  }
  if (r->choice.notice.message[0])
    run_say(r, "%s", r->choice.notice.message);
  r->ready = true;
  progress_forecast(r);
  staff_stations(r);
}

void threads_start(run *r) {
  start_thread(r, open_devices, nullptr, ROLE_REGULAR);
}

static void identify_plan(worker *self) {
  run *r = self->owner;
  uint8_t id[PLAN_ID_SIZE];
  pthread_mutex_unlock(&r->lock);
  /* What comes from a pipe is never taken for the same guesses. */
  const bool made =
      (guess_plan_identity(r->plan, id) || getentropy(id, sizeof id) == 0) && pepper_mix(&r->pepper, id);
  pthread_mutex_lock(&r->lock);
  memcpy(r->plan_id, id, sizeof id);
  r->has_plan_id = made;
  if (!made)
    run_fail_memory(r);
}

void threads_identify_plan(run *r) {
  start_thread(r, identify_plan, nullptr, ROLE_REGULAR);
}

static void join_finished(run *r) {
  for (worker **link = &r->workers; *link;) {
    worker *who = *link;
    if (who->finished) {
      pthread_join(who->thread, nullptr);
      *link = who->next;
      free(who);
    } else {
      link = &who->next;
    }
  }
}

void threads_tend(run *r) {
  join_finished(r);
  staff_stations(r);
  for (size_t i = 0; r->ready && !r->stopping && i < r->stations.count; i++) {
    station *at = &r->stations.items[i];
    if (schedule_needs_extra(r, at))
      start_thread(r, worker_work, at, ROLE_EXTRA);
    /* One at a time, so that several GPUs share the threads. */
    if (schedule_needs_speller(r, at))
      start_thread(r, worker_work, at, ROLE_SPELLER);
  }
}

void threads_leave(run *r) {
  join_finished(r);
  for (const worker *who = r->workers; who; who = who->next)
    pthread_detach(who->thread);
  r->abandoned = true;
  const bool last = r->thread_count == 0;
  pthread_cond_broadcast(&r->changed);
  pthread_mutex_unlock(&r->lock);
  if (last)
    run_free(r);
}
