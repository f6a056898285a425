/* Buffered reading of a file, a pipe or memory. gzip, zstd and xz are unpacked on the way. */
#pragma once

#include "base/bytes.h"
#include "brine.h"

typedef struct stream stream;

typedef enum { STREAM_GOT, STREAM_END, STREAM_FAILED } stream_status;

/* "-" is standard input. Reads nothing yet, so it does not block on a pipe. */
stream *stream_open(const char *path, brine_error *error);

/* `data` must outlive the stream. */
stream *stream_open_memory(const char *name, bytes data, brine_error *error);
void stream_close(stream *input);

/* True for a regular file, which a second stream_open reads again from its start. */
bool stream_is_file(const stream *input);

/* The next line without its LF, a CR before that, or the input's leading UTF-8 BOM. It is valid
 * until the next call. A line above STREAM_MAX_LINE fails. */
stream_status stream_line(stream *input, bytes *line, brine_error *error);

#define STREAM_MAX_LINE (16 * 1024 * 1024)
