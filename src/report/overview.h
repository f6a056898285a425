/* The accounts of an audit, counted by what they have in common. */
#pragma once

#include "base/array.h"
#include "brine.h"

#define GROUP_MEMBERS 6
#define DECADES 20

/* Accounts that are alike in some way. */
typedef struct {
  size_t accounts, tested, weak;
  size_t members[GROUP_MEMBERS]; /* the first few */
  unsigned findings;
  const char *advice;
} account_group;

typedef ARRAY(account_group) account_groups;

typedef struct {
  brine_summary summary;
  account_group verdicts[BRINE_VERDICT_COUNT];
  account_group newly_weak, fixed;
  size_t flagged; /* accounts with any finding */

  /* Each has its largest group first. */
  account_groups settings;  /* one scheme and cost, and the policy's findings about it */
  account_groups advice;    /* one finding with one remedy */
  account_groups passwords; /* one found password, if several accounts have it */

  size_t found_within[DECADES];          /* weak accounts whose rank is at most 1, 10, 100 ... */
  uint64_t fewest_guesses, most_guesses; /* among the survivors */
} overview;

/* False if memory ran out. Free it either way. */
bool overview_make(const brine_audit *audit, overview *made);
void overview_free(overview *view);
