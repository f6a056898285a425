/* Which device runs which class next, and what happens when one cannot. */
#include "base/clock.h"
#include "base/error.h"
#include "base/number.h"
#include "engine/engine.h"

#include <math.h>

/* A job that has run this long may run for days. */
#define STUCK_SECONDS 0.4
#define MOST_EXTRA_WORKERS 32

/* What a job counts for at its start, so that idle workers spread over the classes. */
#define STARTING_SECONDS 0.02

/* A CPU's first batches are halved this often, so that an early password is not waited for... */
#define FIRST_HALVINGS 4
/* ...but they still fill a kernel's vectors, and do not spell out a rank by their size. */
#define LEAST_KERNEL_PAIRS 16
#define LEAST_LIBRARY_PAIRS 4

/* About what it takes to make a guess from a word, and to send it. */
#define SPELLING_SECONDS 25e-9
/* These would fill the bus with DES keys. Each takes about 25 MiB of the GPU's memory. */
#define MOST_SPELLERS 30

static bool is_cpu(const station *at) {
  return !at->traits.is_gpu;
}

static bool is_remote(const station *at) {
  return at->unit->driver->run_batch;
}

class_use *schedule_use(cost_class *class, const station *at) {
  class_use *use = &class->uses[at->index];
  if (!use->shaped && at->started) {
    use->shaped = true;
    if (!class->algorithm->cpu_only || is_cpu(at))
      use->shape = class->algorithm->shape(class->costliest, &at->traits);
    use->shape.applies_rules &= !is_remote(at);
    use->barred = use->shape.pairs == 0;
  }
  return use;
}

batch_shape schedule_shape(cost_class *class, const station *at) {
  class_use *use = schedule_use(class, at);
  batch_shape shape = use->shape;
  const uint64_t doublings = use->jobs_begun++ / at->traits.threads;
  if (is_cpu(at) && doublings < FIRST_HALVINGS) {
    const uint64_t least = class->algorithm->cpu_only ? LEAST_LIBRARY_PAIRS : LEAST_KERNEL_PAIRS;
    const uint64_t pairs = larger(shape.pairs >> (FIRST_HALVINGS - doublings), least);
    shape.pairs = smaller(shape.pairs, round_up(pairs, shape.guess_step));
  }
  return shape;
}

/* One that is still starting is taken to be able. */
static bool is_able(cost_class *class, const station *at) {
  return !at->dropped && (is_cpu(at) || !class->algorithm->cpu_only) && !schedule_use(class, at)->barred;
}

static bool some_are_able(run *r, cost_class *class, bool with_reserves) {
  for (size_t i = 0; i < r->stations.count; i++)
    if ((with_reserves || r->stations.items[i].takes_all) && is_able(class, &r->stations.items[i]))
      return true;
  return false;
}

bool schedule_may_run(run *r, cost_class *class, const station *at) {
  return is_able(class, at) &&
         (at->takes_all || class->algorithm->cpu_only || !some_are_able(r, class, false));
}

/* Between an equal share for each class, which would give one odd account half of the device, and
 * an equal share for each salt, which would leave that account waiting. */
double schedule_weight(const cost_class *class) {
  return sqrt((double)class->live);
}

static bool has_work(const run *r, const cost_class *class) {
  const bool new_passwords = guess_plan_is_built_in(r->plan) && class->found_seen < r->found->count;
  return class->live > 0 && !class->reason && (class->returned || !class->exhausted || new_passwords);
}

static double time_had(cost_class *class, const station *at, double now) {
  const class_use *use = schedule_use(class, at);
  return (use->seconds + use->running * (now + STARTING_SECONDS) - use->started_sum) / schedule_weight(class);
}

static cost_class *most_owed(run *r, const station *at, bool only_unserved, double now) {
  cost_class *best = nullptr;
  for (size_t i = 0; r->canaries == 0 && i < r->classes.count; i++) {
    cost_class *class = &r->classes.items[i];
    if (!has_work(r, class) || class->filling || class->claims > 0 || class->wait_until > now ||
        (only_unserved && class->running > 0) || !schedule_may_run(r, class, at) ||
        at->checks[class->costliest->algorithm] == CHECK_RUNNING)
      continue;
    if (!best || time_had(class, at, now) < time_had(best, at, now))
      best = class;
  }
  return best;
}

static bool all_are_stuck(const run *r, const station *at, const worker *but_for, double now) {
  for (const worker *who = r->workers; who; who = who->next) {
    const bool counts = who->at == at && !who->finished &&
                        (who->role == ROLE_REGULAR || (who->role == ROLE_EXTRA && !but_for));
    if (counts && (who->busy_since == 0 || now - who->busy_since < STUCK_SECONDS))
      return false;
  }
  return true;
}

/* A class that no one serves, though it has had less time than one that is being served. */
static cost_class *starved_class(run *r, const station *at, double now) {
  cost_class *waiting = most_owed(r, at, true, now);
  bool any_served = false;
  for (size_t i = 0; waiting && i < r->classes.count; i++) {
    cost_class *served = &r->classes.items[i];
    if (served->uses[at->index].running == 0)
      continue;
    any_served = true;
    if (served->live == 0 || time_had(waiting, at, now) < time_had(served, at, now))
      return waiting;
  }
  return any_served ? nullptr : waiting;
}

cost_class *schedule_pick(run *r, const worker *who) {
  const double now = clock_now();
  if (who->role == ROLE_EXTRA)
    return all_are_stuck(r, who->at, who, now) ? starved_class(r, who->at, now) : nullptr;
  cost_class *next = most_owed(r, who->at, false, now);
  const class_use *use = next ? schedule_use(next, who->at) : nullptr;
  return use && who->role == ROLE_SPELLER && use->running >= use->workers_wanted ? nullptr : next;
}

void schedule_note_job(cost_class *class, const station *at, const batch *work) {
  class_use *use = schedule_use(class, at);
  const uint64_t unspelt = batch_unspelt(work, (block_forms){.ruled = use->shape.applies_rules});
  const double busy =
      unspelt ? (double)unspelt * SPELLING_SECONDS * use->shape.rate / (double)batch_pairs(work) : 0;
  use->workers_wanted = busy > 1 ? 1 + (unsigned)ceil(busy) : 0;
}

static bool has_thread_to_spare(const run *r) {
  unsigned workers = 0;
  for (size_t i = 0; i < r->stations.count; i++) {
    const station *at = &r->stations.items[i];
    if (at->takes_all && !is_remote(at))
      workers += device_queues(&at->traits) + at->spellers;
  }
  return workers < r->stations.items[0].traits.threads;
}

bool schedule_needs_speller(run *r, const station *at) {
  bool wanted = false;
  for (size_t i = 0; i < r->classes.count; i++) {
    const cost_class *class = &r->classes.items[i];
    /* Its loans may leave no memory for more queues. */
    if (class->costliest->memory_kib > 0 && !class->algorithm->cpu_only)
      return false;
    wanted |= has_work(r, class) &&
              class->uses[at->index].workers_wanted > device_queues(&at->traits) + at->spellers;
  }
  return wanted && !at->dropped && !at->crowded && !is_remote(at) && at->spellers < MOST_SPELLERS &&
         has_thread_to_spare(r);
}

bool schedule_needs_staff(run *r, const station *at) {
  bool needed = at->index == 0;
  for (size_t i = 0; !at->staffed && !needed && i < r->classes.count; i++)
    needed = has_work(r, &r->classes.items[i]) && schedule_may_run(r, &r->classes.items[i], at);
  return needed && !at->staffed;
}

bool schedule_needs_extra(run *r, station *at) {
  const double now = clock_now();
  return at->started && at->extra_workers < MOST_EXTRA_WORKERS && all_are_stuck(r, at, nullptr, now) &&
         (starved_class(r, at, now) ||
          (at->index == 0 && hits_waiting(r) && r->confirming < at->traits.threads));
}

bool schedule_is_done(run *r) {
  for (size_t i = 0; i < r->classes.count; i++) {
    const cost_class *class = &r->classes.items[i];
    /* A job whose targets have all been found need not be waited for. */
    if (has_work(r, class) || (class->running > 0 && class->live > 0))
      return false;
  }
  return r->ready && !r->first_hit;
}

void schedule_review(run *r) {
  for (size_t i = 0; i < r->classes.count; i++) {
    cost_class *class = &r->classes.items[i];
    if (!class->reason && !some_are_able(r, class, true))
      class->reason = r->stations.items[0].dropped ? "no working device was left to test it"
                                                   : "it needs more memory than this machine has free";
    /* An open cursor would hold the other classes back on a pipe. */
    if ((class->reason || class->live == 0) && !class->filling)
      feed_close(&class->feed);
  }
}

void station_drop(run *r, station *at, const char *cause, bool lied) {
  at->lied |= lied;
  r->liars |= lied ? station_bit(at) : 0;
  if (at->dropped)
    return;
  at->dropped = true;
  bool any_left = false;
  for (size_t i = 0; i < r->stations.count; i++)
    any_left |= r->stations.items[i].takes_all && !r->stations.items[i].dropped;
  /* The CPU is the default when there is no GPU. */
  const bool call_reserves = !any_left && !r->device_names;
  for (size_t i = 0; call_reserves && i < r->stations.count; i++)
    if (!r->stations.items[i].dropped)
      any_left = r->stations.items[i].takes_all = true;

  if (any_left) {
    run_say(r, "%s is dropped: %s", at->name, cause);
  } else {
    brine_error error;
    error_set(&error, "no working device is left: %s: %s", at->name, cause);
    run_fail(r, &error);
  }
  pthread_cond_broadcast(&r->changed);
}
