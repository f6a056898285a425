/* The digest of a plan. Numbers go in as little-endian, so that a session can move between machines. */
#include "guess/plan.h"

#include <endian.h>
#include <xxhash.h>

/* To be raised whenever the same sources come to give other guesses or positions. */
#define SEQUENCE_VERSION 1

static void add_number(XXH3_state_t *state, uint64_t number) {
  number = htole64(number);
  XXH3_128bits_update(state, &number, sizeof number);
}

static void add_bytes(XXH3_state_t *state, bytes text) {
  add_number(state, text.size);
  XXH3_128bits_update(state, text.data, text.size);
}

static void add_rules(XXH3_state_t *state, const rule_set *rules) {
  add_number(state, rules->files.count);
  for (size_t i = 0; i < rules->files.count; i++) {
    const rule_file *file = &rules->files.items[i];
    add_bytes(state, (bytes){(const uint8_t *)file->steps.items, file->steps.count * sizeof(rule_step)});
  }
}

static void add_stage(XXH3_state_t *state, const stage *added, const stage *previous) {
  add_number(state, added->kind);
  add_number(state, added->how.first_rule);
  add_number(state, added->how.per_word);
  add_number(state, added->how.mask_count);
  for (const mask *each = added->how.masks; each && each < added->how.masks + added->how.mask_count; each++) {
    add_number(state, each->length);
    for (size_t i = 0; i < each->length; i++)
      add_bytes(state, each->sets[i]);
  }
  add_number(state, added->how.rules != nullptr);
  if (added->how.rules && (!previous || previous->how.rules != added->how.rules))
    add_rules(state, added->how.rules);
}

static bool add_plan(XXH3_state_t *state, const guess_plan *plan) {
  add_number(state, SEQUENCE_VERSION);
  add_number(state, plan->min_length);
  add_number(state, plan->max_length);
  for (size_t i = 0; i < plan->wordlists.count; i++) {
    uint64_t code;
    if (!wordlist_code(&plan->wordlists.items[i], &code))
      return false;
    add_number(state, code);
  }
  for (size_t i = 0; i < plan->stages.count; i++) {
    const stage *each = &plan->stages.items[i];
    add_stage(state, each, i > 0 ? each - 1 : nullptr);
    add_number(state, each->words ? (uint64_t)(each->words - plan->wordlists.items) : each->round);
  }
  return true;
}

bool guess_plan_identity(const guess_plan *plan, uint8_t identity[16]) {
  XXH3_state_t *state = XXH3_createState();
  const bool ok = state && XXH3_128bits_reset(state) == XXH_OK && add_plan(state, plan);
  if (ok) {
    XXH128_canonical_t digest;
    XXH128_canonicalFromHash(&digest, XXH3_128bits_digest(state));
    memcpy(identity, digest.digest, sizeof digest.digest);
  }
  XXH3_freeState(state);
  return ok;
}
