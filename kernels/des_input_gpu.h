/* Key and salt on a GPU, where all is in registers, which cannot be indexed. */
#ifndef BRINE_DES_INPUT_GPU_H
#define BRINE_DES_INPUT_GPU_H

#include "des_narrow.h"
#include "des_planes.h"

typedef struct {
  word key[DES_KEY_PLANES], salt[DES_SALT_REACH];
#if ON_NVIDIA
  des_factors factors;
#endif
} des_cipher;

KERNEL_INLINE void des_set_up(des_cipher *cipher, const word key[DES_KEY_PLANES], u32 salt) {
  UNROLL
  for (u32 i = 0; i < DES_KEY_PLANES; i++)
    cipher->key[i] = key[i];
  UNROLL
  for (u32 i = 0; i < DES_SALT_REACH; i++)
    cipher->salt[i] = shared_plane(salt, i);
}

KERNEL_INLINE word des_input(const des_cipher *cipher, des_form form, u32 shift, const word *right,
                             u32 input) {
  const u32 bit = input % DES_SALT_REACH, pick = des_pc2[input] - 1u;
  const u32 plane = pick / DES_HALF_KEY * DES_HALF_KEY + (pick + shift) % DES_HALF_KEY;
  const word own = right[des_expansion(input)], other = right[des_salted_expansion(input)];
  const word key = cipher->key[plane];
  const bool salted = bit < form.salt_bits;
#if ON_NVIDIA
  if (form.narrow)
    return narrow_key(&cipher->factors, plane,
                      salted ? narrow_salt(&cipher->factors, input, own, other) : own, key);
#endif
  if (!salted)
    return own ^ key;
#if HAS_LUT3
  /* Both inputs of a pair compute the same change, so a salt bit costs one gate. */
  const word change = lut3(right[des_expansion(bit)], right[des_salted_expansion(bit)], cipher->salt[bit],
                           (0xf0 ^ 0xcc) & 0xaa);
  return lut3(own, change, key, 0xf0 ^ 0xcc ^ 0xaa);
#else
  return bit_select(cipher->salt[bit], other, own) ^ key;
#endif
}

#endif
