/* Key and salt on a CPU, which has too few registers for the state: both are only addresses. */
#ifndef BRINE_DES_INPUT_CPU_H
#define BRINE_DES_INPUT_CPU_H

#include "des_tables.h"

typedef struct {
  word key[2][2 * DES_HALF_KEY]; /* each half twice, so that a rotation is an offset */
  u32 sources[48];               /* E after the salt, in bytes */
} des_cipher;

KERNEL_INLINE void des_set_up(des_cipher *cipher, const word key[DES_KEY_PLANES], u32 salt) {
  for (u32 half = 0; half < 2; half++)
    for (u32 i = 0; i < DES_HALF_KEY; i++)
      cipher->key[half][i] = cipher->key[half][i + DES_HALF_KEY] = key[half * DES_HALF_KEY + i];
  UNROLL
  for (u32 input = 0; input < 48; input++) {
    const bool exchanged = salt >> input % DES_SALT_REACH & 1;
    cipher->sources[input] =
        (exchanged ? des_salted_expansion(input) : des_expansion(input)) * (u32)sizeof(word);
  }
}

KERNEL_INLINE word des_input(const des_cipher *cipher, des_form form, u32 shift, const word *right,
                             u32 input) {
  const u32 pick = des_pc2[input] - 1u;
  const word *rotated = cipher->key[pick / DES_HALF_KEY] + shift;
  const word *source = input % DES_SALT_REACH < form.salt_bits
                           ? (const word *)((const u8 *)right + cipher->sources[input])
                           : &right[des_expansion(input)];
  return *source ^ rotated[pick % DES_HALF_KEY];
}

#endif
