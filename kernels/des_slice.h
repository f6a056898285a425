/* Keys become planes, once for all salts. BSDi's long passwords are folded on the way. */
#ifndef BRINE_DES_SLICE_H
#define BRINE_DES_SLICE_H

#include "des_planes.h"
#include "des_round.h"

/* One column's keys. Key n's further blocks are fold_starts[n] to fold_starts[n + 1]. */
typedef struct {
  GLOBAL const u64 *keys;
  GLOBAL const u32 *fold_starts;
  GLOBAL const u64 *fold_blocks;
} key_column;

/* Block 0 is the key itself; a key that has no such block gives zero. */
KERNEL_INLINE u64 key_block(key_column from, u32 key, u32 number) {
  if (number == 0)
    return from.keys[key];
  const u32 at = from.fold_starts[key] + number - 1;
  return at < from.fold_starts[key + 1] ? from.fold_blocks[at] : 0;
}

/* XORs one block of each key into `bits`, which has a plane for each bit. */
KERNEL_INLINE void add_blocks(word bits[64], key_column from, u32 number) {
  word low[32], high[32];
  GPU_UNROLL
  for (u32 row = 0; row < 32; row++) {
    for (u32 element = 0; element < SLICES; element++) {
      const u64 block = key_block(from, row * SLICES + element, number);
      SLICE(low[row], element) = (u32)block;
      SLICE(high[row], element) = (u32)(block >> 32);
    }
  }
  transpose(low);
  transpose(high);
  GPU_UNROLL
  for (u32 i = 0; i < 32; i++) {
    bits[i] ^= low[i];
    bits[32 + i] ^= high[i];
  }
}

/* Sets the slices whose keys go on after that block. False if there are none. */
KERNEL_INLINE bool find_longer(word *longer, key_column from, u32 number) {
  bool any = false;
  *longer = ZERO_WORD;
  NO_UNROLL
  for (u32 key = 0; key < COLUMN_KEYS; key++) {
    const bool goes_on = from.fold_starts[key] + number < from.fold_starts[key + 1];
    SLICE(*longer, key % SLICES) |= (u32)goes_on << key / SLICES;
    any |= goes_on;
  }
  return any;
}

KERNEL_INLINE void rotate_key(word key[DES_KEY_PLANES]) {
  GPU_UNROLL
  for (u32 start = 0; start < DES_KEY_PLANES; start += DES_HALF_KEY) {
    const word first = key[start];
    GPU_UNROLL
    for (u32 i = start; i < start + DES_HALF_KEY - 1; i++)
      key[i] = key[i + 1];
    key[start + DES_HALF_KEY - 1] = first;
  }
}

/* Encrypts each key with itself. This is rare beside BSDi's hundreds of iterations, so it
 * moves the key where des_encrypt would be sixteen times the code. */
KERNEL_INLINE void encrypt_keys(word bits[64]) {
  word key[DES_KEY_PLANES], block[DES_BLOCK_PLANES];
  GPU_UNROLL
  for (u32 i = 0; i < DES_KEY_PLANES; i++)
    key[i] = bits[des_key_bit(i)];
  GPU_UNROLL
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
  GPU_UNROLL
  for (u32 i = 0; i < DES_BLOCK_PLANES; i++)
    bits[des_block_bit(i)] = block[i];
}

KERNEL(des_slice, DES_BOUNDS,
       (const des_slicing args, GLOBAL const u64 *keys, GLOBAL const u32 *fold_starts,
        GLOBAL const u64 *fold_blocks, GLOBAL word *planes)) {
  const u32 column = GROUP_INDEX * GROUP_SIZE + THREAD_INDEX, first = column * COLUMN_KEYS;
  if (column >= args.columns)
    return;
  const key_column from = {keys + first, fold_starts + (args.folds ? first : 0), fold_blocks};
  GLOBAL word *own = planes + first_plane(column, DES_KEY_PLANES);
  word bits[64] = {ZERO_WORD}, longer = ZERO_WORD;
  for (u32 number = 0;; number++) {
    add_blocks(bits, from, number);
    /* Shorter keys keep what an earlier turn wrote. */
    GPU_UNROLL
    for (u32 i = 0; i < DES_KEY_PLANES; i++) {
      const word plane = bits[des_key_bit(i)];
      own[i * PLANE_STEP] = number == 0 ? plane : bit_select(longer, plane, own[i * PLANE_STEP]);
    }
    if (!args.folds || !find_longer(&longer, from, number))
      return;
    encrypt_keys(bits);
  }
}

#endif
