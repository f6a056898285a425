/* NVIDIA GPUs through the driver API, which compiles the embedded PTX and caches the result. */
#include "base/error.h"
#include "base/number.h"
#include "device/cuda_api.h"
#include "device/device.h"
#include "device/program.h"
#include "device/symbols.h"

/* Left out of loans, for the queues' own slots and the driver. */
#define MEMORY_KEPT_BACK (384 * MIB)

typedef struct {
  const program *source;
  void *module;
} loaded_program;

typedef struct {
  cuda_api api;
  int card;
  uint32_t default_local_memory;
  void *context;
  ARRAY(loaded_program) programs;
} cuda_card;

typedef struct {
  void *stream, *event;
} cuda_stream;

static bool succeeded(const cuda_api *api, int result, const char *call, brine_error *error) {
  if (result == CUDA_SUCCESS)
    return true;
  const char *text = nullptr;
  api->cuGetErrorString(result, &text);
  return fail(error, "%s: %s", call, text ? text : "unknown error");
}

#define CALL(api, error, name, ...) succeeded(api, (api)->name(__VA_ARGS__), #name, error)

/* The API, with the card's context current on this thread. */
static const cuda_api *enter(const device *unit) {
  const cuda_card *card = unit->handle;
  card->api.cuCtxSetCurrent(card->context);
  return &card->api;
}

static bool cuda_start(device *unit, brine_error *error) {
  cuda_card *card = unit->handle;
  size_t available, total;
  if (!CALL(&card->api, error, cuDevicePrimaryCtxRetain, &card->context, card->card) ||
      !CALL(enter(unit), error, cuMemGetInfo_v2, &available, &total))
    return false;
  unit->traits.memory = unit->traits.largest_buffer = available - smaller(MEMORY_KEPT_BACK, available / 2);
  return true;
}

static void cuda_close(device *unit) {
  cuda_card *card = unit->handle;
  if (card && card->context) {
    for (size_t i = 0; i < card->programs.count; i++)
      enter(unit)->cuModuleUnload(card->programs.items[i].module);
    card->api.cuDevicePrimaryCtxRelease_v2(card->card);
    free(card->programs.items);
  }
  free(card);
}

static void cuda_close_stream(device *unit, void *stream) {
  cuda_stream *line = stream;
  if (line->event)
    enter(unit)->cuEventDestroy_v2(line->event);
  if (line->stream)
    enter(unit)->cuStreamDestroy_v2(line->stream);
  free(line);
}

static void *cuda_open_stream(device *unit, brine_error *error) {
  const cuda_api *api = enter(unit);
  cuda_stream *line = calloc(1, sizeof *line);
  if (!line) {
    fail_memory(error);
    return nullptr;
  }
  /* Waiting on this event sleeps, where waiting on the stream would spin on a core. */
  if (CALL(api, error, cuStreamCreate, &line->stream, CU_STREAM_NON_BLOCKING) &&
      CALL(api, error, cuEventCreate, &line->event, CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING))
    return line;
  cuda_close_stream(unit, line);
  return nullptr;
}

static bool cuda_allocate(device *unit, size_t size, device_memory *memory) {
  return enter(unit)->cuMemAlloc_v2(&memory->address, size) == CUDA_SUCCESS;
}

static void cuda_release(device *unit, device_memory memory, size_t size) {
  (void)size;
  enter(unit)->cuMemFree_v2(memory.address);
}

static bool cuda_wait(device *unit, void *stream, brine_error *error) {
  const cuda_api *api = enter(unit);
  const cuda_stream *line = stream;
  return CALL(api, error, cuEventRecord, line->event, line->stream) &&
         CALL(api, error, cuEventSynchronize, line->event);
}

/* The driver documents that an "async" copy from pageable memory only might be synchronous, so
 * both directions wait. */
static bool cuda_send(device *unit, void *stream, device_memory to, const void *data, size_t size,
                      brine_error *error) {
  const cuda_api *api = enter(unit);
  return CALL(api, error, cuMemcpyHtoDAsync_v2, to.address, data, size, ((cuda_stream *)stream)->stream) &&
         cuda_wait(unit, stream, error);
}

static bool cuda_fetch(device *unit, void *stream, device_memory from, void *data, size_t size,
                       brine_error *error) {
  const cuda_api *api = enter(unit);
  return CALL(api, error, cuMemcpyDtoHAsync_v2, data, from.address, size, ((cuda_stream *)stream)->stream) &&
         cuda_wait(unit, stream, error);
}

static bool load_module(cuda_card *card, const program *source, void **module, brine_error *error) {
  for (size_t i = 0; i < card->programs.count; i++) {
    if (card->programs.items[i].source == source) {
      *module = card->programs.items[i].module;
      return true;
    }
  }
  if (!array_reserve(&card->programs, 1))
    return fail_memory(error);
  return CALL(&card->api, error, cuModuleLoadData, module, source->ptx) &&
         array_push(&card->programs, (loaded_program){source, *module});
}

static bool cuda_launch(device *unit, void *stream, const launch *what, const device_memory *buffers,
                        brine_error *error) {
  cuda_card *card = unit->handle;
  const cuda_api *api = enter(unit);
  void *module = nullptr, *function = nullptr;
  pthread_mutex_lock(&unit->start_lock);
  const bool loaded = load_module(card, what->program, &module, error);
  pthread_mutex_unlock(&unit->start_lock);
  if (!loaded || !CALL(api, error, cuModuleGetFunction, &function, module, what->kernel))
    return false;
  if (what->local_bytes > card->default_local_memory &&
      !CALL(api, error, cuFuncSetAttribute, function, CU_FUNC_MAX_DYNAMIC_SHARED_SIZE_BYTES,
            (int)unit->traits.local_memory))
    return false;

  const void *parameters[1 + COUNT_OF(what->slots)] = {what->arguments.data};
  for (size_t i = 0; i < what->slot_count; i++)
    parameters[1 + i] = &buffers[i].address;
  return CALL(api, error, cuLaunchKernel, function, (unsigned)what->groups, 1, 1, what->group_size, 1, 1,
              what->local_bytes, ((cuda_stream *)stream)->stream, parameters, nullptr);
}

static const device_driver cuda_driver = {.start = cuda_start,
                                          .close = cuda_close,
                                          .open_stream = cuda_open_stream,
                                          .close_stream = cuda_close_stream,
                                          .allocate = cuda_allocate,
                                          .release = cuda_release,
                                          .send = cuda_send,
                                          .fetch = cuda_fetch,
                                          .launch = cuda_launch,
                                          .wait = cuda_wait};

static uint32_t attribute(const cuda_card *card, int which) {
  int value = 0;
  card->api.cuDeviceGetAttribute(&value, which, card->card);
  return (uint32_t)value;
}

static void describe(device *unit, int ordinal) {
  cuda_card *card = unit->handle;
  const cuda_api *api = &card->api;
  size_t memory;
  snprintf(unit->name, sizeof unit->name, "cuda:%d", ordinal);
  if (!CALL(api, &unit->problem, cuDeviceGet, &card->card, ordinal) ||
      !CALL(api, &unit->problem, cuDeviceGetName, unit->description, sizeof unit->description, card->card) ||
      !CALL(api, &unit->problem, cuDeviceGetUuid, unit->uuid, card->card) ||
      !CALL(api, &unit->problem, cuDeviceTotalMem_v2, &memory, card->card))
    return;
  unit->pci_place = pci_place(attribute(card, CU_PCI_DOMAIN_ID), attribute(card, CU_PCI_BUS_ID),
                              attribute(card, CU_PCI_DEVICE_ID));
  card->default_local_memory = attribute(card, CU_MAX_SHARED_MEMORY_PER_BLOCK);
  unit->traits =
      (device_traits){.is_gpu = true,
                      .units = attribute(card, CU_MULTIPROCESSOR_COUNT),
                      .slices = 1,
                      .warp = attribute(card, CU_WARP_SIZE),
                      .largest_group = attribute(card, CU_MAX_THREADS_PER_BLOCK),
                      .local_memory = (uint32_t)larger(card->default_local_memory,
                                                       attribute(card, CU_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
                      .unit_memory = attribute(card, CU_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
                      .speed = attribute(card, CU_CLOCK_RATE) / H100_KILOHERTZ,
                      .memory = memory,
                      .largest_buffer = memory,
                      .threads = 1};
}

/* A driver that cannot start is listed too, so that the user learns why. */
static bool add_broken_driver(device_list *list, const brine_error *problem, brine_error *error) {
  device *unit = device_add(list, &cuda_driver);
  if (!unit)
    return fail_memory(error);
  snprintf(unit->name, sizeof unit->name, "cuda:0");
  unit->traits.is_gpu = true;
  unit->problem = *problem;
  return true;
}

#define CUDA_SYMBOL(name, ...) {#name, offsetof(cuda_api, name)},

bool cuda_find(device_list *list, brine_error *error) {
  static const symbol symbols[] = {CUDA_FUNCTIONS(CUDA_SYMBOL)};
  cuda_api api;
  brine_error problem;
  const symbols_status status = symbols_load("libcuda.so.1", symbols, COUNT_OF(symbols), &api, &problem);
  if (status != SYMBOLS_LOADED)
    return status == SYMBOLS_ABSENT || add_broken_driver(list, &problem, error);
  const int result = api.cuInit(0);
  if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY)
    return true;
  int count;
  if (!succeeded(&api, result, "cuInit", &problem) || !CALL(&api, &problem, cuDeviceGetCount, &count))
    return add_broken_driver(list, &problem, error);

  for (int ordinal = 0; ordinal < count; ordinal++) {
    device *unit = device_add(list, &cuda_driver);
    cuda_card *card = unit ? calloc(1, sizeof *card) : nullptr;
    if (!card)
      return fail_memory(error);
    card->api = api;
    unit->handle = card;
    describe(unit, ordinal);
  }
  return true;
}
