/* Every device of every OpenCL platform, numbered in the loader's order. */
#include "base/error.h"
#include "base/number.h"
#include "device/opencl.h"

#define MOST_PLATFORMS 32
#define MOST_PLATFORM_DEVICES 128

typedef struct {
  opencl_api api;
  device_list *list;
  unsigned count;
} finder;

static device *add_device(finder *self) {
  device *unit = device_add(self->list, &opencl_driver);
  if (unit) {
    snprintf(unit->name, sizeof unit->name, "opencl:%u", self->count++);
    unit->traits.is_gpu = true;
  }
  return unit;
}

/* A driver that cannot list its devices is listed itself, so that the user learns why. */
static bool add_broken_driver(finder *self, cl_platform_id platform, const brine_error *problem) {
  device *unit = add_device(self);
  if (!unit)
    return false;
  unit->problem = *problem;
  if (platform)
    self->api.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof unit->description - 1, unit->description,
                                nullptr);
  return true;
}

static bool add_platform(finder *self, cl_platform_id platform) {
  cl_device_id ids[MOST_PLATFORM_DEVICES];
  cl_uint count = 0;
  brine_error problem;
  const cl_int status = self->api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, COUNT_OF(ids), ids, &count);
  if (!opencl_succeeded(status, "clGetDeviceIDs", &problem))
    return status == CL_DEVICE_NOT_FOUND || add_broken_driver(self, platform, &problem);

  for (size_t i = 0; i < smaller(count, COUNT_OF(ids)); i++) {
    device *unit = add_device(self);
    opencl_card *card = unit ? malloc(sizeof *card) : nullptr;
    if (!card)
      return false;
    *card = (opencl_card){.api = self->api, .platform = platform, .id = ids[i]};
    unit->handle = card;
    opencl_describe(unit);
  }
  return true;
}

static bool add_platforms(finder *self) {
  brine_error problem;
  const symbols_status loaded = opencl_api_load(&self->api, &problem);
  if (loaded != SYMBOLS_LOADED)
    return loaded == SYMBOLS_ABSENT || add_broken_driver(self, nullptr, &problem);

  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint count = 0;
  const cl_int status = self->api.clGetPlatformIDs(COUNT_OF(platforms), platforms, &count);
  if (!opencl_succeeded(status, "clGetPlatformIDs", &problem))
    return status == CL_PLATFORM_NOT_FOUND_KHR || add_broken_driver(self, nullptr, &problem);
  for (size_t i = 0; i < smaller(count, COUNT_OF(platforms)); i++)
    if (!add_platform(self, platforms[i]))
      return false;
  return true;
}

bool opencl_find(device_list *list, brine_error *error) {
  return add_platforms(&(finder){.list = list}) || fail_memory(error);
}
