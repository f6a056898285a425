#include "crew.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/wait.h"

#include <sys/queue.h>

/* Rank 0 sends more batches than the device runs at once, so that the next is here in time. One that
 * has waited this long behind other kinds, which may run for days, runs beside them. */
#define STARVING_SECONDS 0.4

typedef struct task {
  TAILQ_ENTRY(task) link;
  call_id call;
  uint64_t kind;
  message source;
  parcel content;
  double arrived;
  bool running;
} task;

struct crew {
  device *unit;
  pthread_mutex_t lock;
  pthread_cond_t changed;
  TAILQ_HEAD(, task) tasks; /* as they came */
  unsigned task_count, running, threads;
  ARRAY(queue *) idle_queues; /* fewer than the threads, since each holds memory on the device */
};

crew *crew_new(device *unit) {
  crew *team = malloc(sizeof *team);
  if (team)
    *team = (crew){.unit = unit,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER,
                   .tasks = TAILQ_HEAD_INITIALIZER(team->tasks)};
  return team;
}

static bool is_starving(const crew *team, const task *waiting) {
  for (const task *each = TAILQ_FIRST(&team->tasks); each; each = TAILQ_NEXT(each, link))
    if (each->running && each->kind == waiting->kind)
      return false;
  return clock_now() - waiting->arrived > STARVING_SECONDS;
}

static task *await_task(crew *team) {
  for (;;) {
    for (task *each = TAILQ_FIRST(&team->tasks); each; each = TAILQ_NEXT(each, link))
      if (!each->running && (team->running < device_queues(&team->unit->traits) || is_starving(team, each)))
        return each;
    if (team->task_count > team->running)
      wait_for(&team->changed, &team->lock, STARVING_SECONDS / 4);
    else
      pthread_cond_wait(&team->changed, &team->lock);
  }
}

static void answer(const task *done, const queue_outcome *ending) {
  const batch_answer head = {ending->status, ending->seconds_waited};
  message out = {};
  MESSAGE_PUT(&out, done->call);
  MESSAGE_PUT(&out, head);
  message_put_bytes(&out,
                    bytes_of(ending->status == QUEUE_REFUSED ? ending->refusal : ending->failure.message));
  parcel_pack_results(&done->content.work, &out);
  post_answer(&out);
}

/* Opens a queue if there is none, and returns it. */
static queue *perform(device *unit, queue *line, task *job) {
  const double waited = clock_now() - job->arrived;
  batch *work = &job->content.work;
  queue_outcome ending = {.status = QUEUE_FAILED};
  if (!line)
    line = queue_open(unit, &ending.failure);
  if (line) {
    queue_begin(line, job->kind);
    algorithm_run(algorithm_of(work->spans.items[0].target->hash), work, line);
    ending = queue_end(line);
  }
  ending.seconds_waited += waited;
  answer(job, &ending);
  return line;
}

static void task_free(task *done) {
  parcel_free(&done->content);
  message_free(&done->source);
  free(done);
}

static void *work_forever(void *argument) {
  crew *team = argument;
  pthread_mutex_lock(&team->lock);
  for (;;) {
    task *job = await_task(team);
    job->running = true;
    if (++team->running < team->task_count)
      pthread_cond_signal(&team->changed);
    queue *line = team->idle_queues.count > 0 ? team->idle_queues.items[--team->idle_queues.count] : nullptr;
    pthread_mutex_unlock(&team->lock);
    line = perform(team->unit, line, job);
    pthread_mutex_lock(&team->lock);

    if (line && !array_push(&team->idle_queues, line))
      queue_close(line);
    TAILQ_REMOVE(&team->tasks, job, link);
    team->running--;
    team->task_count--;
    task_free(job);
  }
  return nullptr;
}

bool crew_accept(crew *team, call_id call, message *in, kept_targets *kept, brine_error *error) {
  task *job = malloc(sizeof *job);
  if (!job)
    return fail_memory(error);
  *job = (task){.call = call, .source = *in, .arrived = clock_now()};
  *in = (message){};
  MESSAGE_TAKE(&job->source, job->kind);
  if (!parcel_unpack(&job->source, kept, &job->content)) {
    task_free(job);
    return fail(error, "a batch from rank 0 is damaged, or does not fit in memory");
  }

  pthread_mutex_lock(&team->lock);
  TAILQ_INSERT_TAIL(&team->tasks, job, link);
  int problem = 0;
  if (++team->task_count > team->threads) {
    pthread_t thread;
    problem = pthread_create(&thread, nullptr, work_forever, team);
    team->threads += !problem;
  }
  pthread_cond_signal(&team->changed);
  pthread_mutex_unlock(&team->lock);
  return !problem || fail(error, "cannot start a thread: %s", strerror(problem));
}
