"""Odd hashes beside good ones, through the command."""

import json
import random
import subprocess

from conftest import brine, report, verdicts, write

MD5CRYPT = "$1$UhZlZ.hE$rvjic4dhZi0.FGzLSm7tD/"  # of the empty password
YESCRYPT = "$y$j75$qMPu00X8mAJSg/qRIALKY/$uYvDsjmRSC9ocClg1VyKMZCZw9gko6tnTKvBqflwzz1"  # likewise


def audit(hashes, words, **options):
    lines = [f"{name}:{text}" for name, text in hashes.items()]
    return report("audit", write("hashes", lines), "-w", write("words", words), "--device", "cpu", **options)


def test_apr1_agrees_with_openssl_at_every_length():
    generator = random.Random(1)
    words = ["".join(generator.choices("abcXYZ019 ä", k=size)) for size in range(1, 130)]
    command = ["openssl", "passwd", "-apr1", "-salt", "a;b!", "-stdin"]
    hashes = subprocess.run(command, input="\n".join(words), capture_output=True, text=True, check=True).stdout.split()
    assert list(verdicts(audit(dict(enumerate(hashes)), words)).values()) == ["weak"] * len(words)


def test_a_digest_that_differs_only_at_its_end_does_not_match():
    result = audit({"right": MD5CRYPT, "near": MD5CRYPT[:-1] + "."}, [""])
    assert verdicts(result) == {"right": "weak", "near": "survived"}


def test_guesses_that_the_system_refuses_test_nothing():
    assert verdicts(audit({"ada": MD5CRYPT}, ["$HEX[0061]", "a" * 512])) == {"ada": "untested"}


def test_a_bad_or_huge_setting_leaves_the_others_tested():
    hashes = {
        "huge": YESCRYPT.replace("j75", "jOT"),
        "rom": YESCRYPT.replace("j75", "j755."),
        "cut": YESCRYPT[:-1],
        "good": YESCRYPT,
    }
    assert verdicts(audit(hashes, [""])) == {
        "huge": "untested",
        "rom": "unsupported",
        "cut": "malformed",
        "good": "weak",
    }


def test_what_is_not_a_hash_is_never_echoed():
    lines = [f"ada:{MD5CRYPT}", "bo:Tr0ub4dor&3", "cy:{PLAIN}Tr0ub4dor&3"]
    done = brine("inspect", write("hashes", lines), "--format", "json")
    assert verdicts(json.loads(done.stdout)) == {"ada": "untested", "bo": "unsupported", "cy": "unsupported"}
    assert b"Tr0ub4dor" not in done.stdout + done.stderr


def test_an_nt_hash_outlasts_a_guess_that_shares_its_first_digits():
    words = ["w100509", *(f"filler{i}" for i in range(300_000)), "w104683"]
    result = audit({"ada": "$3$$2b5e93f995e9db220ed0c67b964a0562"}, words)
    assert verdicts(result) == {"ada": "weak"}
