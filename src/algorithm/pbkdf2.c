/* PBKDF2's host side: the size of batches, and launches of bounded length. */
#include "algorithm/pbkdf2_lanes.h"
#include "algorithm/pbkdf2_reference.h"
#include "base/number.h"

extern const program pbkdf2_sha1_program, pbkdf2_sha256_program, pbkdf2_sha512_program;

/* It is not borrowed, so it must fit beside other algorithms' loans. */
#define MOST_STATE_MEMORY (48 * MIB)

/* Rates are in millions of iterations a second. They size launches, and choose vectors or streams. */
typedef struct {
  const program *kernels;
  uint32_t word_size, digest_size;
  double unit_rate;   /* of one of an H100's multiprocessors */
  double slice_rate;  /* of each 32 bits of a core's vectors */
  double stream_rate; /* of a core's SHA instructions */
} hash_function;

static const hash_function *function_of(const hash_spec *hash) {
  static const hash_function sha1 = {&pbkdf2_sha1_program, 4, 20, 155, 4, 24},
                             sha256 = {&pbkdf2_sha256_program, 4, 32, 60, 1.7, 26},
                             sha512 = {&pbkdf2_sha512_program, 8, 64, 19, 0.6, 0};
  if (hash->algorithm == ALGORITHM_PBKDF2_SHA1)
    return &sha1;
  return hash->algorithm == ALGORITHM_PBKDF2_SHA256 ? &sha256 : &sha512;
}

/* How one hash function runs on one device. */
typedef struct {
  const hash_function *function;
  uint32_t units;
  uint32_t thread_lanes;
  uint32_t group_step, largest_group; /* threads */
  bool in_streams;
  double rate; /* iterations a second, when full */
  double launch_seconds;
} layout;

static layout layout_for(const hash_spec *hash, const device_traits *device) {
  const hash_function *function = function_of(hash);
  if (!device->is_gpu) {
    const double vector_rate = function->slice_rate * device->slices;
    const bool in_streams = device->has_sha && function->stream_rate > vector_rate;
    return (layout){.function = function,
                    .units = 1,
                    .thread_lanes = device->slices * 4 / function->word_size,
                    .group_step = 1,
                    .largest_group = 1,
                    .in_streams = in_streams,
                    .launch_seconds = 0.025,
                    .rate = 1e6 * (in_streams ? function->stream_rate : vector_rate) * device->speed};
  }
  /* A unit has four schedulers, which should have equally many warps. */
  const uint32_t largest = (uint32_t)smaller(PBKDF2_LARGEST_GROUP, device->largest_group);
  const uint32_t step = (uint32_t)smaller(4 * device->warp, largest);
  return (layout){.function = function,
                  .units = device->units,
                  .thread_lanes = 1,
                  .group_step = step,
                  .largest_group = largest - largest % step,
                  .launch_seconds = 0.1,
                  .rate = 1e6 * function->unit_rate * device->units * device->speed};
}

/* The fewest lanes that reach the full rate. */
static uint64_t filling(const layout *plan) {
  return (uint64_t)plan->units * plan->largest_group * plan->thread_lanes;
}

static size_t state_size(const layout *plan) {
  return PBKDF2_STATE_DIGESTS * plan->function->digest_size;
}

/* An octave. Within it, lanes that finish early leave the later launches. */
static uint64_t pbkdf2_class(const hash_spec *hash) {
  return floor_log2(larger(1, hash->iterations));
}

static batch_shape pbkdf2_shape(const hash_spec *hash, const device_traits *device) {
  const layout plan = layout_for(hash, device);
  /* Below some hundred iterations, the set-up and the host set the pace. */
  const double rate = plan.rate / (double)larger(hash->iterations, device->is_gpu ? 500 : 20);
  const uint64_t pairs =
      smaller((uint64_t)(rate * plan.launch_seconds), MOST_STATE_MEMORY / state_size(&plan));
  return (batch_shape){
      .pairs = larger(1, pairs / filling(&plan)) * filling(&plan), .guess_step = 1, .rate = rate};
}

/* Groups as large as will still spread the lanes evenly over all units. */
static launch launch_over(const layout *plan, uint64_t lanes) {
  const uint64_t threads = divide_up(lanes, plan->thread_lanes);
  const uint64_t groups = plan->units * divide_up(lanes, filling(plan));
  const uint32_t group_size = (uint32_t)round_up(divide_up(threads, groups), plan->group_step);
  return (launch){.program = plan->function->kernels,
                  .groups = divide_up(threads, group_size),
                  .group_size = group_size,
                  .slots = {SLOT_TARGETS, SLOT_LANES, SLOT_STATES, SLOT_MARKS, SLOT_TEXT},
                  .slot_count = PBKDF2_SLOTS};
}

static bool start(queue *device, launch what, const char *kernel, pbkdf2_launch args) {
  what.kernel = kernel;
  what.arguments = LAUNCH_ARGUMENTS(args);
  return queue_launch(device, &what);
}

/* Iterations for about one launch's time. Too few lanes run no faster than half a filling. */
static uint32_t steps_for(const layout *plan, const pbkdf2_lanes *lanes, uint64_t running, uint32_t done) {
  const uint64_t usual =
      larger(1, (uint64_t)(plan->rate * plan->launch_seconds) / larger(running, filling(plan) / 2));
  /* In a single filling, nothing takes a finished lane's place: stop once smaller groups will do. */
  const uint64_t layer = filling(plan) / plan->largest_group * plan->group_step;
  const size_t lane = running <= filling(plan) ? round_up(running, layer) - layer : 0;
  const uint32_t left = pbkdf2_lane_iterations(lanes, lane) - done;
  return left < usual + usual / 2 ? left : (uint32_t)usual;
}

static bool advance_all(queue *device, const layout *plan, const pbkdf2_lanes *lanes) {
  const uint32_t iterations = pbkdf2_lane_iterations(lanes, 0);
  for (uint32_t done = 1; done < iterations;) {
    const uint64_t running = pbkdf2_lanes_beyond(lanes, done);
    const uint32_t steps = steps_for(plan, lanes, running, done);
    launch what = launch_over(plan, running);
    what.follows = done == 1;
    what.last = done + steps == iterations && !lanes->has_scram;
    if (!start(device, what, "pbkdf2_advance",
               (pbkdf2_launch){.done = done, .steps = steps, .one = 1, .in_streams = plan->in_streams}))
      return false;
    done += steps;
  }
  return true;
}

static const uint64_t *compute_marks(queue *device, const layout *plan, const pbkdf2_lanes *lanes) {
  if (!queue_reserve(device, SLOT_STATES, lanes->padded_count * state_size(plan)) ||
      !queue_stage(device, SLOT_MARKS, lanes->padded_count * sizeof(uint64_t)))
    return nullptr;
  launch all = launch_over(plan, lanes->count);
  all.group_size = plan->group_step;
  all.groups = lanes->padded_count / (plan->group_step * plan->thread_lanes);
  if (!start(device, all, "pbkdf2_begin", (pbkdf2_launch){}) || !advance_all(device, plan, lanes))
    return nullptr;
  all.follows = all.last = true;
  if (lanes->has_scram && !start(device, all, "pbkdf2_scram", (pbkdf2_launch){}))
    return nullptr;
  return queue_fetch(device, SLOT_MARKS, lanes->count * sizeof(uint64_t));
}

static bool run_load(pbkdf2_lanes *lanes, queue *device) {
  const layout plan = layout_for(lanes->work->spans.items[0].target->hash, queue_traits(device));
  const lane_padding padding = {.multiple = plan.group_step * plan.thread_lanes,
                                .spare = plan.largest_group - plan.group_step};
  const uint64_t *marks =
      pbkdf2_lanes_load(lanes, padding, device) ? compute_marks(device, &plan, lanes) : nullptr;
  if (marks)
    pbkdf2_lanes_check(lanes, marks);
  return marks;
}

static bool pbkdf2_run(batch *work, queue *device) {
  pbkdf2_lanes lanes;
  bool working = pbkdf2_lanes_open(&lanes, work) || queue_fail(device, "out of memory");
  while (working && lanes.waiting.count > 0)
    working = run_load(&lanes, device);
  pbkdf2_lanes_close(&lanes);
  return working;
}

#define PBKDF2_ALGORITHM(title, id, size)                                                                    \
  {                                                                                                          \
      .name = (title),                                                                                       \
      .sample = {.algorithm = (id),                                                                          \
                 .iterations = 3,                                                                            \
                 .salt = BYTES_LITERAL("sea salt"),                                                          \
                 .digest = {nullptr, size}},                                                                 \
      .cost_class = pbkdf2_class,                                                                            \
      .shape = pbkdf2_shape,                                                                                 \
      .run = pbkdf2_run,                                                                                     \
      .reference = pbkdf2_reference,                                                                         \
  }

const algorithm pbkdf2_sha1_algorithm = PBKDF2_ALGORITHM("pbkdf2-sha1", ALGORITHM_PBKDF2_SHA1, 20);
const algorithm pbkdf2_sha256_algorithm = PBKDF2_ALGORITHM("pbkdf2-sha256", ALGORITHM_PBKDF2_SHA256, 32);
const algorithm pbkdf2_sha512_algorithm = PBKDF2_ALGORITHM("pbkdf2-sha512", ALGORITHM_PBKDF2_SHA512, 64);
