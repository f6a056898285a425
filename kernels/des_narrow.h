/* The narrow form on NVIDIA's GPUs. The gates fill the logic pipe, so what a thread's slices share (the salt,
 * and the key but for its first character) is applied by multiplying, which has a pipe of its own. */
#ifndef BRINE_DES_NARROW_H
#define BRINE_DES_NARROW_H

#include "des_tables.h"

KERNEL_INLINE bool is_in_narrow_table(u32 plane) {
  return des_key_bit(plane) >= 64 - 8 * DES_NARROW_CHARACTERS;
}

#if ON_NVIDIA
typedef struct {
  u32 signs[DES_KEY_PLANES];        /* 1 for a clear plane, -1 for a set one */
  u32 salt[2][DES_CRYPT_SALT_BITS]; /* its bits, and their negatives */
} des_factors;

/* A compiler that saw through these would use logic. */
KERNEL_INLINE u32 multiply_add(u32 a, u32 b, u32 c) {
  u32 result;
  __asm__("mad.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  return result;
}

/* Shows the compiler that a warp shares a value. The two pipes compete for the ports of the ordinary
 * registers, and a uniform register needs none. */
KERNEL_INLINE u32 warp_wide(u32 value) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, 0, 31, -1;" : "+r"(value));
  return value;
}

/* ptxas takes uniform registers only when it expects to run out of ordinary ones. Code that holds this many
 * values makes it expect that, even if it never runs. */
KERNEL_INLINE u32 crowd_registers(u32 seed) {
  enum { CROWD = 320 };
  u32 crowd[CROWD];
  UNROLL
  for (u32 i = 0; i < CROWD; i++)
    __asm__ volatile("shf.l.wrap.b32 %0, %1, %2, %1;" : "=r"(crowd[i]) : "r"(seed), "r"(i));
  UNROLL
  for (u32 i = 0; i < CROWD; i++)
    __asm__ volatile("mad.lo.u32 %0, %0, %0, %1;" : "+r"(seed) : "r"(crowd[i]));
  return seed;
}

KERNEL_INLINE void narrow_set_up(des_factors *factors, const word key[DES_KEY_PLANES], u32 salt) {
  UNROLL
  for (u32 i = 0; i < DES_KEY_PLANES; i++)
    factors->signs[i] = is_in_narrow_table(i) ? key[i] | 1 : warp_wide(key[i] | 1);
  UNROLL
  for (u32 i = 0; i < DES_CRYPT_SALT_BITS; i++) {
    factors->salt[0][i] = warp_wide(salt >> i & 1);
    factors->salt[1][i] = warp_wide(0 - (salt >> i & 1));
  }
}

/* Both inputs of a pair use the same difference. */
KERNEL_INLINE word narrow_salt(const des_factors *factors, u32 input, word own, word other) {
  const u32 side = input / DES_SALT_REACH;
  return multiply_add(side == 0 ? other - own : own - other, factors->salt[side][input % DES_SALT_REACH],
                      own);
}

/* NOT x is x * -1 + -1. */
KERNEL_INLINE word narrow_key(const des_factors *factors, u32 plane, word input, word key) {
  const bool in_first_character = des_key_bit(plane) >= 56;
  return in_first_character ? input ^ key : multiply_add(input, factors->signs[plane], key);
}
#endif

#endif
