/* An algorithm: how to run a batch on any device, and how an outside library computes the same. */
#pragma once

#include "algorithm/batch.h"
#include "device/queue.h"

/* The best batch for one queue of a device. */
typedef struct {
  /* Whole fillings of the device, about 100 ms of work if one filling takes less. 0 if the device
   * cannot hold even one such hash. */
  uint64_t pairs;
  /* Guesses that one target computes together: the engine counts a span as a multiple of it. */
  uint32_t guess_step;
  /* A rough rate for this queue's share of the device, in pairs a second, for forecasts. */
  double rate;
  /* The device takes ruled blocks as they are. */
  bool applies_rules;
} batch_shape;

/* A password for the outside library. */
typedef struct {
  bytes password; /* after the spelling's step */
  bytes secret;
  uint32_t reading;
} attempt;

typedef struct {
  const char *name;
  bool cpu_only;     /* it has no kernel: `run` calls a library */
  bool keeps_masks;  /* takes mask blocks; it is too fast for repeats to be worth tracking */
  uint32_t readings; /* how many ways it may read a password; 0 means 1 */
  hash_spec sample;  /* a cheap hash, to plant a password in. Only its digest's size counts. */

  /* Hashes with equal classes cost about the same, and may share a batch. */
  uint64_t (*cost_class)(const hash_spec *hash);

  /* `hash` is the costliest of its class. */
  batch_shape (*shape)(const hash_spec *hash, const device_traits *device);

  /* Computes every pair of a batch of any size, gives each result to batch_check, and counts
   * evaluations. False if the queue says why not. Launches last about 100 ms at most. */
  bool (*run)(batch *work, queue *device);

  /* Writes hash->digest.size bytes. False if the library refuses or has no memory. It shares no
   * code with the kernel, and is called from many threads. */
  bool (*reference)(const hash_spec *hash, attempt input, uint8_t *digest);
} algorithm;

/* NULL for ALGORITHM_NONE. */
const algorithm *algorithm_of(const hash_spec *hash);

/* The algorithm's `run`, on this machine or on the one that has the queue's device. A span that was not text
 * may come back as text, with another block and another `first`. */
bool algorithm_run(const algorithm *kind, batch *work, queue *line);

/* The hash's `reference`, for a password that has not yet had the spelling's step. */
bool algorithm_confirm(const hash_spec *hash, attempt input, uint8_t *digest);
