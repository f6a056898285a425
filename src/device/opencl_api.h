/* The part of OpenCL 1.2 that Brine calls, as the ICD loader gives it at run time. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "device/symbols.h"

#define OPENCL_FUNCTIONS(X)                                                                                  \
  X(clGetPlatformIDs)                                                                                        \
  X(clGetPlatformInfo)                                                                                       \
  X(clGetDeviceIDs)                                                                                          \
  X(clGetDeviceInfo)                                                                                         \
  X(clCreateContext)                                                                                         \
  X(clReleaseContext)                                                                                        \
  X(clCreateCommandQueue)                                                                                    \
  X(clReleaseCommandQueue)                                                                                   \
  X(clCreateBuffer)                                                                                          \
  X(clReleaseMemObject)                                                                                      \
  X(clCreateProgramWithSource)                                                                               \
  X(clCreateProgramWithBinary)                                                                               \
  X(clBuildProgram)                                                                                          \
  X(clGetProgramBuildInfo)                                                                                   \
  X(clGetProgramInfo)                                                                                        \
  X(clReleaseProgram)                                                                                        \
  X(clCreateKernel)                                                                                          \
  X(clSetKernelArg)                                                                                          \
  X(clReleaseKernel)                                                                                         \
  X(clEnqueueWriteBuffer)                                                                                    \
  X(clEnqueueReadBuffer)                                                                                     \
  X(clEnqueueNDRangeKernel)                                                                                  \
  X(clFlush)                                                                                                 \
  X(clFinish)                                                                                                \
  X(clGetEventInfo)                                                                                          \
  X(clReleaseEvent)

#define OPENCL_POINTER(name) typeof(name) *(name);
typedef struct {
  OPENCL_FUNCTIONS(OPENCL_POINTER)
} opencl_api;

symbols_status opencl_api_load(opencl_api *api, brine_error *error);

/* True for CL_SUCCESS; otherwise the error names the call and the status. */
bool opencl_succeeded(cl_int status, const char *call, brine_error *error);

#define OPENCL_CALL(api, error, name, ...) opencl_succeeded((api)->name(__VA_ARGS__), #name, error)
