/* One pipe for many readers. It keeps in memory what lies between the slowest and the fastest. */
#pragma once

#include "base/array.h"
#include "guess/lines.h"

typedef struct shared_pipe shared_pipe;
typedef struct pipe_seat pipe_seat;

/* Takes over `input`, even on failure. NULL if memory ran out. */
shared_pipe *pipe_share(stream *input);
void pipe_close(shared_pipe *pipe);

/* A seat holds back the text from `place` on, until it has read it or leaves. NULL if memory ran out. */
pipe_seat *pipe_join(shared_pipe *pipe, uint64_t place);
void pipe_leave(pipe_seat *seat);

/* The seat's next lines, valid until its next call. Waits for about `patience` milliseconds. */
lines_status pipe_read(pipe_seat *seat, int patience, bytes *lines, brine_error *error);
