/* hashcat's rule language. */
#pragma once

#include "base/array.h"
#include "brine.h"
#include "kernels/rules.h"

/* The position p: where / or % last found its character. */
#define RULE_FOUND_POSITION 255

/* The rules of one file. */
typedef struct {
  ARRAY(rule_step) steps;
  ARRAY(uint32_t) starts;
} rule_file;

/* Every way to take one rule from each file, the first file changing fastest. Zeroed, it has no
 * files and one rule, which changes nothing. */
typedef struct {
  ARRAY(rule_file) files;
  uint64_t code; /* differs between sets that differ */
  bool recalls;  /* some rule reads the memory, which starts as the word */
  bool rejects;  /* some rule may give no guess */
} rule_set;

/* Tells `options->on_warning` of the bad rules that it skips. */
bool rule_set_load(rule_set *rules, const char *path, const brine_guess_options *options, brine_error *error);

/* Adds rules that are given a line each, as if they were a file. */
bool rule_set_add(rule_set *rules, bytes lines, brine_error *error);
void rule_set_free(rule_set *rules);

/* rule_set_load has refused a count that overflows. */
static inline uint64_t rule_set_count(const rule_set *rules) {
  uint64_t count = 1;
  for (size_t i = 0; i < rules->files.count; i++)
    count *= rules->files.items[i].starts.count;
  return count;
}

/* Changes a word in place; it must have room for RULE_MAX_RESULT bytes, and SHORT_COPY more. Returns its new
 * size, or RULE_REJECTED. */
size_t rule_apply(const rule_set *rules, uint64_t number, uint8_t *text, size_t size);
