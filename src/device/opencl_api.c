#include "device/opencl_api.h"

#include "base/bytes.h"
#include "base/error.h"

#define OPENCL_SYMBOL(name) {#name, offsetof(opencl_api, name)},

symbols_status opencl_api_load(opencl_api *api, brine_error *error) {
  static const symbol symbols[] = {OPENCL_FUNCTIONS(OPENCL_SYMBOL)};
  return symbols_load("libOpenCL.so.1", symbols, COUNT_OF(symbols), api, error);
}

/* Those that a user can meet without a fault in Brine. */
static const char *meaning_of(cl_int status) {
  switch (status) {
  case CL_DEVICE_NOT_AVAILABLE:
    return "the device is not available";
  case CL_COMPILER_NOT_AVAILABLE:
    return "the driver has no compiler";
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    return "out of device memory";
  case CL_OUT_OF_RESOURCES:
    return "the device is out of resources, or has faulted";
  case CL_OUT_OF_HOST_MEMORY:
    return "the driver is out of memory";
  case CL_BUILD_PROGRAM_FAILURE:
    return "the compiler failed";
  case CL_INVALID_COMMAND_QUEUE:
    return "the device was lost";
  case CL_INVALID_WORK_GROUP_SIZE:
    return "the device cannot run so large a group";
  default:
    return "failed";
  }
}

bool opencl_succeeded(cl_int status, const char *call, brine_error *error) {
  return status == CL_SUCCESS || fail(error, "%s: %s (%d)", call, meaning_of(status), status);
}
