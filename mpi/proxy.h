/* Rank 0's side: the other ranks' devices, as devices of its own engine. */
#pragma once

#include "engine/run.h"

/* Rank 0's share of its host, and a proxy for each device of each other rank. */
device_source cluster_devices;
