/* A pass: as much of a DES batch as goes to the device at once. Usually that is all of it. */
#pragma once

#include "algorithm/algorithm.h"
#include "algorithm/des_keys.h"
#include "kernels/des.h"

enum {
  SLOT_KEYS,
  SLOT_FOLD_STARTS,
  SLOT_FOLD_BLOCKS,
  SLOT_PLANES,
  SLOT_JOBS,
  SLOT_TARGETS,
  SLOT_MARKS,
  SLOT_FILTERS,
  SLOT_SAVED,
  SLOT_HITS,
  SLOT_HIT_COUNT,
  SLOT_RULE_TABLES,
  SLOT_WORD_TEXT,
  SLOT_WORD_OFFSETS,
  SLOT_RULE_STEPS,
  SLOT_RULE_STARTS,
  SLOT_KEY_GUESSES,
  SLOT_TALLIES,
};

#define DESCRYPT_ITERATIONS 25

/* These bound a pass's memory, and keep its counts within 32 bits. */
#define FULL_PASS_KEYS (1u << 22)
#define FULL_PASS_JOBS (1u << 18)
#define FULL_PASS_SLICES (1u << 30)

/* Neighbouring guesses of a span: the keys of a table, each with the same tail. */
typedef struct {
  key_table table;
  uint64_t tail;
  uint32_t first; /* in the span's block */
  uint32_t cycle; /* the cut makes guesses that are this far apart equal */
} piece;

typedef struct {
  batch *work;
  queue *device;
  bool narrow; /* see DES_NARROW_CHARACTERS */
  key_list keys;
  size_t device_keys; /* if not 0, `keys` is empty: the device has made them, and has SLOT_KEY_GUESSES */
  ARRAY(des_job) jobs;
  ARRAY(piece) pieces; /* one for each job */
  uint32_t units;
} des_pass;

/* How a device takes DES. */
typedef struct {
  uint32_t column_keys, group_size;
  uint32_t filling;         /* units */
  double iteration_seconds; /* of a filling */
} des_layout;

des_layout des_layout_for(const device_traits *device);

/* Once for each batch, before its passes. A span's target gets the span's number. */
bool des_send_targets(const batch *work, queue *device);

/* Adds a job, and counts its evaluations. False if memory ran out. */
bool des_pass_add(des_pass *pass, uint32_t span_index, const piece *guesses);

/* Computes the jobs, hands in their hits, and empties the pass. */
bool des_pass_run(des_pass *pass, bool last);
void des_pass_free(des_pass *pass);
