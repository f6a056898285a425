/* brine_run: the caller's thread sets the run up, then keeps time until it ends. */
#include "base/clock.h"
#include "base/error.h"
#include "base/wait.h"
#include "engine/claims.h"
#include "engine/keeper.h"

#define PLAN_SECONDS 600
#define MOST_THREADS 4096
#define TICK_SECONDS 0.02
#define PROGRESS_SECONDS 0.1

/* For the last batches and their hits. A thread that takes longer is left behind. */
#define GRACE_SECONDS 0.3

static run *run_new(brine_audit *audit, const brine_run_options *options) {
  run *r = malloc(sizeof *r);
  if (!r)
    return nullptr;
  audit->references++;
  *r = (run){.audit = audit,
             .db = &audit->db,
             .threads = options->threads,
             .reveal = options->reveal,
             .began = clock_now(),
             .lock = PTHREAD_MUTEX_INITIALIZER,
             .changed = PTHREAD_COND_INITIALIZER,
             .device_names = options->devices ? strdup(options->devices) : nullptr,
             .found = guess_block_new(BRINE_ORIGIN_REUSED)};
  if (r->found && (r->device_names || !options->devices))
    return r;
  run_free(r);
  return nullptr;
}

/* What only the caller's thread uses. */
typedef struct {
  const brine_run_options *options;
  keeper keep;
  potfile pot;
} desk;

static bool prepare(run *r, desk *own, brine_error *error) {
  const brine_run_options *options = own->options;
  if (options->threads > MOST_THREADS)
    return fail(error, "at most %d threads can be used", MOST_THREADS);
  r->plan = guess_plan_open(&options->guesses, error);
  if (!r->plan)
    return false;
  if (options->seconds > 0)
    r->time_limit = options->seconds;
  else if (options->seconds == 0 && guess_plan_is_built_in(r->plan))
    r->time_limit = PLAN_SECONDS;
  database_seal(r->db, options->potfile_path);
  return (!options->pepper_path ||
          pepper_read(&r->pepper, options->pepper_path, options->pepper_mode, error)) &&
         keeper_open(&own->keep, r, options, error) && classes_build(r, &own->keep.kept, error) &&
         (!options->canary_path || canaries_read(r, options->canary_path, error)) &&
         (!options->potfile_path || potfile_open(&own->pot, r, options->potfile_path, error));
}

/* The callbacks run without the lock, so a slow terminal holds up no worker. */
static void pass_on_messages(run *r, const brine_run_options *options) {
  for (size_t i = 0; options->on_message && i < r->messages.count; i++) {
    const brine_error line = r->messages.items[i];
    pthread_mutex_unlock(&r->lock);
    options->on_message(options->context, line.message);
    pthread_mutex_lock(&r->lock);
  }
  r->messages.count = 0;
}

static void show_progress(run *r, const brine_run_options *options) {
  if (!options->on_progress)
    return;
  const brine_progress progress = progress_now(r);
  pthread_mutex_unlock(&r->lock);
  options->on_progress(options->context, &progress);
  pthread_mutex_lock(&r->lock);
}

static void keep_time(run *r, desk *own) {
  const brine_run_options *options = own->options;
  double next_tick = 0, next_progress = clock_now() + PROGRESS_SECONDS;
  while (!r->stopping && !schedule_is_done(r)) {
    const double now = clock_now();
    if (run_is_over(r)) {
      r->audit->interrupted = r->audit->cancelled;
      break;
    }
    if (now >= next_tick && r->ready) {
      next_tick = now + TICK_SECONDS;
      schedule_review(r);
      threads_tend(r);
      potfile_append(&own->pot, r);
      keeper_tick(&own->keep);
    }
    pass_on_messages(r, options);
    if (now >= next_progress) {
      next_progress = now + PROGRESS_SECONDS;
      show_progress(r, options);
    } else if (!schedule_is_done(r)) {
      wait_for(&r->changed, &r->lock, TICK_SECONDS);
    }
  }
}

static void wind_down(run *r) {
  r->stopping = true;
  pthread_cond_broadcast(&r->changed);
  for (const double end = clock_now() + GRACE_SECONDS; r->thread_count > 0 && clock_now() < end;)
    wait_for(&r->changed, &r->lock, TICK_SECONDS);
  r->closed = true;
}

static void test_hashes(run *r, desk *own) {
  r->audit->guessed = true;
  r->audit->revealed = r->reveal;
  threads_start(r);
  keep_time(r, own);
  wind_down(r);
  hits_close(r);
  results_publish(r);
  potfile_append(&own->pot, r);
  keeper_finish(&own->keep);
  pass_on_messages(r, own->options);
}

bool run_on(brine_audit *audit, const brine_run_options *options, device_source *source, brine_error *error) {
  static const brine_run_options defaults;
  desk own = {.options = options ? options : &defaults};
  if (audit->guessed)
    return fail(error, "an audit can be run only once");
  run *r = run_new(audit, own.options);
  if (!r)
    return fail_memory(error);

  r->source = source;

  pthread_mutex_lock(&r->lock);
  if (prepare(r, &own, error)) {
    test_hashes(r, &own);
  } else {
    run_fail(r, error);
    wind_down(r);
    /* Half of a session's results would make a misleading report. */
    for (size_t i = 0; i < r->db->hashes.count; i++)
      r->db->hashes.items[i].result = (outcome){};
  }
  keeper_close(&own.keep);
  potfile_close(&own.pot);
  const bool succeeded = !r->failed;
  if (!succeeded)
    *error = r->failure;
  threads_leave(r);
  return succeeded;
}

bool brine_run(brine_audit *audit, const brine_run_options *options, brine_error *error) {
  return run_on(audit, options, devices_choose, error);
}
