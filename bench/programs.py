"""Runs Brine or a peer on a row. Rates are (guess, salt) pairs a second, as each program counts them."""

import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from workloads import KINDS, Row

# Peers compile and tune their kernels first.
SECONDS_TO_START = int(os.environ.get("BENCH_SECONDS_TO_START", "600"))


@dataclass(frozen=True)
class Setup:
    folder: Path
    device: str
    seconds: int
    threads: int


def run(command: list[str], setup: Setup) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"OMP_NUM_THREADS": str(setup.threads), "XDG_STATE_HOME": str(setup.folder)}
    limit = setup.seconds + SECONDS_TO_START
    return subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, env=environment, timeout=limit
    )


def hash_file(hashes: list[str], setup: Setup) -> str:
    path = setup.folder / "hashes"
    path.write_text("".join(text + "\n" for text in hashes))
    return str(path)


def guess_files(row: Row, setup: Setup) -> tuple[str, str]:
    words = str(row.guesses.word_file(setup.folder)) if row.guesses.words else ""
    return words, str(row.guesses.rule_file(setup.folder)) if row.guesses.rules else ""


def brine(program: str, row: Row, setup: Setup) -> dict[str, float]:
    """The rate of each kind of hash in the row."""
    options = zip(("-w", "-r", "-m"), (*guess_files(row, setup), row.guesses.mask), strict=True)
    command = [program, "audit", hash_file(row.lines(), setup), "--format", "json", "--time", f"{setup.seconds}s"]
    command += ["--device", setup.device, "--threads", str(setup.threads)]
    done = run(command + [part for option in options if option[1] for part in option], setup)
    if done.returncode not in (0, 3):
        raise RuntimeError(done.stderr)
    report = json.loads(done.stdout)
    seconds = report["summary"]["seconds"] or float("inf")
    if len(row.kinds) == 1:
        return {row.kinds[0]: report["summary"]["evaluations"] / seconds}
    guesses: Counter[str] = Counter()
    for i, account in enumerate(report["accounts"]):
        guesses[row.kinds[i % len(row.kinds)]] += account["guesses"]
    return {kind: count / seconds for kind, count in guesses.items()}


def library(program: str, row: Row, setup: Setup) -> float:
    command = [program, hash_file(row.lines(), setup), setup.device, str(setup.threads), str(setup.seconds)]
    done = run([*command, *guess_files(row, setup), row.guesses.mask], setup)
    done.check_returncode()
    return float(done.stdout)


def hashcat(program: str, row: Row, setup: Setup) -> float:
    words, rules = guess_files(row, setup)
    command = [program, "-m", str(KINDS[row.kinds[0]].hashcat_mode), "-w", "3", "--runtime", str(setup.seconds)]
    command += ["--potfile-disable", "--restore-disable", "--logfile-disable", "--self-test-disable"]
    command += ["--quiet", "--status", "--status-json", "--status-timer", "1"]
    command += {
        "cpu": ["-D", "1", "--force"],
        "cuda": ["--backend-ignore-opencl"],
        "opencl": ["--backend-ignore-cuda"],
    }[setup.device.split(":")[0]]
    command += [hash_file(row.hashes(), setup), *([words] if words else ["-a", "3", row.guesses.mask])]
    done = run(command + (["-r", rules] if rules else []), setup)
    # Some versions write broken JSON.
    statuses = [line for line in done.stdout.splitlines() if '"speed"' in line]
    if not statuses:
        raise RuntimeError(done.stdout + done.stderr)
    return sum(float(speed) for speed in re.findall(r'"speed": (\d+)', statuses[-1]))


def john(program: str, row: Row, setup: Setup) -> float:
    kind = KINDS[row.kinds[0]]
    words, rules = guess_files(row, setup)
    name = kind.john_format + ("" if setup.device.startswith("cpu") else "-opencl")
    command = [program, f"--format={name}", f"--max-run-time={setup.seconds}", "--no-log"]
    command += [f"--session={setup.folder / 'john'}", f"--pot={setup.folder / 'pot'}"]
    command += [f"--wordlist={words}" if words else f"--mask={row.guesses.mask}"]
    if rules:
        command += ["--rules=:" + ";".join(Path(rules).read_text().replace("!", r"\!").split())]
    done = run([*command, hash_file([kind.for_john(text) for text in row.hashes()], setup)], setup)
    rates = re.findall(r"([\d.]+)([KMG]?)c/s", done.stderr)
    if not rates:
        raise RuntimeError(done.stdout + done.stderr)
    return float(rates[-1][0]) * {"": 1.0, "K": 1e3, "M": 1e6, "G": 1e9}[rates[-1][1]]
