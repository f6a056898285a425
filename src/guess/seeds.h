/* The words that can be drawn from names, e-mail addresses and GECOS fields. */
#pragma once

#include "base/array.h"

/* From the likeliest on. */
typedef enum {
  SEED_WHOLE,  /* jsmith */
  SEED_PART,   /* john, smith */
  SEED_JOINED, /* johnsmith, a telephone number, a mail domain */
  SEED_RARE,   /* smithjohn, johns, JohnSmith */
  SEED_PHRASE, /* John Smith, a whole address: seldom varied */
  SEED_TIERS
} seed_tier;

/* A line each, and no word twice. */
typedef struct {
  byte_array tiers[SEED_TIERS];
} seed_words;

/* Fills zeroed seeds from lines of text. Each comma-separated field gives a bounded number. False if
 * memory ran out. */
bool seeds_draw(seed_words *seeds, bytes lines);
void seeds_free(seed_words *seeds);
