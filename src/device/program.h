/* One file of kernels/ in the form that each kind of device loads. tools/embed.py defines them. */
#pragma once

#include "device/queue.h"

typedef struct {
  const char *name; /* NULL ends a list */
  void (*call)(uint32_t group, const void *arguments, void *const *buffers);
} cpu_kernel;

struct program {
  const char *name;
  const char *ptx;
  const char *source;               /* with its headers, for OpenCL */
  const cpu_kernel *cpu[ISA_COUNT]; /* NULL for another processor's instruction sets */
};
