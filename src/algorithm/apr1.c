#include "algorithm/apr1.h"

#include <nettle/md5.h>

static void add(struct md5_ctx *context, bytes text) {
  md5_update(context, text.size, text.data);
}

static void spell(const uint8_t digest[MD5_DIGEST_SIZE], uint8_t *text) {
  static const uint8_t alphabet[] = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  static const uint8_t order[MD5_DIGEST_SIZE] = {12, 6, 0, 13, 7, 1, 14, 8, 2, 15, 9, 3, 5, 10, 4, 11};
  unsigned pending = 0, pending_bits = 0;
  for (size_t i = 0; i < MD5_DIGEST_SIZE; i++) {
    pending |= (unsigned)digest[order[i]] << pending_bits;
    for (pending_bits += 8; pending_bits >= 6; pending_bits -= 6, pending >>= 6)
      *text++ = alphabet[pending & 63];
  }
  *text = alphabet[pending];
}

/* md5_digest also starts its context afresh. */
void apr1_digest(bytes password, bytes salt, uint8_t text[APR1_DIGEST_CHARACTERS]) {
  uint8_t state[MD5_DIGEST_SIZE];
  const bytes last = {state, sizeof state};
  struct md5_ctx context;
  md5_init(&context);
  add(&context, password);
  add(&context, salt);
  add(&context, password);
  md5_digest(&context, sizeof state, state);

  add(&context, password);
  add(&context, bytes_of("$apr1$"));
  add(&context, salt);
  for (size_t done = 0; done < password.size; done += sizeof state)
    add(&context, bytes_first(last, password.size - done));
  for (size_t bits = password.size; bits > 0; bits >>= 1)
    md5_update(&context, 1, bits & 1 ? (const uint8_t *)"" : password.data);
  md5_digest(&context, sizeof state, state);

  for (unsigned round = 0; round < 1000; round++) {
    add(&context, round % 2 ? password : last);
    if (round % 3)
      add(&context, salt);
    if (round % 7)
      add(&context, password);
    add(&context, round % 2 ? last : password);
    md5_digest(&context, sizeof state, state);
  }
  spell(state, text);
}
