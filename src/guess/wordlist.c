#include "guess/wordlist.h"

#include "base/error.h"
#include "base/hex_word.h"
#include "base/lookup.h"
#include "base/number.h"
#include "guess/short_copy.h"

#include <sys/stat.h>

/* A larger file is known by its start, its size and its time of change: reading it all would keep
 * a short resumed run from advancing. */
#define MOST_TO_DIGEST (128 * MIB)

/* Skipping through compressed text pauses this often, so that the caller can be stopped. */
#define MOST_TO_SKIP (8 * MIB)

wordlist wordlist_of(bytes lines) {
  size_t count = 0;
  for (bytes rest = lines; rest.size > 0; count++)
    bytes_split(&rest, '\n');
  const double size = (double)lines.size;
  return (wordlist){
      .head = lines, .head_is_all = true, .size = size, .line_size = count ? size / (double)count : 1};
}

static bool read_head(wordlist *list, stream *input, size_t head_size, brine_error *error) {
  byte_array head = {};
  lines_status status = LINES_GOT;
  for (bytes lines; head.count < head_size && (status = lines_take(input, &lines, error)) == LINES_GOT;)
    if (!byte_array_append(&head, lines)) {
      free(head.items);
      return fail_memory(error);
    }
  *list = wordlist_of(byte_array_view(&head));
  list->head_memory = head;
  list->head_is_all = status == LINES_END;
  struct stat file;
  if (!list->head_is_all && stat(stream_name(input), &file) == 0)
    list->size = (double)file.st_size * stream_expansion(input);
  return status != LINES_FAILED;
}

bool wordlist_open(wordlist *list, const char *path, size_t head_size, brine_error *error) {
  *list = (wordlist){.size = -1, .line_size = -1};
  stream *input = stream_open(path, error);
  if (!input)
    return false;
  const bool is_file = stream_is_file(input), read = !is_file || read_head(list, input, head_size, error);
  list->path = strdup(stream_name(input));
  if (is_file)
    stream_close(input);
  else
    list->pipe = pipe_share(input);
  return read && ((list->path && (is_file || list->pipe)) || fail_memory(error));
}

void wordlist_close(wordlist *list) {
  pipe_close(list->pipe);
  free(list->head_memory.items);
  free(list->path);
}

static bool digest_file(FILE *file, uint64_t *code) {
  struct stat status;
  if (fstat(fileno(file), &status) != 0)
    return false;
  if ((uint64_t)status.st_size > MOST_TO_DIGEST) {
    const int64_t marks[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    *code = lookup_code((bytes){(const uint8_t *)marks, sizeof marks}, *code);
    return true;
  }
  uint8_t part[32 * KIB];
  while (!feof(file) && !ferror(file)) {
    const size_t size = fread(part, 1, sizeof part, file);
    if (size > 0)
      *code = lookup_code((bytes){part, size}, *code);
  }
  return !ferror(file);
}

bool wordlist_code(const wordlist *list, uint64_t *code) {
  if (list->pipe)
    return false;
  *code = lookup_code(list->head, 0);
  if (list->head_is_all)
    return true;
  FILE *file = fopen(list->path, "rbe");
  if (!file)
    return false;
  const bool ok = digest_file(file, code);
  fclose(file);
  return ok;
}

/* ---- Reading ---- */

void word_reader_start(word_reader *reader, const wordlist *list, pipe_seat *seat, uint64_t place) {
  word_reader_end(reader);
  *reader = (word_reader){
      .list = list, .seat = seat, .next_place = word_reader_lead_in(place), .mid_line = place > 0};
}

void word_reader_end(word_reader *reader) {
  stream_close(reader->input);
  free(reader->decoded.items);
  *reader = (word_reader){};
}

static lines_status read_file(word_reader *reader, brine_error *error) {
  if (!reader->input && !(reader->input = stream_open(reader->list->path, error)))
    return LINES_FAILED;
  const uint64_t pause = reader->input_place + MOST_TO_SKIP;
  while (reader->input_place < reader->next_place) {
    if (reader->input_place >= pause)
      return LINES_LATER;
    bytes ahead;
    if (!stream_peek(reader->input, 1, &ahead, error))
      return LINES_FAILED;
    if (ahead.size == 0)
      return LINES_END;
    uint64_t gap = reader->next_place - reader->input_place;
    if (!stream_jump(reader->input, gap))
      stream_skip(reader->input, gap = smaller(gap, ahead.size));
    reader->input_place += gap;
  }
  bytes lines;
  const lines_status status = lines_take(reader->input, &lines, error);
  if (status == LINES_GOT) {
    reader->lines = lines;
    reader->input_place += lines.size;
  }
  return status;
}

static lines_status refill(word_reader *reader, int patience, brine_error *error) {
  const wordlist *list = reader->list;
  if (list->pipe)
    return pipe_read(reader->seat, patience, &reader->lines, error);
  if (reader->next_place >= list->head.size)
    return list->head_is_all ? LINES_END : read_file(reader, error);
  reader->lines = bytes_after(list->head, reader->next_place);
  return LINES_GOT;
}

static bytes without_return(bytes line) {
  return (bytes){line.data, line.size - (line.size > 0 && line.data[line.size - 1] == '\r')};
}

static bool may_be_hex(bytes line) {
  return line.size > 0 && line.data[0] == '$';
}

lines_status word_reader_next(word_reader *reader, int patience, brine_error *error) {
  bytes line;
  for (bool skip = true; skip; reader->mid_line = false) {
    const lines_status status = reader->lines.size > 0 ? LINES_GOT : refill(reader, patience, error);
    if (status != LINES_GOT)
      return status;
    const size_t before = reader->lines.size;
    line = bytes_split(&reader->lines, '\n');
    reader->place = reader->next_place;
    reader->next_place += before - reader->lines.size;
    skip = reader->mid_line;
  }
  reader->word = without_return(line);
  if (may_be_hex(line)) {
    reader->decoded.count = 0;
    if (!hex_word_decode(reader->word, &reader->decoded))
      return lines_out_of_memory(error);
    reader->word = byte_array_view(&reader->decoded);
  }
  return LINES_GOT;
}

bool word_reader_copy(word_reader *reader, copy_limits most, guess_block *block) {
  if (reader->mid_line || reader->lines.size <= SHORT_COPY || most.stop <= reader->next_place)
    return true;
  /* No line that ends within this is too long for a guess, or near enough to the end for a copy to pass it.
   */
  const size_t size =
      smaller(smaller(reader->lines.size - SHORT_COPY, GUESS_MAX_SIZE), most.stop - reader->next_place);
  const size_t room = smaller(size, most.words);
  if (!array_reserve(&block->text, size + SHORT_COPY) || !array_reserve(&block->offsets, room))
    return false;

  const uint8_t *const start = reader->lines.data, *at = start, *last = nullptr;
  uint8_t *const text = block->text.items;
  uint32_t *const offsets = block->offsets.items + block->offsets.count;
  uint32_t count = 0, used = (uint32_t)block->text.count;
  for (const uint8_t *end; count < room && (end = memchr(at, '\n', size - (size_t)(at - start)));
       at = end + 1) {
    const bytes word = without_return((bytes){at, (size_t)(end - at)});
    if (may_be_hex(word) || word.size > most.word_size)
      break;
    short_copy(text + used, word.data, word.size);
    offsets[count++] = used += (uint32_t)word.size;
    last = at;
  }
  block->text.count = used;
  block->offsets.count += count;
  reader->place = last ? reader->next_place + (size_t)(last - start) : reader->place;
  reader->next_place += (size_t)(at - start);
  reader->lines = bytes_after(reader->lines, (size_t)(at - start));
  return true;
}
