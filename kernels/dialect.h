/* The common subset of C, CUDA and OpenCL C that kernels are written in.
 *
 * A kernel is `KERNEL(name, most threads in a group, (const some_struct args, GLOBAL buffers...))`;
 * its parameters are in brackets because OpenCL C has no variadic macros.
 * On a GPU, each thread of each group runs it, and `word` is 32 bits. On a CPU it is called once for
 * each group, and `word` is a vector of SLICES such elements (`wide`: of WIDE_SLICES 64-bit ones).
 * A kernel file ends with EXPORT_KERNELS, which lists its kernels for the CPU. */
#ifndef BRINE_DIALECT_H
#define BRINE_DIALECT_H

#include "types.h"

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#if defined(__CUDA__)
#include "dialect_cuda.h"
#elif defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
#include "dialect_opencl.h"
#else
#include "dialect_cpu.h"
#endif

#ifndef THREADS_ARE_LOOPS
#define THREADS_ARE_LOOPS 0
#endif

#if ON_GPU
#define SLICES 1
#define WIDE_SLICES 1
typedef u32 word;
typedef u64 wide;
#define SLICE(value, index) (value)
#define EXPORT_KERNELS(list)
#endif

/* For KERNEL's threads, where one group fills a multiprocessor: saving registers then gains nothing. */
#define ALONE(threads) threads, 1

/* The same value in every slice. */
#define SPLAT(value) (ZERO_WORD + (u32)(value))

#ifndef rotate_right
#define rotate_right(x, bits) ((x) >> (bits) | (x) << (32 - (bits)))
#endif
#define rotate_left(x, bits) rotate_right(x, 32 - (bits))

#ifndef rotate_right64
#define rotate_right64(x, bits) ((x) >> (bits) | (x) << (64 - (bits)))
#endif

#ifndef bit_select
#define bit_select(mask, if_set, if_clear) ((((if_set) ^ (if_clear)) & (mask)) ^ (if_clear))
#endif

/* Where HAS_LUT3, lut3(a, b, c, table) is any function of three bits: a is 0xf0, b 0xcc, c 0xaa.
 * ON_NVIDIA says that one-line PTX is allowed. */
#ifndef HAS_LUT3
#define HAS_LUT3 0
#endif

#endif
