/* Tables and their columns, and which of those hold passwords and account names. */
#pragma once

#include "base/array.h"
#include "reader/vocabulary.h"

/* A column is judged by its name and by this many of its first values. */
#define COLUMN_SAMPLE 1000

/* The grounds for taking a column as the password. */
typedef enum {
  CLAIM_NONE,
  CLAIM_LAST_RESORT,
  CLAIM_NAME,            /* but its values are empty or unknown to us */
  CLAIM_NAME_AND_SHAPE,  /* hashes with no prefix, which other text can resemble */
  CLAIM_HASHES,          /* under a name that says nothing */
  CLAIM_NAME_AND_HASHES, /* or named by the user */
} password_claim;

/* The grounds for taking a column as the account's name. */
typedef enum {
  RANK_NONE,
  RANK_NUMBER,
  RANK_USER_NUMBER,
  RANK_WORDS,
  RANK_PERSON,
  RANK_EMAIL,
  RANK_NAME,
  RANK_USER,
  RANK_LOGIN,
  RANK_CERTAIN,
} account_rank;

typedef enum { GIFT_PASSWORD, GIFT_ACCOUNT, GIFT_OTHER_HASH, GIFT_COUNT } column_gift;

typedef struct sheet_table sheet_table;

typedef struct {
  sheet_table *table;
  bytes name;
  const char *label; /* for the user */
  uint32_t position; /* from 1; 0 where fields have no order */
  column_role role;
  bool may_be_password;           /* by the end of its name */
  bool may_be_name;               /* by its own name, or for lack of one */
  bool is_foreign;                /* see path_is_foreign */
  bool named_hash, named_account; /* by an option */
  bool gave[GIFT_COUNT];          /* to some row */

  /* Of the sampled values. */
  uint32_t values, hashes, broken, maybes, numbers, emails, spaced, repeats;
  uint64_t last_code;

  uint64_t judged_in; /* the sheet's window */
  password_claim claim;
  account_rank rank;
} column;

/* Columns in the order of a row's fields. */
typedef ARRAY(column *) layout;

struct sheet_table {
  bytes name;
  uint32_t number;
  layout declared;
  bool is_sparse;    /* rows leave out fields, and not every row is an account */
  bool needs_hashes; /* a name is not enough: its passwords would be settings */
  bool is_gitea, has_rows, passed_over;

  /* The best of its columns. */
  password_claim claim;
  column *password, *account;
};

/* What the choice depends on, beyond the table. */
typedef struct {
  bool hash_is_named, account_is_named; /* by an option */
  bool table_is_alone;                  /* so the user must mean this one */
} circumstances;

void column_sample(column *field, bytes value);

/* Rank a table's columns before judging their claims. Both also update the table's best. */
void column_rank(column *field, circumstances given);
void column_claim(column *field, circumstances given);

/* Whether guesses should be made from its values. */
bool column_is_personal(const column *field);

/* In a table that gave no accounts: true for a value that is not plainly a hash, but may be a password. */
bool column_may_hide(const column *field, bytes value);
