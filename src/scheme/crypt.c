/* The crypt(3) hashes that go to a library whole. Each parser takes only settings that libxcrypt computes and
 * writes back unchanged: it would refuse others, or never match them. */
#include "scheme/spelling.h"

/* Ends a hash: all before the digest becomes the setting. */
static void keep_setting(scan *in, bytes salt) {
  in->hash.salt = bytes_first(in->whole, in->whole.size - in->rest.size);
  in->hash.extra = salt;
}

void scan_crypt_digest(scan *in, bytes salt) {
  keep_setting(in, salt);
  const bytes digest = scan_rest(in);
  scan_digest_text(in, digest, &as_crypt64);
  if (in->fault)
    return;
  /* The last character holds what is left over of the last byte. */
  const unsigned used_bits = 6 - digest.size * 6 % 8;
  scan_require(in, encoding_digit(&as_crypt64, digest.data[digest.size - 1]) >> used_bits == 0,
               "the digest ends in a character that no hash can end in");
}

static bool library_takes(bytes salt) {
  for (size_t i = 0; i < salt.size; i++)
    if (salt.data[i] <= ' ' || salt.data[i] > '~' || strchr("!*:;\\", salt.data[i]))
      return false;
  return true;
}

static void scan_text_salt_and_digest(scan *in, size_t longest, const char *too_long) {
  const bytes salt = scan_decode(in, scan_field(in, '$'), &as_text, PART_SALT);
  scan_crypt_digest(in, salt);
  scan_require(in, salt.size <= longest, too_long);
  scan_support(in, in->hash.variant == CRYPT_APR1 || library_takes(salt),
               "libxcrypt refuses a character in this salt");
}

static bytes scan_crypt64_salt(scan *in) {
  const bytes salt = scan_field(in, '$');
  scan_check_alphabet(in, salt, &as_crypt64, PART_SALT);
  scan_require(in, salt.size <= 64, "the salt is longer than 64 characters");
  return salt;
}

static uint32_t scan_rounds(scan *in, uint32_t least, uint32_t most, const char *fault) {
  const bytes text = scan_field(in, '$');
  const uint32_t rounds = scan_number(in, text, 10, least, most, fault);
  scan_require(in, !bytes_start_with(text, "0"), "the rounds must not have a leading zero");
  return rounds;
}

static uint32_t scan_any_rounds(scan *in) {
  return scan_rounds(in, 1, MAX_ITERATIONS, "the rounds must be from 1 to 2,147,483,647");
}

void parse_md5crypt(scan *in) {
  in->hash.iterations = 1000;
  scan_text_salt_and_digest(in, 8, "the salt is longer than 8 characters");
}

void parse_shacrypt(scan *in) {
  in->hash.iterations = 5000;
  if (scan_skip(in, "rounds="))
    in->hash.iterations = scan_rounds(in, 1000, 999999999, "the rounds must be from 1,000 to 999,999,999");
  scan_text_salt_and_digest(in, 16, "the salt is longer than 16 characters");
}

void parse_sha1crypt(scan *in) {
  in->hash.iterations = scan_any_rounds(in);
  const bytes salt = scan_crypt64_salt(in);
  scan_require(in, salt.size > 0, "the salt is missing");
  scan_crypt_digest(in, salt);
}

/* The rounds as written come on top of 4,096. One or two `$` follow the salt, and the hashes differ. */
void parse_sunmd5(scan *in) {
  scan_require(in, scan_skip(in, "$") || scan_skip(in, ","), "a $ or a comma must follow $md5");
  in->hash.iterations = 4096 + (scan_skip(in, "rounds=") ? scan_any_rounds(in) : 0);
  const bytes salt = scan_crypt64_salt(in);
  scan_skip(in, "$");
  scan_crypt_digest(in, salt);
}

/* The library writes lower case. */
void parse_nt(scan *in) {
  keep_setting(in, bytes_of(""));
  const bytes digest = scan_rest(in);
  scan_digest_text(in, digest, &as_hex);
  uint8_t *lower = scan_room(in, digest.size);
  for (size_t i = 0; lower && i < digest.size; i++)
    lower[i] = digest.data[i] | 0x20;
  in->hash.digest.data = lower;
}
