"""What is timed: made-up hashes that no guess matches, and the guesses tried on them."""

import base64
import random
import string
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CRYPT64 = "./" + string.digits + string.ascii_uppercase + string.ascii_lowercase
BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
TO_BCRYPT64 = str.maketrans(BASE64, "./" + BASE64[:62])


@dataclass(frozen=True)
class Kind:
    """A scheme at one cost, and what the peers call it."""

    make: Callable[[random.Random], str]
    hashcat_mode: int
    john_format: str
    for_john: Callable[[str], str] = str


def bare64(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")


def bcrypt(cost: int) -> Kind:
    def make(chance: random.Random) -> str:
        return f"$2b${cost:02}$" + (bare64(chance.randbytes(16)) + bare64(chance.randbytes(23))).translate(TO_BCRYPT64)

    return Kind(make, 3200, "bcrypt")


def argon2id(mebibytes: int, passes: int, lanes: int) -> Kind:
    def make(chance: random.Random) -> str:
        salt, tag = bare64(chance.randbytes(16)), bare64(chance.randbytes(32))
        return f"$argon2id$v=19$m={mebibytes * 1024},t={passes},p={lanes}${salt}${tag}"

    return Kind(make, 34000, "argon2")


def pbkdf2(name: str, least: int, most: int = 0) -> Kind:
    size, mode = {"sha1": (20, 12000), "sha256": (32, 10900), "sha512": (64, 12100)}[name]

    def make(chance: random.Random) -> str:
        salt, key = (base64.b64encode(chance.randbytes(n)).decode() for n in (16, size))
        return f"{name}:{chance.randint(least, most or least)}:{salt}:{key}"

    def for_john(text: str) -> str:
        _, count, *parts = text.split(":")
        if name == "sha256":
            return "$".join(["$pbkdf2-sha256", count, *(part.rstrip("=").replace("+", ".") for part in parts)])
        return f"$pbkdf2-hmac-{name}$" + ".".join([count, *(base64.b64decode(part).hex() for part in parts)])

    return Kind(make, mode, f"PBKDF2-HMAC-{name.upper()}", for_john)


def des(prefix: str, salt_length: int, mode: int, john_format: str) -> Kind:
    def make(chance: random.Random) -> str:
        return prefix + "".join(chance.choices(CRYPT64, k=salt_length + 10)) + chance.choice(CRYPT64[::4])

    return Kind(make, mode, john_format)


@dataclass(frozen=True)
class Guesses:
    """With no words and no mask: the built-in plan."""

    words: int = 0
    lengths: tuple[int, int] = (5, 10)
    rules: bool = False
    mask: str = ""

    def __str__(self) -> str:
        if not self.words:
            return f"mask of {len(self.mask) // 2} `?a`" if self.mask else "built-in plan"
        kind = "long word" if self.lengths[0] > 20 else "word"
        return f"{self.words:,} {kind}{'s' * (self.words > 1)}{', 66 rules' * self.rules}"

    def word_file(self, folder: Path) -> Path:
        path = folder / f"words-{self.words}-{self.lengths[0]}"
        if not path.exists():
            chance = random.Random(1)
            sizes = (chance.randint(*self.lengths) for _ in range(self.words))
            path.write_text("".join("".join(chance.choices(string.ascii_lowercase, k=n)) + "\n" for n in sizes))
        return path

    def rule_file(self, folder: Path) -> Path:
        path = folder / "rules"
        path.write_text("".join(f"{case}^{c}\n" for case in ("", "c", "r") for c in "0123456789!@#$%&*_-+=."))
        return path


@dataclass(frozen=True)
class Row:
    kinds: tuple[str, ...]
    accounts: int
    guesses: Guesses

    def __str__(self) -> str:
        return f"{' + '.join(self.kinds)} | {self.accounts:,} | {self.guesses}"

    def hashes(self) -> list[str]:
        chance = random.Random(1)
        return [KINDS[self.kinds[i % len(self.kinds)]].make(chance) for i in range(self.accounts)]

    def lines(self) -> list[str]:
        """With names where the built-in plan would make guesses from them."""
        if self.guesses != PLAN:
            return self.hashes()
        chance = random.Random(2)
        names = (".".join("".join(chance.choices(string.ascii_lowercase, k=n)) for n in (5, 7)) for _ in self.hashes())
        return [f"{name}:{text}" for name, text in zip(names, self.hashes(), strict=True)]


KINDS = {
    **{f"bcrypt cost {cost}": bcrypt(cost) for cost in (5, 8, 10, 12)},
    "Argon2id 19 MiB t=2": argon2id(19, 2, 1),
    "Argon2id 64 MiB t=3": argon2id(64, 3, 1),
    "Argon2id 64 MiB t=3 p=4": argon2id(64, 3, 4),
    **{f"PBKDF2-{name.upper()} 1,000": pbkdf2(name, 1000) for name in ("sha1", "sha256", "sha512")},
    "PBKDF2-SHA256 600,000": pbkdf2("sha256", 600_000),
    "PBKDF2-SHA256 500 to 1,500": pbkdf2("sha256", 500, 1500),
    "descrypt": des("", 2, 1500, "descrypt"),
    "bsdicrypt 2,194": des("_GW..", 4, 12400, "bsdicrypt"),
}

MILLION, HUNDRED, RULES = Guesses(words=1_000_000), Guesses(words=100), Guesses(words=1_000_000, rules=True)
MASK, PLAN, LONG = Guesses(mask="?a" * 8), Guesses(), Guesses(words=200_000, lengths=(60, 140))


def row(kind: str, accounts: int, guesses: Guesses) -> Row:
    return Row((kind,), accounts, guesses)


# The rows that are compared with peers.
HEADLINE = [
    row("bcrypt cost 5", 1, MASK),
    row("bcrypt cost 10", 1000, Guesses(words=10_000)),
    row("bcrypt cost 10", 1000, HUNDRED),
    row("Argon2id 19 MiB t=2", 1, MILLION),
    row("Argon2id 19 MiB t=2", 1000, HUNDRED),
    row("Argon2id 64 MiB t=3", 1, MILLION),
    row("Argon2id 64 MiB t=3 p=4", 1, MILLION),
    row("PBKDF2-SHA1 1,000", 1, MASK),
    row("PBKDF2-SHA256 1,000", 1, MASK),
    row("PBKDF2-SHA512 1,000", 1, MASK),
    row("PBKDF2-SHA256 600,000", 1000, HUNDRED),
    row("descrypt", 1, MASK),
    row("descrypt", 1000, MASK),
    row("descrypt", 1000, MILLION),
    row("descrypt", 1000, RULES),
    row("descrypt", 1, RULES),
    row("bsdicrypt 2,194", 1, MASK),
]

# Shapes of real audits, compared with the same hash's rate on one account and a mask.
SHAPES = [
    *(
        row(kind, accounts, guesses)
        for kind in ("bcrypt cost 5", "Argon2id 19 MiB t=2", "PBKDF2-SHA256 1,000", "descrypt")
        for accounts, guesses in [
            (1, RULES),
            (1, PLAN),
            (30, MILLION),
            (30, RULES),
            (100_000, Guesses(words=1)),
            (100_000, Guesses(words=10)),
            (100_000, MILLION),
            (30, LONG),
            (30, PLAN),
            (100_000, PLAN),
        ]
    ),
    row("PBKDF2-SHA256 500 to 1,500", 1000, MILLION),
    Row(("bcrypt cost 5", "bcrypt cost 8", "bcrypt cost 10"), 999, MILLION),
    Row(("bcrypt cost 10", "Argon2id 19 MiB t=2", "PBKDF2-SHA256 1,000", "descrypt"), 1000, MILLION),
]
