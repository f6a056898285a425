/* An entry is its contents, then a code of them and of the key. */
#include "device/cache.h"

#include "base/folder.h"
#include "base/lookup.h"
#include "base/number.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define LARGEST_ENTRY (256 * MIB)

static bool path_of(cache_key key, const char *suffix, char path[PATH_MAX]) {
  char folder[PATH_MAX];
  return folder_for_cache(folder, sizeof folder) &&
         snprintf(path, PATH_MAX, "%s/%s-%016" PRIx64 "%s", folder, key.name, key.model, suffix) < PATH_MAX;
}

static uint64_t seal_of(cache_key key, bytes contents) {
  return lookup_code(contents, key.version ^ key.model);
}

/* An entry is code that a driver will run, so under sudo the calling user's is not trusted. */
static bool read_own_file(int file, byte_array *contents) {
  struct stat about;
  if (fstat(file, &about) != 0 || !S_ISREG(about.st_mode) || about.st_uid != geteuid() ||
      (uint64_t)about.st_size > LARGEST_ENTRY || !array_reserve(contents, (size_t)about.st_size))
    return false;
  contents->count = (size_t)about.st_size;
  return read(file, contents->items, contents->count) == about.st_size;
}

bool cache_read(cache_key key, byte_array *contents) {
  char path[PATH_MAX];
  const int file = path_of(key, "", path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  if (file < 0)
    return false;
  uint64_t seal;
  const bool whole = read_own_file(file, contents) && contents->count > sizeof seal;
  close(file);
  if (!whole)
    return false;
  contents->count -= sizeof seal;
  memcpy(&seal, contents->items + contents->count, sizeof seal);
  return seal == seal_of(key, byte_array_view(contents));
}

void cache_write(cache_key key, bytes contents) {
  char path[PATH_MAX], draft[PATH_MAX];
  brine_error ignored;
  if (!path_of(key, "", path) || !path_of(key, ".XXXXXX", draft) || !folder_make_for(path, &ignored))
    return;
  const int file = mkostemp(draft, O_CLOEXEC);
  if (file < 0)
    return;
  uint64_t seal = seal_of(key, contents);
  const struct iovec parts[] = {{(void *)contents.data, contents.size}, {&seal, sizeof seal}};
  const bool written = writev(file, parts, COUNT_OF(parts)) == (ssize_t)(contents.size + sizeof seal);
  if (close(file) != 0 || !written || rename(draft, path) != 0)
    unlink(draft);
}
