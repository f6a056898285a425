/* Any vendor's device through OpenCL 1.2: memory, copies and launches. */
#include "device/opencl.h"

#include "base/clock.h"
#include "base/error.h"

#include <math.h>

/* A wait overshoots by at most this part of its length, within these bounds. */
#define NAP_SHARE (1.0 / 64)
#define SHORTEST_NAP_SECONDS 20e-6
#define LONGEST_NAP_SECONDS 2e-3

typedef struct {
  const program *source;
  const char *name;
  cl_kernel kernel;
} named_kernel;

typedef struct {
  cl_command_queue queue;
  ARRAY(named_kernel) kernels; /* its own, since a kernel object holds its arguments */
  ARRAY(cl_event) launches;    /* not yet waited for */
  cl_int status;               /* of the last launch or wait */
} opencl_stream;

static bool create_queue(const opencl_card *card, cl_command_queue *created, brine_error *error) {
  cl_int status;
  *created = card->api.clCreateCommandQueue(card->context, card->id, 0, &status);
  return opencl_succeeded(status, "clCreateCommandQueue", error);
}

static bool opencl_start(device *unit, brine_error *error) {
  opencl_card *card = unit->handle;
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)card->platform, 0};
  cl_int status;
  card->context = card->api.clCreateContext(properties, 1, &card->id, nullptr, nullptr, &status);
  return opencl_succeeded(status, "clCreateContext", error) && create_queue(card, &card->first_uses, error);
}

static void opencl_close(device *unit) {
  opencl_card *card = unit->handle;
  if (card && card->context) {
    for (size_t i = 0; i < card->programs.count; i++)
      card->api.clReleaseProgram(card->programs.items[i].built);
    if (card->first_uses)
      card->api.clReleaseCommandQueue(card->first_uses);
    card->api.clReleaseContext(card->context);
    free(card->programs.items);
  }
  free(card);
}

static const opencl_api *api_of(const device *unit) {
  return &((const opencl_card *)unit->handle)->api;
}

static void *opencl_open_stream(device *unit, brine_error *error) {
  opencl_stream *line = calloc(1, sizeof *line);
  if (line ? create_queue(unit->handle, &line->queue, error) : fail_memory(error))
    return line;
  free(line);
  return nullptr;
}

static void opencl_close_stream(device *unit, void *stream) {
  opencl_stream *line = stream;
  for (size_t i = 0; i < line->kernels.count; i++)
    api_of(unit)->clReleaseKernel(line->kernels.items[i].kernel);
  api_of(unit)->clReleaseCommandQueue(line->queue);
  free(line->kernels.items);
  free(line->launches.items);
  free(line);
}

/* Waits for a command, releases its event, and returns how it ended. It asks and naps, because NVIDIA's
 * clFinish, clWaitForEvents and blocking copies keep a core spinning. */
static cl_int await(const opencl_api *api, cl_command_queue commands, cl_event event) {
  const double start = clock_now();
  cl_int status = api->clFlush(commands), state = CL_QUEUED;
  while (status == CL_SUCCESS) {
    status = api->clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    if (state <= CL_COMPLETE)
      break;
    const double nap =
        fmin(fmax((clock_now() - start) * NAP_SHARE, SHORTEST_NAP_SECONDS), LONGEST_NAP_SECONDS);
    nanosleep(&(struct timespec){.tv_nsec = (long)(nap * 1e9)}, nullptr);
  }
  /* A command of which nothing is known may still be using the caller's memory. */
  if (status != CL_SUCCESS)
    api->clFinish(commands);
  api->clReleaseEvent(event);
  return status != CL_SUCCESS ? status : state;
}

static cl_int write_buffer(const opencl_api *api, cl_command_queue commands, cl_mem to, bytes data) {
  cl_event event;
  const cl_int status =
      api->clEnqueueWriteBuffer(commands, to, CL_FALSE, 0, data.size, data.data, 0, nullptr, &event);
  return status != CL_SUCCESS ? status : await(api, commands, event);
}

/* Drivers may put an allocation off until its first use. A failure must show here, where the caller
 * can still ask for less. */
static bool opencl_allocate(device *unit, size_t size, device_memory *memory) {
  const opencl_card *card = unit->handle;
  memory->pointer = card->api.clCreateBuffer(card->context, CL_MEM_READ_WRITE, size, nullptr, nullptr);
  if (!memory->pointer)
    return false;
  if (write_buffer(&card->api, card->first_uses, memory->pointer, (bytes)BYTES_LITERAL("\0")) == CL_SUCCESS)
    return true;
  card->api.clReleaseMemObject(memory->pointer);
  return false;
}

static void opencl_release(device *unit, device_memory memory, size_t size) {
  (void)size;
  api_of(unit)->clReleaseMemObject(memory.pointer);
}

static bool opencl_send(device *unit, void *stream, device_memory to, const void *data, size_t size,
                        brine_error *error) {
  const opencl_stream *line = stream;
  return opencl_succeeded(write_buffer(api_of(unit), line->queue, to.pointer, (bytes){data, size}),
                          "clEnqueueWriteBuffer", error);
}

static bool opencl_fetch(device *unit, void *stream, device_memory from, void *data, size_t size,
                         brine_error *error) {
  const opencl_api *api = api_of(unit);
  const opencl_stream *line = stream;
  cl_event event;
  return OPENCL_CALL(api, error, clEnqueueReadBuffer, line->queue, from.pointer, CL_FALSE, 0, size, data, 0,
                     nullptr, &event) &&
         opencl_succeeded(await(api, line->queue, event), "clEnqueueReadBuffer", error);
}

/* A launch can fail without those after it failing, so each is asked. */
static bool opencl_wait(device *unit, void *stream, brine_error *error) {
  opencl_stream *line = stream;
  line->status = CL_SUCCESS;
  while (line->launches.count > 0) {
    const cl_int status = await(api_of(unit), line->queue, line->launches.items[--line->launches.count]);
    if (status != CL_SUCCESS)
      line->status = status;
  }
  return opencl_succeeded(line->status, "a kernel", error);
}

static cl_kernel find_kernel(device *unit, opencl_stream *line, const launch *what, brine_error *error) {
  for (size_t i = 0; i < line->kernels.count; i++)
    if (line->kernels.items[i].source == what->program &&
        strcmp(line->kernels.items[i].name, what->kernel) == 0)
      return line->kernels.items[i].kernel;

  pthread_mutex_lock(&unit->start_lock);
  cl_program built = opencl_build(unit->handle, what->program, error);
  pthread_mutex_unlock(&unit->start_lock);
  if (!built || !(array_reserve(&line->kernels, 1) || fail_memory(error)))
    return nullptr;
  cl_int status;
  cl_kernel kernel = api_of(unit)->clCreateKernel(built, what->kernel, &status);
  if (opencl_succeeded(status, "clCreateKernel", error))
    line->kernels.items[line->kernels.count++] = (named_kernel){what->program, what->kernel, kernel};
  return kernel;
}

static bool set_arguments(const opencl_api *api, cl_kernel kernel, const launch *what,
                          const device_memory *buffers, brine_error *error) {
  cl_uint index = 0;
  bool set =
      OPENCL_CALL(api, error, clSetKernelArg, kernel, index++, what->arguments.size, what->arguments.data);
  for (size_t i = 0; set && i < what->slot_count; i++)
    set = OPENCL_CALL(api, error, clSetKernelArg, kernel, index++, sizeof(cl_mem), &buffers[i].pointer);
  return set && (what->local_bytes == 0 ||
                 OPENCL_CALL(api, error, clSetKernelArg, kernel, index, what->local_bytes, nullptr));
}

static bool opencl_launch(device *unit, void *stream, const launch *what, const device_memory *buffers,
                          brine_error *error) {
  const opencl_api *api = api_of(unit);
  opencl_stream *line = stream;
  line->status = CL_SUCCESS;
  cl_kernel kernel = find_kernel(unit, line, what, error);
  if (!kernel || !set_arguments(api, kernel, what, buffers, error))
    return false;
  if (!array_reserve(&line->launches, 1))
    return fail_memory(error);
  const size_t group_size = what->group_size, threads = what->groups * group_size;
  line->status = api->clEnqueueNDRangeKernel(line->queue, kernel, 1, nullptr, &threads, &group_size, 0,
                                             nullptr, &line->launches.items[line->launches.count]);
  if (!opencl_succeeded(line->status, what->kernel, error))
    return false;
  line->launches.count++;
  return OPENCL_CALL(api, error, clFlush, line->queue);
}

static bool opencl_lacked_room(const void *stream) {
  return ((const opencl_stream *)stream)->status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

const device_driver opencl_driver = {.start = opencl_start,
                                     .close = opencl_close,
                                     .open_stream = opencl_open_stream,
                                     .close_stream = opencl_close_stream,
                                     .allocate = opencl_allocate,
                                     .release = opencl_release,
                                     .send = opencl_send,
                                     .fetch = opencl_fetch,
                                     .launch = opencl_launch,
                                     .wait = opencl_wait,
                                     .lacked_room = opencl_lacked_room};
