"""Known answers on other processors, under qemu-user: aarch64 with NEON and ARMv8's SHA, and big-endian s390x."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import ROOT
from known import answer, vectors

pytestmark = pytest.mark.once

PROCESSORS = {
    "aarch64": (["-march=armv8-a+crypto"], {"portable": [], "neon": ["-DKERNEL_NEON"]}),
    "s390x": (["-march=z13"], {"portable": []}),
}
SOURCES = [
    *("src/algorithm/*.c", "src/base/*.c", "src/device/*.c", "src/scheme/*.c", "src/guess/block.c"),
    *("src/guess/*spell.c", "tests/portability/known_answers.c", "tests/portability/sodium_stand_in.c"),
]
# The outside libraries are installed only for this machine. Their headers serve, and what calls them never runs.
NEEDS_A_LIBRARY = re.compile(r"_reference|keycloak|prehash|saslprep|apr1")
FLAGS = ["-std=gnu23", "-D_GNU_SOURCE", "-DXXH_INLINE_ALL", "-idirafter", "/usr/include"]
FLAGS += [f"-I{ROOT / folder}" for folder in ("include", "src", ".")]

FAMILIES = {
    "bcrypt": ["bcrypt-2"],
    "argon2": ["argon2"],
    "pbkdf2": ["passlib-pbkdf2", "django-pbkdf2", "dovecot-scram"],
    "des": ["descrypt", "bsdicrypt"],
}
# Enough to reach past the first thread's lanes, or the first element of a DES plane.
GUESSES = {"bcrypt": 6, "argon2": 2, "pbkdf2": 9, "des": 140}


def is_cheap(text):
    limits = {r"^\$2.?\$(\d+)": 5, r"\bm=(\d+)": 4096, r"pbkdf2[^$]*\$(\d+)": 2000, r"^{SCRAM.*?}(\d+)": 4096}
    return all(int(found[1]) <= most for cost, most in limits.items() if (found := re.search(cost, text)))


def build_runner(processor, folder):
    machine, instruction_sets = PROCESSORS[processor]
    # Debian's cross GCC is too old for C23, but brings the linker and the C library.
    compiler = ["clang-22", f"--target={processor}-linux-gnu", *FLAGS, *machine]
    subprocess.run([ROOT / "tools/pi.py", folder / "pi.c"], check=True)
    units, no_ptx = [], folder / "empty.ptx"
    no_ptx.touch()
    for kernel in sorted(ROOT.glob("kernels/*.c")):
        tables = folder / kernel.name
        subprocess.run([ROOT / "tools/embed.py", tables, kernel, no_ptx, *instruction_sets], check=True)
        for name, flags in instruction_sets.items():
            units.append([kernel, "-O2", f"-DKERNEL_TABLE={kernel.stem}_{name}", *flags])
    sources = [file for pattern in SOURCES for file in ROOT.glob(pattern) if not NEEDS_A_LIBRARY.search(file.name)]
    units += [[file, "-O1"] for file in [*sources, *folder.glob("*.c")]]

    objects = [folder / f"{i}.o" for i in range(len(units))]
    commands = [[*compiler, "-c", *unit, "-o", made] for unit, made in zip(units, objects, strict=True)]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(subprocess.check_call, commands))
    linking = ["-static", "-lm", "-Wl,--unresolved-symbols=ignore-all"]
    subprocess.run([f"{processor}-linux-gnu-gcc", *objects, *linking, "-o", folder / "known_answers"], check=True)
    return folder / "known_answers"


@pytest.fixture(scope="module", params=PROCESSORS)
def runners(request, tmp_path_factory):
    """The start of a command for each of the processor's instruction sets."""
    runner = build_runner(request.param, tmp_path_factory.mktemp(request.param))
    return [[f"qemu-{request.param}", "-cpu", "max", runner, f"cpu:{name}"] for name in PROCESSORS[request.param][1]]


@pytest.mark.parametrize("family", FAMILIES)
def test_known_answers(runners, family):
    cases = [case for case in vectors(*FAMILIES[family]) if is_cheap(case[0])]
    assert len(cases) >= 20
    wrong = (cases[0][0], "21" + cases[0][1])
    for runner in runners:
        *verdicts, last = answer([*runner, str(GUESSES[family])], [*cases, wrong])
        assert [text for (text, _), verdict in zip(cases, verdicts, strict=True) if verdict != "found"] == []
        assert last == "missed"
