/* The part of the CUDA driver API that Brine calls, so that building needs no toolkit. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { CUDA_SUCCESS = 0, CUDA_ERROR_STUB_LIBRARY = 34, CUDA_ERROR_NO_DEVICE = 100 };

enum {
  CU_MAX_THREADS_PER_BLOCK = 1,
  CU_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  CU_WARP_SIZE = 10,
  CU_CLOCK_RATE = 13,
  CU_MULTIPROCESSOR_COUNT = 16,
  CU_PCI_BUS_ID = 33,
  CU_PCI_DEVICE_ID = 34,
  CU_PCI_DOMAIN_ID = 50,
  CU_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81,
  CU_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
};

enum { CU_FUNC_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8 };
enum { CU_STREAM_NON_BLOCKING = 1 };
enum { CU_EVENT_BLOCKING_SYNC = 1, CU_EVENT_DISABLE_TIMING = 2 };

/* Each returns a CUresult. Contexts, modules, functions, streams and events are pointers. */
#define CUDA_FUNCTIONS(X)                                                                                    \
  X(cuInit, unsigned flags)                                                                                  \
  X(cuGetErrorString, int result, const char **text)                                                         \
  X(cuDeviceGetCount, int *count)                                                                            \
  X(cuDeviceGet, int *device, int ordinal)                                                                   \
  X(cuDeviceGetName, char *name, int size, int device)                                                       \
  X(cuDeviceGetUuid, void *uuid, int device)                                                                 \
  X(cuDeviceGetAttribute, int *value, int attribute, int device)                                             \
  X(cuDeviceTotalMem_v2, size_t *size, int device)                                                           \
  X(cuDevicePrimaryCtxRetain, void **context, int device)                                                    \
  X(cuDevicePrimaryCtxRelease_v2, int device)                                                                \
  X(cuCtxSetCurrent, void *context)                                                                          \
  X(cuMemGetInfo_v2, size_t *available, size_t *total)                                                       \
  X(cuMemAlloc_v2, uint64_t *address, size_t size)                                                           \
  X(cuMemFree_v2, uint64_t address)                                                                          \
  X(cuMemcpyHtoDAsync_v2, uint64_t to, const void *from, size_t size, void *stream)                          \
  X(cuMemcpyDtoHAsync_v2, void *to, uint64_t from, size_t size, void *stream)                                \
  X(cuModuleLoadData, void **module, const void *image)                                                      \
  X(cuModuleUnload, void *module)                                                                            \
  X(cuModuleGetFunction, void **function, void *module, const char *name)                                    \
  X(cuFuncSetAttribute, void *function, int attribute, int value)                                            \
  X(cuLaunchKernel, void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z,                 \
    unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes, void *stream,         \
    const void **parameters, void **extra)                                                                   \
  X(cuStreamCreate, void **stream, unsigned flags)                                                           \
  X(cuStreamDestroy_v2, void *stream)                                                                        \
  X(cuEventCreate, void **event, unsigned flags)                                                             \
  X(cuEventDestroy_v2, void *event)                                                                          \
  X(cuEventRecord, void *event, void *stream)                                                                \
  X(cuEventSynchronize, void *event)

#define CUDA_POINTER(name, ...) int (*(name))(__VA_ARGS__);
typedef struct {
  CUDA_FUNCTIONS(CUDA_POINTER)
} cuda_api;
