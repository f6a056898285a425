"""Runs the built command. BRINE names it; the default is build/brine."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT / "tests" / "corpus"
BRINE = str(Path(os.environ.get("BRINE", ROOT / "build" / "brine")).resolve())


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    """Each test works in a folder of its own, and keeps its state there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


def brine(*arguments, stdin=b"", **options):
    return subprocess.run([BRINE, *map(str, arguments)], input=stdin, capture_output=True, timeout=300, **options)


def report(*arguments, **options):
    """The JSON report of a command that must not end in an error."""
    done = brine(*arguments, "--format", "json", **options)
    assert done.returncode in (0, 1, 3), done.stderr
    return json.loads(done.stdout)


def is_present(device):
    listing = brine("devices").stdout.decode()
    return any(line.split()[0].split(":")[0] == device for line in listing.splitlines() if line.strip())


def verdicts(result):
    return {entry["account"]: entry["verdict"] for entry in result["accounts"]}


def passwords(result):
    return {entry["account"]: entry.get("password") for entry in result["accounts"]}


def write(name, lines):
    """A file of text or byte lines in the test's folder."""
    Path(name).write_bytes(b"".join((line.encode() if isinstance(line, str) else line) + b"\n" for line in lines))
    return name
