/* The permutations of FIPS 46-3, which numbers bits from 1. To bit-sliced code they are only names. */
#ifndef BRINE_DES_TABLES_H
#define BRINE_DES_TABLES_H

#include "des.h"
#include "dialect.h"

CONSTANT_TABLE u8 des_ip[64] = {58, 50, 42, 34, 26, 18, 10, 2, 60, 52, 44, 36, 28, 20, 12, 4,
                                62, 54, 46, 38, 30, 22, 14, 6, 64, 56, 48, 40, 32, 24, 16, 8,
                                57, 49, 41, 33, 25, 17, 9,  1, 59, 51, 43, 35, 27, 19, 11, 3,
                                61, 53, 45, 37, 29, 21, 13, 5, 63, 55, 47, 39, 31, 23, 15, 7};

CONSTANT_TABLE u8 des_pc1[56] = {57, 49, 41, 33, 25, 17, 9,  1,  58, 50, 42, 34, 26, 18, 10, 2,  59, 51, 43,
                                 35, 27, 19, 11, 3,  60, 52, 44, 36, 63, 55, 47, 39, 31, 23, 15, 7,  62, 54,
                                 46, 38, 30, 22, 14, 6,  61, 53, 45, 37, 29, 21, 13, 5,  28, 20, 12, 4};

CONSTANT_TABLE u8 des_pc2[48] = {14, 17, 11, 24, 1,  5,  3,  28, 15, 6,  21, 10, 23, 19, 12, 4,
                                 26, 8,  16, 7,  27, 20, 13, 2,  41, 52, 31, 37, 47, 55, 30, 40,
                                 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32};

/* How far both halves of the key have rotated by each round. */
CONSTANT_TABLE u8 des_shifts[16] = {1, 2, 4, 6, 8, 10, 12, 14, 15, 17, 19, 21, 23, 25, 27, 28};

#define DES_HALF_KEY 28u

/* Salt bit n exchanges the S-boxes' inputs n and n + DES_SALT_REACH. */
#define DES_SALT_REACH 24u

/* E: the plane of the right half that one of the S-boxes' 48 inputs takes. */
KERNEL_INLINE u32 des_expansion(u32 input) {
  return (input / 6 * 4 + input % 6 + 31) % 32;
}

/* The plane that it takes instead where its salt bit is set. */
KERNEL_INLINE u32 des_salted_expansion(u32 input) {
  return des_expansion((input + DES_SALT_REACH) % 48);
}

/* The bit of a 64-bit key that a key plane holds. The planes are in the order of PC-1. */
KERNEL_INLINE u32 des_key_bit(u32 plane) {
  return 64u - des_pc1[plane];
}

/* The bit of a 64-bit plain or cipher text that a block plane holds: the left half, then the right. */
KERNEL_INLINE u32 des_block_bit(u32 plane) {
  return 64u - des_ip[plane];
}

#endif
