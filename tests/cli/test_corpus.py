"""The whole acceptance corpus on each kind of device."""

import subprocess
import sys

import pytest
from conftest import BRINE, CORPUS, is_present


@pytest.mark.parametrize("part", ["vectors.tsv", "files"])
@pytest.mark.parametrize("device", ["cpu", "cuda", pytest.param("opencl", marks=pytest.mark.once)])
def test_corpus(device, part):
    if not is_present(device):
        pytest.skip(f"no {device} device")
    command = [sys.executable, CORPUS / "check.py", BRINE, CORPUS / part, "--device", device]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
