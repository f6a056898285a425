/* The OpenCL functions that the kernels call, so that clang can compile them for AMD's GPUs with no ROCm. */
#pragma once

#define CLK_LOCAL_MEM_FENCE 1

#define get_group_id(dimension) __builtin_amdgcn_workgroup_id_x()
#define get_local_id(dimension) __builtin_amdgcn_workitem_id_x()
#define get_local_size(dimension) __builtin_amdgcn_workgroup_size_x()

#define barrier(fence)                                                                                       \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(),                      \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#define atomic_inc(counter) __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED)
#define atomic_add(counter, value) __atomic_fetch_add(counter, value, __ATOMIC_RELAXED)
#define prefetch(address, count) ((void)(address))

#define rotate(x, bits) __builtin_rotateleft32(x, bits)
#define bitselect(if_clear, if_set, mask) ((((if_set) ^ (if_clear)) & (mask)) ^ (if_clear))
#define clz(x) __builtin_clz(x)
#define upsample(high, low) ((unsigned long)(high) << 32 | (low))
