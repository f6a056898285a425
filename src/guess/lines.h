/* Reading many whole lines at a time. */
#pragma once

#include "base/error.h"
#include "input/stream.h"

typedef enum {
  LINES_GOT,
  LINES_END,
  LINES_LATER, /* none for now: a pipe has stalled, or a long skip is not over */
  LINES_AHEAD, /* none until a slower reader of the same pipe has moved on */
  LINES_FAILED,
} lines_status;

static inline lines_status lines_out_of_memory(brine_error *error) {
  fail_memory(error);
  return LINES_FAILED;
}

/* Takes the whole lines that a stream has at hand, waiting for at least one. They are valid until
 * the stream is next read. */
lines_status lines_take(stream *input, bytes *lines, brine_error *error);
