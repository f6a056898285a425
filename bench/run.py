#!/usr/bin/env python3
"""Time Brine through its command, beside any peers that are named, and print a Markdown table."""

import argparse
import functools
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import programs
from workloads import HEADLINE, MASK, SHAPES, Row

Timer = Callable[[str, Row, programs.Setup], float]
OTHERS: dict[str, Timer] = {"library": programs.library, "hashcat": programs.hashcat, "john": programs.john}


def figure(rate: float) -> str:
    rate = float(f"{rate:.3g}")
    for size, unit in ((1e9, " G"), (1e6, " M"), (1e3, " k")):
        if rate >= size:
            return f"{rate / size:#.3g}".rstrip(".") + unit
    return f"{rate:.3g}"


def measure(arguments: argparse.Namespace, row: Row, setup: programs.Setup) -> dict[str, float]:
    rates = {"brine": sum(programs.brine(arguments.brine, row, setup).values())}
    for name, timer in OTHERS.items():
        if getattr(arguments, name):
            try:
                rates[name] = timer(getattr(arguments, name), row, setup)
            except (RuntimeError, subprocess.SubprocessError) as problem:
                print(f"{name} failed on {row}: {str(problem).strip()[-300:]}", file=sys.stderr)
                rates[name] = 0
    return rates


def headline(arguments: argparse.Namespace, rows: list[Row], setup: programs.Setup) -> None:
    names = ["Brine"] + [name for name in OTHERS if getattr(arguments, name)]
    print(f"| Hash | Accounts | Guesses | {' | '.join(names)} | Over the best peer |")
    print("|---|--:|---|" + "--:|" * (len(names) + 1))
    for row in rows:
        runs = [measure(arguments, row, setup) for _ in range(arguments.runs)]
        rates = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
        best = max(rates.get("hashcat", 0), rates.get("john", 0))
        cells = [figure(rate) if rate else "-" for rate in rates.values()]
        cells.append(f"{rates['brine'] / best:.2f}x" if best else "-")
        print(f"| {row} | {' | '.join(cells)} |", flush=True)


def shapes(arguments: argparse.Namespace, rows: list[Row], setup: programs.Setup) -> None:
    def peak(kind: str) -> float:
        reference = "PBKDF2-SHA256 1,000" if " to " in kind else kind  # the range's mean
        return programs.brine(arguments.brine, Row((reference,), 1, MASK), setup)[reference]

    # A shared CPU's speed drifts, so there the peak is timed again beside each row.
    peak_of = functools.lru_cache(maxsize=0 if setup.device.startswith("cpu") else None)(peak)
    print("| Hash | Accounts | Guesses | Brine | Of its peak |\n|---|--:|---|--:|--:|")
    for row in rows:
        totals, shares = [], []
        for _ in range(arguments.runs):
            rates = programs.brine(arguments.brine, row, setup)
            totals.append(sum(rates.values()))
            shares.append(sum(rate / peak_of(kind) for kind, rate in rates.items()))
        print(f"| {row} | {figure(statistics.median(totals))} | {statistics.median(shares):.0%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression that chooses rows")
    parser.add_argument("--brine", default=str(Path(__file__).resolve().parents[1] / "build" / "brine"))
    parser.add_argument("--library", metavar="PATH", help="build/bench/library-rate, to time the library too")
    parser.add_argument("--hashcat", metavar="PATH")
    parser.add_argument("--john", metavar="PATH")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seconds", type=int, default=10, help="the most that each program gets for a row")
    parser.add_argument("--runs", type=int, default=1, help="of each program in turn; a row gives their median")
    parser.add_argument("--shapes", action="store_true", help="time shapes of real audits against Brine's own peak")
    arguments = parser.parse_args()
    rows = [row for row in (SHAPES if arguments.shapes else HEADLINE) if re.search(arguments.only, str(row))]
    with tempfile.TemporaryDirectory() as folder:
        setup = programs.Setup(Path(folder), arguments.device, arguments.seconds, arguments.threads)
        (shapes if arguments.shapes else headline)(arguments, rows, setup)


if __name__ == "__main__":
    main()
