/* Argon2's PHC string, and the bounds of RFC 9106 for every spelling of it. */
#include "scheme/spelling.h"

void scan_argon2_memory(scan *in, bytes m, bytes p) {
  hash_spec *hash = &in->hash;
  hash->memory_kib =
      scan_number(in, m, 10, 8, MAX_MEMORY_KIB, "Argon2's m must be from 8 to 1,073,741,824 (KiB)");
  hash->lanes = scan_number(in, p, 10, 1, 0xffffff, "Argon2's p must be from 1 to 16,777,215");
  scan_require(in, hash->memory_kib >= 8 * hash->lanes, "Argon2's m must be at least 8 times its p");
}

void scan_argon2_salt_size(scan *in) {
  scan_require(in, in->hash.salt.size >= 8, "an Argon2 salt must have at least 8 bytes");
}

void scan_argon2_salt_and_tag(scan *in, bytes salt, bytes tag) {
  scan_salt(in, salt, &as_base64);
  scan_digest(in, tag, &as_base64, 4, MAX_PART_SIZE);
  scan_argon2_salt_size(in);
}

static void scan_version(scan *in) {
  static const char fault[] = "the Argon2 version must be 16 or 19";
  in->hash.version =
      scan_skip(in, "v=") ? (uint8_t)scan_number(in, scan_field(in, '$'), 10, 16, 19, fault) : 16;
  scan_require(in, in->hash.version == 16 || in->hash.version == 19, fault);
}

void parse_argon2(scan *in) {
  /* `keyid` only names a secret, which the user gives as a pepper. */
  enum { M, T, P, DATA, KEY_ID, NAME_COUNT };
  static const char *const names[NAME_COUNT] = {"m=", "t=", "p=", "data=", "keyid="};
  bytes values[NAME_COUNT] = {};

  scan_version(in);
  for (bytes list = scan_field(in, '$'); list.data;) {
    const bytes item = bytes_split(&list, ',');
    size_t name = 0;
    while (name < NAME_COUNT && !bytes_start_with(item, names[name]))
      name++;
    if (name == NAME_COUNT) {
      scan_require(in, false, "Argon2's parameters must be m, t and p, and may include data and keyid");
      return;
    }
    scan_require(in, !values[name].data, "an Argon2 parameter is given twice");
    values[name] = bytes_after(item, strlen(names[name]));
  }
  scan_require(in, values[M].data && values[T].data && values[P].data,
               "one of Argon2's m, t and p is missing");
  scan_argon2_memory(in, values[M], values[P]);
  in->hash.iterations =
      scan_number(in, values[T], 10, 1, MAX_ITERATIONS, "Argon2's t must be from 1 to 2,147,483,647");
  in->hash.extra = scan_decode(in, values[DATA], &as_base64, PART_DATA);
  const bytes salt = scan_field(in, '$');
  scan_argon2_salt_and_tag(in, salt, scan_rest(in));
}
