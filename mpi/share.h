/* What each rank can see of its host, and how the ranks of one host divide it. */
#pragma once

#include "device/device.h"

#include <limits.h>
#include <sched.h>

#define MOST_DEVICES_A_RANK 64

typedef struct {
  uint32_t sharers; /* the ranks that use the device; 0 if it is left to others */
  uint32_t threads;
} device_share;

typedef struct {
  char name[sizeof((device *)nullptr)->name];
  uint8_t uuid[sizeof((device *)nullptr)->uuid];
  uint64_t pci_place;
  bool in_reserve;
  device_traits traits;
  device_share share; /* set by share_hosts */
} offered_device;

typedef struct {
  cpu_set_t cores;
  char host[HOST_NAME_MAX + 1];
  brine_error notice;
  uint32_t device_count;                       /* 0 if the rank has failed, and then the notice says why */
  offered_device devices[MOST_DEVICES_A_RANK]; /* the CPU is first */
} offer;

/* Chooses this rank's devices as `brine` would, and describes them. */
void offer_make(const char *names, unsigned threads, bool want_gpu, device_choice *choice, offer *made);

/* Gives each card and each core to one of the ranks that see it. A rank that is left with no card
 * shares one. With `divide_cores` false, threads stay as offered. False if memory ran out. */
bool share_hosts(offer *offers, size_t rank_count, bool divide_cores);

/* Limits a device to its share. For a shared one that includes starting it, which may fail. */
void share_apply(device *unit, device_share share);
