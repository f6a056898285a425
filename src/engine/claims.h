/* Passwords that a file says belong to hashes: canaries, and hashcat's and John's pot files. Each is
 * confirmed like a device's hit. All is called on the caller's thread, with the run's lock. */
#pragma once

#include "engine/engine.h"

bool canaries_read(run *r, const char *path, brine_error *error);

typedef struct {
  const char *path;
  FILE *out; /* NULL unless passwords are revealed */
  size_t written;
} potfile;

bool potfile_open(potfile *pot, run *r, const char *path, brine_error *error);

/* Appends what the run has found since the last call. */
void potfile_append(potfile *pot, run *r);
void potfile_close(potfile *pot);
