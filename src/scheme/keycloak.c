/* Keycloak's credentials: two JSON texts, one with the salt and digest and one with the parameters. */
#include "scheme/spelling.h"

#include <jansson.h>

static json_t *load(scan *in, bytes text, const char *fault) {
  json_error_t error;
  json_t *value = json_loadb(text.data ? (const char *)text.data : "", text.size, 0, &error);
  /* Jansson leaves the text empty after some failed allocations. */
  if (!value && (!error.text[0] || json_error_code(&error) == json_error_out_of_memory))
    in->out_of_memory = true;
  scan_require(in, json_is_object(value), fault);
  return value;
}

/* Empty for anything but a string. */
static bytes text_of(const json_t *value) {
  return bytes_of(json_is_string(value) ? json_string_value(value) : "");
}

/* Each is a list of one string. */
static bytes extra_parameter(const json_t *settings, const char *name) {
  return text_of(json_array_get(json_object_get(json_object_get(settings, "additionalParameters"), name), 0));
}

static scheme_id scheme_of(const json_t *settings) {
  static const struct {
    const char *algorithm, *type;
    scheme_id scheme;
  } known[] = {
      {"pbkdf2", "", SCHEME_PBKDF2_SHA1},
      {"pbkdf2-sha256", "", SCHEME_PBKDF2_SHA256},
      {"pbkdf2-sha512", "", SCHEME_PBKDF2_SHA512},
      {"argon2", "d", SCHEME_ARGON2D},
      {"argon2", "i", SCHEME_ARGON2I},
      {"argon2", "id", SCHEME_ARGON2ID},
      {"bcrypt", "", SCHEME_BCRYPT},
  };
  const bytes algorithm = text_of(json_object_get(settings, "algorithm")),
              type = extra_parameter(settings, "type");
  for (size_t i = 0; i < COUNT_OF(known); i++)
    if (bytes_equal(algorithm, bytes_of(known[i].algorithm)) && bytes_equal(type, bytes_of(known[i].type)))
      return known[i].scheme;
  return SCHEME_NONE;
}

static void scan_argon2(scan *in, const json_t *settings, bytes salt, bytes tag) {
  const bytes version = extra_parameter(settings, "version");
  in->hash.version = bytes_equal(version, bytes_of("1.0")) ? 16 : 19;
  scan_require(in, in->hash.version == 16 || bytes_equal(version, bytes_of("1.3")),
               "the Argon2 version must be 1.0 or 1.3");
  scan_argon2_memory(in, extra_parameter(settings, "memory"), extra_parameter(settings, "parallelism"));
  scan_argon2_salt_and_tag(in, salt, tag);
  const uint32_t size = (uint32_t)in->hash.digest.size;
  scan_number(in, extra_parameter(settings, "hashLength"), 10, size, size,
              "hashLength is not the digest's length");
}

static void scan_credential(scan *in, const json_t *secret, const json_t *settings) {
  const scheme_id kind = scheme_of(settings);
  if (!scan_support(in, kind != SCHEME_NONE, "credentialData names an algorithm that Brine does not know"))
    return;
  scan_choose(in, kind);

  const bytes digest = text_of(json_object_get(secret, "value"));
  if (kind == SCHEME_BCRYPT) { /* a widely used extension */
    in->rest = digest;
    parse_inner_bcrypt(in);
    return;
  }
  const json_t *salt = json_object_get(secret, "salt");
  scan_require(in, json_is_string(salt), "the salt is missing");
  scan_set_iterations(in, json_integer_value(json_object_get(settings, "hashIterations")));
  if (in->hash.algorithm == ALGORITHM_ARGON2) {
    scan_argon2(in, settings, text_of(salt), digest);
  } else {
    scan_salt(in, text_of(salt), &as_base64);
    scan_digest(in, digest, &as_base64, PBKDF2_LEAST_KEY, MAX_PART_SIZE);
  }
}

void parse_keycloak(scan *in, bytes secret_data, bytes credential_data) {
  json_t *secret = load(in, secret_data, "secretData is not a JSON object");
  json_t *settings = load(in, credential_data, "credentialData is not a JSON object");
  scan_credential(in, secret, settings);
  json_decref(secret);
  json_decref(settings);
}
