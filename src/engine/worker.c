/* What a worker thread does: confirm a hit or run a batch, again and again. */
#include "base/clock.h"
#include "base/wait.h"
#include "engine/engine.h"

#define PIPE_PAUSE_SECONDS 0.01
#define IDLE_SECONDS 0.1

typedef struct {
  run *r;
  worker *self;
  station *at;
  queue *line;
  job task;
  bool beside_spellers; /* there were some as its job began */
} workbench;

static void check_device(workbench *bench, const cost_class *class) {
  check_state *state = &bench->at->checks[class->costliest->algorithm];
  *state = CHECK_RUNNING;
  pthread_mutex_unlock(&bench->r->lock);
  queue_begin(bench->line, 0);
  const bool passed = self_test(class->algorithm, bench->line);
  const queue_outcome ending = queue_end(bench->line);
  pthread_mutex_lock(&bench->r->lock);

  *state = passed ? CHECK_PASSED : CHECK_NOT_BEGUN;
  if (!passed && ending.status != QUEUE_STOPPED)
    station_drop(bench->r, bench->at,
                 ending.status == QUEUE_FAILED ? ending.failure.message : "it has no room for the self-test",
                 false);
}

static void fill(workbench *bench, cost_class *class, batch_shape shape) {
  run *r = bench->r;
  if (class->returned) {
    if (!job_take_returned(class, shape, &bench->task))
      run_fail_memory(r);
    return;
  }
  const size_t found = r->found->count;
  brine_error error;
  class->filling = true;
  pthread_mutex_unlock(&r->lock);
  const feed_status status = feed_fill(r, class, shape, &bench->task, &error);
  pthread_mutex_lock(&r->lock);
  class->filling = false;

  job_register(class, &bench->task);
  schedule_note_job(class, bench->at, &bench->task.work);
  class->exhausted = status == FEED_DRY;
  class->found_seen = found;
  if (status == FEED_AHEAD)
    class->wait_until = clock_now() + PIPE_PAUSE_SECONDS;
  if (status == FEED_FAILED)
    run_fail(r, &error);
  pthread_cond_broadcast(&r->changed);
}

static queue_outcome compute(workbench *bench, const cost_class *class) {
  run *r = bench->r;
  batch *work = &bench->task.work;
  if (work->spans.count == 0)
    return (queue_outcome){};
  work->secret = r->pepper.secret;
  pthread_mutex_unlock(&r->lock);
  queue_begin(bench->line, 1 + (uint64_t)(class - r->classes.items));
  algorithm_run(class->algorithm, work, bench->line);
  const queue_outcome ending = queue_end(bench->line);
  pthread_mutex_lock(&r->lock);
  return ending;
}

static void conclude(workbench *bench, cost_class *class, const queue_outcome *ending) {
  run *r = bench->r;
  if (r->closed || ending->status == QUEUE_STOPPED)
    return;
  if (bench->task.work.out_of_memory) {
    run_fail_memory(r);
    return;
  }
  if (ending->status == QUEUE_WORKING && (!bench->at->lied || bench->task.work.spans.count == 0)) {
    job_settle(r, class, bench->at, &bench->task);
    return;
  }
  /* Spellers may have taken the device's last memory, so it is blamed only for what fails without them. */
  if (ending->status == QUEUE_REFUSED)
    class->reason = ending->refusal;
  else if (bench->beside_spellers || bench->at->spellers > 0)
    bench->at->crowded = true;
  else if (ending->status == QUEUE_TOO_LARGE)
    schedule_use(class, bench->at)->barred = true;
  else if (ending->status == QUEUE_FAILED)
    station_drop(r, bench->at, ending->failure.message, false);
  if (bench->task.work.spans.count > 0)
    job_return(r, class, &bench->task);
}

static void serve(workbench *bench, cost_class *class) {
  run *r = bench->r;
  class_use *use = schedule_use(class, bench->at);
  const double start = clock_now();
  if (r->first_batch == 0)
    r->first_batch = start;
  class->running++;
  use->running++;
  use->started_sum += start;
  bench->beside_spellers = bench->at->spellers > 0;

  fill(bench, class, schedule_shape(class, bench->at));
  const queue_outcome ending = compute(bench, class);
  conclude(bench, class, &ending);
  batch_clear(&bench->task.work);
  bench->task.ranks.count = 0;
  bench->task.ticket = nullptr;

  class->running--;
  use->running--;
  use->started_sum -= start;
  use->seconds += clock_now() - start - ending.seconds_waited;
}

/* False if there is nothing to do now. */
static bool do_next(workbench *bench) {
  run *r = bench->r;
  cost_class *class = r->stopping ? nullptr : schedule_pick(r, bench->self);
  hit *waiting = bench->at->index == 0 ? hits_waiting(r) : nullptr;
  /* Hits come first, but leave one thread to the classes that only the CPU can run. */
  const unsigned threads = bench->at->traits.threads;
  if (waiting && r->confirming >= (class && threads > 1 ? threads - 1 : threads))
    waiting = nullptr;
  if (!waiting && !class)
    return false;

  bench->self->busy_since = clock_now();
  if (waiting)
    hits_confirm(r, waiting, bench->line);
  else if (bench->at->checks[class->costliest->algorithm] != CHECK_PASSED)
    check_device(bench, class);
  else
    serve(bench, class);
  bench->self->busy_since = 0;
  pthread_cond_broadcast(&r->changed);
  return true;
}

/* As the run stops, the CPU's threads stay to confirm what the last batches find. */
static bool is_needed(const workbench *bench) {
  const run *r = bench->r;
  if (bench->self->role == ROLE_EXTRA)
    return false;
  if (bench->at->index > 0)
    return !r->stopping && !bench->at->dropped;
  for (size_t i = 0; r->stopping && i < r->classes.count; i++)
    if (r->classes.items[i].running > 0)
      return true;
  return !r->stopping;
}

void worker_work(worker *self) {
  run *r = self->owner;
  workbench bench = {.r = r, .self = self, .at = self->at};
  brine_error error;
  pthread_mutex_unlock(&r->lock);
  bench.line = queue_open(bench.at->unit, &error);
  pthread_mutex_lock(&r->lock);
  if (bench.line) {
    bench.at->started = true;
    bench.at->traits = bench.at->unit->traits;
  } else if (self->role == ROLE_SPELLER) {
    bench.at->crowded = true;
  } else if (self->role == ROLE_REGULAR) {
    station_drop(r, bench.at, error.message, false);
  }

  const double pause = guess_plan_depth(r->plan, GUESS_END) < 0 ? PIPE_PAUSE_SECONDS : IDLE_SECONDS;
  while (bench.line && !r->closed && !(self->role == ROLE_SPELLER && bench.at->crowded)) {
    if (chores_help(r) || do_next(&bench))
      continue;
    if (!is_needed(&bench))
      break;
    wait_for(&r->changed, &r->lock, pause);
  }
  pthread_mutex_unlock(&r->lock);
  job_free(&bench.task);
  queue_close(bench.line);
  pthread_mutex_lock(&r->lock);
}
