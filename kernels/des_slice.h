/* Keys become planes, once for all salts. BSDi's long passwords are folded on the way. */
#ifndef BRINE_DES_SLICE_H
#define BRINE_DES_SLICE_H

#include "des_planes.h"
#include "des_round.h"

KERNEL_INLINE void set_number(word numbers[64], u32 row, u32 element, u64 number) {
  (void)element; /* a GPU's word has only one */
  SLICE(numbers[row], element) = (u32)number;
  SLICE(numbers[32 + row], element) = (u32)(number >> 32);
}

/* From what set_number wrote to a plane for each bit of those numbers. */
KERNEL_INLINE void to_planes(word numbers[64]) {
  transpose(numbers);
  transpose(numbers + 32);
}

KERNEL_INLINE void rotate_key(word key[DES_KEY_PLANES]) {
  UNROLL
  for (u32 start = 0; start < DES_KEY_PLANES; start += DES_HALF_KEY) {
    const word first = key[start];
    UNROLL
    for (u32 i = start; i < start + DES_HALF_KEY - 1; i++)
      key[i] = key[i + 1];
    key[start + DES_HALF_KEY - 1] = first;
  }
}

/* Encrypts each of the chosen keys with itself. This is rare beside BSDi's hundreds of iterations, so it
 * moves the key where des_encrypt would be sixteen times the code. */
KERNEL_INLINE void encrypt_keys(word bits[64], word chosen) {
  word key[DES_KEY_PLANES], block[DES_BLOCK_PLANES];
  UNROLL
  for (u32 i = 0; i < DES_KEY_PLANES; i++)
    key[i] = bits[des_key_bit(i)];
  UNROLL
  for (u32 i = 0; i < DES_BLOCK_PLANES; i++)
    block[i] = bits[des_block_bit(i)];

  const des_form unsalted = {0, false};
  NO_UNROLL
  for (u32 shift = 1, round = 0; round < 16; shift++) {
    rotate_key(key);
    if (shift == des_shifts[round]) {
      des_cipher cipher;
      des_set_up(&cipher, key, 0);
      des_round(&cipher, unsalted, 0, block, block + 32);
      des_swap_halves(block);
      round++;
    }
  }
  des_swap_halves(block);
  UNROLL
  for (u32 i = 0; i < DES_BLOCK_PLANES; i++)
    bits[des_block_bit(i)] = bit_select(chosen, block[i], bits[des_block_bit(i)]);
}

/* Folds in block `step` of those keys that have one. False if none has. */
KERNEL_INLINE bool fold(word bits[64], u32 step, GLOBAL const u32 *starts, GLOBAL const u64 *blocks) {
  word more[64], longer = ZERO_WORD;
  bool any = false;
  GPU_UNROLL
  for (u32 row = 0; row < 32; row++) {
    for (u32 element = 0; element < SLICES; element++) {
      const u32 key = row * SLICES + element, at = starts[key] + step;
      const bool has_block = at < starts[key + 1];
      set_number(more, row, element, has_block ? blocks[at] : 0);
      SLICE(longer, element) |= (u32)has_block << row;
      any |= has_block;
    }
  }
  if (!any)
    return false;
  encrypt_keys(bits, longer);
  to_planes(more);
  UNROLL
  for (u32 i = 0; i < 64; i++)
    bits[i] ^= more[i];
  return true;
}

/* Key n's further blocks are fold_starts[n] to fold_starts[n + 1]. */
KERNEL(des_slice, DES_GROUP_SIZE, const des_slicing args, GLOBAL const u64 *keys,
       GLOBAL const u32 *fold_starts, GLOBAL const u64 *fold_blocks, GLOBAL word *planes) {
  const u32 column = GROUP_INDEX * GROUP_SIZE + THREAD_INDEX, first = column * COLUMN_KEYS;
  if (column >= args.columns)
    return;
  word bits[64];
  GPU_UNROLL
  for (u32 row = 0; row < 32; row++)
    for (u32 element = 0; element < SLICES; element++)
      set_number(bits, row, element, (keys + first)[row * SLICES + element]);
  to_planes(bits);
  for (u32 step = 0; args.folds && fold(bits, step, fold_starts + first, fold_blocks); step++)
    continue;
  UNROLL
  for (u32 i = 0; i < DES_KEY_PLANES; i++)
    planes[plane_index(column, DES_KEY_PLANES, i)] = bits[des_key_bit(i)];
}

#endif
