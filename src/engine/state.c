/* A run's messages, its failure and its end. */
#include "base/clock.h"
#include "base/error.h"
#include "engine/engine.h"

#include <stdarg.h>

void run_say(run *r, const char *format, ...) {
  brine_error line;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line.message, sizeof line.message, format, arguments);
  va_end(arguments);
  if (!array_push(&r->messages, line))
    run_fail_memory(r);
}

void run_fail(run *r, const brine_error *cause) {
  if (!r->failed)
    r->failure = *cause;
  r->failed = true;
  r->stopping = true;
  pthread_cond_broadcast(&r->changed);
}

void run_fail_memory(run *r) {
  brine_error cause;
  fail_memory(&cause);
  run_fail(r, &cause);
}

bool run_is_over(const run *r) {
  return r->audit->cancelled || (r->time_limit > 0 && clock_now() - r->began >= r->time_limit);
}

void run_free(run *r) {
  while (r->first_hit) {
    hit *open = r->first_hit;
    r->first_hit = open->next;
    free(open);
  }
  while (r->workers) {
    worker *gone = r->workers;
    r->workers = gone->next;
    free(gone);
  }
  classes_free(r);
  if (r->plan)
    guess_plan_close(r->plan);
  device_list_free(&r->choice.devices);
  guess_block_release(r->found);
  lookup_free(&r->found_lookup);
  free(r->found_groups.items);
  free(r->found_hashes.items);
  free(r->stations.items);
  free(r->messages.items);
  free(r->pepper.text.items);
  free(r->device_names);
  brine_free(r->audit);
  free(r);
}
