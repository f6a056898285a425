"""Argon2 through the command, on hashes that libargon2 wrote."""

import ctypes
import itertools

from conftest import report, verdicts, write

LIBARGON2 = ctypes.CDLL("libargon2.so.1")
TYPES = {"d": 0, "i": 1, "id": 2}
WORDS = [f"word{number}" for number in range(9)]


def encode(password, salt, kind="id", version=19, m=64, t=2, p=1, tag=32):
    out = ctypes.create_string_buffer(512)
    size = ctypes.c_size_t
    texts = [password.encode(), size(len(password)), salt.encode(), size(len(salt))]
    assert LIBARGON2.argon2_hash(t, m, p, *texts, None, size(tag), out, size(len(out)), TYPES[kind], version) == 0
    return out.value.decode()


def audit(hashes, *options):
    accounts = write("accounts", [f"{name}:{text}" for name, text in hashes.items()])
    return report("audit", accounts, "-w", write("words", WORDS), *options)


def test_one_file_may_mix_all_parameters():
    hashes, expected = {}, {}
    for i, (kind, version, p) in enumerate(itertools.product(TYPES, (16, 19), (1, 3, 4))):
        parameters = {"kind": kind, "version": version, "p": p, "m": 41 + 29 * i, "t": 1 + i % 4, "tag": 4 + 5 * i}
        hashes[f"weak{i}"] = encode(WORDS[i % len(WORDS)], f"salt of {i}", **parameters)
        hashes[f"strong{i}"] = encode("not listed", f"salt of {i}", **parameters)
        expected[f"weak{i}"], expected[f"strong{i}"] = WORDS[i % len(WORDS)], None
    result = audit(hashes, "--reveal")
    assert {entry["account"]: entry.get("password") for entry in result["accounts"]} == expected
    assert set(verdicts(result).values()) == {"weak", "survived"}


def test_memory_that_rounds_to_the_same_size_is_still_hashed_as_written():
    hashes = {f"m{m}": encode(WORDS[-1], "same salt", m=m, p=2) for m in (64, 65, 71)}
    assert set(verdicts(audit(hashes)).values()) == {"weak"}


def test_each_pair_is_counted_once():
    result = audit({f"user{i}": encode("not listed", f"salt of {i}") for i in range(31)})
    assert result["summary"]["evaluations"] == 31 * len(WORDS)


def test_a_hash_too_large_for_any_device_leaves_the_others_to_finish():
    small = encode(WORDS[0], "some salt")
    result = audit({"vast": small.replace("m=64", "m=1073741824"), "small": small})
    assert verdicts(result) == {"vast": "untested", "small": "weak"}
    assert "memory" in result["accounts"][0]["reason"]


def test_a_billion_passes_obey_the_time_limit_and_starve_no_one():
    quick = encode(WORDS[0], "some salt")
    result = audit({"endless": quick.replace("t=2", "t=1000000000"), "quick": quick}, "--time", "3s")
    assert verdicts(result) == {"endless": "untested", "quick": "weak"}
