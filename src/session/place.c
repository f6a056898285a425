#include "session/place.h"

#include <inttypes.h>

static uint64_t with_texts(uint64_t code, const char *const *texts, size_t count) {
  for (size_t i = 0; i < count; i++)
    code = lookup_code(bytes_of(texts[i] ? texts[i] : ""), code);
  return code + 1;
}

/* Each command has its own, since one that ends removes the file. Progress inside is kept by hash and by the
 * guesses' own identity. */
char *session_default_path(const database *db, const brine_run_options *options) {
  const brine_guess_options *guesses = &options->guesses;
  const brine_strings lists[] = {guesses->wordlists,
                                 guesses->rules,
                                 guesses->masks,
                                 guesses->context,
                                 {guesses->charsets, COUNT_OF(guesses->charsets)},
                                 {&options->pepper_path, 1}};
  const unsigned numbers[] = {guesses->increment,  guesses->increment_min, guesses->increment_max,
                              guesses->min_length, guesses->max_length,    options->pepper_mode};
  uint64_t code = lookup_code((bytes){(const uint8_t *)numbers, sizeof numbers}, 0);
  for (size_t i = 0; i < db->hashes.count; i++)
    code = lookup_code(db->hashes.items[i].spec.digest, code);
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    code = with_texts(code, lists[i].items, lists[i].count);
  char *path;
  return asprintf(&path, "%s/%016" PRIx64 ".session", options->state_folder, code) < 0 ? nullptr : path;
}
