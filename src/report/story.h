/* The sentences of the reports that people read, text and HTML. All are unescaped. */
#pragma once

#include "report/report.h"

typedef enum { TONE_PLAIN, TONE_STRONG, TONE_GOOD, TONE_WARNING, TONE_BAD, TONE_FAINT } tone;

typedef struct {
  tone mood;
  phrase title;
  const char *detail;
  const account_group *accounts; /* or NULL */
} statement;

/* The whole audit in a sentence. */
statement story_headline(const report *r);

/* Calls `each` for every thing to do, the most urgent first, with its number from 1. Returns how many. */
size_t story_actions(report *r, void (*each)(report *r, size_t number, const statement *action));

/* Calls `each` for every fact about how the audit was made. */
void story_facts(report *r, void (*each)(report *r, const char *label, const char *fact));

/* "ada, bo, cy and 9 more" */
phrase story_members(const report *r, const account_group *group);

/* "bcrypt cost=5" */
phrase story_setting(const report *r, const account_group *group);

/* How many are weak; a dash if none was tested, where 0 would reassure. */
phrase story_weak(const account_group *group);

/* What the policy says of a group of settings. */
statement story_grade(const report *r, const account_group *group);
