"""descrypt, bigcrypt and BSDi crypt through the command, on hashes that libxcrypt wrote."""

import random

import pytest
from conftest import is_present, passwords, report, verdicts, write
from made_up import crypt

ALPHABET = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def bigcrypt(password, salt):
    """Of any length: libxcrypt's own stops at 16 blocks."""
    text = salt
    for start in range(0, len(password), 8):
        block = crypt(password[start : start + 8], salt)[2:]
        text, salt = text + block, block[:2]
    return text


def audit(hashes, *options):
    return report("audit", write("accounts", [f"{name}:{text}" for name, text in hashes.items()]), "--reveal", *options)


@pytest.mark.parametrize("by_mask", [False, True])
def test_any_number_of_hashes_may_share_a_salt(by_mask):
    rng = random.Random(4)
    words = [f"{number:05}"[::-1] for number in range(100_000)]
    expected, hashes = {}, {}
    for count, salt in [(1, "aa"), (2, "./"), (16, "zz"), (17, "0Z"), (1000, "Q9")]:
        for word in rng.sample(words, count):
            expected[salt + word], hashes[salt + word] = word, crypt(word, salt)
    expected["strong"], hashes["strong"] = None, crypt("unlisted", "Q9")
    guesses = ["-m", "?d?d?d?d?d"] if by_mask else ["-w", write("words", words)]
    assert passwords(audit(hashes, *guesses)) == expected


def test_every_salt():
    hashes = {f"u{i}": crypt(f"word{i % 7}", ALPHABET[i % 64] + ALPHABET[i // 64]) for i in range(4096)}
    result = audit(hashes, "-m", "word?d")
    assert passwords(result) == {f"u{i}": f"word{i % 7}" for i in range(4096)}


def test_guesses_that_the_cut_makes_equal_are_computed_once():
    words = write("words", ["other", "password", "password1", "password123", "last"])
    result = audit({"weak": crypt("password99", "ab"), "strong": crypt("unlisted", "ab")}, "-w", words)
    assert passwords(result) == {"weak": "password", "strong": None}
    assert [entry["guesses"] for entry in result["accounts"]] == [2, 5]
    assert result["summary"]["evaluations"] == 3


def test_a_mask_that_repeats_its_keys_ends_at_once():
    result = audit({"ada": crypt("unlisted", "ab")}, "-m", "Summer2?d?a?a?a")
    assert result["accounts"][0]["guesses"] == 10 * 95**3
    assert result["summary"]["evaluations"] < 10_000


def test_bigcrypt_needs_every_block():
    long = "".join(f"block{number:03}" for number in range(20)) + "end"
    words = ["correct ", "correct horse!", "correct horse battery", "correct horse", long[:128], long]
    hashes = {
        "two": bigcrypt("correct horse", "ab"),
        "three": bigcrypt("correct horse battery", "ab"),
        "first-block-only": bigcrypt("correct mule", "ab"),
        "longer": bigcrypt("correct horse battery staple", "cd"),
        "past-libxcrypt": bigcrypt(long, "ef"),
    }
    assert crypt("correct horse", hashes["two"]) == hashes["two"]
    assert passwords(audit(hashes, "-w", write("words", words))) == {
        "two": "correct horse",
        "three": "correct horse battery",
        "first-block-only": None,
        "longer": None,
        "past-libxcrypt": long,
    }


def test_bigcrypt_cuts_at_sixteen_blocks_as_libxcrypt_does():
    password = "sixteen blocks, " * 9
    result = audit({"ada": crypt(password, "ab" + "." * 22)}, "-w", write("words", [password]))
    assert passwords(result) == {"ada": password}


def test_bigcrypt_by_a_mask_whose_first_block_repeats():
    assert passwords(audit({"ada": bigcrypt("Summer2019", "ab")}, "-m", "Summer?d?d?d?d")) == {"ada": "Summer2019"}


def test_bsdi_counts_and_long_passwords_mix():
    words = ["", "short", "8 letter", "8 letters", "a passphrase of several blocks", "x" * 511]
    settings = ["_/...zzzz", "_0...salt", "_J9..0001"]
    hashes = {f"{i}-{j}": crypt(word, setting) for i, word in enumerate(words) for j, setting in enumerate(settings)}
    hashes["strong"] = crypt("8 letter?", settings[2])
    expected = {name: None if name == "strong" else words[int(name[0])] for name in hashes}
    assert passwords(audit(hashes, "-w", write("words", words))) == expected


def test_a_guess_that_crypt_cannot_take_is_not_counted():
    words = write("words", [b"nul\0here", b"x" * 512, b"plain"])
    result = audit({"des": crypt("unlisted", "ab"), "bsdi": crypt("unlisted", "_J9..salt")}, "-w", words)
    assert [entry["guesses"] for entry in result["accounts"]] == [2, 1]


def test_the_highest_bsdi_count_obeys_the_time_limit():
    result = audit({"ada": "_zzzzsalt" + crypt("x", "ab")[2:]}, "-m", "?a?a?a?a", "--time", "1s")
    assert verdicts(result) == {"ada": "untested"}


@pytest.mark.parametrize("device", ["cuda", "opencl"])
@pytest.mark.parametrize("salts", [1, 40])
def test_a_gpu_applies_rules_as_the_cpu_does(device, salts):
    if not is_present(device):
        pytest.skip(f"no {device} device")
    rng = random.Random(salts)
    words = ["".join(rng.choices("abcdefgh", k=rng.randint(0, 11))) for _ in range(24_000 // salts)]
    words[100:103] = ["a\0b", "z" * 300, "y" * 255]
    changes = {":": str, "r": lambda word: word[::-1], "u": str.upper, "d": lambda word: word * 2, "[": lambda w: w[1:]}
    rules = ["-r", write("first", changes), "-r", write("second", [f"${digit}" for digit in range(10)])]
    planted = [words[0] + "0", words[-1][1:] + "9", "Z" * 8, "y" * 8]
    planted += [
        rng.choice([*changes.values()])(word) + rng.choice("0123456789") for word in rng.sample(words[103:], 60)
    ]
    hashes = {f"u{i}": crypt(password, "a" + ALPHABET[i % salts]) for i, password in enumerate(planted)}
    hashes |= {f"big{i}": bigcrypt(password, "ab") for i, password in enumerate(planted) if 8 < len(password) < 17}
    hashes["strong"] = crypt("unlisted", "a.")
    options = ["-w", write("words", words), *rules, "--device"]
    on_gpu, on_cpu = audit(hashes, *options, device), audit(hashes, *options, "cpu")
    assert verdicts(on_gpu) == {name: "survived" if name == "strong" else "weak" for name in hashes}
    assert passwords(on_gpu) == passwords(on_cpu)
    assert [entry["guesses"] for entry in on_gpu["accounts"]] == [entry["guesses"] for entry in on_cpu["accounts"]]
