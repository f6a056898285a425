/* Gitea's and Forgejo's three columns: a digest in hex, a salt, and a method such as `pbkdf2$50000$50`. */
#include "scheme/spelling.h"

/* True if the method is `name`. Leaves its numbers to read: the defaults, where it has none. */
static bool scan_method(scan *in, bytes method, const char *name, const char *defaults) {
  if (!bytes_equal(bytes_split(&method, '$'), bytes_of(name)))
    return false;
  in->rest = method.size > 0 ? method : bytes_of(defaults);
  return true;
}

/* Old releases made ten letters and used them as they are. */
static const encoding *salt_encoding(bytes salt) {
  return salt.size == 10 ? &as_text : &as_hex;
}

/* The method's last number is the digest's size. */
static void scan_salt_and_digest(scan *in, bytes salt, bytes digest) {
  const uint32_t size = scan_number(in, scan_rest(in), 10, PBKDF2_LEAST_KEY, MAX_PART_SIZE,
                                    "the key length must be from 8 to 1,024");
  scan_require(in, salt.size > 0, "the salt is missing");
  scan_salt(in, salt, salt_encoding(salt));
  scan_digest(in, digest, &as_hex, size, size);
}

void parse_gitea(scan *in, bytes digest, bytes salt, bytes method) {
  if (method.size == 0)
    method = bytes_of("pbkdf2"); /* the only one before the column existed */

  if (scan_method(in, method, "pbkdf2", "10000$50")) {
    scan_choose(in, SCHEME_PBKDF2_SHA256);
    scan_iterations(in, scan_field(in, '$'), 10);
    scan_salt_and_digest(in, salt, digest);
  } else if (scan_method(in, method, "argon2", "2$65536$8$50")) {
    scan_choose(in, SCHEME_ARGON2ID);
    in->hash.version = 19;
    scan_iterations(in, scan_field(in, '$'), 10);
    const bytes m = scan_field(in, '$'), p = scan_field(in, '$');
    scan_argon2_memory(in, m, p);
    scan_salt_and_digest(in, salt, digest);
    scan_argon2_salt_size(in);
  } else if (scan_method(in, method, "scrypt", "65536$16$2$50")) {
    scan_choose(in, SCHEME_SCRYPT);
    in->hash.algorithm = ALGORITHM_NONE;
    const bytes n = scan_field(in, '$'), r = scan_field(in, '$'), p = scan_field(in, '$');
    scan_scrypt_costs(in, n, r, p);
    scan_salt_and_digest(in, salt, digest);
  } else if (scan_method(in, method, "bcrypt", "")) {
    scan_choose(in, SCHEME_BCRYPT);
    in->rest = scan_decode(in, digest, &as_hex, PART_DIGEST);
    parse_inner_bcrypt(in);
  } else {
    scan_support(in, false, "passwd_hash_algo names a method that Brine does not know");
  }
}
