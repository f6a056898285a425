/* All that an algorithm sees of a device: one thread's line of copies and launches.
 *
 * Memory is held in numbered slots, which keep their allocations from batch to batch. A failure
 * sticks: later calls do nothing and fail too, so checking the last call of a sequence is enough. */
#pragma once

#include "base/bytes.h"
#include "brine.h"

typedef enum { ISA_PORTABLE, ISA_AVX2, ISA_AVX512, ISA_NEON, ISA_COUNT } cpu_isa;

typedef struct {
  bool is_gpu;             /* runs the GPU layout: CUDA, and OpenCL on any hardware */
  uint32_t units;          /* multiprocessors; 1 for a CPU, whose queues each have one thread */
  uint32_t slices;         /* 32-bit elements in the kernels' `word`; 1 on a GPU */
  uint32_t warp;           /* threads that step together: 32 or 64; 1 on a CPU */
  uint32_t largest_group;  /* threads */
  uint32_t local_memory;   /* bytes that one group may have */
  uint32_t unit_memory;    /* local memory of one unit, which its groups share */
  double speed;            /* of a unit against an H100's, or of a core against a current one; rough */
  uint64_t memory;         /* bytes that all queues together may borrow */
  uint64_t largest_buffer; /* bytes */
  uint32_t threads;        /* of a CPU device, which share `memory`; 1 on a GPU */
  cpu_isa isa;
  bool has_sha; /* SHA-NI or ARMv8's SHA-1 and SHA-256 */
} device_traits;

/* One file of kernels/, in every form. The build defines NAME_program for kernels/NAME.c. */
typedef struct program program;

#define QUEUE_SLOTS 18

typedef struct {
  const program *program;
  const char *kernel;
  size_t groups;
  uint32_t group_size;  /* threads; ignored on a CPU, where a group is one call */
  uint32_t local_bytes; /* of LOCAL_MEMORY for each group */
  bytes arguments;      /* the kernel's first parameter, a struct */
  uint8_t slots[8];     /* its other parameters */
  size_t slot_count;
  bool follows; /* need not wait for the previous launch: together they are short enough */
  bool last;    /* the batch's last launch: the next batch may queue behind it */
} launch;

#define LAUNCH_ARGUMENTS(value) ((bytes){(const uint8_t *)&(value), sizeof(value)})

typedef struct queue queue;

const device_traits *queue_traits(const queue *line);

/* A queue to another machine's device takes whole batches, and none of the calls below. */
struct batch;
bool queue_is_remote(const queue *line);
bool queue_hand_over(queue *line, struct batch *work);

/* Gives a slot `size` bytes on the device, with any contents. */
bool queue_reserve(queue *line, unsigned slot, size_t size);

/* The same, and returns the slot's side on the host, aligned to 64 bytes. On a CPU the two are one. */
void *queue_stage(queue *line, unsigned slot, size_t size);

/* Copies the start of a staged slot to the device. */
bool queue_send(queue *line, unsigned slot, size_t size);

/* Stages a slot, fills it with `data`, and sends it. */
bool queue_upload(queue *line, unsigned slot, const void *data, size_t size);

/* Waits for the launches, and copies the start of a staged slot to the host. */
void *queue_fetch(queue *line, unsigned slot, size_t size);

/* Waits for the previous launch, then starts this one. A batch's first launch waits for its turn on
 * the device, so stage and send before it. Fails once the run is stopping. */
bool queue_launch(queue *line, const launch *what);

/* A note of what a slot holds, to reuse it in later batches. It is 0 after a reserve or a stage. */
uint64_t *queue_label(queue *line, unsigned slot);

/* Borrows large memory, which the device's queues share and reuse: `parts` buffers of `size` bytes
 * each, in the slots from `slot` on (on a CPU, on huge pages where the system gives them). It waits
 * while other queues hold too much. False with the queue still working means that the allocation
 * failed: ask for less, or give up with queue_too_large. With no parts it only sets `size` bytes
 * aside, for a library that allocates its own. One loan at a time, before the first launch; it ends
 * at queue_repay or with the batch. */
bool queue_borrow(queue *line, unsigned slot, unsigned parts, size_t size);
void queue_repay(queue *line);

/* False after a failure, and once the run is stopping. */
bool queue_working(queue *line);

/* Each fails the queue and returns false. queue_too_large sends the batch's class to another
 * device; queue_refuse leaves it untested, for a reason given as static text; queue_fail drops the
 * device. */
bool queue_too_large(queue *line);
bool queue_refuse(queue *line, const char *reason);
bool queue_fail(queue *line, const char *cause);
