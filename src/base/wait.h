#pragma once

#include <pthread.h>
#include <time.h>

/* Waits for a signal, but at most `seconds` (less than one). */
static inline void wait_for(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
  struct timespec until;
  clock_gettime(CLOCK_MONOTONIC, &until);
  until.tv_nsec += (long)(seconds * 1e9);
  until.tv_sec += until.tv_nsec / 1000000000;
  until.tv_nsec %= 1000000000;
  pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until);
}
