#include "report/sink.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

static void note_failure(sink *out) {
  out->failure = errno ? errno : EIO;
}

void sink_drain(sink *out, bytes more) {
  if (!out->failure && (fwrite(out->buffer, 1, out->used, out->file) < out->used ||
                        fwrite(more.data, 1, more.size, out->file) < more.size || fflush(out->file) != 0))
    note_failure(out);
  out->used = 0;
}

void put_number(sink *out, uint64_t number) {
  uint8_t digits[20];
  size_t at = sizeof digits;
  do
    digits[--at] = (uint8_t)('0' + number % 10);
  while ((number /= 10) > 0);
  put_bytes(out, (bytes){digits + at, sizeof digits - at});
}

void put_hex(sink *out, bytes data) {
  static const uint8_t digits[] = "0123456789abcdef";
  for (size_t i = 0; i < data.size; i++)
    put_bytes(out, (bytes){(uint8_t[]){digits[data.data[i] >> 4], digits[data.data[i] & 15]}, 2});
}

void put_seconds(sink *out, double seconds) {
  const uint64_t microseconds = (uint64_t)ceil(seconds * 1e6);
  put_format(out, "%" PRIu64 ".%06" PRIu64, microseconds / 1000000, microseconds % 1000000);
}

void put_format(sink *out, const char *format, ...) {
  sink_drain(out, bytes_of(""));
  va_list arguments;
  va_start(arguments, format);
  if (!out->failure && vfprintf(out->file, format, arguments) < 0)
    note_failure(out);
  va_end(arguments);
}
