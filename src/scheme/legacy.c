/* Old, fast hashes that Brine names and grades, but does not test. */
#include "scheme/spelling.h"

void parse_phpass(scan *in) {
  const bytes cost = scan_take(in, 1);
  in->hash.iterations = crypt64_number(cost);
  scan_require(in, in->hash.iterations >= 7 && in->hash.iterations <= 30, "the cost must be from 7 to 30");
  scan_salt(in, scan_take(in, 8), &as_text);
  scan_digest_text(in, scan_rest(in), &as_crypt64);
}

void parse_ldap_digest(scan *in) {
  scan_usual_digest(in, scan_rest(in), &as_base64);
}

/* The salt follows the digest. */
void parse_ldap_salted(scan *in) {
  const size_t size = in->scheme->digest_size;
  scan_digest(in, scan_rest(in), &as_base64, size, MAX_PART_SIZE);
  const bytes both = in->hash.digest;
  in->hash.digest = bytes_first(both, size);
  in->hash.salt = bytes_after(both, in->hash.digest.size);
}

void parse_django_salted(scan *in) {
  scan_salt(in, scan_field(in, '$'), &as_text);
  parse_hex_digest(in);
}

bool fits_hex_digest(bytes rest, const scheme *kind) {
  return rest.size == 2 * (size_t)kind->digest_size && encoding_spells(&as_hex, rest);
}

void parse_hex_digest(scan *in) {
  scan_usual_digest(in, scan_rest(in), &as_hex);
}

/* Nothing of the password is kept. */
void parse_plaintext(scan *in) {
  (void)in;
}
