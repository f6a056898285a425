/* From names such as "cpu,cuda:1" to devices. */
#include "base/error.h"
#include "device/device.h"

#include <strings.h>

/* In order of preference, for a card that more than one of them can see. */
static const struct {
  const char *name;
  bool (*find)(device_list *list, brine_error *error);
} gpu_apis[] = {
    {"cuda", cuda_find},
    {"opencl", opencl_find},
};

/* "cuda" names cuda:0 and cuda:1, and so does neither "cud" nor "cuda:". */
static bool names_device(bytes name, const char *full_name) {
  return strncasecmp(full_name, (const char *)name.data, name.size) == 0 &&
         (full_name[name.size] == '\0' || full_name[name.size] == ':');
}

static bool mentions(const char *names, const char *api) {
  for (bytes rest = bytes_of(names); rest.data;) {
    bytes name = bytes_split(&rest, ',');
    if (names_device(bytes_split(&name, ':'), api))
      return true;
  }
  return false;
}

/* Drivers take long to open, so only those that are named are opened. */
static bool find_all(const char *names, unsigned threads, bool want_gpu, device_list *found,
                     brine_error *error) {
  if (!cpu_find(found, threads, error))
    return false;
  for (size_t i = 0; i < COUNT_OF(gpu_apis); i++)
    if ((names ? mentions(names, gpu_apis[i].name) : want_gpu) && !gpu_apis[i].find(found, error))
      return false;
  return true;
}

static bool is_cpu(const device *unit) {
  return names_device(bytes_of("cpu"), unit->name);
}

static size_t best_cpu(const device_list *found) {
  size_t best = 0;
  while (best + 1 < found->count && is_cpu(found->items[best + 1]))
    best++;
  return best;
}

static bool has_uuid(const device *unit) {
  static const uint8_t unknown[sizeof unit->uuid];
  return memcmp(unit->uuid, unknown, sizeof unknown) != 0;
}

/* The uuid decides if it can, since the parts of a divided card share a place. */
static bool same_card(const device *a, const device *b) {
  if (has_uuid(a) && has_uuid(b))
    return memcmp(a->uuid, b->uuid, sizeof a->uuid) == 0;
  return a->pci_place != 0 && a->pci_place == b->pci_place;
}

static void drop_second_views(const device_list *found, bool *chosen) {
  for (size_t i = 0; i < found->count; i++)
    for (size_t earlier = 0; earlier < i; earlier++)
      if (chosen[earlier] && same_card(found->items[earlier], found->items[i]))
        chosen[i] = false;
}

static void choose_defaults(const device_list *found, bool *chosen, brine_error *notice) {
  bool any_gpu = false;
  for (size_t i = best_cpu(found) + 1; i < found->count; i++) {
    const device *unit = found->items[i];
    if (unit->problem.message[0] && !unit->only_by_name)
      error_set(notice, "%s is not used: %s", unit->name, unit->problem.message);
    chosen[i] = !unit->only_by_name && !unit->problem.message[0];
    any_gpu |= chosen[i];
  }
  chosen[best_cpu(found)] = !any_gpu;
  drop_second_views(found, chosen);
}

/* An API's plain name takes its GPUs, and its other devices only if it has no GPU. */
static bool choose_name(const device_list *found, bytes name, bool *chosen, brine_error *error) {
  if (name.size > 0 && names_device(name, "cpu")) {
    chosen[best_cpu(found)] = true;
    return true;
  }
  for (int others = 0; others < 2; others++) {
    bool any = false;
    for (size_t i = 0; i < found->count; i++) {
      const device *unit = found->items[i];
      if (name.size > 0 && names_device(name, unit->name) && unit->only_by_name == others)
        any = chosen[i] = true;
    }
    if (any)
      return true;
  }
  return fail(error, "there is no device \"%.*s\" here; `brine devices` lists those that are", (int)name.size,
              (const char *)name.data);
}

static bool choose_names(const device_list *found, const char *names, bool *chosen, brine_error *error) {
  for (bytes rest = bytes_of(names); rest.data;)
    if (!choose_name(found, bytes_split(&rest, ','), chosen, error))
      return false;
  drop_second_views(found, chosen);
  size_t cpus = 0;
  for (size_t i = 0; i <= best_cpu(found); i++)
    cpus += chosen[i];
  return cpus <= 1 || fail(error, "name only one of the CPU's instruction sets");
}

/* Moves the chosen devices out of `found`. */
static bool collect(device_list *found, const bool *chosen, device_choice *choice) {
  size_t cpu = best_cpu(found);
  for (size_t i = best_cpu(found) + 1; i-- > 0;)
    if (chosen[i])
      cpu = i;
  found->items[cpu]->in_reserve = !chosen[cpu];
  if (!array_reserve(&choice->devices, found->count))
    return false;
  for (size_t i = 0; i < found->count; i++) {
    if (chosen[i] || i == cpu) {
      choice->devices.items[choice->devices.count++] = found->items[i];
      found->items[i] = nullptr;
    }
  }
  return true;
}

static bool *new_flags(const device_list *found, brine_error *error) {
  bool *flags = calloc(found->count + 1, sizeof *flags);
  if (!flags)
    fail_memory(error);
  return flags;
}

bool devices_choose(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                    brine_error *error) {
  *choice = (device_choice){};
  device_list found = {};
  bool *chosen = find_all(names, threads, want_gpu, &found, error) ? new_flags(&found, error) : nullptr;
  if (chosen && !names)
    choose_defaults(&found, chosen, &choice->notice);
  const bool done = chosen && (!names || choose_names(&found, names, chosen, error)) &&
                    (collect(&found, chosen, choice) || fail_memory(error));
  free(chosen);
  device_list_free(&found);
  return done;
}

bool brine_list_devices(void (*each)(void *context, const brine_device *device), void *context,
                        brine_error *error) {
  device_list found = {};
  bool *chosen = find_all(nullptr, 0, true, &found, error) ? new_flags(&found, error) : nullptr;
  const bool listed = chosen;
  if (listed) {
    brine_error notice;
    choose_defaults(&found, chosen, &notice);
    for (size_t i = 0; i < found.count; i++) {
      const device *unit = found.items[i];
      each(context, &(brine_device){.name = unit->name,
                                    .description = unit->description,
                                    .memory = unit->traits.memory,
                                    .is_default = chosen[i],
                                    .problem = unit->problem.message[0] ? unit->problem.message : nullptr});
    }
  }
  free(chosen);
  device_list_free(&found);
  return listed;
}
