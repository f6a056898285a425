"""Wordlists, rules and masks, through `brine guesses`."""

import gzip
import itertools
import lzma
import os
import random
import string
import subprocess
import threading
from pathlib import Path

import pytest
from conftest import BRINE, brine, write


def guesses(*arguments, **options):
    done = brine("guesses", *arguments, **options)
    assert done.returncode == 0, done.stderr
    lines = done.stdout.split(b"\n")[:-1]
    assert int(brine("guesses", "--count", *arguments, **options).stdout) == len(lines)
    return [bytes.fromhex(line[5:-1].decode()) if line.startswith(b"$HEX[") else line for line in lines]


def texts(*arguments):
    return [guess.decode() for guess in guesses(*arguments)]


def refusal(*arguments):
    done = brine("guesses", *arguments)
    assert (done.returncode, done.stdout) == (2, b"")
    return done.stderr.decode()


def spelt(*sets):
    """A mask's guesses, the first place changing fastest."""
    return ["".join(reversed(choice)) for choice in itertools.product(*reversed(sets))]


# ---- Wordlists ----

LINES = b"\xef\xbb\xbffirst\r\n\n edges \n#hash\n$HEX[00ff0a]\n$HEX[]\n$hex[41]\na\rb\n\xe9t\xe9\nlast"
WORDS = [b"first", b"", b" edges ", b"#hash", b"\0\xff\n", b"", b"$hex[41]", b"a\rb", b"\xe9t\xe9", b"last"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_lines_are_literal(pack):
    Path("words").write_bytes(pack(LINES))
    assert guesses("-w", "words") == WORDS
    assert guesses("-w", "words", "-w", "-", stdin=pack(LINES)) == WORDS + WORDS


@pytest.mark.parametrize("option, text", [("-w", b"a\nb\n"), ("-r", b"# two\nu\n$1\n"), ("-m", b"?d\nab,?1\n")])
def test_lines_may_end_in_cr(option, text):
    Path("usual").write_bytes(text)
    Path("old").write_bytes(text.replace(b"\n", b"\r"))
    assert guesses(option, "old") == guesses(option, "usual")


def test_a_broken_hex_word_is_taken_as_written():
    assert texts("-w", write("words", ["$HEX[4]", "$HEX[zz]"]), "-m", "<?w") == ["<$HEX[4]", "<$HEX[zz]"]


def test_fifos_are_read_in_turn():
    """One writer that opens the second only after the first is drained."""
    text = b"word\n" * 100000
    os.mkfifo("one")
    os.mkfifo("two")
    writer = threading.Thread(target=lambda: [Path(name).write_bytes(text) for name in ("one", "two")], daemon=True)
    writer.start()
    assert brine("guesses", "-w", "one", "-w", "two").stdout == text + text


def test_process_substitution():
    done = subprocess.run(
        ["bash", "-c", '"$0" guesses -w <(true) -w <(echo a)', BRINE], capture_output=True, timeout=60
    )
    assert done.stdout == b"a\n"


def test_lengths_are_bounded_after_rules_and_masks():
    arguments = ["-w", write("words", ["a", "abc", "abcde"]), "--min-length", 3, "--max-length", 4]
    assert texts(*arguments) == ["abc"]
    assert texts(*arguments, "-r", write("rules", ["]", "p2"])) == ["aaa", "abcd"]
    assert texts(*arguments, "-m", "?w12", "-m", "?w1", "-m", "xxxxx", "-i") == [
        *["abc1", "a12", "abc1"],
        *["xxx", "xxxx"],
    ]


def test_an_overlong_line_is_refused_unless_it_is_skipped():
    write("words", ["a" * 65536, "b" * 65537, "c"])
    done = brine("guesses", "-w", "words")
    assert done.returncode == 2 and b"words: a guess is longer than 65536 bytes" in done.stderr
    assert texts("-w", "words", "--max-length", 65536) == ["a" * 65536, "c"]


def test_a_cut_archive_is_an_error():
    Path("words.gz").write_bytes(gzip.compress(b"word\n" * 2000000)[:-20])
    assert "cut short" in refusal("-w", "words.gz", "--count")


# ---- Rules ----


def at(word, n, change):
    return word[:n] + bytes([change(word[n]) % 256]) + word[n + 1 :] if 0 <= n < len(word) else word


def toggle(word, n):
    return word[:n] + word[n : n + 1].swapcase() + word[n + 1 :]


def swap(word, n, m):
    inside = min(n, m) >= 0 and max(n, m) < len(word)
    return at(at(word, n, lambda _: word[m]), m, lambda _: word[n]) if inside else word


def toggle_after(word, n, x):
    places = [i for i, byte in enumerate(word) if byte == x[0]]
    return toggle(word, places[n] + 1) if n < len(places) else word


def title(word, x):
    return b"".join(
        word[i : i + 1].upper() if i == 0 or word[i - 1 : i] == x else word[i : i + 1].lower() for i in range(len(word))
    )


# A second implementation, in slices. N is a position and X a character; None rejects the word.
FUNCTIONS = {
    ":": lambda w: w,
    "l": bytes.lower,
    "u": bytes.upper,
    "c": bytes.capitalize,
    "C": lambda w: w.capitalize().swapcase(),
    "t": bytes.swapcase,
    "TN": toggle,
    "3NX": toggle_after,
    "E": lambda w: title(w, b" "),
    "eX": title,
    "r": lambda w: w[::-1],
    "d": lambda w: w * 2,
    "pN": lambda w, n: w * (n + 1),
    "f": lambda w: w + w[::-1],
    "q": lambda w: bytes(byte for byte in w for _ in "12"),
    "{": lambda w: w[1:] + w[:1],
    "}": lambda w: w[-1:] + w[:-1],
    "$X": lambda w, x: w + x,
    "^X": lambda w, x: x + w,
    "[": lambda w: w[1:],
    "]": lambda w: w[:-1],
    "DN": lambda w, n: w[:n] + w[n + 1 :],
    "xNN": lambda w, n, m: w[n : n + m] if n < len(w) and n + m <= len(w) else w,
    "ONN": lambda w, n, m: w[:n] + w[n + m :] if n + m <= len(w) else w,
    "iNX": lambda w, n, x: w[:n] + x + w[n:] if n <= len(w) else w,
    "oNX": lambda w, n, x: at(w, n, lambda _: x[0]),
    "'N": lambda w, n: w[:n],
    "sXX": bytes.replace,
    "@X": lambda w, x: w.replace(x, b""),
    "zN": lambda w, n: w[:1] * n + w,
    "ZN": lambda w, n: w + w[-1:] * n,
    "yN": lambda w, n: w[:n] + w if n <= len(w) else w,
    "YN": lambda w, n: w + w[len(w) - n :] if n <= len(w) else w,
    "k": lambda w: swap(w, 0, 1),
    "K": lambda w: swap(w, len(w) - 2, len(w) - 1),
    "*NN": swap,
    "LN": lambda w, n: at(w, n, lambda c: c << 1),
    "RN": lambda w, n: at(w, n, lambda c: c >> 1),
    "+N": lambda w, n: at(w, n, lambda c: c + 1),
    "-N": lambda w, n: at(w, n, lambda c: c - 1),
    ".N": lambda w, n: at(w, n, lambda _: w[n + 1]) if n + 1 < len(w) else w,
    ",N": lambda w, n: at(w, n, lambda _: w[n - 1]) if n > 0 else w,
    "<N": lambda w, n: w if len(w) <= n else None,
    ">N": lambda w, n: w if len(w) >= n else None,
    "_N": lambda w, n: w if len(w) == n else None,
    "!X": lambda w, x: None if x in w else w,
    "/X": lambda w, x: w if x in w else None,
    "(X": lambda w, x: w if w.startswith(x) else None,
    ")X": lambda w, x: w if w.endswith(x) else None,
    "=NX": lambda w, n, x: w if w[n : n + 1] == x else None,
    "%NX": lambda w, n, x: w if w.count(x) >= n else None,
}
CHARACTERS = b"aAb -1\xe9\xff"


def random_step(chance):
    form = chance.choice(list(FUNCTIONS))
    text, values = form[0].encode(), []
    for kind in form[1:]:
        if kind == "N":
            values.append(chance.randrange(chance.choice([3, 10, 36])))
            text += (string.digits + string.ascii_uppercase)[values[-1]].encode()
        else:
            values.append(bytes([chance.choice(CHARACTERS)]))
            text += chance.choice([values[-1], b"\\x%02x" % values[-1][0]])
    return text, FUNCTIONS[form], values


def modelled(word, rule):
    for _, function, values in rule:
        changed = function(word, *values)
        if changed is None:
            return None
        word = changed if len(changed) <= max(255, len(word)) else word
    return word


def test_random_rules_agree_with_a_model():
    chance = random.Random(1)
    sizes = [*range(20), 33, 85, 127, 128, 254, 255, 256, 400]
    words = [bytes(chance.choices(CHARACTERS, k=size)) for size in sizes]
    rules = [[random_step(chance) for _ in range(chance.randint(1, 4))] for _ in range(3000)]
    write("rules", [chance.choice([b"", b" "]).join(step[0] for step in rule) for rule in rules])
    passes = [rules[first : first + 256] for first in range(0, len(rules), 256)]
    expected = [modelled(word, rule) for some in passes for word in words for rule in some]
    assert guesses("-w", write("words", words), "-r", "rules") == [word for word in expected if word is not None]


@pytest.mark.parametrize(
    "rule, results",
    [
        ("u M l 4", ["sesameSESAME"]),
        ("r 6", ["sesameemases"]),
        ("M u X235", ["SESAMsamE"]),
        ("X450", []),
        ("l Q", []),
        ("u M l Q", ["sesame"]),
        ("/a Dp ip4", ["ses4me"]),
        ("%2e Tp", ["sesamE"]),
    ],
)
def test_memory_and_found_position(rule, results):
    assert texts("-w", write("words", ["sesame"]), "-r", write("rules", [rule])) == results


def test_rule_files_multiply():
    Path("first").write_bytes(b"\xef\xbb\xbf# a comment\r\n$1\r\n\r\n$ \r\n")
    arguments = ["-w", write("words", ["a", "b"]), "-r", "first", "-r", write("second", ["$x", "u"])]
    assert texts(*arguments) == ["a1x", "a x", "A1", "A ", "b1x", "b x", "B1", "B "]


def test_rules_and_hybrids_default_to_the_common_passwords():
    common = pytest.importorskip("zxcvbn.frequency_lists").FREQUENCY_LISTS["passwords"]
    assert texts("-r", write("rules", [":"])) == common
    assert texts("-m", "?w!") == [word + "!" for word in common]


@pytest.mark.parametrize("rule, column", [("c ~", 3), ("$1 sa", 4), ("Tz", 2), ("Dp", 2), ("u\t$1", 2), ("\0", 1)])
def test_a_bad_rule_is_named(rule, column):
    assert f"rules: line 3, column {column}: " in refusal("-r", write("rules", ["# fine", "u", rule, "l"]))


def test_a_stray_line_in_a_long_rule_file_is_named_and_skipped():
    done = brine("guesses", "-w", write("words", ["a"]), "-r", write("rules", ["u"] * 50 + ["$1 z"] + ["$2"] * 50))
    assert (done.returncode, done.stdout) == (0, b"A\n" * 50 + b"a2\n" * 50)
    assert b"rules: line 51, column 4: " in done.stderr and b"skipped 1 of its 101 rules" in done.stderr


# ---- Masks ----

SYMBOLS = " " + string.punctuation


@pytest.mark.parametrize(
    "arguments, sets",
    [
        (["-m", "?l?u?d"], [string.ascii_lowercase, string.ascii_uppercase, string.digits]),
        (["-m", "?h-?H??"], ["0123456789abcdef", "-", "0123456789ABCDEF", "?"]),
        (["-m", "?s?a"], [SYMBOLS, string.ascii_letters + string.digits + SYMBOLS]),
        (["-1", "aab?d", "-4", "?1c??", "-m", "?4,\\?1"], ["ab0123456789c?", ",", "\\", "ab0123456789"]),
        (["-m", "a long mask of twenty?d?d"], [*"a long mask of twenty", string.digits, string.digits]),
    ],
)
def test_mask_classes(arguments, sets):
    assert texts(*arguments) == spelt(*sets)


def test_every_byte():
    assert guesses("-m", "?b") == [bytes([byte]) for byte in range(256)]


def test_increment():
    arguments = ["-1", "ab", "--increment", "-m"]
    assert texts(*arguments, "?1-?1") == spelt("ab") + spelt("ab", "-") + spelt("ab", "-", "ab")
    assert texts(*arguments, "?1-?1", "--increment-min", 2, "--increment-max", 2) == ["a-", "b-"]
    assert texts(*arguments, "?1-?w", "-w", write("words", ["w"])) == ["aw", "bw", "a-w", "b-w"]


def test_mask_and_charset_files():
    write("masks", ["# a comment", "", "ab,?1\\,,?1?2\r", "\\#?1", ",z,?1?2"])
    assert texts("-1", write("set", ["xy"]), "-m", "masks") == [*spelt("ab", "ab,"), "#x", "#y", "xz", "yz"]


def test_hybrids():
    words = ["-w", write("words", ["a", "b"])]
    assert texts(*words, "-m", "1") == ["a", "b", "1"]
    assert texts(*words, "-m", "1", "-m", "?w-?w", "-m", "<?w") == ["a-a", "b-b", "<a", "<b", "1"]
    assert texts(*words, "-r", write("rules", ["u", "/b d"]), "-1", "12", "-m", "?w?1") == [
        *["A1", "A2"],
        *["B1", "B2", "bb1", "bb2"],
    ]
    assert guesses("-w", "-", "-m", "?w1", "-m", "?w2", stdin=b"a\nb\n") == [b"a1", b"a2", b"b1", b"b2"]


def test_large_keyspaces_are_counted_exactly():
    assert int(brine("guesses", "--count", "-m", "?a" * 9, "-i").stdout) == sum(95**n for n in range(1, 10))
    assert int(brine("guesses", "--count", "-m", "?w" + "?a" * 6).stdout) == 30000 * 95**6


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["-m", "ab?x"], "mask 'ab?x', column 3: unknown class"),
        (["-m", "?d?"], "column 3: a class must follow ?"),
        (["-m", "?d?2"], "column 3: this custom charset is not defined"),
        (["-m", "?1", "-1", "a?w"], "charset -1 a?w, column 2"),
        (["-m", "a" * 257], "longer than 256"),
        (["-m", "masks"], "masks: line 2, column 6: unknown class"),
        (["-m", "missing.hcmask"], "cannot read missing.hcmask"),
        (["-m", "masks.txt"], "cannot read masks.txt"),
        (["-m", "?1", "-1", "missing.hcchr"], "cannot read missing.hcchr"),
        (["-m", "empty"], "empty: has no masks"),
        (["-r", "empty"], "empty: has no rules"),
        (["-w", "missing"], "cannot read missing"),
        (["-m", "?d?d", "--min-length", 3], "no mask has a length within the bounds"),
        (["-m", "?b" * 8], "overflows"),
        (["-m", "?d" * 19, "-m", "?d" * 19], "overflows"),
        (["-m", "?w" + "?a" * 8], "overflows"),
        (["-r", "rules"] * 64, "overflows"),
    ],
)
def test_refusals(arguments, message):
    write("masks", ["?d", "ab,?1?z"])
    write("rules", ["u", "l"])
    write("empty", ["# nothing"])
    assert message in refusal(*arguments)
