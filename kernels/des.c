/* Bit-sliced DES crypt: each unit encrypts a zero block under one column of keys, and compares. */
#include "des_compare.h"
#include "des_narrow.h"
#include "des_round.h"
#include "des_slice.h"

#define DES_PARAMETERS                                                                                       \
  const des_launch args, GLOBAL const des_job *jobs, GLOBAL const des_target *targets,                       \
      GLOBAL const word *planes, GLOBAL word *saved, GLOBAL const u64 *marks, GLOBAL const u32 *filters,     \
      GLOBAL des_hit *hits, GLOBAL u32 *hit_count

/* The last job that starts no later than the unit. */
KERNEL_INLINE u32 find_job(GLOBAL const des_job *jobs, u32 count, u32 unit) {
  u32 low = 0;
  for (; count > 1; count -= count / 2)
    if (jobs[low + count / 2].first_unit <= unit)
      low += count / 2;
  return low;
}

KERNEL_INLINE void load_key(word key[DES_KEY_PLANES], des_form form, GLOBAL const word *planes, u32 column,
                            u64 tail) {
  GLOBAL const word *own = planes + first_plane(column, DES_KEY_PLANES);
  UNROLL
  for (u32 i = 0; i < DES_KEY_PLANES; i++) {
    key[i] = shared_plane(tail, des_key_bit(i));
    if (!form.narrow || is_in_narrow_table(i))
      key[i] |= own[i * PLANE_STEP];
  }
}

/* `place` is the unit's within its launch. */
/* NOLINTNEXTLINE(readability-non-const-parameter): it overlooks that `with` is written through */
KERNEL_INLINE void run_unit(des_form form, u32 place, DES_PARAMETERS) {
  const u32 unit = args.first_unit + place, job_index = find_job(jobs, args.jobs, unit);
  const des_job job = jobs[job_index];
  /* A unit of padding has no keys, but must still reach the barriers. */
  const u32 own_column = unit - job.first_unit, first_key = own_column * COLUMN_KEYS;
  const bool is_padding = first_key >= job.keys;

  word key[DES_KEY_PLANES], block[DES_BLOCK_PLANES];
  load_key(key, form, planes, job.first_column + (is_padding ? 0 : own_column), job.tail);

  const bool may_pause = form.salt_bits == DES_SALT_REACH;
  if (may_pause && !(args.begins && args.ends))
    saved += first_plane(place, DES_BLOCK_PLANES);
  GPU_UNROLL
  for (u32 i = 0; i < DES_BLOCK_PLANES; i++)
    block[i] = may_pause && !args.begins ? saved[i * PLANE_STEP] : ZERO_WORD;
  des_encrypt(form, key, targets[job.target].salt, args.iterations, block);

  if (may_pause && !args.ends) {
    GPU_UNROLL
    for (u32 i = 0; i < DES_BLOCK_PLANES; i++)
      saved[i * PLANE_STEP] = block[i];
  } else if (!is_padding) {
    const des_hit first = {0, job_index, first_key};
    const des_comparison with = {marks, filters, hits, hit_count, args.hit_room};
    des_compare(block, targets[job.target], first, job.keys - first_key, with);
  }
}

#define DES_KERNEL(name, salt_bits, narrow)                                                                  \
  KERNEL(name, DES_BOUNDS, (DES_PARAMETERS)) {                                                               \
    const des_form form = {salt_bits, narrow};                                                               \
    run_unit(form, GROUP_INDEX * GROUP_SIZE + THREAD_INDEX, args, jobs, targets, planes, saved, marks,       \
             filters, hits, hit_count);                                                                      \
  }

DES_KERNEL(des_crypt, DES_CRYPT_SALT_BITS, false)
DES_KERNEL(des_bsdi, DES_SALT_REACH, false)
#if ON_GPU
DES_KERNEL(des_crypt_narrow, DES_CRYPT_SALT_BITS, true)
#endif

#define KERNELS(X) X(des_slice, des_slicing, 4) X(des_crypt, des_launch, 8) X(des_bsdi, des_launch, 8)
EXPORT_KERNELS(KERNELS)
