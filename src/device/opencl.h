/* What the parts of the OpenCL device share. */
#pragma once

#include "device/device.h"
#include "device/opencl_api.h"

typedef struct {
  const program *source;
  cl_program built;
} opencl_program;

/* A device's `handle`. */
typedef struct {
  opencl_api api;
  cl_platform_id platform;
  cl_device_id id;
  const char *options;  /* for the compiler */
  uint64_t model_code;  /* of the device's and the platform's names */
  uint64_t driver_code; /* of their versions */

  /* Once it has started. */
  cl_context context;
  cl_command_queue first_uses; /* of new buffers, from any thread */
  ARRAY(opencl_program) programs;
} opencl_card;

extern const device_driver opencl_driver;

/* Fills in the description, identity and traits of a device whose card has `api`, `platform` and `id`,
 * or else its `problem`. */
void opencl_describe(device *unit);

/* With start_lock held. The card keeps the program. NULL after a failure. */
cl_program opencl_build(opencl_card *card, const program *source, brine_error *error);
