/* The bytes that one rank sends another. Ranks run the same program, so structs travel as they are.
 *
 * A failure sticks, so checking `broken` after a sequence is enough. A zeroed message is empty. */
#pragma once

#include "base/array.h"

/* Every part starts at a multiple of it, so arrays are read in place. */
#define MESSAGE_WORD sizeof(uint64_t)

typedef struct {
  byte_array data;
  size_t taken;
  bool broken; /* memory ran out, or it held something other than was expected */
} message;

/* Appends room for the caller to fill. NULL once the message is broken. */
void *message_extend(message *out, size_t size);
void message_put(message *out, const void *data, size_t size);
void message_put_bytes(message *out, bytes text); /* with its size */

/* Each gives NULL, zeros or nothing once the message is broken. Views last as long as the message. */
const void *message_view(message *in, size_t size);
void message_take(message *in, void *data, size_t size);
bytes message_take_bytes(message *in);

#define MESSAGE_PUT(out, value) message_put(out, &(value), sizeof(value))
#define MESSAGE_TAKE(in, value) message_take(in, &(value), sizeof(value))

/* Breaks the message unless `condition` holds. True if it is still whole. */
static inline bool message_require(message *either, bool condition) {
  either->broken |= !condition;
  return condition && !either->broken;
}

void message_free(message *done);
