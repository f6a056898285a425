#include "guess/built_in.h"

#include "base/error.h"

extern const char guess_passwords[];
extern const size_t guess_passwords_size;

struct built_in {
  brine_strings context;
};

bytes common_passwords(void) {
  return (bytes){(const uint8_t *)guess_passwords, guess_passwords_size};
}

bool built_in_open(guess_plan *plan, brine_strings context, brine_error *error) {
  (void)context;
  plan->built_in = calloc(1, sizeof *plan->built_in);
  if (!plan->built_in || !array_push(&plan->wordlists, wordlist_of(common_passwords())))
    return fail_memory(error);
  stage added = {.kind = STAGE_WORDS, .origin = BRINE_ORIGIN_COMMON, .words = plan->wordlists.items};
  recipe_make(&added.how, NULL, NULL, 0);
  return plan_add_stage(plan, added) || fail_memory(error);
}

void built_in_close(struct built_in *sources) {
  free(sources);
}
