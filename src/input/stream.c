/* A stream is a stack of buffers. The lowest holds the input's own bytes, and each one above holds
 * what a decoder makes of the one below. */
#include "input/stream.h"

#include "base/array.h"
#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "input/decoder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define READ_SIZE (128 * KIB)
#define FIRST_LINE_SEARCH (32 * KIB)
#define MAX_LAYERS 4 /* enough for UTF-16 that was compressed twice */

typedef struct {
  byte_array buffer;
  size_t taken;   /* of the buffer */
  uint64_t total; /* bytes that it has ever received */
  bool ended;
  const decoder *decoder; /* NULL in the lowest */
  void *state;
  bool whole; /* the decoder may end where it stands */
} layer;

struct stream {
  layer layers[MAX_LAYERS], *top;
  int descriptor; /* -1 for memory */
  bytes memory;
  uint64_t line;
  int patience; /* milliseconds; negative: no end to it */
  bool is_file, is_borrowed, started, cr_ends_lines, limits_expansion, stalled;
  char name[];
};

static stream *stream_new(const char *name, brine_error *error) {
  const size_t size = strlen(name) + 1;
  stream *input = calloc(1, sizeof *input + size);
  if (!input) {
    fail_memory(error);
    return nullptr;
  }
  input->top = input->layers;
  input->descriptor = -1;
  input->patience = -1;
  memcpy(input->name, name, size);
  return input;
}

static bool fail_system(const stream *input, int code, brine_error *error) {
  char text[128];
  return fail(error, "cannot read %s: %s", input->name, strerror_r(code, text, sizeof text));
}

static bool open_descriptor(stream *input, brine_error *error) {
  /* Without O_NONBLOCK, opening a FIFO would wait for its writer. */
  input->descriptor =
      input->is_borrowed ? STDIN_FILENO : open(input->name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  if (input->descriptor < 0 || fstat(input->descriptor, &status) != 0)
    return fail_system(input, errno, error);
  input->is_file = !input->is_borrowed && S_ISREG(status.st_mode);
  return !S_ISDIR(status.st_mode) || fail_system(input, EISDIR, error);
}

stream *stream_open(const char *path, brine_error *error) {
  const bool is_standard_input = strcmp(path, "-") == 0;
  stream *input = stream_new(is_standard_input ? "standard input" : path, error);
  if (!input)
    return nullptr;
  input->is_borrowed = is_standard_input;
  if (open_descriptor(input, error))
    return input;
  stream_close(input);
  return nullptr;
}

stream *stream_open_memory(const char *name, bytes data, brine_error *error) {
  stream *input = stream_new(name, error);
  if (input)
    input->memory = data;
  return input;
}

void stream_close(stream *input) {
  if (!input)
    return;
  for (layer *each = input->layers; each <= input->top; each++) {
    if (each->decoder)
      each->decoder->close(each->state);
    free(each->buffer.items);
  }
  if (input->descriptor >= 0 && !input->is_borrowed)
    close(input->descriptor);
  free(input);
}

bool stream_is_file(const stream *input) {
  return input->is_file;
}

bool stream_is_plain(const stream *input) {
  return input->top == input->layers;
}

const char *stream_name(const stream *input) {
  return input->name;
}

uint64_t stream_line_number(const stream *input) {
  return input->line;
}

void stream_limit_expansion(stream *input) {
  input->limits_expansion = true;
}

void stream_set_patience(stream *input, int milliseconds) {
  input->patience = milliseconds;
}

bool stream_has_stalled(const stream *input) {
  return input->stalled;
}

/* ---- Filling ---- */

static bytes unread(const layer *from) {
  return bytes_after(byte_array_view(&from->buffer), from->taken);
}

static bool fill(stream *input, layer *into, brine_error *error);

static bool read_source(stream *input, uint8_t *out, size_t *size, brine_error *error) {
  if (input->descriptor < 0) {
    *size = smaller(input->memory.size, READ_SIZE);
    if (*size > 0) {
      memcpy(out, input->memory.data, *size);
      input->memory = bytes_after(input->memory, *size);
    }
    return true;
  }
  struct pollfd source = {.fd = input->descriptor, .events = POLLIN};
  input->stalled = !input->is_file && TEMP_FAILURE_RETRY(poll(&source, 1, input->patience)) == 0;
  if (input->stalled)
    return fail_system(input, EAGAIN, error);
  const ssize_t got = TEMP_FAILURE_RETRY(read(input->descriptor, out, READ_SIZE));
  *size = got < 0 ? 0 : (size_t)got;
  return got >= 0 || fail_system(input, errno, error);
}

/* Runs a layer's decoder until it gives something or ends. */
static bool decode(stream *input, layer *into, size_t *size, brine_error *error) {
  layer *from = into - 1;
  const char *encoding = into->decoder->name;
  for (;;) {
    const bytes packed = unread(from);
    decoder_windows io = {packed, into->buffer.items + into->buffer.count, READ_SIZE, from->ended};
    const decoder_result result = into->decoder->step(into->state, &io);
    if (result == DECODED_DAMAGE)
      return fail(error, "%s: its %s data is damaged", input->name, encoding);
    if (result == DECODED_TOO_LARGE)
      return fail(error, "%s: its %s data needs too much memory to unpack", input->name, encoding);

    from->taken += packed.size - io.in.size;
    *size = READ_SIZE - io.room;
    const bool moved = *size > 0 || io.in.size < packed.size;
    into->whole = result == DECODED_WHOLE || (into->whole && !moved && packed.size == 0);
    if (*size > 0)
      return true;
    if (!moved && from->ended)
      return into->whole || fail(error, "%s: its %s data is cut short", input->name, encoding);
    if (!moved && !fill(input, from, error))
      return false;
  }
}

static void replace_cr(layer *text, size_t from) {
  for (size_t i = from; i < text->buffer.count; i++)
    if (text->buffer.items[i] == '\r')
      text->buffer.items[i] = '\n';
}

void stream_end_lines_at_cr(stream *input) {
  input->cr_ends_lines = true;
  replace_cr(input->top, input->top->taken);
}

/* Adds at least one byte to a layer, or ends it. */
static bool fill(stream *input, layer *into, brine_error *error) {
  const bytes kept = unread(into);
  if (into->taken > 0)
    memmove(into->buffer.items, kept.data, kept.size);
  into->buffer.count = kept.size;
  into->taken = 0;
  if (!array_reserve(&into->buffer, READ_SIZE))
    return fail_memory(error);

  size_t size;
  if (into->decoder ? !decode(input, into, &size, error)
                    : !read_source(input, into->buffer.items + kept.size, &size, error))
    return false;
  into->buffer.count += size;
  into->total += size;
  into->ended = size == 0;
  if (input->cr_ends_lines && into == input->top)
    replace_cr(into, kept.size);

  const uint64_t most =
      larger(STREAM_FREE_EXPANSION_MIB * MIB, STREAM_MAX_EXPANSION * input->layers[0].total);
  if (input->limits_expansion && into->total > most)
    return fail(error, "%s: unpacks to more than %d times its size, which is the limit; unpack it first",
                input->name, STREAM_MAX_EXPANSION);
  return true;
}

static bool add_layer(stream *input, const decoder *method, brine_error *error) {
  if (input->top == &input->layers[MAX_LAYERS - 1])
    return fail(error, "%s: has more than %d layers of compression; unpack it first", input->name,
                MAX_LAYERS - 1);
  void *state = method->open();
  if (!state)
    return fail(error, "%s: cannot start a %s decoder", input->name, method->name);
  *++input->top = (layer){.decoder = method, .state = state};
  return true;
}

/* Stacks the decoders that the first bytes call for, and sees how lines end. It waits for no more of a pipe
 * than its first line. */
static bool start(stream *input, brine_error *error) {
  const bytes bom = BYTES_LITERAL("\xef\xbb\xbf");
  while (!input->started) {
    const bytes head = unread(input->top);
    bool undecided;
    const decoder *method = decoder_for(head, &undecided);
    undecided |= head.size < bom.size && bytes_equal(head, bytes_first(bom, head.size));
    const bytes first = bytes_first(head, FIRST_LINE_SEARCH);
    const bool has_lf = bytes_contain(first, '\n');
    undecided |= !has_lf && first.size < FIRST_LINE_SEARCH;
    if (method) {
      if (!add_layer(input, method, error))
        return false;
    } else if (undecided && !input->top->ended) {
      if (!fill(input, input->top, error))
        return false;
    } else {
      input->top->taken = bytes_equal(bytes_first(head, bom.size), bom) ? bom.size : 0;
      input->started = true;
      if (!has_lf && text_count(first, '\r') > 1)
        stream_end_lines_at_cr(input);
    }
  }
  return true;
}

/* ---- Taking ---- */

bool stream_peek(stream *input, size_t wanted, bytes *ahead, brine_error *error) {
  if (!start(input, error))
    return false;
  while (unread(input->top).size < wanted && !input->top->ended)
    if (!fill(input, input->top, error))
      return false;
  *ahead = unread(input->top);
  return true;
}

void stream_skip(stream *input, size_t size) {
  input->top->taken += size;
}

bool stream_jump(stream *input, uint64_t size) {
  layer *top = input->top;
  const size_t ahead = unread(top).size;
  if (!input->is_file || top->decoder || size < ahead ||
      lseek(input->descriptor, (off_t)(size - ahead), SEEK_CUR) < 0)
    return false;
  top->taken += ahead;
  return true;
}

double stream_expansion(const stream *input) {
  const uint64_t used = input->layers[0].total - unread(input->layers).size;
  return input->top->decoder && used > 0 ? (double)input->top->total / (double)used : 1;
}

/* The slow way to a line's end: reads until the buffer holds it, or too much, or all that is left. */
static bool find_line_end(stream *input, bytes *ahead, const uint8_t **end, brine_error *error) {
  size_t searched = 0;
  do {
    if (!stream_peek(input, searched + 1, ahead, error))
      return false;
    if (ahead->size == searched)
      break;
    *end = memchr(ahead->data + searched, '\n', ahead->size - searched);
    searched = ahead->size;
  } while (!*end && searched <= STREAM_MAX_LINE);
  return true;
}

stream_status stream_line(stream *input, bytes *line, brine_error *error) {
  bytes ahead = unread(input->top);
  const uint8_t *end = memchr(ahead.data, '\n', ahead.size);
  if (!end && !find_line_end(input, &ahead, &end, error))
    return STREAM_FAILED;
  if (ahead.size == 0)
    return STREAM_END;

  const size_t size = end ? (size_t)(end - ahead.data) : ahead.size;
  input->line++;
  if (size > STREAM_MAX_LINE) {
    error_set(error, "%s: line %" PRIu64 " is longer than %d MiB, which is the limit", input->name,
              input->line, STREAM_MAX_LINE_MIB);
    return STREAM_FAILED;
  }
  input->top->taken += size + (end != nullptr);
  *line = bytes_first(ahead, size - (size > 0 && ahead.data[size - 1] == '\r'));
  return STREAM_GOT;
}
