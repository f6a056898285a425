/* brine_run with devices from elsewhere: those of other machines, or a test's faulty ones. */
#pragma once

#include "device/device.h"

/* As devices_choose. It is called once, on another thread, which may outlive the run. */
typedef bool device_source(const char *names, unsigned threads, bool want_gpu, device_choice *choice,
                           brine_error *error);

bool run_on(brine_audit *audit, const brine_run_options *options, device_source *source, brine_error *error);
