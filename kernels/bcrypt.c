/* bcrypt: Blowfish's expensive key schedule, and the first block of the digest.
 *
 * Each round waits for four S-box loads that depend on the round before. A GPU hides that wait with
 * every state that fits in local memory, a CPU by interleaving WAYS states in one thread. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__OPENCL_VERSION__)
#pragma GCC optimize("no-tree-reassoc") /* gcc's own order of the XORs needs more registers */
#endif

#include "bcrypt_boxes.h"

#define EACH_WAY(way)                                                                                        \
  UNROLL                                                                                                     \
  for (u32 way = 0; (way) < WAYS; (way)++)

/* Subkeys stay in a GPU's registers only if every index is a constant. */
#if ON_GPU
#define UNROLL_FOR_REGISTERS UNROLL
#else
#define UNROLL_FOR_REGISTERS NO_UNROLL
#endif

typedef struct {
  boxes s;
  u32 p[WAYS][BCRYPT_SUBKEYS];
} blowfish;

typedef struct {
  u32 left[WAYS], right[WAYS];
} block;

typedef struct {
  u32 of_box[4];
} entries;

KERNEL_INLINE entries look_up_all(blowfish *state, u32 way, u32 x) {
  entries found;
  UNROLL
  for (u32 box = 0; box < 4; box++)
    found.of_box[box] = look_up(&state->s, way, box, x);
  return found;
}

KERNEL_INLINE u32 mix(const blowfish *state, entries e) {
  (void)state;
  return add(&state->s, add(&state->s, e.of_box[0], e.of_box[1]) ^ e.of_box[2], e.of_box[3]);
}

/* Rounds `first` to `last`, of 1 to 16. Odd ones change the right half. */
KERNEL_INLINE void run_rounds(blowfish *state, block *b, u32 first, u32 last) {
  UNROLL
  for (u32 round = first; round <= last; round++) {
    EACH_WAY (way) {
      if (round % 2)
        b->right[way] =
            (b->right[way] ^ state->p[way][round]) ^ mix(state, look_up_all(state, way, b->left[way]));
      else
        b->left[way] =
            (b->left[way] ^ state->p[way][round]) ^ mix(state, look_up_all(state, way, b->right[way]));
    }
  }
}

KERNEL_INLINE void encrypt(blowfish *state, block *b) {
  EACH_WAY (way)
    b->left[way] ^= state->p[way][0];
  run_rounds(state, b, 1, 16);
  EACH_WAY (way) {
    const u32 left = b->right[way] ^ state->p[way][17];
    b->right[way] = b->left[way];
    b->left[way] = left;
  }
}

/* In the first expansion, the salt's halves go into the blocks in turn. */
KERNEL_INLINE void add_salt(block *b, const bcrypt_input *inputs, u32 words_written) {
  EACH_WAY (way) {
    b->left[way] ^= words_written & 2 ? inputs[way].salt[2] : inputs[way].salt[0];
    b->right[way] ^= words_written & 2 ? inputs[way].salt[3] : inputs[way].salt[1];
  }
}

KERNEL_INLINE void refill_subkeys(blowfish *state, block *b, const bcrypt_input *inputs, bool salted) {
  EACH_WAY (way)
    b->left[way] = b->right[way] = 0;
  UNROLL_FOR_REGISTERS
  for (u32 i = 0; i < BCRYPT_SUBKEYS; i += 2) {
    if (salted)
      add_salt(b, inputs, i);
    encrypt(state, b);
    EACH_WAY (way) {
      state->p[way][i] = b->left[way];
      state->p[way][i + 1] = b->right[way];
    }
  }
}

#if ON_GPU
/* Waits 15 times a block, not 16. A block's left word is known a round early, and it alone decides the
 * next block's first loads, so those join the last round's. They may then read one of the two entries
 * that are still to be written, which is put right afterwards. The loop turns while the second round's
 * loads are under way, which hides its branch. */
KERNEL_INLINE void refill_boxes(blowfish *state, block *b, const bcrypt_input *inputs, bool salted) {
  const u32 *p = state->p[0];
  /* What goes into the next block's halves before its first round, and into the one after. */
  block next = {{p[0]}, {p[1]}}, after = next;
  if (salted) {
    add_salt(&next, inputs, BCRYPT_SUBKEYS);
    add_salt(&after, inputs, BCRYPT_SUBKEYS + 2);
  }
  b->left[0] ^= next.left[0];
  b->right[0] ^= next.right[0] ^ mix(state, look_up_all(state, 0, b->left[0]));
  entries second = look_up_all(state, 0, b->right[0]);
  UNROLL
  for (u32 box = 0; box < 4; box++) {
    NO_UNROLL
    for (u32 i = 0; i < BCRYPT_BOX_WORDS; i += 2) {
      const block used = next;
      next = after;
      after = used;
      b->left[0] = (b->left[0] ^ p[2]) ^ mix(state, second);
      run_rounds(state, b, 3, 15);
      const entries last = look_up_all(state, 0, b->right[0]);
      const u32 left = b->right[0] ^ p[17], next_left = left ^ next.left[0];
      entries first = look_up_all(state, 0, next_left);
      const u32 right = (b->left[0] ^ p[16]) ^ mix(state, last);
      *entry(&state->s, 0, box, i) = left;
      *entry(&state->s, 0, box, i + 1) = right;
      if ((BYTE_FOR_BOX(next_left, box) & ~1u) == i)
        first.of_box[box] = BYTE_FOR_BOX(next_left, box) & 1 ? right : left;
      b->left[0] = next_left;
      b->right[0] = (right ^ next.right[0]) ^ mix(state, first);
      second = look_up_all(state, 0, b->right[0]);
    }
  }
}
#else
/* A CPU overlaps the blocks by itself. */
KERNEL_INLINE void refill_boxes(blowfish *state, block *b, const bcrypt_input *inputs, bool salted) {
  NO_UNROLL
  for (u32 box = 0; box < 4; box++) {
    NO_UNROLL
    for (u32 i = 0; i < BCRYPT_BOX_WORDS; i += 2) {
      if (salted)
        add_salt(b, inputs, BCRYPT_SUBKEYS + i);
      encrypt(state, b);
      EACH_WAY (way) {
        *entry(&state->s, way, box, i) = b->left[way];
        *entry(&state->s, way, box, i + 1) = b->right[way];
      }
    }
  }
}
#endif

KERNEL_INLINE void add_key(blowfish *state, const bcrypt_input *inputs, bool salt_as_key) {
  EACH_WAY (way) {
    UNROLL
    for (u32 i = 0; i < BCRYPT_SUBKEYS; i++)
      state->p[way][i] ^= salt_as_key ? inputs[way].salt[i % 4] : inputs[way].key[i];
  }
}

/* Copies between the state and `words`, where word i of a way is at i * step + way * way_step. */
KERNEL_INLINE void copy_state(blowfish *state, GLOBAL u32 *words, u32 step, u32 way_step, bool saving) {
#define COPY(ours, i)                                                                                        \
  if (saving)                                                                                                \
    words[(i) * step + way * way_step] = (ours);                                                             \
  else                                                                                                       \
    (ours) = words[(i) * step + way * way_step]
  EACH_WAY (way) {
    UNROLL_FOR_REGISTERS
    for (u32 i = 0; i < BCRYPT_SUBKEYS; i++) {
      COPY(state->p[way][i], i);
    }
    UNROLL_FOR_REGISTERS
    for (u32 box = 0; box < 4; box++) {
      for (u32 i = 0; i < BCRYPT_BOX_WORDS; i++) {
        COPY(*entry(&state->s, way, box, i), BCRYPT_SUBKEYS + box * BCRYPT_BOX_WORDS + i);
      }
    }
  }
}

KERNEL_INLINE void write_marks(blowfish *state, GLOBAL u64 *marks) {
  block b;
  EACH_WAY (way) {
    b.left[way] = 0x4f727068;  /* "Orph" */
    b.right[way] = 0x65616e42; /* "eanB" */
  }
  NO_UNROLL
  for (u32 i = 0; i < 64; i++)
    encrypt(state, &b);
  EACH_WAY (way)
    marks[way] = (u64)b.left[way] << 32 | b.right[way];
}

KERNEL_INLINE void advance(blowfish *state, u32 lane, bcrypt_launch args,
                           GLOBAL const bcrypt_input *all_inputs, GLOBAL u32 *pi, GLOBAL u32 *saved,
                           GLOBAL u64 *marks) {
  copy_state(state, args.begins ? pi : saved + lane, args.begins ? 1 : args.lanes, !args.begins, false);
  bcrypt_input inputs[WAYS];
  EACH_WAY (way)
    inputs[way] = all_inputs[lane + way];

  /* Expansion 0 is the salted one. It shares the loop, since drivers compile on the user's clock. */
  NO_UNROLL
  for (u32 i = !args.begins; i <= 2 * args.rounds; i++) {
    add_key(state, inputs, i > 0 && i % 2 == 0);
    EACH_WAY (way)
      state->p[way][0] ^= i == 0 ? inputs[way].first_key_flip : 0;
    block b;
    refill_subkeys(state, &b, inputs, i == 0);
    refill_boxes(state, &b, inputs, i == 0);
  }
  if (args.ends)
    write_marks(state, marks + lane);
  else
    copy_state(state, saved + lane, args.lanes, 1, true);
}

#if ON_GPU
#define PLACE_BOXES(state, in_planes) (state).s = place_boxes(LOCAL_MEMORY, in_planes, args.zero)
#else
#define PLACE_BOXES(state, in_planes) (void)0
#endif

#define BCRYPT_KERNEL(name, in_planes)                                                                       \
  KERNEL(name, ALONE(64),                                                                                    \
         (const bcrypt_launch args, GLOBAL const bcrypt_input *inputs, GLOBAL u32 *pi, GLOBAL u32 *saved,    \
          GLOBAL u64 *marks WITH_LOCAL_MEMORY)) {                                                            \
    blowfish state;                                                                                          \
    PLACE_BOXES(state, in_planes);                                                                           \
    advance(&state, (GROUP_INDEX * GROUP_SIZE + THREAD_INDEX) * WAYS, args, inputs, pi, saved, marks);       \
  }

BCRYPT_KERNEL(bcrypt_advance, false)
#if ON_GPU
BCRYPT_KERNEL(bcrypt_advance_in_planes, true)
#endif

#define KERNELS(X) X(bcrypt_advance, bcrypt_launch, 4)
EXPORT_KERNELS(KERNELS)
