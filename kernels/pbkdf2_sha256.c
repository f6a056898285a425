#define SHA_WORD_BITS 32
#include "sha2.h"

#include "pbkdf2_kernels.h"
