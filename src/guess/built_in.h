/* The plan that needs no files. */
#pragma once

#include "guess/plan.h"

/* A line each, commonest first. */
bytes common_passwords(void);

/* Fills an empty plan. */
bool built_in_open(guess_plan *plan, brine_strings context, brine_error *error);
void built_in_close(struct built_in *sources);
