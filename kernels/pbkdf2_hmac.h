/* HMAC (RFC 2104) with keys and messages of any length, for the steps before and after the loop. */
#ifndef BRINE_PBKDF2_HMAC_H
#define BRINE_PBKDF2_HMAC_H

#include "pbkdf2.h"

/* The states after the key's inner and outer blocks. */
typedef struct {
  sha_digest inner, outer;
} hmac_key;

/* One copy serves every caller here, which keeps the driver's compile short. */
KERNEL_CALLED void absorb(sha_digest *state, const sha_block *block) {
  *state = sha_compress(*state, *block, 1);
}

KERNEL_INLINE sha_digest initial_state(void) {
  sha_digest state;
  for (u32 i = 0; i < DIGEST_WORDS; i++)
    state.words[i] = SHA_SPLAT(sha_initial(i));
  return state;
}

/* Ends a hash, of which `state` has had `blocks_before` blocks, with a digest. */
KERNEL_INLINE sha_digest hash_digest(sha_digest state, u32 blocks_before, sha_digest message) {
  const sha_block block = sha_padded(message, blocks_before);
  absorb(&state, &block);
  return state;
}

/* The word at byte `from` of a part that is followed by the byte `ending` and then zeros. */
KERNEL_INLINE sha_scalar read_word(GLOBAL const u8 *text, pbkdf2_text part, u32 from, u8 ending) {
  sha_scalar value = 0;
  if (from <= part.size)
    for (u32 i = from; i < from + SHA_WORD_BYTES; i++)
      value = value << 8 | (i < part.size ? text[part.at + i] : (i == part.size ? ending : 0));
  return value;
}

/* Padding is at least a byte, and two words for the length. */
KERNEL_INLINE u32 padded_blocks(u32 size) {
  return (size + 2 * SHA_WORD_BYTES) / SHA_BLOCK_BYTES + 1;
}

/* Ends a hash with each slice's own part of the text. */
KERNEL_INLINE sha_digest hash_text(sha_digest state, u32 blocks_before, GLOBAL const u8 *text,
                                   const pbkdf2_text *parts) {
  sha_digest result = state;
  for (u32 taken = 0, ended = 0; ended < SHA_SLICES; taken++) {
    sha_block block = {0};
    sha_word is_last = SHA_SPLAT(0);
    for (u32 slice = 0; slice < SHA_SLICES; slice++) {
      const pbkdf2_text part = parts[slice];
      NO_UNROLL
      for (u32 i = 0; i < 16; i++)
        SLICE(block.words[i], slice) = read_word(text, part, (taken * 16 + i) * SHA_WORD_BYTES, 0x80);
      if (taken + 1 == padded_blocks(part.size)) {
        SLICE(block.words[15], slice) = (blocks_before * SHA_BLOCK_BYTES + part.size) * 8;
        SLICE(is_last, slice) = ~(sha_scalar)0;
        ended++;
      }
    }
    absorb(&state, &block);
    for (u32 i = 0; i < DIGEST_WORDS; i++)
      result.words[i] = bit_select(is_last, state.words[i], result.words[i]);
  }
  return result;
}

KERNEL_INLINE sha_block digest_as_key(sha_digest key) {
  sha_block block = {0};
  for (u32 i = 0; i < DIGEST_WORDS; i++)
    block.words[i] = key.words[i];
  return block;
}

/* Each slice's password, or its digest if it is longer than a block. */
KERNEL_INLINE sha_block text_as_key(GLOBAL const u8 *text, const pbkdf2_text *passwords) {
  bool any_long = false;
  for (u32 slice = 0; slice < SHA_SLICES; slice++)
    any_long |= passwords[slice].size > SHA_BLOCK_BYTES;
  sha_block block = {0};
  if (any_long)
    block = digest_as_key(hash_text(initial_state(), 0, text, passwords));
  for (u32 slice = 0; slice < SHA_SLICES; slice++) {
    if (passwords[slice].size > SHA_BLOCK_BYTES)
      continue;
    NO_UNROLL
    for (u32 i = 0; i < 16; i++)
      SLICE(block.words[i], slice) = read_word(text, passwords[slice], i * SHA_WORD_BYTES, 0);
  }
  return block;
}

KERNEL_INLINE sha_digest keyed_state(sha_block key, u8 pad) {
  for (u32 i = 0; i < 16; i++)
    key.words[i] ^= ~(sha_scalar)0 / 0xff * pad;
  sha_digest state = initial_state();
  absorb(&state, &key);
  return state;
}

KERNEL_INLINE hmac_key hmac_key_of(sha_block key) {
  return (hmac_key){keyed_state(key, 0x36), keyed_state(key, 0x5c)};
}

KERNEL_INLINE sha_digest hmac_text(hmac_key key, GLOBAL const u8 *text, const pbkdf2_text *parts) {
  return hash_digest(key.outer, 1, hash_text(key.inner, 1, text, parts));
}

#endif
