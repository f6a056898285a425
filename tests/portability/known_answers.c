/* Runs the real parsers, host code and kernels on hashes whose passwords are known, with no outside
 * library, so that it can be built for any processor.
 *
 *   known_answers DEVICE GUESSES < lines of "HASH PASSWORD_IN_HEX"
 *
 * The password is the last of so many guesses, and must already have had any pre-hash. Each line of the
 * output is "found", "missed" or "false-match". */
#include "algorithm/algorithm.h"
#include "base/error.h"
#include "device/device.h"
#include "scheme/scheme.h"

static bool add_guesses(guess_block *block, uint32_t count, const char *hex) {
  bool added = true;
  for (uint32_t i = 0; added && i + 1 < count; i++) {
    char wrong[24];
    snprintf(wrong, sizeof wrong, "%u-wrong", i);
    added = guess_block_add(block, bytes_of(wrong));
  }
  byte_array password = {};
  for (; added && hex[0] && hex[1]; hex += 2)
    added = array_push(&password, (uint8_t)strtoul((char[]){hex[0], hex[1], '\0'}, nullptr, 16));
  added = added && guess_block_add(block, byte_array_view(&password));
  free(password.items);
  return added;
}

static const char *verdict_of(const batch *work, uint32_t guesses) {
  for (size_t i = 0; i < work->matches.count; i++)
    if (work->matches.items[i].pair.guess != guesses - 1)
      return "false-match";
  return work->matches.count > 0 ? "found" : "missed";
}

static bool try_hash(queue *line, const hash_spec *hash, uint32_t guesses, const char *hex,
                     brine_error *error) {
  const uint64_t mark = digest_mark(hash->digest);
  const target wanted = {.hash = hash, .marks = &mark, .mark_count = 1};
  guess_block *block = guess_block_new(BRINE_ORIGIN_WORDLIST);
  batch work = {};
  if (!block || !add_guesses(block, guesses, hex) ||
      !array_push(&work.spans, (span){.target = &wanted, .block = block, .count = guesses})) {
    guess_block_release(block);
    return fail_memory(error);
  }
  queue_begin(line, 0);
  const bool ran = algorithm_of(hash)->run(&work, line);
  *error = queue_end(line).failure;
  if (ran)
    puts(verdict_of(&work, guesses));
  batch_free(&work);
  return ran;
}

static bool try_lines(queue *line, uint32_t guesses, brine_error *error) {
  arena scratch = {};
  char *text = nullptr;
  bool working = true;
  for (size_t room = 0; working && getline(&text, &room, stdin) > 0;) {
    bytes hex = bytes_of(text);
    const password_field field = {.parts = {bytes_split(&hex, ' ')}};
    parsed_field parsed;
    working = (hex.data && scheme_parse(&field, &scratch, &parsed) && parsed.kind == FIELD_HASH) ||
              fail(error, "cannot read %s", text);
    parsed.hash.prepare = nullptr;
    working = working && try_hash(line, &parsed.hash, guesses, (const char *)hex.data, error);
  }
  free(text);
  arena_free(&scratch);
  return working;
}

int main(int argc, char **argv) {
  brine_error error = {"usage: known_answers DEVICE GUESSES"};
  device_choice choice = {};
  queue *line = nullptr;
  if (argc == 3 && devices_choose(argv[1], 1, false, &choice, &error))
    line = queue_open(choice.devices.items[choice.devices.count - 1], &error);
  const bool done = line && try_lines(line, (uint32_t)strtoul(argv[2], nullptr, 10), &error);
  if (!done)
    fprintf(stderr, "%s\n", error.message);
  queue_close(line);
  device_list_free(&choice.devices);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
