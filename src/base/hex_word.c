#include "base/hex_word.h"

#include <sodium/utils.h>

#define OPENING "$HEX["

bool hex_word_decode(bytes word, byte_array *out) {
  if (bytes_start_with(word, OPENING) && word.data[word.size - 1] == ']') {
    const size_t digits = word.size - strlen(OPENING) - 1;
    if (!array_reserve(out, digits / 2 + 1))
      return false;
    if (sodium_hex2bin(out->items + out->count, digits / 2, (const char *)word.data + strlen(OPENING), digits,
                       nullptr, nullptr, nullptr) == 0) {
      out->count += digits / 2;
      return true;
    }
  }
  return byte_array_append(out, word);
}

bool hex_word_encode(bytes password, byte_array *out) {
  const size_t digits = 2 * password.size;
  if (!byte_array_append(out, bytes_of(OPENING)) || !array_reserve(out, digits + 1))
    return false;
  sodium_bin2hex((char *)out->items + out->count, digits + 1, password.data, password.size);
  out->count += digits;
  return array_push(out, ']');
}
