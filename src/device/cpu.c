/* The CPU as a device: a launch is a loop of calls on the queue's own thread. */
#include "base/error.h"
#include "base/number.h"
#include "device/device.h"
#include "device/host.h"
#include "device/program.h"

#include <sys/mman.h>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

#define HUGE_PAGE (2 * MIB)

static bool cpu_allocate(device *unit, size_t size, device_memory *memory) {
  (void)unit;
  const size_t alignment = size >= HUGE_PAGE ? HUGE_PAGE : 64;
  memory->pointer = aligned_alloc(alignment, round_up(size, alignment));
  if (memory->pointer && alignment == HUGE_PAGE)
    madvise(memory->pointer, round_up(size, alignment), MADV_HUGEPAGE);
  return memory->pointer;
}

static void cpu_release(device *unit, device_memory memory, size_t size) {
  (void)unit, (void)size;
  free(memory.pointer);
}

static bool cpu_launch(device *unit, void *stream, const launch *what, const device_memory *buffers,
                       brine_error *error) {
  (void)stream;
  const cpu_kernel *kernel = what->program->cpu[unit->traits.isa];
  while (kernel->name && strcmp(kernel->name, what->kernel) != 0)
    kernel++;
  if (!kernel->name)
    return fail(error, "no kernel named %s", what->kernel);
  void *pointers[COUNT_OF(what->slots)];
  for (size_t i = 0; i < what->slot_count; i++)
    pointers[i] = buffers[i].pointer;
  for (uint32_t group = 0; group < what->groups; group++)
    kernel->call(group, what->arguments.data, pointers);
  return true;
}

static const device_driver cpu_driver = {
    .allocate = cpu_allocate, .release = cpu_release, .launch = cpu_launch};

static bool has_isa(cpu_isa isa) {
#if defined(__x86_64__)
  const bool avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  if (isa == ISA_AVX2)
    return avx2;
  if (isa == ISA_AVX512)
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
#elif defined(__aarch64__)
  if (isa == ISA_NEON)
    return getauxval(AT_HWCAP) & HWCAP_ASIMD;
#endif
  return isa == ISA_PORTABLE;
}

static bool has_sha(void) {
#if defined(__x86_64__)
  unsigned a, b, c, d;
  return __get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_SHA;
#elif defined(__aarch64__)
  return getauxval(AT_HWCAP) & HWCAP_SHA1 && getauxval(AT_HWCAP) & HWCAP_SHA2;
#else
  return false;
#endif
}

bool cpu_find(device_list *list, unsigned threads, brine_error *error) {
  static const struct {
    const char *name, *description;
    uint32_t slices;
  } sets[ISA_COUNT] = {[ISA_PORTABLE] = {"portable", "plain C", 4},
                       [ISA_AVX2] = {"avx2", "AVX2", 8},
                       [ISA_AVX512] = {"avx512", "AVX-512", 16},
                       [ISA_NEON] = {"neon", "NEON", 4}};
  if (threads == 0)
    threads = host_threads();
  /* The rest is for the accounts, the guesses and the machine's other programs. */
  const uint64_t memory = host_free_memory(threads) / 4 * 3;

  for (cpu_isa isa = 0; isa < ISA_COUNT; isa++) {
    if (!has_isa(isa))
      continue;
    device *unit = device_add(list, &cpu_driver);
    if (!unit)
      return fail_memory(error);
    unit->traits = (device_traits){.units = 1,
                                   .slices = sets[isa].slices,
                                   .warp = 1,
                                   .largest_group = 1,
                                   .speed = 1,
                                   .memory = memory,
                                   .largest_buffer = memory,
                                   .threads = threads,
                                   .isa = isa,
                                   .has_sha = isa != ISA_PORTABLE && has_sha()};
    snprintf(unit->name, sizeof unit->name, "cpu:%s", sets[isa].name);
    snprintf(unit->description, sizeof unit->description, "%u thread%s, %s%s", threads,
             threads == 1 ? "" : "s", sets[isa].description,
             unit->traits.has_sha ? " and SHA instructions" : "");
  }
  return true;
}
