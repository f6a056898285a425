/* Where the report goes. */
#pragma once

#include "settings.h"

#include <limits.h>

typedef struct {
  FILE *stream;        /* standard output or error, if it goes there */
  bool in_place;       /* a device or a FIFO, which cannot be replaced */
  char path[PATH_MAX]; /* with links resolved */
} output;

/* Refuses now what could not be written after the run, and what would destroy an input. Creates nothing. */
bool output_prepare(output *place, const settings *chosen, brine_error *error);

/* A file is replaced in one step, by a whole report that only its owner can read. */
bool output_write(const output *place, const brine_audit *audit, brine_format format, brine_error *error);
