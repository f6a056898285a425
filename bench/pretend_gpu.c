/* brine with a pretended H100, to measure whether this host could keep a real one busy.
 *
 * All of the host's work is done. The card only sleeps as long as a batch would take at its algorithm's
 * nominal rate, and finds nothing, so the reports are of no other use. */
#include "base/clock.h"
#include "base/error.h"
#include "engine/engine.h"
#include "pretend.h"

#include <math.h>
#include <unistd.h>

/* A driver copies ordinary memory through a buffer of its own. */
#define BUFFER_SIZE MIB

WRAP(algorithm_run);
WRAP(devices_choose);
WRAP(self_test);

static void *open_stream(device *unit, brine_error *error) {
  (void)unit;
  void *buffer = malloc(BUFFER_SIZE);
  if (!buffer)
    fail_memory(error);
  return buffer;
}

static void close_stream(device *unit, void *stream) {
  (void)unit;
  free(stream);
}

static bool allocate(device *unit, size_t size, device_memory *memory) {
  (void)unit;
  memory->address = size;
  return true;
}

static void release(device *unit, device_memory memory, size_t size) {
  (void)unit, (void)memory, (void)size;
}

static bool copy_in(device *unit, void *stream, device_memory to, const void *data, size_t size,
                    brine_error *error) {
  (void)unit, (void)to, (void)error;
  for (size_t at = 0; at < size; at += BUFFER_SIZE)
    memcpy(stream, (const uint8_t *)data + at, smaller(size - at, BUFFER_SIZE));
  return true;
}

static bool give_zeros(device *unit, void *stream, device_memory from, void *data, size_t size,
                       brine_error *error) {
  (void)unit, (void)stream, (void)from, (void)error;
  memset(data, 0, size);
  return true;
}

static bool skip_launch(device *unit, void *stream, const launch *what, const device_memory *buffers,
                        brine_error *error) {
  (void)unit, (void)stream, (void)what, (void)buffers, (void)error;
  return true;
}

static bool skip_wait(device *unit, void *stream, brine_error *error) {
  (void)unit, (void)stream, (void)error;
  return true;
}

bool wrapped_devices_choose(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                            brine_error *error) {
  (void)names, (void)want_gpu;
  static const device_driver driver = {.open_stream = open_stream,
                                       .close_stream = close_stream,
                                       .allocate = allocate,
                                       .release = release,
                                       .send = copy_in,
                                       .fetch = give_zeros,
                                       .launch = skip_launch,
                                       .wait = skip_wait};
  if (!real_devices_choose("cpu", threads, false, choice, error))
    return false;
  choice->devices.items[0]->in_reserve = true;
  device *unit = device_add(&choice->devices, &driver);
  if (!unit)
    return fail_memory(error);
  snprintf(unit->name, sizeof unit->name, "pretend:0");
  unit->traits = h100_traits;
  return true;
}

bool wrapped_self_test(const algorithm *kind, queue *line) {
  (void)kind, (void)line;
  return true;
}

bool wrapped_algorithm_run(const algorithm *kind, batch *work, queue *line) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static double busy_until;
  if (!real_algorithm_run(kind, work, line))
    return false;
  /* This card makes no keys from rules, so none were counted. */
  for (size_t i = 0; i < work->spans.count; i++)
    work->evaluations += guess_block_is_ruled(work->spans.items[i].block) ? work->spans.items[i].count : 0;
  const double rate = kind->shape(work->spans.items[0].target->hash, &h100_traits).rate;
  pthread_mutex_lock(&lock);
  const double end = busy_until = fmax(busy_until, clock_now()) + (double)work->evaluations / rate;
  pthread_mutex_unlock(&lock);
  usleep((useconds_t)(1e6 * fmax(0, end - clock_now())));
  return true;
}
