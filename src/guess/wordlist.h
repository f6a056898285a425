/* Lists of words in memory, in files or from pipes. A word's place is the offset of its line in the
 * unpacked text. */
#pragma once

#include "guess/guess.h"
#include "guess/pipe.h"

typedef struct {
  char *path;        /* NULL for a list in memory */
  shared_pipe *pipe; /* NULL unless it can be read only once */

  /* The first lines, which spare most readers of a file a stream of their own. */
  bytes head;
  byte_array head_memory;
  bool head_is_all;

  double size, line_size; /* estimates in bytes, but for a list that is all head; negative for a pipe */
} wordlist;

bool wordlist_open(wordlist *list, const char *path, size_t head_size, brine_error *error);

/* `lines` must outlive the list, which needs no closing. */
wordlist wordlist_of(bytes lines);
void wordlist_close(wordlist *list);

/* A code that changes when the contents do. False for a pipe, or for a file that cannot be read. */
bool wordlist_code(const wordlist *list, uint64_t *code);

typedef struct {
  const wordlist *list;
  pipe_seat *seat;
  stream *input;
  uint64_t input_place;
  bytes lines; /* whole lines, from `next_place` on */
  uint64_t next_place;
  bool mid_line; /* the first of `lines` began earlier, and is to be passed over */

  uint64_t place;
  bytes word;
  byte_array decoded;
} word_reader;

/* Whether a line begins at a place shows in the byte before it. */
static inline uint64_t word_reader_lead_in(uint64_t place) {
  return place - (place > 0);
}

/* Starts at the first line that begins at or after `place`. A pipe is read through `seat`, which
 * stands at that place's lead-in. */
void word_reader_start(word_reader *reader, const wordlist *list, pipe_seat *seat, uint64_t place);

/* Sets `word` and `place`. It waits for a pipe for about `patience` milliseconds. */
lines_status word_reader_next(word_reader *reader, int patience, brine_error *error);

typedef struct {
  uint64_t stop; /* a place */
  uint32_t words;
  size_t word_size;
} copy_limits;

/* Several times faster, for words that go into a block as they are: adds some of those at hand to its text
 * and offsets, and moves `place` to the last. False if memory ran out. */
bool word_reader_copy(word_reader *reader, copy_limits most, guess_block *block);

/* Leaves the reader zeroed, as it must be before its first start. */
void word_reader_end(word_reader *reader);
