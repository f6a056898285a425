/* `$HEX[6162]`: how a line of text holds a password that is not text. */
#pragma once

#include "base/array.h"

/* Appends a well-formed $HEX[..] decoded, and any other word as it is. False if memory ran out. */
bool hex_word_decode(bytes word, byte_array *out);

/* Appends the password as $HEX[..]. False if memory ran out. */
bool hex_word_encode(bytes password, byte_array *out);
