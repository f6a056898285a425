"""Rules against Debian's hashcat, on the rule files that it installs."""

import os
import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from conftest import brine, write

RULE_FILES = sorted(Path("/usr/share/hashcat/rules").rglob("*.rule"))
WORDS = ["a", "Pass", "tulip7", "rose GARDEN-1987", "sésame!", "the_quick.brown fox@example.org/2024"]

# The rules that hashcat's --stdout takes and gets right; docs/guesses.md lists the others.
COMPARABLE = re.compile(
    rb"(?: *(?:[:lucCtrq{}\[\]kKE]|[TpDzZyYLR'+.,-][0-9A-Z]|[xO*][0-9A-Z]{2}|[$^@e].|[io3][0-9A-Z].|s..)){1,31} *"
)

pytestmark = [
    pytest.mark.once,
    pytest.mark.skipif(not (shutil.which("hashcat") and RULE_FILES), reason="hashcat is not installed"),
]


def test_every_rule_file_is_accepted():
    for path in RULE_FILES:
        done = brine("guesses", "--count", "-w", write("words", ["tulip7"]), "-r", path)
        assert done.returncode == 0 and int(done.stdout) > 0, done.stderr
        assert all(re.search(rb"line \d+, column \d+: |skipped \d+ of", line) for line in done.stderr.splitlines())


def test_a_sample_of_each_file_gives_the_same_guesses():
    chance = random.Random(1)
    rules = []
    for path in RULE_FILES:
        lines = path.read_bytes().splitlines()
        rules += filter(COMPARABLE.fullmatch, chance.sample(lines, min(len(lines), 1000)))
    assert len(rules) > 5000
    words, rules = write("words", WORDS), write("rules", rules)

    subprocess.run(
        [
            "hashcat",
            "--stdout",
            f"--session=brine{os.getpid()}",
            "--logfile-disable",
            words,
            "-r",
            rules,
            "-o",
            "theirs",
        ],
        check=True,
        timeout=300,
    )
    ours = brine("guesses", "-w", words, "-r", rules).stdout
    ours = re.sub(rb"(?m)^\$HEX\[(\w*)\]$", lambda hexed: bytes.fromhex(hexed[1].decode()), ours)
    ours, theirs = Counter(ours.split(b"\n")), Counter(Path("theirs").read_bytes().split(b"\n"))
    assert (ours - theirs, theirs - ours) == ({}, {})
