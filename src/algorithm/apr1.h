/* Apache's apr1: md5crypt with another prefix, which libxcrypt therefore does not compute. */
#pragma once

#include "base/bytes.h"

#define APR1_DIGEST_CHARACTERS 22

void apr1_digest(bytes password, bytes salt, uint8_t text[APR1_DIGEST_CHARACTERS]);
