/* Finds a three-input gate that meets a demand, without trying every triple of divisors.
 *
 * Take an input on which the gate must be 1 and another on which it must be 0. The gate has to read
 * some divisor that differs between the two. A few dozen such pairs rule out nearly every triple. */
#pragma once

#include "window.h"

enum { MAX_COLUMNS = 32, MAX_PARTS = 4 };

/* The divisors' truth tables, transposed. */
typedef struct {
  const gate_window *window;
  int count;
  uint8_t nodes[MAX_COLUMNS];
  uint32_t rows[64]; /* By input: the divisors that are 1. */
} divisor_columns;

/* A demand in parts, each of which may be met inverted or not, as a later gate tells them apart. */
typedef struct {
  int count;
  signal_demand parts[MAX_PARTS];
} demand_parts;

void columns_init(divisor_columns *columns, const gate_window *window, random_source *random);

/* Both offer their finds with the tables left open, and return whether the choice holds one. */
bool triples_find(gate_choice *choice, const divisor_columns *columns, const demand_parts *parts,
                  random_source *random);
bool pairs_find(gate_choice *choice, const divisor_columns *columns, signal_demand demand,
                random_source *random);

/* Sets a candidate's table to meet every part, at random where it is free. False if none does. */
bool table_fit(gate_candidate *candidate, const truth_table *truth, const demand_parts *parts,
               random_source *random);
