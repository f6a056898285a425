#!/usr/bin/env python3
"""Write C source that holds a file's text, or a kernel file in all of its forms.

embed.py text OUTPUT SYMBOL FILE          defines `const char SYMBOL[]` and `const size_t SYMBOL_size`
embed.py program OUTPUT KERNEL PTX ISA... defines `const program KERNEL_program`
"""

import re
import sys
from pathlib import Path


def c_array(symbol: str, data: bytes) -> str:
    """A NUL-terminated array, as string literals: compilers read those far faster than numbers."""
    spelt = [chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in range(256)]
    lines = ['"' + "".join(spelt[byte] for byte in line) + '"' for line in data.splitlines(keepends=True)]
    return f'const char {symbol}[] = ""\n' + "\n".join(lines) + ";\n"


def with_headers(path: Path) -> str:
    """The file with its neighbouring headers pasted in. Their guards and #ifs still apply."""

    def paste(include: re.Match[str]) -> str:
        header = path.parent / include[1]
        return with_headers(header) if header.exists() else ""

    return re.sub(r'^#include "([^"]+)".*$', paste, path.read_text(), flags=re.MULTILINE)


def text(symbol: str, file: str) -> str:
    data = Path(file).read_bytes()
    return f"#include <stddef.h>\n{c_array(symbol, data)}const size_t {symbol}_size = {len(data)};\n"


def program(kernel: str, ptx: str, *isas: str) -> str:
    name = Path(kernel).stem
    tables = ", ".join(f"[ISA_{isa.upper()}] = {name}_{isa}" for isa in isas)
    return (
        '#include "device/program.h"\n'
        + "".join(f"extern const cpu_kernel {name}_{isa}[];\n" for isa in isas)
        + f"static {c_array('ptx', Path(ptx).read_bytes())}"
        + f"static {c_array('source', with_headers(Path(kernel)).encode())}"
        + f'const program {name}_program = {{"{name}", ptx, source, {{{tables}}}}};\n'
    )


if __name__ == "__main__":
    mode, output, *arguments = sys.argv[1:]
    Path(output).write_text(text(*arguments) if mode == "text" else program(*arguments))
