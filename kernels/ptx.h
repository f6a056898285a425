/* NVIDIA's instructions, for CUDA and for NVIDIA's OpenCL. */
#ifndef BRINE_PTX_H
#define BRINE_PTX_H

#define HAS_LUT3 1
#define lut3(a, b, c, table)                                                                                 \
  ({                                                                                                         \
    u32 lut3_result;                                                                                         \
    __asm__("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(lut3_result) : "r"(a), "r"(b), "r"(c), "n"(table));        \
    lut3_result;                                                                                             \
  })

/* The low half of high:low >> bits. */
KERNEL_INLINE u32 funnel_right(u32 low, u32 high, u32 bits) {
  u32 result;
  __asm__("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(bits));
  return result;
}

/* Each nibble of `order` picks a byte of high:low. */
KERNEL_INLINE u32 permute_bytes(u32 low, u32 high, u32 order) {
  u32 result;
  __asm__("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(order));
  return result;
}

#endif
