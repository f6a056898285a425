"""PBKDF2 through the command, on hashes that Python's hashlib wrote."""

import base64
import hashlib
import hmac

import pytest
from conftest import passwords, report, verdicts, write

WORDS = ["", "tulip7", "x" * 64, "x" * 65, "y" * 128, "y" * 129, "z" * 1000, "päss wörd", "last"]


def b64(data):
    return base64.b64encode(data).decode()


def plain(name, password, salt, iterations, size=None):
    key = hashlib.pbkdf2_hmac(name, password.encode(), salt.encode(), iterations, size)
    return f"{name}:{iterations}:{b64(salt.encode())}:{b64(key)}"


def scram(password, salt, iterations):
    key = hashlib.pbkdf2_hmac("sha256", password.encode(), salt.encode(), iterations)
    stored = hashlib.sha256(hmac.digest(key, b"Client Key", "sha256")).digest()
    server = hmac.digest(key, b"Server Key", "sha256")
    return f"SCRAM-SHA-256${iterations}:{b64(salt.encode())}${b64(stored)}:{b64(server)}"


def audit(hashes, *options, words=WORDS):
    accounts = write("accounts", [f"{name}:{text}" for name, text in hashes.items()])
    return report("audit", accounts, "-w", write("words", words), *options)


def test_one_file_may_mix_hashes_counts_and_key_lengths():
    hashes, expected = {}, {}
    for i in range(54):
        name, word = ("sha1", "sha256", "sha512")[i % 3], WORDS[i // 3 % len(WORDS)]
        shape = (f"salt of {i}" * (1 + i // 3), 1 + 23 * i, 12 + 3 * i)
        hashes[f"weak{i}"], hashes[f"strong{i}"] = plain(name, word, *shape), plain(name, "not listed", *shape)
        expected[f"weak{i}"], expected[f"strong{i}"] = word, None
    result = audit(hashes, "--reveal")
    assert passwords(result) == expected
    assert set(verdicts(result).values()) == {"weak", "survived"}


def test_scram_shares_a_salt_and_a_batch_with_plain_keys():
    hashes = {f"scram{i}": scram(word, "same salt", 100 + i % 2) for i, word in enumerate(WORDS)}
    hashes["plain"] = plain("sha256", "last", "same salt", 100)
    assert list(passwords(audit(hashes, "--reveal")).values()) == [*WORDS, "last"]


def test_each_pair_is_counted_once():
    result = audit({f"user{i}": plain("sha256", "not listed", f"salt of {i}", 50 + i) for i in range(31)})
    assert result["summary"]["evaluations"] == 31 * len(WORDS)


@pytest.mark.parametrize("name", ["sha1", "sha256", "sha512"])
def test_a_mask_finds_its_first_and_last_guess(name):
    accounts = write("accounts", [f"{word}:{plain(name, word, 'salt' + word, 3)}" for word in ("a000", "z999")])
    result = report("audit", accounts, "-m", "?l?d?d?d", "--reveal")
    assert passwords(result) == {"a000": "a000", "z999": "z999"}


def test_a_key_that_is_right_only_in_its_first_block_is_not_a_match():
    key = bytearray(hashlib.pbkdf2_hmac("sha1", b"tulip7", b"some salt", 10, 40))
    key[-1] ^= 1
    assert verdicts(audit({"ada": f"sha1:10:{b64(b'some salt')}:{b64(key)}"})) == {"ada": "survived"}


def test_the_longest_vector_of_rfc_6070():
    key = bytes.fromhex("eefe3d61cd4da4e4e9945b3d6ba2158c2634e984")
    assert verdicts(audit({"ada": f"sha1:16777216:{b64(b'salt')}:{b64(key)}"}, words=["password"])) == {"ada": "weak"}


def test_a_billion_iterations_obey_the_time_limit_and_starve_no_one():
    quick = plain("sha256", "last", "some salt", 10)
    result = audit({"endless": quick.replace(":10:", ":1000000000:"), "quick": quick}, "--time", "3s")
    assert verdicts(result) == {"endless": "untested", "quick": "weak"}
