/* What stands behind the public brine_audit. */
#pragma once

#include "database/database.h"

struct brine_audit {
  /* The user's, and one for a run whose threads may outlive brine_run. */
  atomic_uint references;
  atomic_bool cancelled;
  database db;

  /* Set by brine_grade; text is static or from db.text. */
  const char *policy_name;
  const struct policy *policy; /* one allocation, freed with the audit */

  /* Set by brine_run. */
  bool guessed, interrupted, revealed;
  uint64_t evaluations;
  double seconds;
  ARRAY(const char *) devices;
};

/* The least power of ten, from 10, that is not below a rank: what may be shown of it without --reveal. */
uint64_t blurred_rank(uint64_t rank);
