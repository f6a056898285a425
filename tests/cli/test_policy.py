"""Findings, advice and policy files."""

import base64
import itertools
from pathlib import Path

import pytest
from conftest import ROOT, brine, report, write

SERIAL = itertools.count()


def unique(size):
    """Base64, without padding, of bytes that no other call gives."""
    return base64.b64encode(next(SERIAL).to_bytes(size, "big")).decode().rstrip("=")


def bcrypt(cost, revision="2b", salt=None):
    return f"${revision}${cost:02}$" + ((salt or unique(16)) + unique(23)).replace("+", ".")


def argon2(m, t, kind="id", version=19, salt_size=16):
    return f"$argon2{kind}$v={version}$m={m},t={t},p=1${unique(salt_size)}${unique(32)}"


def pbkdf2(function, iterations):
    size = {"sha1": 20, "sha256": 32, "sha512": 64}[function]
    return f"{{PBKDF2-{function.upper()}}}{iterations}${unique(16)}${unique(size)}"


def crypt(setting, size=43):
    return f"{setting}${next(SERIAL):0{size - 1}}."


def findings(hashes, *options):
    lines = [f"u{i}:{text}" for i, text in enumerate(hashes)]
    return [" ".join(entry["findings"]) for entry in report("inspect", write("hashes", lines), *options)["accounts"]]


def test_each_default_minimum_passes_and_one_less_does_not():
    def hashes(less):
        trade_offs = [(47104, 1), (19456, 2), (12288, 3), (9216, 4), (7168, 5)]
        counts = {"sha1": 1_400_000, "sha256": 600_000, "sha512": 220_000}
        return [
            bcrypt(10 - less),
            *(argon2(m - less, t) for m, t in trade_offs),
            argon2(65536, 3 - less, kind="i"),
            *(pbkdf2(function, count - less) for function, count in counts.items()),
            crypt(f"$6$rounds={220_000 - less}$sixteen.letters.", 86),
            crypt(f"$y$j{9 - less}T$twenty.two.characters/"),
            crypt(f"$7${'FE'[less]}6..../....sixteen.letters/"),
        ]

    assert set(findings(hashes(0))) == {""}
    assert set(findings(hashes(1))) == {"low-cost"}


def test_each_finding():
    cases = [
        ("q8o82yYHEyXhs", "obsolete-scheme short-salt"),
        ("{SHA}AnlQfXzrmEKywEP3gjaeqAsnXzY=", "obsolete-scheme short-salt"),
        ("d41d8cd98f00b204e9800998ecf8427e", "obsolete-scheme short-salt"),
        ("{PLAIN}one", "obsolete-scheme"),
        ("{PLAIN}two", "obsolete-scheme"),
        (f"scrypt:32768:8:1$sixteen.letters.${'ab' * 64}", "low-cost"),
        (argon2(65536, 3, salt_size=15), "short-salt"),
        (crypt("$y$j9T$sixteen.letters."), "short-salt"),  # they encode 12 bytes
        (argon2(65536, 3, version=16), "flawed-variant"),
        (bcrypt(12, "2x"), "flawed-variant"),
        ("!" + bcrypt(9), "low-cost"),
        (bcrypt(3), ""),
        ("*", ""),
    ]
    assert findings(text for text, _ in cases) == [expected for _, expected in cases]


def test_salts_and_hashes_are_compared_across_costs_and_spellings():
    salt, copied = unique(16), bcrypt(12)
    hashes = [bcrypt(12, salt=salt), copied, bcrypt(12), bcrypt(13, salt=salt), "{CRYPT}" + copied]
    hashes += [crypt(f"$6$rounds={rounds}$sixteen.letters.", 86) for rounds in (300_000, 400_000)]
    assert findings(hashes) == ["reused-salt", "shared-hash", "", "reused-salt", "shared-hash"] + 2 * ["reused-salt"]


def test_one_account_in_two_files_shares_with_nobody():
    lines = [f"ada:{bcrypt(12)}"]
    assert brine("inspect", write("shadow", lines), write("backup", lines)).returncode == 0


def test_a_policy_file_replaces_the_default():
    Path("policy").write_bytes(
        b"\xef\xbb\xbfTitle Ours # a comment\r\n\r\ndate 2026-05-01\r\nprefer bcrypt at 13\r\nsalt 17\r\n"
        b"\taccept bcrypt COST=13\r\naccept descrypt"
    )
    hashes = [bcrypt(12), bcrypt(13), argon2(65536, 3, salt_size=17), "q8o82yYHEyXhs"]
    assert findings(hashes, "--policy", "policy") == [
        "low-cost short-salt",
        "short-salt",
        "obsolete-scheme",
        "short-salt",
    ]
    text = " ".join(brine("inspect", "hashes", "--policy", "policy").stdout.decode().split())
    for advice in ("Ours, 2026-05-01", "bcrypt to at least cost=13", "Move to bcrypt at 13", "at least 17 bytes"):
        assert advice in text


def test_the_default_policy_is_a_valid_policy_file():
    assert findings([bcrypt(9), bcrypt(10)], "--policy", ROOT / "src/policy/default.policy") == ["low-cost", ""]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("accept bcript cost=10", 'no scheme is named "bcript"'),
        ("accept argon2id memory=10", "it has m, t, p"),
        ("accept bcrypt cost=ten", "not a whole number"),
        ("accept bcrypt cost=99999999999999999999", "not a whole number"),
        ("accept bcrypt cost=10 cost=12", "given twice"),
        ("accept bcrypt 10", "not a minimum"),
        ("accept", "a value after it"),
        ("date tomorrow", "YYYY-MM-DD"),
        ("title \x1b[2J", "control character"),
        ("title " + "a" * 201, "longer than 200"),
        ("a" * 1001, "longer than 1000"),
        ("ada:hunter2 x", "expected title"),
    ],
)
def test_a_fault_in_a_policy_names_its_line(line, cause):
    done = brine("inspect", write("hashes", [bcrypt(10)]), "--policy", write("policy", ["salt 16", line]))
    assert done.returncode == 2
    assert "policy:2: " in done.stderr.decode()
    assert cause in done.stderr.decode()
    assert b"hunter2" not in done.stderr


@pytest.mark.parametrize(("lines", "cause"), [([], "accepts no scheme"), (["accept md5"] * 17, "more than 16 lines")])
def test_a_policy_with_no_rules_or_too_many_is_refused(lines, cause):
    done = brine("inspect", write("hashes", [bcrypt(10)]), "--policy", write("policy", lines))
    assert done.returncode == 2
    assert cause in done.stderr.decode()
