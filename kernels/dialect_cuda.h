/* The dialect in CUDA, as clang compiles it with no toolkit. */
#ifndef BRINE_DIALECT_CUDA_H
#define BRINE_DIALECT_CUDA_H

#define ON_GPU 1
#define ON_NVIDIA 1

#define KERNEL(name, threads, parameters)                                                                    \
  extern "C" __attribute__((global, launch_bounds(threads))) void name parameters
#define KERNEL_INLINE static inline __attribute__((device, always_inline))
#define KERNEL_CALLED static __attribute__((device, noinline))
#define GLOBAL
#define LOCAL
#define CONSTANT_TABLE static constexpr __attribute__((device))

/* A kernel whose last parameter is WITH_LOCAL_MEMORY has the launch's local_bytes at LOCAL_MEMORY. */
extern __attribute__((shared, aligned(16))) u8 group_memory[];
#define WITH_LOCAL_MEMORY
#define LOCAL_MEMORY ((void *)group_memory)

#define GROUP_INDEX ((u32)__nvvm_read_ptx_sreg_ctaid_x())
#define GROUP_SIZE ((u32)__nvvm_read_ptx_sreg_ntid_x())
#define THREAD_INDEX ((u32)__nvvm_read_ptx_sreg_tid_x())
#define group_barrier() __syncthreads()
#define take_number(counter) ((u32)__nvvm_atom_add_gen_i((int *)(counter), 1))

#define ZERO_WORD 0u

#include "ptx.h"

#endif
