#include "device/device.h"

#include "base/error.h"
#include "base/wait.h"

device *device_add(device_list *list, const device_driver *driver) {
  device *unit = malloc(sizeof *unit);
  if (!unit || !array_push(list, unit)) {
    free(unit);
    return nullptr;
  }
  *unit = (device){.driver = driver,
                   .start_lock = PTHREAD_MUTEX_INITIALIZER,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .changed = PTHREAD_COND_INITIALIZER};
  return unit;
}

void device_list_free(device_list *list) {
  for (size_t i = 0; i < list->count; i++) {
    device *unit = list->items[i];
    if (!unit)
      continue;
    for (size_t j = 0; j < unit->spare.count; j++)
      unit->driver->release(unit, unit->spare.items[j].memory, unit->spare.items[j].size);
    if (unit->driver->close)
      unit->driver->close(unit);
    free(unit->spare.items);
    free(unit->turns.items);
    free(unit);
  }
  free(list->items);
  *list = (device_list){};
}

bool device_start(device *unit, brine_error *error) {
  pthread_mutex_lock(&unit->start_lock);
  if (!unit->started && !unit->problem.message[0])
    unit->started = !unit->driver->start || unit->driver->start(unit, &unit->problem);
  const bool started = unit->started;
  if (!started)
    *error = unit->problem;
  pthread_mutex_unlock(&unit->start_lock);
  return started;
}

bool device_await(device *unit) {
  wait_for(&unit->changed, &unit->lock, 0.02);
  return !device_stopping(unit);
}
