/* Spans whose rules the device applies. They take passes of their own. */
#pragma once

#include "algorithm/des_pass.h"
#include "guess/rule.h"
#include "kernels/des_rules.h"

/* Neighbouring spans with the same guesses. */
typedef struct {
  uint32_t first, end;
} span_range;

/* A zeroed one is empty. */
typedef struct {
  const rule_set *rules;
  ARRAY(des_rule_table) tables;
  ARRAY(span_range) users; /* of each table */
  byte_array text;
  ARRAY(uint32_t) offsets;
  uint64_t keys, pairs, jobs; /* at most */
} rule_pass;

/* Both need `pass` to be empty, and leave it so. Adding runs what there is if no more fits. */
bool rule_pass_add(rule_pass *ruled, des_pass *pass, span_range spans);
bool rule_pass_run(rule_pass *ruled, des_pass *pass, bool last);

void rule_pass_free(rule_pass *ruled);
