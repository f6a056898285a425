/* The plan that needs no files. */
#pragma once

#include "guess/ledger.h"
#include "guess/personal.h"

typedef struct built_in {
  variation_list variations;
  personal_plan personal;
  seed_words context;
  byte_array plain_passwords, mixed_passwords;
  guess_ledger *ledger;
} built_in;

/* A line each, commonest first. */
bytes common_passwords(void);

/* Fills an empty plan. */
bool built_in_open(guess_plan *plan, brine_strings context, brine_error *error);
void built_in_close(built_in *sources);
