/* PBKDF2 and SCRAM's stored key, by OpenSSL. */
#include "algorithm/pbkdf2_reference.h"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/kdf.h>

static const EVP_MD *digest_of(const hash_spec *hash) {
  if (hash->algorithm == ALGORITHM_PBKDF2_SHA1)
    return EVP_sha1();
  return hash->algorithm == ALGORITHM_PBKDF2_SHA256 ? EVP_sha256() : EVP_sha512();
}

/* OpenSSL takes a null pointer for a missing parameter, not an empty one. */
static OSSL_PARAM bytes_parameter(const char *name, bytes value) {
  return OSSL_PARAM_construct_octet_string(name, value.size > 0 ? (void *)value.data : (void *)"",
                                           value.size);
}

/* Not PKCS5_PBKDF2_HMAC, whose count of iterations is an int. */
static bool derive_key(const hash_spec *hash, bytes password, uint8_t *key, size_t size) {
  uint32_t iterations = hash->iterations;
  int allow_weak = 1;
  const OSSL_PARAM parameters[] = {
      OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, (char *)EVP_MD_get0_name(digest_of(hash)), 0),
      OSSL_PARAM_construct_int(OSSL_KDF_PARAM_PKCS5, &allow_weak),
      OSSL_PARAM_construct_uint32(OSSL_KDF_PARAM_ITER, &iterations),
      bytes_parameter(OSSL_KDF_PARAM_PASSWORD, password),
      bytes_parameter(OSSL_KDF_PARAM_SALT, hash->salt),
      OSSL_PARAM_construct_end()};
  EVP_KDF *function = EVP_KDF_fetch(NULL, OSSL_KDF_NAME_PBKDF2, NULL);
  EVP_KDF_CTX *context = EVP_KDF_CTX_new(function);
  const bool derived = context && EVP_KDF_derive(context, key, size, parameters) == 1;
  EVP_KDF_CTX_free(context);
  EVP_KDF_free(function);
  return derived;
}

bool pbkdf2_reference(const hash_spec *hash, attempt input, uint8_t *digest) {
  if (hash->variant != PBKDF2_SCRAM)
    return derive_key(hash, input.password, digest, hash->digest.size);

  const EVP_MD *function = digest_of(hash);
  const int size = EVP_MD_get_size(function);
  const bytes label = bytes_of("Client Key");
  uint8_t key[EVP_MAX_MD_SIZE], client_key[EVP_MAX_MD_SIZE];
  return hash->digest.size == (size_t)size && derive_key(hash, input.password, key, (size_t)size) &&
         HMAC(function, key, size, label.data, label.size, client_key, NULL) &&
         EVP_Digest(client_key, (size_t)size, digest, NULL, function, NULL);
}
