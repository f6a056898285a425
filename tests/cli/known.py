"""The corpus's vectors, for the runner tests/portability/known_answers.c."""

import csv
import subprocess
from pathlib import Path

from conftest import BRINE, CORPUS

BUILT = Path(BRINE).parent / "tests" / "portability"


def vectors(*variants):
    """(hash, password in hex) for the variants whose names start with any of these."""
    with open(CORPUS / "vectors.tsv", encoding="utf-8", newline="\n") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [(row["hash"], row["password_hex"]) for row in rows if row["variant"].startswith(variants)]


def vector(variant, part):
    """The first such vector whose hash has this part."""
    return next(case for case in vectors(variant) if part in case[0])


def answer(command, cases, **options):
    """The runner's verdict for each case."""
    lines = "".join(f"{text} {password}\n" for text, password in cases)
    done = subprocess.run(command, input=lines, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()
