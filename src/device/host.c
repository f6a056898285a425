#include "device/host.h"

#include "base/bytes.h"
#include "base/number.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

unsigned host_threads(void) {
  cpu_set_t mask;
  const long count =
      sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : sysconf(_SC_NPROCESSORS_ONLN);
  return count > 0 ? (unsigned)count : 1;
}

/* The number after `key` at the start of a line of folder/name. */
static uint64_t read_number(const char *folder, const char *name, const char *key, uint64_t otherwise) {
  char path[PATH_MAX + 32], line[128];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file)
    return otherwise;
  uint64_t number = otherwise;
  while (fgets(line, sizeof line, file)) {
    if (bytes_start_with(bytes_of(line), key)) {
      char *end;
      const uint64_t value = strtoull(line + strlen(key), &end, 10);
      if (end != line + strlen(key))
        number = value;
      break;
    }
  }
  fclose(file);
  return number;
}

typedef struct {
  const char *controllers, *mount, *limit, *usage, *reclaimable;
} cgroup_version;

/* A limit on any group above ours binds us too. */
static uint64_t free_in_group(const cgroup_version *version, const char *group) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s%s", version->mount, group);
  uint64_t room = UINT64_MAX;
  while (strlen(folder) >= strlen(version->mount)) {
    const uint64_t limit = read_number(folder, version->limit, "", UINT64_MAX);
    const uint64_t usage = read_number(folder, version->usage, "", 0);
    const uint64_t held = usage - smaller(usage, read_number(folder, "memory.stat", version->reclaimable, 0));
    room = smaller(room, limit - smaller(limit, held));
    *strrchr(folder, '/') = '\0';
  }
  return room;
}

static uint64_t free_in_control_groups(void) {
  static const cgroup_version versions[] = {
      {"::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file "},
      {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
       "total_inactive_file "},
  };
  uint64_t room = UINT64_MAX;
  FILE *groups = fopen("/proc/self/cgroup", "re");
  char line[PATH_MAX / 2];
  while (groups && fgets(line, sizeof line, groups)) {
    line[strcspn(line, "\n")] = '\0';
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
      const char *at = strstr(line, versions[i].controllers);
      if (at)
        room = smaller(room, free_in_group(&versions[i], at + strlen(versions[i].controllers)));
    }
  }
  if (groups)
    fclose(groups);
  return room;
}

static uint64_t stack_size(void) {
  pthread_attr_t defaults;
  size_t size = 0;
  if (pthread_attr_init(&defaults) == 0) {
    pthread_attr_getstacksize(&defaults, &size);
    pthread_attr_destroy(&defaults);
  }
  return size;
}

static uint64_t free_address_space(unsigned threads) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
    return UINT64_MAX;
  const uint64_t taken = KIB * read_number("/proc/self", "status", "VmSize:", 0) + threads * stack_size();
  return limit.rlim_cur - smaller(limit.rlim_cur, taken);
}

uint64_t host_free_memory(unsigned threads) {
  const uint64_t machine = KIB * read_number("/proc", "meminfo", "MemAvailable:", GIB / KIB);
  return smaller(machine, smaller(free_in_control_groups(), free_address_space(threads)));
}
