/* Key and salt on a GPU, where all is in registers, which cannot be indexed. */
#ifndef BRINE_DES_INPUT_GPU_H
#define BRINE_DES_INPUT_GPU_H

#include "des_planes.h"
#include "des_tables.h"

/* Each form uses only some of this, and the rest takes no registers. */
typedef struct {
  word key[DES_KEY_PLANES];
  word salt[DES_SALT_REACH]; /* as planes */
  u32 signs[DES_KEY_PLANES]; /* of a plane that all slices share: 1 if clear, -1 if set */
  u32 exchanged[DES_SALT_REACH], kept[DES_SALT_REACH]; /* the salt's bits and their opposites, as 0 or 1 */
} des_cipher;

KERNEL_INLINE void des_set_up(des_cipher *cipher, const word key[DES_KEY_PLANES], u32 salt) {
  UNROLL
  for (u32 i = 0; i < DES_KEY_PLANES; i++) {
    cipher->key[i] = key[i];
    cipher->signs[i] = key[i] | 1;
  }
  UNROLL
  for (u32 i = 0; i < DES_SALT_REACH; i++) {
    cipher->salt[i] = shared_plane(salt, i);
    cipher->exchanged[i] = salt >> i & 1;
    cipher->kept[i] = ~salt >> i & 1;
  }
}

KERNEL_INLINE u32 des_round_key_plane(u32 shift, u32 input) {
  const u32 pick = des_pc2[input] - 1u;
  return pick / DES_HALF_KEY * DES_HALF_KEY + (pick + shift) % DES_HALF_KEY;
}

#if ON_NVIDIA
/* Multiplications have a pipe of their own, but a compiler that saw through these would use logic. */
KERNEL_INLINE u32 des_multiply_add(u32 a, u32 b, u32 c) {
  u32 result;
  __asm__("mad.lo.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
  return result;
}

KERNEL_INLINE word des_narrow_input(const des_cipher *cipher, bool salted, u32 plane, const word *right,
                                    u32 input) {
  const u32 bit = input % DES_SALT_REACH;
  word source = right[des_expansion(input)];
  if (salted)
    source =
        des_multiply_add(source, cipher->kept[bit],
                         des_multiply_add(right[des_salted_expansion(input)], cipher->exchanged[bit], 0));
  const bool in_first_character = des_key_bit(plane) >= 56;
  /* NOT x is x * -1 + -1. */
  return in_first_character ? source ^ cipher->key[plane]
                            : des_multiply_add(source, cipher->signs[plane], cipher->key[plane]);
}
#endif

KERNEL_INLINE word des_input(const des_cipher *cipher, des_form form, u32 shift, const word *right,
                             u32 input) {
  const u32 bit = input % DES_SALT_REACH, plane = des_round_key_plane(shift, input);
  const bool salted = bit < form.salt_bits;
#if ON_NVIDIA
  if (form.narrow)
    return des_narrow_input(cipher, salted, plane, right, input);
#endif
  const word source = right[des_expansion(input)], key = cipher->key[plane];
  if (!salted)
    return source ^ key;
  /* Both inputs of a pair compute the same change, so with three-input gates a salt bit costs one. */
  const word first = right[des_expansion(bit)], second = right[des_salted_expansion(bit)];
#if HAS_LUT3
  const word change = lut3(first, second, cipher->salt[bit], (0xf0 ^ 0xcc) & 0xaa);
  return lut3(source, change, key, 0xf0 ^ 0xcc ^ 0xaa);
#else
  return (input == bit ? bit_select(cipher->salt[bit], second, first)
                       : bit_select(cipher->salt[bit], first, second)) ^
         key;
#endif
}

#endif
