/* The dialect in C. The build compiles each kernel file once for each instruction set, and defines
 * KERNEL_TABLE as the name of its list. */
#ifndef BRINE_DIALECT_CPU_H
#define BRINE_DIALECT_CPU_H

#include "device/program.h"

#define ON_GPU 0
#define ON_NVIDIA 0

#if defined(__AVX512F__)
#include <immintrin.h>
#define SLICES 16
#define HAS_LUT3 1
#define lut3(a, b, c, table)                                                                                 \
  ((word)_mm512_ternarylogic_epi32((__m512i)(a), (__m512i)(b), (__m512i)(c), table))
#elif defined(__AVX2__)
#include <immintrin.h>
#define SLICES 8
#else
#define SLICES 4
#endif
#define WIDE_SLICES (SLICES / 2)

typedef u32 word __attribute__((vector_size(4 * SLICES)));
typedef u64 wide __attribute__((vector_size(4 * SLICES)));
#define SLICE(value, index) ((value)[index])
#define ZERO_WORD ((word){0})

#ifndef __clang__
#undef UNROLL
#undef NO_UNROLL
#define UNROLL _Pragma("GCC unroll 128")
#define NO_UNROLL _Pragma("GCC unroll 1")
#endif

#define KERNEL(name, threads, parameters) static void name AFTER_GROUP_INDEX parameters
#define AFTER_GROUP_INDEX(...) (u32 group_index, __VA_ARGS__)
#define KERNEL_INLINE static inline __attribute__((always_inline))
#define KERNEL_CALLED static __attribute__((noinline))
#define GLOBAL
#define LOCAL
#define CONSTANT_TABLE static const
#define WITH_LOCAL_MEMORY

#define GROUP_INDEX group_index
#define GROUP_SIZE 1u
#define THREAD_INDEX 0u
#define group_barrier() ((void)0)
#define take_number(counter) ((*(counter))++)

/* `list(X)` has an X(kernel, type of its arguments, number of buffers) for each kernel. */
#define EXPORT_KERNELS(list)                                                                                 \
  list(DEFINE_CALLER) extern const cpu_kernel KERNEL_TABLE[];                                                \
  const cpu_kernel KERNEL_TABLE[] = {list(NAME_CALLER){0}};

#define DEFINE_CALLER(name, type, count)                                                                     \
  static void call_##name(u32 group, const void *arguments, void *const *buffers) {                          \
    name(group, *(const type *)arguments, BUFFERS_##count);                                                  \
  }
#define NAME_CALLER(name, type, count) {#name, call_##name},
#define BUFFERS_1 buffers[0]
#define BUFFERS_2 BUFFERS_1, buffers[1]
#define BUFFERS_3 BUFFERS_2, buffers[2]
#define BUFFERS_4 BUFFERS_3, buffers[3]
#define BUFFERS_5 BUFFERS_4, buffers[4]
#define BUFFERS_6 BUFFERS_5, buffers[5]
#define BUFFERS_7 BUFFERS_6, buffers[6]
#define BUFFERS_8 BUFFERS_7, buffers[7]

#endif
