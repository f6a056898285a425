/* Built programs in the user's cache folder. It only saves time, so nothing here reports a failure. */
#pragma once

#include "base/array.h"

/* There is one file for each name and model. A new version replaces the old, so the folder stays small. */
typedef struct {
  const char *name;
  uint64_t model, version;
} cache_key;

/* False unless this user wrote this version, and it is whole. Free `contents` either way. */
bool cache_read(cache_key key, byte_array *contents);

/* Readers see the old entry or the new, never a part. */
void cache_write(cache_key key, bytes contents);
