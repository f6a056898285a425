/* DES on planes: the one description of its round. */
#ifndef BRINE_DES_ROUND_H
#define BRINE_DES_ROUND_H

#include "des_tables.h"

/* Known when compiling. */
typedef struct {
  u32 salt_bits;
  bool narrow; /* see DES_NARROW_CHARACTERS */
} des_form;

/* Each defines des_cipher, des_set_up, and des_input: one of the S-boxes' inputs, after salt and key. */
#if ON_GPU
#include "des_input_gpu.h"
#else
#include "des_input_cpu.h"
#endif

/* gcc would make a gate of its own out of a NOT that two gates share. */
#if !ON_GPU && SLICES == 8
#define and_not(a, b) ((word)_mm256_andnot_si256((__m256i)(b), (__m256i)(a)))
#else
#define and_not(a, b) ((a) & ~(b))
#endif

#if HAS_LUT3
#include "des_gates_lut3.h"
#elif ON_GPU || defined(KERNEL_NEON)
#include "des_gates_select.h"
#else
#include "des_gates_logic.h"
#endif

KERNEL_INLINE void des_round(const des_cipher *cipher, des_form form, u32 shift, word *left,
                             const word *right) {
#define INPUT(box, i) des_input(cipher, form, shift, right, 6 * ((box) - 1) + (i))
/* With the bits to which P sends its outputs. */
#define SBOX(box, a, b, c, d)                                                                                \
  des_sbox_##box(INPUT(box, 0), INPUT(box, 1), INPUT(box, 2), INPUT(box, 3), INPUT(box, 4), INPUT(box, 5),   \
                 &left[(a) - 1], &left[(b) - 1], &left[(c) - 1], &left[(d) - 1])
  /* Boxes that share salt bits are neighbours. Box 1 takes nothing from box 3, so rounds can overlap. */
  SBOX(1, 9, 17, 23, 31);
  SBOX(5, 8, 14, 25, 3);
  SBOX(2, 13, 28, 2, 18);
  SBOX(6, 4, 29, 11, 19);
  SBOX(4, 26, 20, 10, 1);
  SBOX(8, 5, 27, 15, 21);
  SBOX(7, 32, 12, 22, 7);
  SBOX(3, 24, 16, 30, 6);
#undef SBOX
#undef INPUT
}

KERNEL_INLINE void des_swap_halves(word block[DES_BLOCK_PLANES]) {
  UNROLL
  for (u32 i = 0; i < 32; i++) {
    const word left = block[i];
    block[i] = block[32 + i];
    block[32 + i] = left;
  }
}

#if ON_GPU
#if ON_NVIDIA
/* Sixteen rounds outgrow the instruction cache, so a group's warps must stay close enough to share their
 * fetches. Its two halves take turns to wait for each other, which never leaves a pipe idle. Without `after`,
 * a zero that seems to depend on the block, ptxas would move all barriers to the top of the loop. */
KERNEL_INLINE void des_keep_close(u32 turn, u32 after) {
  const u32 waits = (THREAD_INDEX < GROUP_SIZE / 2) == turn;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p bar.sync %0, %1; @!p bar.arrive %0, %1; }"
                   :
                   : "r"(1 + turn), "r"(GROUP_SIZE | after), "r"(waits));
}
#else
#define des_keep_close(turn, after) ((void)(after))
#endif

KERNEL_INLINE void des_four_rounds(const des_cipher *cipher, des_form form, u32 zero, u32 first,
                                   word *block) {
  des_keep_close(first / 4 % 2, block[55] & zero); /* a plane of the last S-box */
  des_round(cipher, form, des_shifts[first], block, block + 32);
  des_round(cipher, form, des_shifts[first + 1], block + 32, block);
  des_round(cipher, form, des_shifts[first + 2], block, block + 32);
  des_round(cipher, form, des_shifts[first + 3], block + 32, block);
}

/* `times` is not 0. All threads of a group must call it. */
KERNEL_INLINE void des_encrypt(des_form form, const word key[DES_KEY_PLANES], u32 salt, u32 times,
                               word block[DES_BLOCK_PLANES]) {
  /* Compilers take far longer over a loop on their caller's memory. */
  word state[DES_BLOCK_PLANES];
  UNROLL
  for (u32 i = 0; i < DES_BLOCK_PLANES; i++)
    state[i] = block[i];
  des_cipher cipher;
  des_set_up(&cipher, key, salt);
#if ON_NVIDIA
  if (form.narrow) {
    narrow_set_up(&cipher.factors, key, salt);
    if (times == 0)
      state[0] = crowd_registers(salt);
  }
#endif
  const u32 zero = salt >> DES_SALT_REACH;
  NO_UNROLL
  do {
    /* Spelt out, because compilers refuse to unroll so much. */
    des_four_rounds(&cipher, form, zero, 0, state);
    des_four_rounds(&cipher, form, zero, 4, state);
    des_four_rounds(&cipher, form, zero, 8, state);
    des_four_rounds(&cipher, form, zero, 12, state);
    des_swap_halves(state);
  } while (--times > 0);
  UNROLL
  for (u32 i = 0; i < DES_BLOCK_PLANES; i++)
    block[i] = state[i];
}
#else
KERNEL_INLINE void des_encrypt(des_form form, const word key[DES_KEY_PLANES], u32 salt, u32 times,
                               word block[DES_BLOCK_PLANES]) {
  des_cipher cipher;
  des_set_up(&cipher, key, salt);
  /* The halves exchange their addresses instead of their contents. */
  word *left = block, *right = block + 32;
  for (u32 i = 0; i < times; i++) {
    NO_UNROLL
    for (u32 round = 0; round < 16; round++) {
      des_round(&cipher, form, des_shifts[round], left, right);
      word *const changed = left;
      left = round < 15 ? right : left;
      right = round < 15 ? changed : right;
      /* Or GCC keeps a copy of each plane that it has stored, in case the next round has the same halves. */
      __asm__("" : "+r"(left), "+r"(right));
    }
  }
  if (left != block)
    des_swap_halves(block);
}
#endif

#endif
