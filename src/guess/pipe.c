#include "guess/pipe.h"

#include "base/error.h"
#include "base/number.h"

#include <pthread.h>
#include <sys/queue.h>

#define WINDOW_SIZE (32 * MIB)
#define SERVING_SIZE (32 * KIB)

struct pipe_seat {
  shared_pipe *pipe;
  uint64_t place;
  byte_array lines; /* a copy, since the window moves */
  LIST_ENTRY(pipe_seat) link;
};

struct shared_pipe {
  pthread_mutex_t lock;
  stream *input;
  LIST_HEAD(, pipe_seat) seats;
  byte_array window; /* whole lines */
  uint64_t window_place;
  lines_status outcome; /* LINES_GOT until it ends or fails, which every seat must hear of */
  brine_error failure;
};

shared_pipe *pipe_share(stream *input) {
  shared_pipe *pipe = malloc(sizeof *pipe);
  if (pipe)
    *pipe = (shared_pipe){.lock = PTHREAD_MUTEX_INITIALIZER, .input = input, .outcome = LINES_GOT};
  else
    stream_close(input);
  return pipe;
}

void pipe_close(shared_pipe *pipe) {
  if (!pipe)
    return;
  stream_close(pipe->input);
  pthread_mutex_destroy(&pipe->lock);
  free(pipe->window.items);
  free(pipe);
}

pipe_seat *pipe_join(shared_pipe *pipe, uint64_t place) {
  pipe_seat *seat = malloc(sizeof *seat);
  if (!seat)
    return nullptr;
  *seat = (pipe_seat){.pipe = pipe, .place = place};
  pthread_mutex_lock(&pipe->lock);
  LIST_INSERT_HEAD(&pipe->seats, seat, link);
  pthread_mutex_unlock(&pipe->lock);
  return seat;
}

void pipe_leave(pipe_seat *seat) {
  if (!seat)
    return;
  pthread_mutex_lock(&seat->pipe->lock);
  LIST_REMOVE(seat, link);
  pthread_mutex_unlock(&seat->pipe->lock);
  free(seat->lines.items);
  free(seat);
}

static uint64_t window_end(const shared_pipe *pipe) {
  return pipe->window_place + pipe->window.count;
}

/* Drops what every seat has passed, once that pays for moving the rest. */
static void trim(shared_pipe *pipe) {
  uint64_t slowest = window_end(pipe);
  for (const pipe_seat *seat = LIST_FIRST(&pipe->seats); seat; seat = LIST_NEXT(seat, link))
    slowest = clamp(seat->place, pipe->window_place, slowest);
  const size_t passed = slowest - pipe->window_place;
  if (passed == 0 || passed < pipe->window.count / 8)
    return;
  pipe->window.count -= passed;
  pipe->window_place = slowest;
  memmove(pipe->window.items, pipe->window.items + passed, pipe->window.count);
}

static lines_status extend(shared_pipe *pipe, int patience) {
  if (pipe->outcome != LINES_GOT)
    return pipe->outcome;
  trim(pipe);
  if (pipe->window.count >= WINDOW_SIZE)
    return LINES_AHEAD;
  bytes lines;
  stream_set_patience(pipe->input, patience);
  const lines_status status = lines_take(pipe->input, &lines, &pipe->failure);
  if (status == LINES_LATER)
    return status;
  pipe->outcome = status;
  if (status == LINES_GOT && !byte_array_append(&pipe->window, lines))
    pipe->outcome = lines_out_of_memory(&pipe->failure);
  return pipe->outcome;
}

static bool serve(pipe_seat *seat, brine_error *error) {
  const shared_pipe *pipe = seat->pipe;
  if (seat->place < pipe->window_place)
    return fail(error, "%s: a pipe cannot be read again", stream_name(pipe->input));
  const bytes ahead = bytes_after(byte_array_view(&pipe->window), seat->place - pipe->window_place);
  bytes rest = bytes_after(ahead, smaller(SERVING_SIZE, ahead.size));
  bytes_split(&rest, '\n');
  seat->lines.count = 0;
  if (!byte_array_append(&seat->lines, bytes_first(ahead, ahead.size - rest.size)))
    return fail_memory(error);
  seat->place += seat->lines.count;
  return true;
}

lines_status pipe_read(pipe_seat *seat, int patience, bytes *lines, brine_error *error) {
  shared_pipe *pipe = seat->pipe;
  pthread_mutex_lock(&pipe->lock);
  lines_status status = seat->place < window_end(pipe) ? LINES_GOT : extend(pipe, patience);
  if (status == LINES_FAILED)
    *error = pipe->failure;
  else if (status == LINES_GOT && seat->place >= window_end(pipe))
    status = LINES_LATER;
  else if (status == LINES_GOT && !serve(seat, error))
    status = LINES_FAILED;
  pthread_mutex_unlock(&pipe->lock);
  *lines = status == LINES_GOT ? byte_array_view(&seat->lines) : (bytes){};
  return status;
}
