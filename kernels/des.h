/* What DES's kernels and their host side share.
 *
 * A key is a 64-bit number, with bit 1 of FIPS 46-3 highest. A column is the keys that fill a word, one
 * in each of its bits; a plane is one bit of all of a column's keys or blocks. A unit is one column
 * against one salt: a thread of a GPU, or a call on a CPU. */
#ifndef BRINE_DES_H
#define BRINE_DES_H

#include "types.h"

#define DES_CRYPT_SALT_BITS 12
#define DES_KEY_CHARACTERS 8
#define DES_KEY_PLANES 56
#define DES_BLOCK_PLANES 64

/* On a GPU: as many threads as one multiprocessor has registers for. */
#define DES_GROUP_SIZE 256

/* A GPU keeps each plane of this many neighbouring columns together. */
#define DES_WARP 32

/* des_crypt_narrow needs that a column's keys differ only in their first character, that tables hold
 * no more than this many characters, and that every job starts at a multiple of DES_WARP units. */
#define DES_NARROW_CHARACTERS 3

/* One table of keys against one target. */
typedef struct {
  u64 tail; /* ORed into each key: the characters of a mask that the table leaves out */
  u32 first_unit;
  u32 first_column, keys;
  u32 target;
} des_job;

/* With more than one mark it has a filter, in which each mark sets two bits of one word. */
typedef struct {
  u32 salt;
  u32 first_mark, marks;
  u32 first_filter_word, filter_mask;
} des_target;

#define DES_MOST_FILTER_WORDS (1u << 22)

/* Of a mark's high half. */
#define DES_FILTER_WORD(target, half_mark)                                                                   \
  ((target).first_filter_word + ((half_mark) >> 10 & (target).filter_mask))
#define DES_FILTER_FIRST_BIT(half_mark) ((half_mark) & 31)
#define DES_FILTER_SECOND_BIT(half_mark) ((half_mark) >> 5 & 31)

typedef struct {
  u64 mark;
  u32 job;
  u32 key; /* within the job's table */
} des_hit;

typedef struct {
  u32 columns;
  u32 folds; /* whether any key has further blocks to fold in */
} des_slicing;

typedef struct {
  u32 first_unit, jobs;
  u32 iterations;
  u32 begins, ends; /* otherwise the blocks are loaded from, and saved to, global memory; BSDi only */
  u32 hit_room;     /* hits beyond it are only counted */
} des_launch;

#endif
