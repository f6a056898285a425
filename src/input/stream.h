/* Buffered reading of a file, a pipe or memory. gzip, zstd and xz are unpacked on the way, UTF-16
 * with a BOM becomes UTF-8, a leading BOM is dropped, and CR ends the lines of a text that starts with
 * several and no LF. */
#pragma once

#include "base/bytes.h"
#include "brine.h"

#define STREAM_MAX_LINE_MIB 16
#define STREAM_MAX_LINE (STREAM_MAX_LINE_MIB * 1024 * 1024)

/* See stream_limit_expansion. */
#define STREAM_MAX_EXPANSION 500
#define STREAM_FREE_EXPANSION_MIB 64

typedef struct stream stream;

typedef enum { STREAM_GOT, STREAM_END, STREAM_FAILED } stream_status;

/* "-" is standard input. Reads nothing yet, so it does not block on a pipe. */
stream *stream_open(const char *path, brine_error *error);

/* `data` must outlive the stream. */
stream *stream_open_memory(const char *name, bytes data, brine_error *error);
void stream_close(stream *input);

/* True for a regular file, which a second stream_open reads again from its start. */
bool stream_is_file(const stream *input);

/* Once something was read: true unless it is compressed or UTF-16. */
bool stream_is_plain(const stream *input);

/* For messages: the path, or "standard input". */
const char *stream_name(const stream *input);

/* The next line without its LF or a CR before that. It is valid until the next call. A line above
 * STREAM_MAX_LINE fails. */
stream_status stream_line(stream *input, bytes *line, brine_error *error);

/* The number of the last line that stream_line gave, from 1. */
uint64_t stream_line_number(const stream *input);

/* The bytes that come next, without taking them: `wanted` or more, or all that are left. They are
 * valid until the next stream_peek or stream_line. */
bool stream_peek(stream *input, size_t wanted, bytes *ahead, brine_error *error);

/* Takes bytes that stream_peek has shown. */
void stream_skip(stream *input, size_t size);

/* After a stream_peek, takes `size` bytes without reading them. False, with nothing taken, unless
 * the input is a plain file and they reach past what was shown. */
bool stream_jump(stream *input, uint64_t size);

/* About how many bytes each byte of the input has unpacked to so far. */
double stream_expansion(const stream *input);

/* From here on, reading fails when a pipe has been silent for this long. stream_has_stalled tells
 * that failure from others; nothing is lost, and reading may be tried again. */
void stream_set_patience(stream *input, int milliseconds);
bool stream_has_stalled(const stream *input);

/* From here on, every CR reads as LF: for text whose lines end in CR alone. */
void stream_end_lines_at_cr(stream *input);

/* Makes reading fail once compressed input has given more than STREAM_FREE_EXPANSION_MIB and more
 * than STREAM_MAX_EXPANSION times its own size. For callers that keep what they read. */
void stream_limit_expansion(stream *input);
