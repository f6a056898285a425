/* What the kernel that makes DES keys from words and rules shares with its host side. */
#ifndef BRINE_DES_RULES_H
#define BRINE_DES_RULES_H

#include "types.h"

#define DES_RULES_GROUP_SIZE 128

/* Neighbouring guesses that one thread makes. It also makes the one before them, to see a repeat. */
#define DES_RULES_RUN 22

/* Guesses that become one table of keys. Each word has its rules in turn. */
typedef struct {
  u64 first_rule, word_rules; /* the rules that each word has */
  u64 skipped;                /* of those, for the first word */
  u32 first_word;
  u32 guesses;
  u32 row_guesses, rows; /* a row is as long as a word's rules, or is all of the guesses */
  u32 first_key;
  u32 unused;
} des_rule_table;

/* What became of a table's guesses. The rest repeated the key before them. */
typedef struct {
  u32 keys, rejected;
} des_rule_tally;

typedef struct {
  u32 table_groups; /* groups for each table */
  u32 files;        /* of rules */
} des_ruling;

#endif
