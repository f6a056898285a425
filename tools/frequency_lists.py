#!/usr/bin/python3
"""Write the built-in plan's lists from those of Debian's python3-zxcvbn: frequency_lists.py FOLDER"""

import importlib
import sys
from itertools import chain, zip_longest
from pathlib import Path


def merged(lists: list[list[str]], shortest: int) -> list[str]:
    """The lists' plain words, taken in turns, so that each keeps its order."""
    words = chain.from_iterable(zip_longest(*lists, fillvalue=""))
    return [word for word in words if len(word) >= shortest and word.isascii() and word.isalpha()]


def main(folder: Path) -> None:
    ranked = importlib.import_module("zxcvbn.frequency_lists").FREQUENCY_LISTS
    lists = {
        "passwords": ranked["passwords"],
        "names": merged([ranked["male_names"], ranked["female_names"]], 3),
        "words": merged([ranked["us_tv_and_film"], ranked["english_wikipedia"], ranked["surnames"]], 4)[:15000],
    }
    for name, words in lists.items():
        (folder / f"{name}.txt").write_text("".join(word + "\n" for word in words))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
