/* A policy: which schemes are accepted, at what costs and with what salts, and the advice that follows. */
#pragma once

#include "scheme/catalogue.h"

#define POLICY_MAX_CHOICES 16
#define POLICY_MAX_TEXT 200

/* What a policy asks of one scheme. With no choices, the scheme is obsolete. */
typedef struct {
  /* Minimums in the order of scheme_parameters, 0 where there is none. Any one row is enough. */
  uint64_t choices[POLICY_MAX_CHOICES][BRINE_MAX_PARAMETERS];
  size_t choice_count;
  char cost_advice[1536];
} scheme_rule;

typedef struct policy {
  char title[POLICY_MAX_TEXT + 1], date[sizeof "2000-01-01"], preferred[POLICY_MAX_TEXT + 1];
  uint64_t salt_size;
  scheme_rule rules[SCHEME_COUNT];

  char name[2 * POLICY_MAX_TEXT]; /* the title and the date */
  char scheme_advice[2 * POLICY_MAX_TEXT], salt_advice[POLICY_MAX_TEXT];
} policy;

/* Reads a policy file, or the built-in policy if `path` is NULL. The caller frees it. */
policy *policy_load(const char *path, brine_error *error);

/* Fills in the policy's sentences, once its rules are known. */
void policy_write_advice(policy *rules);

static inline const scheme_rule *policy_rule(const policy *rules, const scheme *kind) {
  return &rules->rules[kind - schemes];
}
