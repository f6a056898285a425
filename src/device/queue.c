/* Slots, turns and sticky failures: what a queue does the same way on every driver. */
#include "base/clock.h"
#include "base/error.h"
#include "base/number.h"
#include "device/loan.h"

typedef struct {
  allocation own;
  device_memory in_use; /* its own, or a loan's */
  void *host;           /* a GPU's staging memory */
  size_t host_size;
  uint64_t label;
} slot_state;

struct queue {
  device *unit;
  void *stream;
  slot_state slots[QUEUE_SLOTS];
  loan borrowed;
  uint64_t kind;
  bool has_turn, launching;
  queue_outcome outcome;
};

static bool is_cpu(const queue *line) {
  return !line->unit->traits.is_gpu;
}

queue *queue_open(device *unit, brine_error *error) {
  if (!device_start(unit, error))
    return nullptr;
  queue *line = calloc(1, sizeof *line);
  if (!line) {
    fail_memory(error);
    return nullptr;
  }
  line->unit = unit;
  if (unit->driver->open_stream) {
    line->stream = unit->driver->open_stream(unit, error);
    if (!line->stream) {
      free(line);
      return nullptr;
    }
  }
  return line;
}

static void release(queue *line, allocation *own) {
  if (own->size > 0)
    line->unit->driver->release(line->unit, own->memory, own->size);
  *own = (allocation){};
}

void queue_close(queue *line) {
  if (!line)
    return;
  for (size_t i = 0; i < QUEUE_SLOTS; i++) {
    release(line, &line->slots[i].own);
    free(line->slots[i].host);
  }
  if (line->stream)
    line->unit->driver->close_stream(line->unit, line->stream);
  free(line);
}

const device_traits *queue_traits(const queue *line) {
  return &line->unit->traits;
}

uint64_t *queue_label(queue *line, unsigned slot) {
  return &line->slots[slot].label;
}

bool queue_is_remote(const queue *line) {
  return line->unit->driver->run_batch;
}

bool queue_hand_over(queue *line, struct batch *work) {
  if (queue_working(line))
    line->outcome = line->unit->driver->run_batch(line->unit, line->kind, work);
  return line->outcome.status == QUEUE_WORKING;
}

/* ---- Failures ---- */

static bool end_with(queue *line, queue_status status) {
  if (line->outcome.status == QUEUE_WORKING)
    line->outcome.status = status;
  return false;
}

static bool checked(queue *line, bool succeeded) {
  return succeeded || end_with(line, QUEUE_FAILED);
}

bool queue_working(queue *line) {
  return device_stopping(line->unit) ? end_with(line, QUEUE_STOPPED) : line->outcome.status == QUEUE_WORKING;
}

bool queue_too_large(queue *line) {
  return end_with(line, QUEUE_TOO_LARGE);
}

bool queue_refuse(queue *line, const char *reason) {
  line->outcome.refusal = reason;
  return end_with(line, QUEUE_REFUSED);
}

bool queue_fail(queue *line, const char *cause) {
  if (line->outcome.status == QUEUE_WORKING)
    error_set(&line->outcome.failure, "%s", cause);
  return end_with(line, QUEUE_FAILED);
}

/* After a launch or a wait that failed. */
static bool launch_failed(queue *line, const brine_error *error) {
  const device_driver *driver = line->unit->driver;
  return driver->lacked_room && driver->lacked_room(line->stream) ? queue_too_large(line)
                                                                  : queue_fail(line, error->message);
}

/* ---- Memory ---- */

/* With some slack, since freeing a GPU's memory waits for all of its kernels. */
static size_t roomy(size_t size) {
  return round_up(size + size / 8 + 1, 256);
}

bool queue_reserve(queue *line, unsigned slot, size_t size) {
  if (line->outcome.status != QUEUE_WORKING)
    return false;
  slot_state *state = &line->slots[slot];
  if (state->own.size < size || state->own.size == 0) {
    release(line, &state->own);
    if (!line->unit->driver->allocate(line->unit, roomy(size), &state->own.memory))
      return queue_fail(line, "out of device memory");
    state->own.size = roomy(size);
  }
  state->in_use = state->own.memory;
  state->label = 0;
  return true;
}

static void *host_side(const queue *line, unsigned slot) {
  return is_cpu(line) ? line->slots[slot].in_use.pointer : line->slots[slot].host;
}

void *queue_stage(queue *line, unsigned slot, size_t size) {
  if (!queue_reserve(line, slot, size))
    return nullptr;
  slot_state *state = &line->slots[slot];
  if (!is_cpu(line) && (state->host_size < size || !state->host)) {
    free(state->host);
    state->host_size = roomy(size);
    state->host = aligned_alloc(64, state->host_size);
    if (!state->host)
      queue_fail(line, "out of memory");
  }
  return host_side(line, slot);
}

bool queue_borrow(queue *line, unsigned slot, unsigned parts, size_t size) {
  if (!queue_working(line))
    return false;
  const double start = clock_now();
  const bool lent = loan_take(line->unit, parts, size, &line->borrowed);
  line->outcome.seconds_waited += clock_now() - start;
  for (unsigned i = 0; i < line->borrowed.part_count; i++) {
    line->slots[slot + i].in_use = line->borrowed.parts[i].memory;
    line->slots[slot + i].label = 0;
  }
  return queue_working(line) && lent;
}

static bool finish_launches(queue *line) {
  if (!line->launching)
    return true;
  line->launching = false;
  brine_error error;
  return line->unit->driver->wait(line->unit, line->stream, &error) || launch_failed(line, &error);
}

static void end_turn(queue *line);

void queue_repay(queue *line) {
  finish_launches(line);
  /* Holding a turn while waiting for the next loan could deadlock with that loan's holder. */
  end_turn(line);
  loan_repay(line->unit, &line->borrowed);
}

/* ---- Copies ---- */

bool queue_send(queue *line, unsigned slot, size_t size) {
  if (line->outcome.status != QUEUE_WORKING)
    return false;
  const slot_state *state = &line->slots[slot];
  return is_cpu(line) || size == 0 ||
         checked(line, line->unit->driver->send(line->unit, line->stream, state->in_use, state->host, size,
                                                &line->outcome.failure));
}

bool queue_upload(queue *line, unsigned slot, const void *data, size_t size) {
  void *staged = queue_stage(line, slot, size);
  if (staged && size > 0)
    memcpy(staged, data, size);
  return queue_send(line, slot, size);
}

void *queue_fetch(queue *line, unsigned slot, size_t size) {
  if (line->outcome.status != QUEUE_WORKING || !finish_launches(line))
    return nullptr;
  const slot_state *state = &line->slots[slot];
  if (!is_cpu(line) && size > 0 &&
      !checked(line, line->unit->driver->fetch(line->unit, line->stream, state->in_use, state->host, size,
                                               &line->outcome.failure)))
    return nullptr;
  return host_side(line, slot);
}

/* ---- Turns ---- */

static size_t find_turn(const device *unit, uint64_t kind) {
  size_t i = 0;
  while (i < unit->turns.count && unit->turns.items[i] != kind)
    i++;
  return i;
}

/* A CPU runs as many launches at once as it has threads, however many queues there are. A GPU runs
 * one batch of a kind at a time, so that the earlier guesses finish first. */
static bool take_turn(queue *line) {
  if (line->has_turn)
    return true;
  device *unit = line->unit;
  const double start = clock_now();
  pthread_mutex_lock(&unit->lock);
  if (is_cpu(line)) {
    const uint64_t ticket = unit->launches.drawn++;
    while (ticket >= unit->launches.served + unit->traits.threads && device_await(unit))
      continue;
    line->has_turn = true;
  } else {
    while (find_turn(unit, line->kind) < unit->turns.count && device_await(unit))
      continue;
    line->has_turn = array_push(&unit->turns, line->kind);
  }
  pthread_mutex_unlock(&unit->lock);
  line->outcome.seconds_waited += clock_now() - start;
  return queue_working(line);
}

static void end_turn(queue *line) {
  if (!line->has_turn)
    return;
  device *unit = line->unit;
  pthread_mutex_lock(&unit->lock);
  if (is_cpu(line)) {
    unit->launches.served++;
  } else {
    const size_t mine = find_turn(unit, line->kind);
    unit->turns.items[mine] = unit->turns.items[--unit->turns.count];
  }
  line->has_turn = false;
  pthread_cond_broadcast(&unit->changed);
  pthread_mutex_unlock(&unit->lock);
}

bool queue_launch(queue *line, const launch *what) {
  if ((!what->follows && !finish_launches(line)) || !queue_working(line) || !take_turn(line))
    return false;
  device_memory buffers[COUNT_OF(what->slots)];
  for (size_t i = 0; i < what->slot_count; i++)
    buffers[i] = line->slots[what->slots[i]].in_use;
  brine_error error;
  const bool launched = what->groups == 0 ||
                        line->unit->driver->launch(line->unit, line->stream, what, buffers, &error) ||
                        launch_failed(line, &error);
  line->launching = !is_cpu(line);
  if (is_cpu(line) || what->last)
    end_turn(line);
  return launched;
}

void queue_begin(queue *line, uint64_t kind) {
  line->kind = kind;
  line->outcome = (queue_outcome){};
}

queue_outcome queue_end(queue *line) {
  queue_repay(line);
  return line->outcome;
}
