/* What some spellings do to a password first. Each runs once for every pair, on threads that feed a GPU. */
#pragma once

#include "algorithm/hash.h"

extern const prepare_step django_sha256_step;     /* hex of SHA-256 */
extern const prepare_step passlib_sha256_step;    /* Base64 of SHA-256 */
extern const prepare_step passlib_hmac_step;      /* Base64 of HMAC-SHA256, keyed with the salt's text */
extern const prepare_step wordpress_step;         /* trimmed, then Base64 of HMAC-SHA384 */
extern const prepare_step postgres_saslprep_step; /* SASLprep, or the password itself where that fails */
