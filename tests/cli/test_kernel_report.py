"""tools/kernel_report.py on the real kernels, and on ones that break each of its rules."""

import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BRINE, ROOT

pytestmark = pytest.mark.once

needs_ptxas = pytest.mark.skipif(not shutil.which("ptxas"), reason="no ptxas")
TARGETS = ["gfx906", "gfx1030", *(pytest.param(name, marks=needs_ptxas) for name in ["sm_75", "sm_90", "sm_120"])]


def kernel_report(target, *arguments):
    command = [ROOT / "tools" / "kernel_report.py", "--target", target, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    if "is skipped" in done.stderr:
        pytest.skip(done.stderr)
    return done


@pytest.mark.parametrize("target", TARGETS)
def test_hot_loops_are_lean(target):
    done = kernel_report(target, "--build", Path(BRINE).parent)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {"argon2_fill", "bcrypt_advance", "des_crypt", "pbkdf2_advance"} <= set(done.stdout.split())


KERNEL = """#include "dialect.h"
KERNEL_CALLED u32 outside(u32 x) { return x * x + 1; }
KERNEL(pbkdf2_sample, 1024, (const u32 count, GLOBAL u32 *data)) {
  u32 x[SIZE];
  UNROLL for (u32 i = 0; i < SIZE; i++) x[i] = data[i * 1024 + THREAD_INDEX];
  NO_UNROLL for (u32 turn = 0; turn < count; turn++) {
    UNROLL for (u32 i = 0; i < SIZE; i++) { const u32 y = x[(i + 1) % SIZE]; x[i] += STEP; }
  }
  UNROLL for (u32 i = 0; i < SIZE; i++) data[i * 1024 + THREAD_INDEX] = x[i];
}
"""
SAMPLES = {
    "lean": (8, "rotate_right(y, 7)", None),
    "spilling": (300, "rotate_right(y, 7)", "spills|scratch"),
    "indexed": (100, "rotate_right(i ? y : x[y % SIZE], 7)", "scratch"),
    "calling": (8, "outside(rotate_right(y, 7))", "calls a function"),
    "shifting": (8, "rotate_right(y, 9) + (y >> 7 ^ count) * (y << 25 ^ turn)", "8 rotates with plain shifts"),
    "never rotating": (8, "y * y", "no rotate is a funnel shift"),
}


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.parametrize("target", ["gfx906", "gfx1030", pytest.param("sm_90", marks=needs_ptxas)])
def test_each_check_can_fail(target, sample):
    size, step, faults = SAMPLES[sample]
    Path("sample.c").write_text(KERNEL.replace("STEP", step).replace("SIZE", str(size)))
    if target.startswith("sm_"):
        cuda = "-x cuda --cuda-device-only --cuda-gpu-arch=sm_61 -nocudainc -nocudalib --cuda-path=/nonexistent"
        command = ["clang", *cuda.split(), "-I", ROOT / "kernels", "-O3", "-S", "sample.c", "-o", "sample.ptx"]
        subprocess.run(command, check=True)
    done = kernel_report(target, *Path().glob("sample.*"))
    assert done.returncode == bool(faults), done.stdout + done.stderr
    assert any(fault in done.stdout for fault in (faults or "pbkdf2_sample").split("|")), done.stdout + done.stderr
