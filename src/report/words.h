/* What reports call things. Keys are for scripts and never change; the rest is for people. */
#pragma once

#include "brine.h"

typedef struct {
  const char *key, *label;
} term;

extern const term verdict_terms[BRINE_VERDICT_COUNT];
extern const char *const verdict_meanings[BRINE_VERDICT_COUNT];
extern const term finding_terms[BRINE_FINDING_COUNT];
extern const term origin_terms[];
extern const term change_terms[];

/* Short text, returned by value so that it can be used within an expression. */
typedef struct {
  char text[256];
} phrase;

[[gnu::format(printf, 1, 2)]] phrase phrase_of(const char *format, ...);

/* Adds to a phrase, after `separator` unless the phrase is empty. */
void phrase_add(phrase *list, const char *separator, const char *item);

/* "12,345" */
phrase grouped(uint64_t number);

/* "1 account", "12,345 accounts" */
phrase counted(uint64_t number, const char *one, const char *many);
phrase accounts_counted(uint64_t number);

/* "m=65536 t=3 p=4" */
phrase parameters_phrase(const brine_account *account);

/* "bcrypt cost=5" */
phrase setting_phrase(const brine_account *account);

/* The guesses tested, if any, after `at_most` where that is a rounded rank. */
phrase guesses_phrase(const brine_account *account, const char *at_most);

/* "low cost, short salt" */
phrase findings_phrase(unsigned findings);

/* Why it is weak, without the password, or why it was not tested; then whether it is locked or changed. */
phrase remarks_phrase(const brine_account *account);
