#define SHA_WORD_BITS 64
#include "sha2.h"

#include "pbkdf2_kernels.h"
