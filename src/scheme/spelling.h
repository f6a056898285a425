/* The table of spellings, and the parsers that its rows name. */
#pragma once

#include "scheme/scan.h"

typedef struct {
  /* One in braces matches in any letter case, as LDAP's and Dovecot's do. */
  const char *prefix;
  scheme_id scheme;
  /* Reads what follows the prefix. NULL for a label, which another spelling follows. */
  void (*parse)(scan *in);
  const char *description, *example;

  /* Where the prefix is shared, short or empty: whether this is the row for what follows it. */
  bool (*fits)(bytes rest, const scheme *kind);
  const prepare_step *prepare;
  bool only_named; /* we can test the scheme, but not in this spelling */
  field_form form;
} spelling;

/* The first row that fits a text is taken. */
extern const spelling spellings[];
extern const size_t spelling_count;

/* bcrypt.c */
void parse_bcrypt(scan *in);
void parse_inner_bcrypt(scan *in); /* from its `$2` on */
void parse_passlib_bcrypt_v1(scan *in);
void parse_passlib_bcrypt_v2(scan *in);
bool fits_bcrypt(bytes rest, const scheme *kind);

/* argon2.c */
void parse_argon2(scan *in);
void scan_argon2_memory(scan *in, bytes m, bytes p);
void scan_argon2_salt_size(scan *in);
void scan_argon2_salt_and_tag(scan *in, bytes salt, bytes tag); /* both in Base64 */

/* pbkdf2.c */
#define PBKDF2_LEAST_KEY 8 /* a shorter one would match wrong passwords */
void parse_django_pbkdf2(scan *in);
void parse_werkzeug_pbkdf2(scan *in);
void parse_passlib_pbkdf2(scan *in);
void parse_dovecot_pbkdf2(scan *in);
void parse_p5k2(scan *in);
void parse_atlassian(scan *in);
void parse_hex_pbkdf2(scan *in);
void parse_mosquitto(scan *in);
void parse_cisco_type8(scan *in);
void parse_postgres_scram(scan *in);
void parse_dovecot_scram(scan *in);
void parse_aspnet_v2(scan *in);
void parse_aspnet_v3(scan *in);
void parse_spring_pbkdf2(scan *in);
void parse_spring_pbkdf2_v58(scan *in);
void parse_hashcat_pbkdf2(scan *in);
bool fits_mosquitto(bytes rest, const scheme *kind);
bool fits_aspnet_v2(bytes rest, const scheme *kind);

/* des.c */
void parse_des(scan *in);
void parse_bsdi(scan *in);
bool fits_des(bytes rest, const scheme *kind);
bool fits_bsdi(bytes rest, const scheme *kind);
bytes without_ageing(bytes field);

/* crypt.c */
void parse_md5crypt(scan *in);
void parse_shacrypt(scan *in);
void parse_sha1crypt(scan *in);
void parse_sunmd5(scan *in);
void parse_nt(scan *in);
void scan_crypt_digest(scan *in, bytes salt);

/* scrypt.c */
void parse_yescrypt(scan *in);
void parse_scrypt(scan *in);
void parse_werkzeug_scrypt(scan *in);
void parse_django_scrypt(scan *in);
void parse_phc_scrypt(scan *in);
void scan_scrypt_costs(scan *in, bytes n, bytes r, bytes p);

/* legacy.c */
void parse_phpass(scan *in);
void parse_ldap_digest(scan *in);
void parse_ldap_salted(scan *in);
void parse_django_salted(scan *in);
void parse_hex_digest(scan *in);
void parse_plaintext(scan *in);
bool fits_hex_digest(bytes rest, const scheme *kind);

/* keycloak.c and gitea.c: `in` starts on nothing. */
void parse_keycloak(scan *in, bytes secret_data, bytes credential_data);
void parse_gitea(scan *in, bytes digest, bytes salt, bytes method);
