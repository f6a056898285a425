/* Devices, as the engine and the drivers see them. Algorithms see only queue.h. */
#pragma once

#include "base/array.h"
#include "device/queue.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct device device;

/* Memory on a device, in the form that its driver gives. */
typedef union {
  void *pointer;
  uint64_t address;
} device_memory;

typedef enum { QUEUE_WORKING, QUEUE_STOPPED, QUEUE_TOO_LARGE, QUEUE_REFUSED, QUEUE_FAILED } queue_status;

typedef struct {
  queue_status status;
  const char *refusal;
  brine_error failure;
  double seconds_waited; /* for its turn or for memory */
} queue_outcome;

/* One API: load, allocate, copy, launch. A `stream` is one thread's ordered line of work. The CPU
 * has only allocate, release and launch. Any thread may call any of them. */
typedef struct {
  bool (*start)(device *unit, brine_error *error); /* the slow part of opening; sets traits.memory */
  void (*close)(device *unit);                     /* started or not */
  void *(*open_stream)(device *unit, brine_error *error);
  void (*close_stream)(device *unit, void *stream);
  bool (*allocate)(device *unit, size_t size, device_memory *memory);
  void (*release)(device *unit, device_memory memory, size_t size);
  /* `data` may change as soon as this returns. */
  bool (*send)(device *unit, void *stream, device_memory to, const void *data, size_t size,
               brine_error *error);
  bool (*fetch)(device *unit, void *stream, device_memory from, void *data, size_t size, brine_error *error);
  bool (*launch)(device *unit, void *stream, const launch *what, const device_memory *buffers,
                 brine_error *error);
  bool (*wait)(device *unit, void *stream, brine_error *error);
  /* Whether a failed launch or wait only found no room for its buffers. NULL if allocations are final. */
  bool (*lacked_room)(const void *stream);
  /* For another machine's device, in place of all but start and close. `kind` is queue_begin's. */
  queue_outcome (*run_batch)(device *unit, uint64_t kind, struct batch *work);
} device_driver;

typedef struct {
  device_memory memory;
  size_t size;
} allocation;

/* Threads pass in the order that they came. */
typedef struct {
  uint64_t drawn, served;
} ticket_line;

struct device {
  const device_driver *driver;
  void *handle; /* the driver's own */
  char name[32], description[160];
  uint8_t uuid[16];    /* all zero if unknown */
  uint64_t pci_place;  /* 0 if unknown */
  bool only_by_name;   /* never a default */
  bool in_reserve;     /* a CPU that only does what the other devices cannot */
  brine_error problem; /* empty unless it is present but cannot be used */
  device_traits traits;
  const atomic_bool *stopping; /* ends every wait; may be NULL */

  pthread_mutex_t start_lock; /* also for the driver's cache of programs */
  bool started;

  pthread_mutex_t lock; /* for the rest */
  pthread_cond_t changed;
  ARRAY(uint64_t) turns; /* on a GPU, the kinds of batch that are launching */
  ticket_line launches;  /* on a CPU */
  ticket_line loans;
  uint64_t lent, lent_out_of_turn;
  uint64_t largest_wanted; /* since the line for loans was last empty */
  ARRAY(allocation) spare; /* repaid, and kept for the next loan */
};

typedef ARRAY(device *) device_list;

/* A GPU's `speed` is its clock against this. */
#define H100_KILOHERTZ 1980e3

static inline uint64_t pci_place(uint64_t domain, uint64_t bus, uint64_t slot) {
  return domain << 16 | bus << 8 | slot;
}

/* For drivers: appends a device with no name or traits yet. NULL if memory ran out. */
device *device_add(device_list *list, const device_driver *driver);
void device_list_free(device_list *list);

/* Starts it unless that was done. A failure is final. */
bool device_start(device *unit, brine_error *error);

/* How many queues keep it busy. On a GPU, one prepares a batch while the other's runs. */
static inline unsigned device_queues(const device_traits *traits) {
  return traits->is_gpu ? 2 : traits->threads;
}

/* With `lock` held: waits a moment for a change. False if the run is stopping. */
bool device_await(device *unit);

static inline bool device_stopping(const device *unit) {
  return unit->stopping && *unit->stopping;
}

/* Each appends what it finds. A driver that is not installed finds nothing, and is no failure. */
bool cuda_find(device_list *list, brine_error *error);
bool opencl_find(device_list *list, brine_error *error);

/* Appends one device for each instruction set that this processor has, the best last. 0 threads
 * means the affinity mask. */
bool cpu_find(device_list *list, unsigned threads, brine_error *error);

typedef struct {
  device_list devices; /* the CPU is first, since some work runs only there */
  brine_error notice;  /* empty, or why a GPU was passed over */
} device_choice;

/* `names` is as in brine_run_options. With no names and !want_gpu, no GPU driver is opened. */
bool devices_choose(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                    brine_error *error);

/* ---- A queue's life ---- */

queue *queue_open(device *unit, brine_error *error);
void queue_close(queue *line);

/* Around each batch. On a GPU, batches of one `kind` run one after the other, and others at once. */
void queue_begin(queue *line, uint64_t kind);
queue_outcome queue_end(queue *line);
