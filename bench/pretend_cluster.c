/* brine-mpi with pretended H100s, to measure what rank 0 spends on feeding real ones.
 *
 * Each rank but 0 has PRETEND_GPUS cards, which sleep as long as a batch would take at PRETEND_RATE
 * pairs a second, and find nothing. */
#include "base/error.h"
#include "engine/run.h"
#include "parcel.h"
#include "post.h"
#include "pretend.h"

#include <time.h>
#include <unistd.h>

WRAP(devices_choose);
WRAP(parcel_pack);
WRAP(run_on);

static double rate;
static _Atomic uint64_t batches, bytes_sent;
static clock_t began;

static double setting(const char *name) {
  const char *text = getenv(name);
  return text ? strtod(text, nullptr) : 1;
}

/* The self-test has to be passed in earnest. */
static queue_outcome run_on_cpu(device *cpu, batch *work) {
  queue_outcome ending = {.status = QUEUE_FAILED};
  queue *line = queue_open(cpu, &ending.failure);
  if (line) {
    algorithm_run(algorithm_of(work->spans.items[0].target->hash), work, line);
    ending = queue_end(line);
  }
  queue_close(line);
  return ending;
}

static queue_outcome pretend(device *unit, uint64_t kind, batch *work) {
  if (kind == 0)
    return run_on_cpu(unit->handle, work);
  work->evaluations = batch_pairs(work);
  pthread_mutex_lock(&unit->lock);
  usleep((useconds_t)(1e6 * (double)work->evaluations / rate));
  pthread_mutex_unlock(&unit->lock);
  return (queue_outcome){};
}

bool wrapped_devices_choose(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                            brine_error *error) {
  (void)names, (void)threads, (void)want_gpu;
  static const device_driver driver = {.run_batch = pretend};
  began = clock();
  rate = setting("PRETEND_RATE");
  if (!real_devices_choose("cpu", 1, false, choice, error))
    return false;
  device *cpu = choice->devices.items[0];
  cpu->in_reserve = true;
  for (unsigned i = 0; post_rank() > 0 && i < setting("PRETEND_GPUS"); i++) {
    device *unit = device_add(&choice->devices, &driver);
    if (!unit)
      return fail_memory(error);
    snprintf(unit->name, sizeof unit->name, "pretend:%u", i);
    snprintf((char *)unit->uuid, sizeof unit->uuid, "%hu %hu", (uint16_t)post_rank(), (uint16_t)i);
    unit->handle = cpu;
    unit->traits = h100_traits;
  }
  return true;
}

void wrapped_parcel_pack(const batch *work, sent_targets *sent, message *out) {
  real_parcel_pack(work, sent, out);
  batches++;
  bytes_sent += out->data.count;
}

bool wrapped_run_on(brine_audit *audit, const brine_run_options *options, device_source *source,
                    brine_error *error) {
  if (!real_run_on(audit, options, source, error))
    return false;
  const double spent = (double)(clock() - began) / CLOCKS_PER_SEC;
  const brine_summary summary = brine_get_summary(audit);
  const double gpu_seconds = (double)summary.evaluations / rate;
  fprintf(stderr,
          "a batch: %.0f ms on a GPU, %.0f us on rank 0, %.1f kB; one core feeds %.0f GPUs; %.1f were busy\n",
          1e3 * gpu_seconds / (double)batches, 1e6 * spent / (double)batches,
          1e-3 * (double)bytes_sent / (double)batches, gpu_seconds / spent, gpu_seconds / summary.seconds);
  return true;
}
