/* An OpenCL layer that makes the driver under it look like a GPU's, and misbehave. The environment sets it
 * up:
 *
 *   MOCK_FAIL="CALL STATUS [AFTER]"  that call fails, once it has worked AFTER times
 *   MOCK_INFO="0x1000=4 ..."         answers of clGetDeviceInfo, which for MOCK_TEXT are strings
 *   MOCK_TWICE=1                     the device is listed twice
 *   MOCK_ROOM=BYTES                  a larger buffer is created, but fails when it is used
 *   MOCK_OPTIONS="-D..."             replaces the compiler's options
 *
 * It reports each build from source on standard error. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_icd_dispatch driver, mock;

static cl_int planned_status(const char *call) {
  static atomic_long calls;
  const char *plan = getenv("MOCK_FAIL");
  if (!plan || strncmp(plan, call, strlen(call)) != 0)
    return CL_SUCCESS;
  char *rest;
  const long status = strtol(plan + strlen(call), &rest, 10);
  return calls++ < strtol(rest, nullptr, 10) ? CL_SUCCESS : (cl_int)status;
}

static cl_int answer(const void *data, size_t size, size_t room, void *out, size_t *size_out) {
  if (out) {
    memset(out, 0, room);
    memcpy(out, data, size < room ? size : room);
  }
  if (size_out)
    *size_out = size;
  return CL_SUCCESS;
}

static const char *planned_answer(const char *variable, cl_device_info question) {
  char key[16];
  snprintf(key, sizeof key, "%#x=", question);
  const char *plan = getenv(variable), *found = plan ? strstr(plan, key) : nullptr;
  return found ? found + strlen(key) : nullptr;
}

static cl_int get_device_info(cl_device_id device, cl_device_info question, size_t room, void *out,
                              size_t *size) {
  const char *text = planned_answer("MOCK_TEXT", question), *number = planned_answer("MOCK_INFO", question);
  if (text)
    return answer(text, strlen(text) + 1, room, out, size);
  if (number)
    return answer(&(cl_ulong){strtoull(number, nullptr, 0)}, sizeof(cl_ulong), room, out, size);
  if (question == CL_DEVICE_TYPE)
    return answer(&(cl_device_type){CL_DEVICE_TYPE_GPU}, sizeof(cl_device_type), room, out, size);
  return driver.clGetDeviceInfo(device, question, room, out, size);
}

static cl_int get_device_ids(cl_platform_id platform, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count) {
  cl_int status = planned_status("clGetDeviceIDs");
  if (status == CL_SUCCESS)
    status = driver.clGetDeviceIDs(platform, type, room, devices, count);
  if (status == CL_SUCCESS && room > 1 && getenv("MOCK_TWICE")) {
    devices[1] = devices[0];
    *count = 2;
  }
  return status;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *status) {
  *status = planned_status("clCreateContext");
  return *status ? nullptr : driver.clCreateContext(properties, count, devices, notify, data, status);
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **texts,
                                     const size_t *sizes, cl_int *status) {
  fputs("mock: built from source\n", stderr);
  return driver.clCreateProgramWithSource(context, count, texts, sizes, status);
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries, cl_int *statuses,
                                     cl_int *status) {
  return planned_status("clCreateProgramWithBinary")
             ? nullptr
             : driver.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, status);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *devices,
                            const char *options, void (*notify)(cl_program, void *), void *data) {
  const char *instead = getenv("MOCK_OPTIONS");
  return driver.clBuildProgram(program, count, devices, instead ? instead : options, notify, data);
}

static bool has_room_for(cl_mem buffer) {
  const char *room = getenv("MOCK_ROOM");
  size_t size = 0;
  driver.clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, nullptr);
  return !room || size <= strtoull(room, nullptr, 10);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, const void *data, cl_uint count, const cl_event *before,
                           cl_event *event) {
  return has_room_for(buffer)
             ? driver.clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, data, count, before, event)
             : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  const bool is_buffer = index > 0 && value;
  return is_buffer && !has_room_for(*(const cl_mem *)value)
             ? CL_OUT_OF_RESOURCES
             : driver.clSetKernelArg(kernel, index, size, value);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *threads, const size_t *group, cl_uint count, const cl_event *before,
                     cl_event *event) {
  const cl_int status = planned_status("clEnqueueNDRangeKernel");
  return status ? status
                : driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, threads, group, count,
                                                before, event);
}

/* "kernel" fails as a fault on the device does: in its event, once it has run. */
static cl_int get_event_info(cl_event event, cl_event_info question, size_t room, void *out, size_t *size) {
  cl_command_type type = 0;
  driver.clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
  const cl_int status = driver.clGetEventInfo(event, question, room, out, size);
  if (type == CL_COMMAND_NDRANGE_KERNEL && *(cl_int *)out == CL_COMPLETE)
    *(cl_int *)out = planned_status("kernel");
  return status;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION)
    return CL_INVALID_VALUE;
  return answer(&(cl_layer_api_version){CL_LAYER_API_VERSION_100}, sizeof(cl_layer_api_version),
                param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch, cl_uint *num_entries_ret,
                   const cl_icd_dispatch **layer_dispatch_ret) {
  answer(target_dispatch, num_entries * sizeof(void *), sizeof driver, &driver, nullptr);
  mock = driver;
  mock.clGetDeviceIDs = get_device_ids;
  mock.clGetDeviceInfo = get_device_info;
  mock.clCreateContext = create_context;
  mock.clCreateProgramWithSource = create_from_source;
  mock.clCreateProgramWithBinary = create_from_binary;
  mock.clBuildProgram = build_program;
  mock.clEnqueueWriteBuffer = write_buffer;
  mock.clSetKernelArg = set_argument;
  mock.clEnqueueNDRangeKernel = launch;
  mock.clGetEventInfo = get_event_info;
  *layer_dispatch_ret = &mock;
  *num_entries_ret = sizeof mock / sizeof(void *);
  return CL_SUCCESS;
}
