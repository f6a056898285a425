#!/usr/bin/env python3
"""Draw Brine's rate over its best peer's, from the first table of run.py in a page: chart.py PAGE > SVG."""

import math
import re
import sys
from pathlib import Path

ROW_HEIGHT, LABEL_WIDTH, DECADE_WIDTH = 22, 430, 90
LEAST_POWER, MOST_POWER = -2, 3


def read_rows(page: str) -> list[tuple[str, float]]:
    table = page[page.index("| Hash |") :].split("\n\n")[0].replace("`", "")
    rows = re.findall(r"^\| (.+?) \| (.+?) \| (.+?) \|.* ([\d.]+)x \|$", table, flags=re.MULTILINE)
    return [
        (f"{kind} \N{MULTIPLICATION SIGN} {count}, {guesses}", float(ratio)) for kind, count, guesses, ratio in rows
    ]


def place(ratio: float) -> float:
    return LABEL_WIDTH + DECADE_WIDTH * (math.log10(ratio) - LEAST_POWER)


def draw(rows: list[tuple[str, float]]) -> list[str]:
    height = ROW_HEIGHT * (len(rows) + 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {place(10**MOST_POWER) + 30:.0f} {height}" '
        'font-family="sans-serif" font-size="12" fill="#222"><rect width="100%" height="100%" fill="#fff"/>'
    ]
    for power in range(LEAST_POWER, MOST_POWER + 1):
        x = place(10**power)
        parts.append(f'<path d="M{x:.0f} 20V{height}" stroke="{"#ddd" if power else "#222"}"/>')
        parts.append(f'<text x="{x:.0f}" y="14" text-anchor="middle">{10**power:g}x</text>')
    for number, (label, ratio) in enumerate(rows, start=1):
        y = ROW_HEIGHT * number + 10
        left, right = sorted((place(1), place(ratio)))
        colour = "#1b7f79" if ratio >= 1 else "#c4453c"
        parts.append(f'<text x="{LABEL_WIDTH - 10}" y="{y + 12}" text-anchor="end">{label}</text>')
        parts.append(f'<rect x="{left:.1f}" y="{y}" width="{right - left:.1f}" height="16" fill="{colour}"/>')
        parts.append(f'<text x="{right + 5:.0f}" y="{y + 12}">{ratio:.3g}x</text>')
    return [*parts, "</svg>"]


if __name__ == "__main__":
    print(*draw(read_rows(Path(sys.argv[1]).read_text())), sep="\n")
