#!/usr/bin/env python3
"""Write Blowfish's initial state, the first 1,042 words of pi's fraction, as C: pi.py OUTPUT."""

import sys
from pathlib import Path

WORDS = 18 + 4 * 256
GUARD_BITS = 64
ONE = 1 << (32 * WORDS + GUARD_BITS)


def arctan_of_inverse(x: int) -> int:
    total, power, n = 0, ONE // x, 1
    while power:
        total += power // n if n % 4 == 1 else -(power // n)
        power, n = power // (x * x), n + 2
    return total


pi = (16 * arctan_of_inverse(5) - 4 * arctan_of_inverse(239)) >> GUARD_BITS  # Machin's formula
words = [hex(pi >> 32 * (WORDS - 1 - i) & 0xFFFFFFFF) for i in range(WORDS)]
Path(sys.argv[1]).write_text("#include <stdint.h>\nconst uint32_t pi_words[] = {\n" + ",\n".join(words) + "};\n")
