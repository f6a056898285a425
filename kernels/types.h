/* Integers that mean the same to the host and to every kernel dialect. */
#ifndef BRINE_TYPES_H
#define BRINE_TYPES_H

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef unsigned long u64;
#else
typedef __UINT64_TYPE__ u64;
#endif

#endif
