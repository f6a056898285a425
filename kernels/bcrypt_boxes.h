/* Where a Blowfish state's S-boxes are kept, and how one entry is addressed. */
#ifndef BRINE_BCRYPT_BOXES_H
#define BRINE_BCRYPT_BOXES_H

#include "bcrypt.h"
#include "dialect.h"

#define BYTE_FOR_BOX(x, box) ((x) >> (24 - 8 * (box)) & 255)

#if ON_GPU
#define WAYS 1

/* Each S-box is a column of local memory, so neighbouring threads use different banks whatever rows
 * they read. With `in_planes`, the columns are cut into planes of 64, whose rows are 256 bytes: an
 * address is then a byte dropped into the column's address. The last plane may be half as wide, and
 * must hold only fourth boxes, whose value is needed last. */
typedef struct {
  LOCAL u8 *memory;
  u32 column[4], row_bytes[4];
  u32 zero;
  bool in_planes;
} boxes;

KERNEL_INLINE boxes place_boxes(LOCAL void *memory, bool in_planes, u32 zero) {
  boxes placed;
  placed.memory = (LOCAL u8 *)memory;
  placed.zero = zero;
  placed.in_planes = in_planes;
  UNROLL
  for (u32 box = 0; box < 4; box++) {
    const u32 column = box * GROUP_SIZE + THREAD_INDEX;
    const bool in_half_plane = box == 3 && column >= 4 * GROUP_SIZE / 64 * 64;
    placed.column[box] = in_planes ? column / 64 * 65536 + column % 64 * 4 : column * 4;
    placed.row_bytes[box] = in_planes ? 256 >> in_half_plane : 16 * GROUP_SIZE;
  }
  return placed;
}

KERNEL_INLINE LOCAL u32 *entry(const boxes *s, u32 way, u32 box, u32 index) {
  (void)way;
  return (LOCAL u32 *)(s->memory + (s->column[box] + index * s->row_bytes[box]));
}

#else
#define WAYS BCRYPT_CPU_WAYS

typedef struct {
  u32 words[WAYS][4][BCRYPT_BOX_WORDS];
} boxes;

KERNEL_INLINE u32 *entry(boxes *s, u32 way, u32 box, u32 index) {
  return &s->words[way][box][index];
}
#endif

#if ON_NVIDIA
/* One instruction from x to the address, since a round's latency is all that bounds the rate. */
KERNEL_INLINE u32 look_up(boxes *s, u32 way, u32 box, u32 x) {
  (void)way;
  const u32 scale = s->row_bytes[box] << (box % 2 ? 0 : 16);
  u32 at;
  if (s->in_planes && box < 3)
    at = permute_bytes(x, s->column[box], 0x7634 - 0x10 * box);
  else if (box < 2)
    __asm__("dp2a.hi.u32.u32 %0, %1, %2, %3;" : "=r"(at) : "r"(scale), "r"(x), "r"(s->column[box]));
  else
    __asm__("dp2a.lo.u32.u32 %0, %1, %2, %3;" : "=r"(at) : "r"(scale), "r"(x), "r"(s->column[box]));
  return *(LOCAL u32 *)(s->memory + at);
}

/* A third operand keeps the add on the logic pipe; crossing to the multiplier costs cycles. */
KERNEL_INLINE u32 add(const boxes *s, u32 a, u32 b) {
  u32 sum;
  __asm__("{.reg .u32 t; add.u32 t, %1, %3; add.u32 %0, t, %2;}" : "=r"(sum) : "r"(a), "r"(b), "r"(s->zero));
  return sum;
}
#else
#define add(s, a, b) ((a) + (b))

#if !ON_GPU && defined(__BMI__)
/* The number of instructions bounds the rate, and compilers spend three on each middle byte. */
KERNEL_INLINE u32 look_up(boxes *s, u32 way, u32 box, u32 x) {
  u64 index = BYTE_FOR_BOX(x, box);
  if (box == 1 || box == 2)
    __asm__("bextr %2, %1, %k0" : "=r"(index) : "r"(x), "r"(8 << 8 | (24 - 8 * box)));
  return s->words[way][box][index];
}
#else
#define look_up(s, way, box, x) (*entry(s, way, box, BYTE_FOR_BOX(x, box)))
#endif
#endif

#endif
