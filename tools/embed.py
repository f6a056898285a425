#!/usr/bin/env python3
"""Write C source that holds a kernel file in all of its forms.

embed.py OUTPUT KERNEL PTX ISA...   defines `const program KERNEL_program`
"""

import re
import sys
from pathlib import Path


def with_headers(path: Path) -> str:
    """The file with its neighbouring headers pasted in. Their guards and #ifs still apply."""

    def paste(include: re.Match[str]) -> str:
        header = path.parent / include[1]
        return with_headers(header) if header.exists() else ""

    return re.sub(r'^#include "([^"]+)".*$', paste, path.read_text(), flags=re.MULTILINE)


def c_string(symbol: str, file: Path) -> str:
    return f'static const char {symbol}[] = {{\n#embed "{file.resolve()}" suffix(,)\n0}};\n'


def write_program(output: Path, kernel: Path, ptx: Path, isas: list[str]) -> None:
    name, source = kernel.stem, output.with_suffix(".cl")
    source.write_text(with_headers(kernel))
    tables = ", ".join(f"[ISA_{isa.upper()}] = {name}_{isa}" for isa in isas)
    output.write_text(
        '#include "device/program.h"\n'
        + "".join(f"extern const cpu_kernel {name}_{isa}[];\n" for isa in isas)
        + c_string("ptx", ptx)
        + c_string("source", source)
        + f'const program {name}_program = {{"{name}", ptx, source, {{{tables}}}}};\n'
    )


if __name__ == "__main__":
    output, kernel, ptx = map(Path, sys.argv[1:4])
    write_program(output, kernel, ptx, sys.argv[4:])
