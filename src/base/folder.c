#include "base/folder.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* By the XDG Base Directory Specification, which ignores a relative path. */
static const char *user_folder(const char *variable, const char *under_home, char *out, size_t size) {
  const char *named = getenv(variable), *home = getenv("HOME");
  size_t length = size;
  if (named && named[0] == '/')
    length = (size_t)snprintf(out, size, "%s/brine", named);
  else if (home && home[0] == '/')
    length = (size_t)snprintf(out, size, "%s/%s/brine", home, under_home);
  return length < size ? out : nullptr;
}

const char *brine_state_folder(char *out, size_t size) {
  return user_folder("XDG_STATE_HOME", ".local/state", out, size);
}

const char *folder_for_cache(char *out, size_t size) {
  return user_folder("XDG_CACHE_HOME", ".cache", out, size);
}

bool folder_make_for(const char *file, brine_error *error) {
  char *path = strdup(file);
  bool made = path || fail_memory(error);
  for (char *end = path; made && (end = strchr(end + 1, '/')); *end = '/') {
    *end = '\0';
    made = mkdir(path, 0700) == 0 || errno == EEXIST || fail(error, "%s: %s", path, strerror(errno));
  }
  free(path);
  return made;
}
