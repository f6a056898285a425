/* An application's secret, joined to each guess or given to Argon2. */
#include "base/error.h"
#include "base/hex_word.h"
#include "engine/engine.h"
#include "input/stream.h"

#include <argon2.h>

#define MOST_PEPPER 4096

bool pepper_read(pepper *into, const char *path, brine_pepper_mode mode, brine_error *error) {
  stream *input = stream_open(path, error);
  if (!input)
    return false;
  bytes line;
  stream_status status;
  size_t lines = 0;
  bool kept = true;
  while ((status = stream_line(input, &line, error)) == STREAM_GOT && kept && lines < 2) {
    lines += line.size > 0;
    kept = hex_word_decode(line, &into->text);
  }
  stream_close(input);
  if (status == STREAM_FAILED || (!kept && !fail_memory(error)))
    return false;
  if (lines != 1 || into->text.count > MOST_PEPPER)
    return fail(error, "%s: a pepper file holds one line of 1 to %d bytes; write other bytes as $HEX[...]",
                path, MOST_PEPPER);

  into->before = mode == BRINE_PEPPER_PREPEND ? into->text.count : 0;
  into->after = mode == BRINE_PEPPER_APPEND ? into->text.count : 0;
  if (mode == BRINE_PEPPER_ARGON2_SECRET)
    into->secret = byte_array_view(&into->text);
  return true;
}

/* Slowly, since a session stores the result and must not give the pepper away. */
bool pepper_mix(const pepper *spice, uint8_t id[PLAN_ID_SIZE]) {
  uint8_t salt[PLAN_ID_SIZE + 1];
  memcpy(salt, id, PLAN_ID_SIZE);
  salt[PLAN_ID_SIZE] = spice->before ? 'p' : spice->after ? 'a' : 's';
  return spice->text.count == 0 || argon2id_hash_raw(2, 19 * 1024, 1, spice->text.items, spice->text.count,
                                                     salt, sizeof salt, id, PLAN_ID_SIZE) == ARGON2_OK;
}

bool pepper_apply(const pepper *spice, bytes guess, byte_array *out) {
  const bytes text = byte_array_view(&spice->text);
  return byte_array_append(out, bytes_first(text, spice->before)) && byte_array_append(out, guess) &&
         byte_array_append(out, bytes_first(text, spice->after));
}

guess_block *pepper_block(const pepper *spice, guess_block *block) {
  if (spice->before + spice->after == 0)
    return block;
  byte_array text = {};
  bool kept = true;
  uint32_t start = 0;
  for (uint32_t i = 0; kept && i < block->count; i++) {
    const uint32_t end = block->offsets.items[i + 1];
    kept = pepper_apply(spice, (bytes){byte_array_view(&block->text).data + start, end - start}, &text) &&
           text.count <= UINT32_MAX;
    block->offsets.items[i + 1] = (uint32_t)text.count;
    start = end;
  }
  free(block->text.items);
  block->text = text;
  if (kept)
    return block;
  guess_block_release(block);
  return nullptr;
}
