#!/usr/bin/env python3
"""Print what each GPU kernel uses on each target, and exit with 1 if a hot loop is not lean.

A .ptx file is checked for NVIDIA's GPUs and a .c file for AMD's. The default is every kernel, after a build.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NVIDIA_TARGETS = ["sm_75", "sm_90", "sm_120"]
AMD_TARGETS = ["gfx906", "gfx1030"]  # GCN and RDNA

# These run once for each guess. All other kernels are hot, and so is each of their loops.
COLD_KERNEL = re.compile(r".*_(address|begin|finish|rules|scram|slice)")
ROTATING_KERNEL = re.compile(r"(argon2|pbkdf2)_.*")


@dataclass(frozen=True)
class Assembly:
    """How an assembly language spells what the checks look for."""

    scratch: str
    call: str
    funnel: str
    shifts: tuple[str, ...]  # each with the groups `way`, `bits` and `source`


PTX = Assembly(
    scratch=r"\b(ld|st)\.local\b",
    call=r"\bcall\b",
    funnel=r"\b(shf|prmt)\.",
    shifts=(r"\bsh(?P<way>[lr])\.\w+\s+\S+, (?P<source>\S+), (?P<bits>\d+);",),
)
# How clang writes a 64-bit rotate, which ptxas makes two funnel shifts.
PTX_WIDE_ROTATE = re.compile(r"shl\.b64\s+%lhs,.*\s+shr\.b64\s+%rhs,.*")
AMDGCN = Assembly(
    scratch=r"\b(buffer|scratch)_(load|store)|\bv_(read|write)lane",
    call=r"\bs_swappc",
    funnel=r"\bv_(alignbit|alignbyte|perm)_b32",
    shifts=(
        r"\bv_lsh(?P<way>[lr])rev_\w+ \S+, (?P<bits>\d+), (?P<source>\S+)",
        r"\bv_lsh(?P<way>l)_(or|add)_\w+ \S+, (?P<source>\S+), (?P<bits>\d+),",
    ),
)


@dataclass
class Usage:
    file: str
    kernel: str
    target: str
    registers: int
    spills: int  # bytes for each thread, as is the stack
    stack: int
    local_memory: str
    faults: list[str] = field(default_factory=list)


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}")
    return done.stdout


def number(pattern: str, text: str) -> int:
    """A figure that the compiler always prints, so that a change in its wording cannot pass as a zero."""
    found = re.search(pattern, text)
    if not found:
        sys.exit(f"the compiler's output has no '{pattern}'")
    return int(found[1])


def loop_lines(body: str) -> list[str]:
    """The instructions that lie between a label and a later branch to it."""
    lines = [re.sub(r"(//|\s;).*", "", line).strip() for line in body.splitlines()]
    labels: dict[str, int] = {}
    in_loops: set[int] = set()
    for at, line in enumerate(lines):
        if label := re.search(r"BB\d+_\d+", line):
            if line.endswith(":"):
                labels[label[0]] = at
            else:
                in_loops.update(range(labels.get(label[0], at), at))
    return [lines[at] for at in sorted(in_loops)]


def registers_in(operand: str) -> set[str]:
    """AMD's v[2:3] is v2 and v3."""
    span = re.fullmatch(r"v\[(\d+):(\d+)\]", operand)
    return {f"v{i}" for i in range(int(span[1]), int(span[2]) + 1)} if span else {operand}


def count_split_rotates(lines: list[str], language: Assembly) -> int:
    """A rotate that is done in pieces shifts one value both ways, by amounts that add up to whole words."""
    shifted: dict[str, set[tuple[str, int]]] = {}
    count = 0
    for line in lines:
        for shift in filter(None, (re.search(pattern, line) for pattern in language.shifts)):
            bits, sources = int(shift["bits"]) % 32, registers_in(shift["source"])
            opposite = ("l" if shift["way"] == "r" else "r", 32 - bits)
            count += any(opposite in shifted.get(source, ()) for source in sources)
            for source in sources:
                shifted.setdefault(source, set()).add((shift["way"], bits))
        if result := re.match(r"\S+\s+([^\s,]+),", line):
            for overwritten in registers_in(result[1]):
                shifted.pop(overwritten, None)
    return count


def loop_faults(kernel: str, body: str, language: Assembly) -> Iterator[str]:
    if COLD_KERNEL.fullmatch(kernel):
        return
    lines = loop_lines(body)
    code = "\n".join(lines)
    if not lines:
        yield "no loop was found"
    if re.search(language.scratch, code):
        yield "a loop uses scratch memory"
    if re.search(language.call, code):
        yield "a loop calls a function"
    if split := count_split_rotates(lines, language):
        yield f"a loop does {split} rotates with plain shifts"
    if ROTATING_KERNEL.fullmatch(kernel) and not re.search(language.funnel, code):
        yield "no rotate is a funnel shift"


def local_memory(fixed_bytes: int, is_sized_at_launch: bool) -> str:
    return f"{fixed_bytes} + launch's" if is_sized_at_launch else str(fixed_bytes)


def for_nvidia(ptx: Path, target: str) -> Iterator[Usage]:
    """ptxas does not say where it spills, so a hot kernel may not spill at all."""
    log = run("ptxas", "-v", "-arch", target, "-o", os.devnull, ptx)
    for kernel, body in re.findall(r"\.entry (\w+)(.*?)^}$", ptx.read_text(), flags=re.DOTALL | re.MULTILINE):
        facts = log.partition(f"Function properties for {kernel}\n")[2].partition("Compiling entry")[0]
        shared = re.search(r"(\d+) bytes smem", facts)
        usage = Usage(
            ptx.stem,
            kernel,
            target,
            registers=number(r"Used (\d+) registers", facts),
            spills=number(r"(\d+) bytes spill stores", facts),
            stack=number(r"(\d+) bytes stack frame", facts),
            local_memory=local_memory(int(shared[1]) if shared else 0, "group_memory" in body),
            faults=list(loop_faults(kernel, PTX_WIDE_ROTATE.sub("shf.wide", body), PTX)),
        )
        if usage.spills and not COLD_KERNEL.fullmatch(kernel):
            usage.faults.append("it spills registers")
        yield usage


def for_amd(source: Path, target: str) -> Iterator[Usage]:
    language = ["-x", "cl", "-cl-std=CL1.2", "-cl-no-stdinc", "-include", str(ROOT / "tools" / "amd_builtins.h")]
    machine = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={target}", "-nogpulib"]
    code = run("clang", *language, *machine, "-Werror", "-I", ROOT / "kernels", "-O3", "-S", "-o", "-", source)
    for facts in re.split(r"^  - \.", code.partition("amdhsa.kernels:")[2], flags=re.MULTILINE)[1:]:
        kernel = re.findall(r"^    \.name: +(\w+)", facts, flags=re.MULTILINE)[0]
        body = code.partition(f"\n{kernel}:")[2].partition(".Lfunc_end")[0]
        fixed_local_bytes = number(r"\.group_segment_fixed_size: +(\d+)", facts)
        yield Usage(
            source.stem,
            kernel,
            target,
            registers=number(r"\.vgpr_count: +(\d+)", facts),
            spills=4 * number(r"\.vgpr_spill_count: +(\d+)", facts),
            stack=number(r"\.private_segment_fixed_size: +(\d+)", facts),
            local_memory=local_memory(fixed_local_bytes, "dynamic_shared_pointer" in facts),
            faults=list(loop_faults(kernel, body, AMDGCN)),
        )


def nvidia_targets() -> list[str]:
    """Those that the installed ptxas knows."""
    known = run("ptxas", "--help") if shutil.which("ptxas") else ""
    return [target for target in NVIDIA_TARGETS if f"'{target}'" in known]


Job = tuple[Callable[[Path, str], Iterator[Usage]], Path, str]


def plan_jobs(files: list[Path], targets: list[str]) -> list[Job]:
    usable = nvidia_targets()
    jobs: list[Job] = []
    for target in targets:
        if target in AMD_TARGETS:
            jobs += [(for_amd, file, target) for file in files if file.suffix == ".c"]
        elif target in usable:
            jobs += [(for_nvidia, file, target) for file in files if file.suffix == ".ptx"]
        else:
            print(f"{target} is skipped: no ptxas for it is installed", file=sys.stderr)
    return jobs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--target", action="append", choices=NVIDIA_TARGETS + AMD_TARGETS, help="default: all")
    options = parser.parse_args()
    sources = sorted((ROOT / "kernels").glob("*.c"))
    files = options.files or sources + [options.build / "kernels" / f"{source.stem}.ptx" for source in sources]
    jobs = plan_jobs(files, options.target or NVIDIA_TARGETS + AMD_TARGETS)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        usages = [usage for found in pool.map(lambda job: list(job[0](job[1], job[2])), jobs) for usage in found]

    row = "{:14} {:25} {:8} {:>9} {:>6} {:>5}  {:12}  {}"
    print(row.format("File", "Kernel", "Target", "Registers", "Spills", "Stack", "Local memory", "Faults"))
    for use in sorted(usages, key=lambda use: (use.file, use.kernel)):
        figures = use.registers, use.spills, use.stack, use.local_memory
        print(row.format(use.file, use.kernel, use.target, *figures, "; ".join(use.faults)).rstrip())
    return 1 if any(use.faults for use in usages) else 0


if __name__ == "__main__":
    sys.exit(main())
