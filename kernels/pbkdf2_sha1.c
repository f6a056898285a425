#include "sha1.h"

#include "pbkdf2_kernels.h"
