/* SASLprep (RFC 4013) as PostgreSQL applies it. A password that it refuses is used as it is. */
#include "scheme/prepare.h"

#include <stringprep.h>
#include <uninorm.h>

/* Characters that SASLprep neither maps, decomposes nor joins to the one before. Text of only these comes out
 * as it went in, whether it is refused or not. */
static bool is_inert(uint32_t character) {
  static const uint32_t ranges[][2] = {
      {0x0000, 0x007f},                                     /* ASCII */
      {0x00c0, 0x0131},                                     /* most accented Latin letters, */
      {0x0141, 0x0148}, {0x014a, 0x017e}, {0x0391, 0x03ce}, /* Greek */
      {0x0400, 0x0481},                                     /* Cyrillic */
      {0x3041, 0x3096},                                     /* kana */
      {0x30a1, 0x30fe}, {0x4e00, 0x9fff},                   /* Han */
      {0xac00, 0xd7a3},                                     /* Hangul syllables */
  };
  for (size_t i = 0; i < COUNT_OF(ranges); i++)
    if (character <= ranges[i][1])
      return character >= ranges[i][0];
  return false;
}

/* Spares nearly all guesses the library. It need not check the UTF-8: bad text stays as it is anyway. */
static bool stays_the_same(bytes text) {
  for (size_t i = 0; i < text.size;) {
    uint32_t character = text.data[i++];
    if (character < 0x80)
      continue;
    const unsigned more = character < 0xe0 ? 1 : 2;
    if (character >= 0xf0)
      return false;
    if (character < 0xc2 || text.size - i < more)
      return true;
    character &= 0x3fU >> more;
    for (unsigned j = 0; j < more; j++)
      character = character << 6 | (text.data[i++] & 0x3f);
    if (!is_inert(character))
      return false;
  }
  return true;
}

/* All of SASLprep but NFKC. These steps never lengthen the text. */
static int map_and_check(char *text, size_t room) {
  /* NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): libidn ends a profile with a zero */
  Stringprep_profile steps[32] = {};
  size_t count = 0;
  for (const Stringprep_profile *step = stringprep_saslprep; step->operation && count < COUNT_OF(steps) - 1;
       step++)
    if (step->operation != STRINGPREP_NFKC)
      steps[count++] = *step;
  return stringprep(text, room, STRINGPREP_NO_UNASSIGNED, steps);
}

static bool append_normalised(byte_array *out, bytes text) {
  size_t size = 0;
  uint8_t *normal = u8_normalize(UNINORM_NFKC, text.data, text.size, nullptr, &size);
  const bool appended = normal && byte_array_append(out, (bytes){normal, size});
  free(normal);
  return appended;
}

/* Unlike the RFC and libidn, PostgreSQL normalises after its checks, and by today's Unicode. */
static bool saslprep(const hash_spec *hash, bytes password, byte_array *out) {
  (void)hash;
  if (stays_the_same(password) || bytes_contain(password, '\0'))
    return byte_array_append(out, password);

  char *text = strndup((const char *)password.data, password.size);
  const int status = text ? map_and_check(text, password.size + 1) : STRINGPREP_MALLOC_ERROR;
  const bool appended = status == STRINGPREP_OK && text[0]
                            ? append_normalised(out, bytes_of(text))
                            : status != STRINGPREP_MALLOC_ERROR && byte_array_append(out, password);
  free(text);
  return appended;
}

const prepare_step postgres_saslprep_step = {"saslprep", saslprep};
