/* The dialect in OpenCL C 1.2. The host defines ON_NVIDIA for NVIDIA's compiler. */
#ifndef BRINE_DIALECT_OPENCL_H
#define BRINE_DIALECT_OPENCL_H

#define ON_GPU 1
#ifndef ON_NVIDIA
#define ON_NVIDIA 0
#endif

#define KERNEL(name, threads, parameters) __kernel void name parameters

/* A driver for a CPU wraps the code between barriers in loops over the threads. PoCL takes minutes over
 * that if the code is long, or if barriers lie in nested branches. */
#if defined(__x86_64__) || defined(__aarch64__)
#define THREADS_ARE_LOOPS 1
#define KERNEL_INLINE static
#else
#define KERNEL_INLINE static inline __attribute__((always_inline))
#endif
#define KERNEL_CALLED static __attribute__((noinline))
#define GLOBAL __global
#define LOCAL __local
#define CONSTANT_TABLE static __constant

#define WITH_LOCAL_MEMORY , __local u64 *group_memory
#define LOCAL_MEMORY ((__local void *)group_memory)

#define GROUP_INDEX ((u32)get_group_id(0))
#define GROUP_SIZE ((u32)get_local_size(0))
#define THREAD_INDEX ((u32)get_local_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#define take_number atomic_inc

#define ZERO_WORD 0u
#define rotate_right(x, bits) rotate((u32)(x), (u32)(32 - (bits)))
#define bit_select(mask, if_set, if_clear) bitselect(if_clear, if_set, mask)

#if ON_NVIDIA
#include "ptx.h"
#elif defined(__AMDGCN__)
/* Two bit-aligns. AMD's compiler would use two slow 64-bit shifts. */
KERNEL_INLINE u64 align_halves(u64 x, u32 bits) {
  const u32 low = (u32)(bits < 32 ? x : x >> 32), high = (u32)(bits < 32 ? x >> 32 : x);
  return upsample(__builtin_amdgcn_alignbit(low, high, bits % 32),
                  __builtin_amdgcn_alignbit(high, low, bits % 32));
}
#define rotate_right64 align_halves
#endif

#endif
