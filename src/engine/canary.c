/* Accounts whose passwords the user knows. If one does not fit, a pepper or a field is wrong, and
 * every hash would seem to survive. */
#include "base/error.h"
#include "base/hex_word.h"
#include "engine/claims.h"
#include "input/stream.h"

typedef struct {
  const char *path;
  size_t line, count;
  byte_array password;
} canary_file;

static bool add_canary(run *r, canary_file *file, bytes line, brine_error *error) {
  const bytes name = bytes_split(&line, ':');
  if (!line.data)
    return fail(error, "%s:%zu: a canary is written as account:password", file->path, file->line);
  file->password.count = 0;
  if (!hex_word_decode(line, &file->password))
    return fail_memory(error);

  const size_t before = file->count;
  for (size_t i = 0; i < r->db->accounts.count; i++) {
    const account *entry = &r->db->accounts.items[i];
    if (!entry->name || !bytes_equal(bytes_of(entry->name), name) || entry->verdict != BRINE_UNTESTED)
      continue;
    if (!hits_add_claim(r, HIT_CANARY, entry->hash, byte_array_view(&file->password), entry->name))
      return fail_memory(error);
    file->count++;
  }
  /* The name is not repeated: the line may be a bare password with a colon in it. */
  return file->count > before ||
         fail(error, "%s:%zu: no account of that name has a hash that can be tested", file->path, file->line);
}

bool canaries_read(run *r, const char *path, brine_error *error) {
  stream *input = stream_open(path, error);
  if (!input)
    return false;
  canary_file file = {.path = path};
  bytes line;
  stream_status status = STREAM_GOT;
  bool added = true;
  while (added && (status = stream_line(input, &line, error)) == STREAM_GOT) {
    file.line++;
    added = line.size == 0 || add_canary(r, &file, line, error);
  }
  stream_close(input);
  free(file.password.items);
  return added && status == STREAM_END && (file.count > 0 || fail(error, "%s: it names no canary", path));
}
