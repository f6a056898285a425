/* Circuits as C source: what the kernels include, and what a later search continues from. */
#pragma once

#include <stdio.h>

#include "sbox.h"

extern const char *const gate_set_names[SET_COUNT];

void listing_write_function(FILE *file, int sbox, const netlist *circuit);
void listing_write_header(FILE *file, const netlist circuits[SBOX_COUNT]);

typedef enum { LISTING_FOUND, LISTING_END, LISTING_INVALID } listing_result;

/* Reads the file's next function for an S-box. It is invalid unless it computes that S-box with
 * gates of the set. */
listing_result listing_read(FILE *file, int sbox, gate_set set, netlist *circuit);
