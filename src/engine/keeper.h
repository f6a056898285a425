/* Keeps a run in its session: the one that was asked for, or else one in the state folder, which is
 * made once the run has lasted a while and is removed when the run ends by itself. All is called on
 * the caller's thread, with the run's lock. */
#pragma once

#include "engine/engine.h"

typedef struct {
  run *r;
  session kept;
  char *path; /* NULL if nothing is kept */
  bool asked_for, is_open, finished;
  uint32_t *people; /* for each hash, a code of what its personal guesses are made from */
  size_t weak_saved;
  ARRAY(uint32_t) searching; /* weak hashes that this run tests again, until its first save */
  ARRAY(uint32_t) unspread;  /* saved as weak before the other accounts had tried their passwords */
  double next_save;
} keeper;

/* Before classes_build: brings back what an earlier run did. */
bool keeper_open(keeper *keep, run *r, const brine_run_options *options, brine_error *error);

/* Saves if that is due. */
void keeper_tick(keeper *keep);

/* After results_publish. */
void keeper_finish(keeper *keep);
void keeper_close(keeper *keep);
