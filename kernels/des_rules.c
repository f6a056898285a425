/* DES keys from words and rules. A GPU tests them a hundred times faster than a core could make them. */
#include "des_rules.h"
#include "des.h"
#include "rule_functions.h"

typedef struct {
  GLOBAL const u8 *text;
  GLOBAL const u32 *offsets; /* word i is offsets[i] to offsets[i + 1] */
  GLOBAL const rule_step *steps;
  GLOBAL const u32 *starts; /* for each file: how many rules it has, and the first step of each */
  u32 files;
} words_and_rules;

/* For a guess that crypt(3) cannot be given. No key has this parity bit. */
#define NO_KEY 1

KERNEL_INLINE u64 key_of(const u8 *guess, u32 size) {
  u64 key = 0;
  bool has_nul = false;
  UNROLL
  for (u32 i = 0; i < DES_KEY_CHARACTERS; i++) {
    key = key << 8 | (i < size ? (u8)(guess[i] << 1) : 0u);
    has_nul |= i < size && guess[i] == 0;
  }
  return has_nul ? NO_KEY : key;
}

/* The rules reject nothing, and so recall nothing. */
KERNEL_INLINE u64 make_key(words_and_rules from, u32 word_index, u64 rule) {
  u8 guess[RULE_ROOM];
#ifdef __clang_analyzer__
  memset(guess, 0, sizeof guess); /* it loses track of how many bytes are copied in */
#endif
  rule_memory memory;
  memory.found = memory.size = 0;
  const u32 first = from.offsets[word_index];
  u32 size = from.offsets[word_index + 1] - first;
  NO_UNROLL
  for (u32 i = 0; i < size; i++)
    guess[i] = from.text[first + i];
  GLOBAL const u32 *file = from.starts;
  NO_UNROLL
  for (u32 left = from.files; left > 0; left--, file += 1 + file[0])
    size = rule_run(from.steps + file[1 + rule_of_file(&rule, file[0], left == 1)], guess, size, &memory);
  return key_of(guess, size);
}

/* Neighbouring threads take the same run of neighbouring rows, so that a warp steps through one rule. Keys
 * come in any order, and `guesses` says which is which. */
KERNEL(des_rules, DES_RULES_GROUP_SIZE,
       (const des_ruling args, GLOBAL const des_rule_table *tables, GLOBAL const u8 *text,
        GLOBAL const u32 *offsets, GLOBAL const rule_step *steps, GLOBAL const u32 *starts, GLOBAL u64 *keys,
        GLOBAL u32 *guesses, GLOBAL des_rule_tally *tallies)) {
  const words_and_rules from = {text, offsets, steps, starts, args.files};
  const des_rule_table table = tables[GROUP_INDEX / args.table_groups];
  GLOBAL des_rule_tally *tally = tallies + GROUP_INDEX / args.table_groups;
  const u32 thread = GROUP_INDEX % args.table_groups * GROUP_SIZE + THREAD_INDEX;
  const u32 row_start = thread % table.rows * table.row_guesses;
  const u32 first = row_start + thread / table.rows * DES_RULES_RUN;
  u32 end = row_start + table.row_guesses;
  end = end < table.guesses ? end : table.guesses;
  end = end < first + DES_RULES_RUN ? end : first + DES_RULES_RUN;
  if (first >= end)
    return;

  u32 guess = first - (first > 0);
  u32 word_index = table.first_word + (u32)((table.skipped + guess) / table.word_rules);
  u64 rule = (table.skipped + guess) % table.word_rules, previous = NO_KEY;
  NO_UNROLL
  for (; guess < end; guess++) {
    const u64 key = make_key(from, word_index, table.first_rule + rule);
    if (guess >= first && key == NO_KEY) {
      take_number(&tally->rejected);
    } else if (guess >= first && key != previous) {
      const u32 place = table.first_key + take_number(&tally->keys);
      keys[place] = key;
      guesses[place] = guess;
    }
    previous = key;
    rule = rule + 1 < table.word_rules ? rule + 1 : 0;
    word_index += rule == 0;
  }
}

#define KERNELS(X) X(des_rules, des_ruling, 8)
EXPORT_KERNELS(KERNELS)
