#include "device/symbols.h"

#include "base/error.h"

#include <dlfcn.h>
#include <string.h>

symbols_status symbols_load(const char *library, const symbol *symbols, size_t count, void *table,
                            brine_error *error) {
  void *opened = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (!opened)
    return SYMBOLS_ABSENT;
  for (size_t i = 0; i < count; i++) {
    void *address = dlsym(opened, symbols[i].name);
    if (!address) {
      error_set(error, "%s is too old: it has no %s", library, symbols[i].name);
      return SYMBOLS_INCOMPLETE;
    }
    memcpy((char *)table + symbols[i].offset, &address, sizeof address);
  }
  return SYMBOLS_LOADED;
}
