/* The steps before a hash, against OpenSSL and libidn. */
#include "unit.h"

#include "scheme/prepare.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <stringprep.h>

/* With something already in the array, since a step appends. */
static void assert_gives(const prepare_step *step, const hash_spec *hash, bytes password, bytes expected) {
  byte_array out = {};
  assert_true(array_push(&out, '>') && step->apply(hash, password, &out));
  if (!bytes_equal(bytes_after(byte_array_view(&out), 1), expected))
    fail_msg("%s of \"%.*s\" is not \"%.*s\"", step->name, (int)password.size, (const char *)password.data,
             (int)expected.size, (const char *)expected.data);
  free(out.items);
}

static void assert_gives_base64(const prepare_step *step, const hash_spec *hash, bytes password,
                                const uint8_t *digest, int size) {
  uint8_t text[100];
  assert_gives(step, hash, password, (bytes){text, (size_t)EVP_EncodeBlock(text, digest, size)});
}

static void prehashes_agree_with_openssl_at_every_length(void **state) {
  (void)state;
  static const char salt_text[] = "abcdefghijklmnopqrstuu";
  const hash_spec hash = {
      .salt = BYTES_LITERAL("\x71\xd7\x9f\x82\x18\xa3\x92\x59\xa7\xa2\x9a\xab\xb2\xdb\xaf\xc3")};
  uint64_t seed = 1;
  for (size_t size = 0; size < 300; size++) {
    uint8_t text[300], digest[EVP_MAX_MD_SIZE];
    random_fill(&seed, text, size);
    text[0] = text[size > 0 ? size - 1 : 0] = 'x';
    const bytes password = {text, size};

    EVP_Digest(text, size, digest, nullptr, EVP_sha256(), nullptr);
    char hex[65];
    for (size_t i = 0; i < 32; i++)
      sprintf(hex + 2 * i, "%02x", digest[i]);
    assert_gives(&django_sha256_step, &hash, password, bytes_of(hex));
    assert_gives_base64(&passlib_sha256_step, &hash, password, digest, 32);
    HMAC(EVP_sha256(), salt_text, 22, text, size, digest, nullptr);
    assert_gives_base64(&passlib_hmac_step, &hash, password, digest, 32);
    HMAC(EVP_sha384(), "wp-sha384", 9, text, size, digest, nullptr);
    assert_gives_base64(&wordpress_step, &hash, password, digest, 48);
  }
}

static void wordpress_trims_as_php_does(void **state) {
  (void)state;
  uint8_t digest[EVP_MAX_MD_SIZE];
  HMAC(EVP_sha384(), "wp-sha384", 9, (const uint8_t *)"\fa b", 4, digest, nullptr);
  assert_gives_base64(&wordpress_step, nullptr, (bytes)BYTES_LITERAL(" \t\0\fa b\v\r\n"), digest, 48);
}

static void saslprep_falls_back_as_postgres_does(void **state) {
  (void)state;
  static const char *const cases[][2] = {
      {"", ""},
      {"I\u00adX", "IX"},
      {"\u2168\u00a0\u00aa", "IX a"},
      {"e\u0301", "\u00e9"},
      {"\ufdfa\ufdfa",
       "\u0635\u0644\u0649 \u0627\u0644\u0644\u0647 \u0639\u0644\u064a\u0647 \u0648\u0633\u0644\u0645"
       "\u0635\u0644\u0649 \u0627\u0644\u0644\u0647 \u0639\u0644\u064a\u0647 \u0648\u0633\u0644\u0645"},
      {"a\u2135", "a\u05d0"},   /* mixed direction only once it is normalised */
      {"e\u0341", nullptr},     /* forbidden only until it is normalised */
      {"\U0002f868", "\u36fc"}, /* corrected after Unicode 3.2 */
      {"\u00ad", nullptr},      /* nothing would be left */
      {"\ufb01\a", nullptr},
      {"\ufb01\U0001f511", nullptr},
      {"\ufb01\xff", nullptr},
      {"\ufb01\xc3", nullptr},
      {"\ufb01\xed\xa0\x80", nullptr},
      {"\xe0\x82\xaa", nullptr},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_gives(&postgres_saslprep_step, nullptr, bytes_of(cases[i][0]),
                 bytes_of(cases[i][cases[i][1] ? 1 : 0]));
  const bytes with_nul = BYTES_LITERAL("\ufb01\0x");
  assert_gives(&postgres_saslprep_step, nullptr, with_nul, with_nul);
}

/* Each character after a letter that accents join to. */
static void the_short_cut_of_saslprep_skips_no_change(void **state) {
  (void)state;
  for (uint32_t character = 1; character < 0xd800; character++) {
    char text[8] = "e", expected[80];
    stringprep_unichar_to_utf8(character, text + 1);
    memcpy(expected, text, sizeof text);
    const bool changed =
        stringprep(expected, sizeof expected, STRINGPREP_NO_UNASSIGNED, stringprep_saslprep) == STRINGPREP_OK;
    /* The order of PostgreSQL's steps matters to these, as the test above shows. */
    const bool by_order =
        character == 0x340 || character == 0x341 || (character >= 0x2135 && character <= 0x2138);
    if (!by_order)
      assert_gives(&postgres_saslprep_step, nullptr, bytes_of(text), bytes_of(changed ? expected : text));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(prehashes_agree_with_openssl_at_every_length),
      cmocka_unit_test(wordpress_trims_as_php_does),
      cmocka_unit_test(saslprep_falls_back_as_postgres_does),
      cmocka_unit_test(the_short_cut_of_saslprep_skips_no_change),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
