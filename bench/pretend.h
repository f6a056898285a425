/* What the programs with pretended GPUs share. The linker puts each wrapped_NAME in the place of NAME. */
#pragma once

#include "base/number.h"
#include "device/device.h"

#define WRAP(name) typeof(name) real_##name __asm__("__real_" #name), wrapped_##name __asm__("__wrap_" #name)

static const device_traits h100_traits = {.is_gpu = true,
                                          .units = 132,
                                          .slices = 1,
                                          .warp = 32,
                                          .largest_group = 1024,
                                          .local_memory = 227 * KIB,
                                          .unit_memory = 228 * KIB,
                                          .speed = 1,
                                          .memory = 78 * GIB,
                                          .largest_buffer = 78 * GIB,
                                          .threads = 1};
