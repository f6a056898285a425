#include "guess/lines.h"

lines_status lines_take(stream *input, bytes *lines, brine_error *error) {
  size_t searched = 0;
  for (;; searched = lines->size) {
    if (!stream_peek(input, searched + 1, lines, error))
      return stream_has_stalled(input) ? LINES_LATER : LINES_FAILED;
    if (lines->size == searched)
      break;
    const uint8_t *last = memrchr(lines->data + searched, '\n', lines->size - searched);
    if (last) {
      lines->size = (size_t)(last - lines->data) + 1;
      break;
    }
    if (lines->size > STREAM_MAX_LINE) {
      error_set(error, "%s: has a line longer than %d MiB, which is the limit", stream_name(input),
                STREAM_MAX_LINE_MIB);
      return LINES_FAILED;
    }
  }
  stream_skip(input, lines->size);
  return lines->size > 0 ? LINES_GOT : LINES_END;
}
