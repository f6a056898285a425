/* What this process may use of the machine. */
#pragma once

#include <stdint.h>

/* The size of its affinity mask. */
unsigned host_threads(void);

/* Bytes that it can still take, within the machine, its control groups and its address-space limit,
 * once it has started so many more threads. */
uint64_t host_free_memory(unsigned threads);
