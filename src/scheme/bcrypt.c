/* Spellings of bcrypt. */
#include "scheme/spelling.h"

#define SALT_CHARACTERS 22

/* What stands between `$2` and the cost. */
static void scan_revision(scan *in, bytes letter) {
  const uint8_t revision = letter.size == 1 ? letter.data[0] : 0;
  if (letter.size == 0)
    in->hash.variant = BCRYPT_2;
  else if (revision == 'a')
    in->hash.variant = BCRYPT_2A;
  else if (revision == 'x')
    in->hash.variant = BCRYPT_2X;
  else
    scan_require(in, revision == 'b' || revision == 'y', "the bcrypt revision must be 2, 2a, 2b, 2x or 2y");
}

static void scan_cost(scan *in, bytes text) {
  in->hash.iterations = scan_number(in, text, 10, 4, 31, "the bcrypt cost must be from 04 to 31");
}

static void scan_salt_and_digest(scan *in, bytes salt, bytes digest) {
  scan_require(in, salt.size == SALT_CHARACTERS, "the salt must have 22 characters");
  scan_salt(in, salt, &as_bcrypt64);
  scan_usual_digest(in, digest, &as_bcrypt64);
}

/* Not a price such as $25. */
bool fits_bcrypt(bytes rest, const scheme *kind) {
  (void)kind;
  return bytes_contain(bytes_first(rest, 2), '$');
}

void parse_bcrypt(scan *in) {
  scan_revision(in, scan_field(in, '$'));
  const bytes cost = scan_field(in, '$');
  scan_require(in, cost.size == 2, "the bcrypt cost must have two digits");
  scan_cost(in, cost);
  const bytes salt = scan_take(in, SALT_CHARACTERS);
  scan_salt_and_digest(in, salt, scan_rest(in));
}

void parse_inner_bcrypt(scan *in) {
  scan_require(in, scan_skip(in, "$2"), "a bcrypt hash must follow the prefix");
  parse_bcrypt(in);
}

/* From the revision on; `cost_label` stands before the cost. */
static void scan_passlib(scan *in, const char *cost_label) {
  scan_require(in, scan_skip(in, "2"), "the bcrypt revision is missing");
  scan_revision(in, scan_field(in, ','));
  scan_require(in, scan_skip(in, cost_label), "the bcrypt cost is missing");
  scan_cost(in, scan_field(in, '$'));
  const bytes salt = scan_field(in, '$');
  scan_salt_and_digest(in, salt, scan_rest(in));
}

void parse_passlib_bcrypt_v1(scan *in) {
  scan_passlib(in, "");
}

void parse_passlib_bcrypt_v2(scan *in) {
  scan_require(in, scan_skip(in, "t="), "the bcrypt revision is missing");
  scan_passlib(in, "r=");
}
