/* Spellings of PBKDF2 and of SCRAM. */
#include "scheme/spelling.h"

/* The usual start: a decimal count and a salt, each with a separator after it. */
static void scan_count_and_salt(scan *in, uint8_t separator, const encoding *code) {
  scan_iterations(in, scan_field(in, separator), 10);
  scan_salt(in, scan_field(in, separator), code);
}

/* Splits decoded bytes into a salt and the key after it. */
static void split_salt_and_key(scan *in, bytes both, size_t salt_size) {
  in->hash.salt = bytes_first(both, salt_size);
  in->hash.digest = bytes_after(both, in->hash.salt.size);
}

/* A salt and a 32-byte key, encoded together, for a count that the string does not show. */
static void scan_packed(scan *in, const encoding *code, size_t salt_size, uint32_t iterations) {
  in->hash.iterations = iterations;
  scan_digest(in, scan_rest(in), code, salt_size + 32, salt_size + 32);
  split_salt_and_key(in, in->hash.digest, salt_size);
}

void parse_django_pbkdf2(scan *in) {
  scan_count_and_salt(in, '$', &as_text);
  scan_usual_digest(in, scan_rest(in), &as_base64);
}

void parse_werkzeug_pbkdf2(scan *in) {
  scan_count_and_salt(in, '$', &as_text);
  scan_usual_digest(in, scan_rest(in), &as_hex);
}

void parse_passlib_pbkdf2(scan *in) {
  scan_count_and_salt(in, '$', &as_dotted_base64);
  scan_usual_digest(in, scan_rest(in), &as_dotted_base64);
}

void parse_dovecot_pbkdf2(scan *in) {
  scan_salt(in, scan_field(in, '$'), &as_text);
  scan_iterations(in, scan_field(in, '$'), 10);
  scan_usual_digest(in, scan_rest(in), &as_hex);
}

void parse_p5k2(scan *in) {
  /* Dwayne Litzenberger's module has the same prefix, a 24-byte key with no padding, and another salt. */
  const bytes count = scan_field(in, '$'), salt = scan_field(in, '$');
  scan_support(in, in->rest.size != 32,
               "this is the $p5k2$ of Python's pbkdf2 module, which Brine cannot test");
  scan_iterations(in, count, 16);
  scan_salt(in, salt, &as_url_base64);
  scan_usual_digest(in, scan_rest(in), &as_url_base64);
}

void parse_atlassian(scan *in) {
  scan_packed(in, &as_base64, 16, 10000);
}

void parse_spring_pbkdf2(scan *in) {
  scan_packed(in, &as_hex, 8, 185000);
}

void parse_spring_pbkdf2_v58(scan *in) {
  scan_packed(in, &as_hex, 16, 310000);
}

/* GRUB's and John's; John also writes `$` for the dots. */
void parse_hex_pbkdf2(scan *in) {
  scan_count_and_salt(in, bytes_contain(in->rest, '$') ? '$' : '.', &as_hex);
  scan_digest(in, scan_rest(in), &as_hex, PBKDF2_LEAST_KEY, MAX_PART_SIZE);
}

void parse_hashcat_pbkdf2(scan *in) {
  scan_count_and_salt(in, ':', &as_base64);
  scan_digest(in, scan_rest(in), &as_base64, 12, MAX_PART_SIZE);
}

/* scrypt has the same prefix, but 11 characters of parameters before its first `$`. */
bool fits_mosquitto(bytes rest, const scheme *kind) {
  (void)kind;
  return bytes_contain(bytes_first(rest, 11), '$');
}

void parse_mosquitto(scan *in) {
  scan_count_and_salt(in, '$', &as_base64);
  scan_usual_digest(in, scan_rest(in), &as_base64);
}

void parse_cisco_type8(scan *in) {
  in->hash.iterations = 20000;
  scan_salt(in, scan_field(in, '$'), &as_text);
  scan_require(in, in->hash.salt.size == 14, "the salt must have 14 characters");
  scan_usual_digest(in, scan_rest(in), &as_crypt64);
}

/* The stored key alone decides a login. The server key is read first, only to check its form. */
static void scan_scram_keys(scan *in, uint8_t separator) {
  const bytes stored = scan_field(in, separator);
  scan_usual_digest(in, scan_rest(in), &as_base64);
  scan_usual_digest(in, stored, &as_base64);
}

void parse_postgres_scram(scan *in) {
  scan_iterations(in, scan_field(in, ':'), 10);
  scan_salt(in, scan_field(in, '$'), &as_base64);
  scan_scram_keys(in, ':');
}

void parse_dovecot_scram(scan *in) {
  scan_count_and_salt(in, ',', &as_base64);
  scan_scram_keys(in, ',');
}

/* Base64 of 49 bytes. The prefix, `A`, holds six of the first byte's eight zero bits. */
bool fits_aspnet_v2(bytes rest, const scheme *kind) {
  (void)kind;
  return rest.size == 67 && rest.data[0] >= 'A' && rest.data[0] <= 'P' && rest.data[65] == '=';
}

void parse_aspnet_v2(scan *in) {
  in->hash.iterations = 1000;
  scan_digest(in, in->whole, &as_base64, 49, 49);
  if (!in->fault)
    split_salt_and_key(in, bytes_after(in->hash.digest, 1), 16);
}

static uint32_t big_endian(const uint8_t *at) {
  return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

void parse_aspnet_v3(scan *in) {
  enum { HEADER_SIZE = 13, LEAST_KEY = 16 };
  static const scheme_id by_function[] = {SCHEME_PBKDF2_SHA1, SCHEME_PBKDF2_SHA256, SCHEME_PBKDF2_SHA512};

  scan_digest(in, in->whole, &as_base64, HEADER_SIZE + LEAST_KEY, MAX_PART_SIZE);
  if (in->fault)
    return;
  const bytes all = in->hash.digest;
  const uint32_t function = big_endian(all.data + 1), salt_size = big_endian(all.data + 9);
  if (scan_require(in, function < COUNT_OF(by_function), "the hash function's number must be 0, 1 or 2"))
    scan_choose(in, by_function[function]);
  scan_set_iterations(in, big_endian(all.data + 5));
  split_salt_and_key(in, bytes_after(all, HEADER_SIZE), salt_size);
  scan_require(in, in->hash.digest.size >= LEAST_KEY, "the digest is cut short");
}
