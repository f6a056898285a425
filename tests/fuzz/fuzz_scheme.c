/* Any bytes as a password field: alone, split at tabs into Keycloak's and Gitea's parts, and written over
 * a listed example, so that every spelling is reached without a seed of its own. */
#include "fuzz.h"

#include "../unit/scheme_laws.h"
#include "scheme/spelling.h"

static void check(password_field field) {
  arena scratch = {};
  const char *law = broken_law(&field, &scratch);
  if (law)
    fprintf(stderr, "broken: %s\n", law);
  require(!law);
  arena_free(&scratch);
}

static void check_over_example(const char *example, size_t at, bytes patch) {
  const size_t size = strlen(example);
  uint8_t *text = malloc(size);
  require(text);
  for (size_t i = 0; i < size; i++)
    text[i] = i >= at && i - at < patch.size ? patch.data[i - at] : (uint8_t)example[i];
  check((password_field){FORM_TEXT, {{text, size}}});
  free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const bytes all = {data, size};
  bytes rest = all;
  const bytes first = bytes_split(&rest, '\t'), second = bytes_split(&rest, '\t');
  check((password_field){FORM_TEXT, {all}});
  check((password_field){FORM_KEYCLOAK, {first, second}});
  check((password_field){FORM_GITEA, {first, second, rest}});
  if (size >= 2)
    check_over_example(spellings[data[0] % spelling_count].example, data[1], bytes_after(all, 2));
  return 0;
}
