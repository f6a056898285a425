/* Filling a struct of function pointers from a driver that is opened at run time. */
#pragma once

#include "brine.h"

typedef struct {
  const char *name;
  size_t offset;
} symbol;

typedef enum { SYMBOLS_LOADED, SYMBOLS_ABSENT, SYMBOLS_INCOMPLETE } symbols_status;

/* The library stays open for good: drivers start threads and do not survive being unloaded. */
symbols_status symbols_load(const char *library, const symbol *symbols, size_t count, void *table,
                            brine_error *error);
