/* PBKDF2 and SCRAM's stored key, by OpenSSL. */
#include "algorithm/pbkdf2_reference.h"

#include "base/number.h"

#include <limits.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>

static const EVP_MD *digest_of(const hash_spec *hash) {
  if (hash->algorithm == ALGORITHM_PBKDF2_SHA1)
    return EVP_sha1();
  return hash->algorithm == ALGORITHM_PBKDF2_SHA256 ? EVP_sha256() : EVP_sha512();
}

static bool derive_key(const hash_spec *hash, bytes password, uint8_t *key, size_t size) {
  return larger(larger(password.size, hash->salt.size), larger(hash->iterations, size)) <= INT_MAX &&
         PKCS5_PBKDF2_HMAC((const char *)password.data, (int)password.size, hash->salt.data,
                           (int)hash->salt.size, (int)hash->iterations, digest_of(hash), (int)size, key);
}

bool pbkdf2_reference(const hash_spec *hash, attempt input, uint8_t *digest) {
  if (hash->variant != PBKDF2_SCRAM)
    return derive_key(hash, input.password, digest, hash->digest.size);

  const EVP_MD *function = digest_of(hash);
  const int size = EVP_MD_get_size(function);
  const bytes label = bytes_of("Client Key");
  uint8_t key[EVP_MAX_MD_SIZE], client_key[EVP_MAX_MD_SIZE];
  return hash->digest.size == (size_t)size && derive_key(hash, input.password, key, (size_t)size) &&
         HMAC(function, key, size, label.data, label.size, client_key, nullptr) &&
         EVP_Digest(client_key, (size_t)size, digest, nullptr, function, nullptr);
}
