/* Prints libsodium's rate of Argon2id hashes a second on one core. It has only one lane. */
#include "base/clock.h"
#include "base/number.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: sodium-argon2 MEMORY_KIB PASSES SECONDS\n", stderr);
    return 2;
  }
  const size_t memory = strtoul(argv[1], nullptr, 10) * KIB, passes = strtoul(argv[2], nullptr, 10);
  const double limit = strtod(argv[3], nullptr);
  const unsigned char salt[crypto_pwhash_SALTBYTES] = {};
  unsigned char tag[32];
  if (sodium_init() < 0)
    return 2;

  const double start = clock_now();
  unsigned count = 0;
  do {
    if (crypto_pwhash(tag, sizeof tag, (const char *)&count, sizeof count, salt, passes, memory,
                      crypto_pwhash_ALG_ARGON2ID13) != 0) {
      perror("sodium-argon2");
      return 2;
    }
    count++;
  } while (clock_now() - start < limit);
  printf("%.2f\n", count / (clock_now() - start));
  return 0;
}
