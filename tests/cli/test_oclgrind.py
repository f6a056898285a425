"""Small cases of every kernel in Oclgrind, a simulator that reports races, stray accesses and unmet barriers."""

import base64
import hashlib
import os
from pathlib import Path

import pytest
from known import BUILT, answer, vector
from made_up import bcrypt, crypt

pytestmark = pytest.mark.once

# Oclgrind lacks some of the intrinsics that its compiler emits when it optimises or inlines.
UNOPTIMISED = "-cl-opt-disable -Dalways_inline=noinline"


def simulate(cases, guesses=2, **settings):
    """The verdicts, and all that Oclgrind reported. Small groups keep it quick."""
    settings = {"data_races": 1, "log": "log", "max_errors": 5, "max_wgsize": 32} | settings
    environment = os.environ | {f"OCLGRIND_{name.upper()}": str(value) for name, value in settings.items()}
    environment |= {"OCL_ICD_VENDORS": "/usr/lib/oclgrind/liboclgrind-rt-icd.so", "XDG_CACHE_HOME": os.getcwd()}
    verdicts = answer([BUILT / "known_answers", "opencl", str(guesses)], cases, env=environment)
    return verdicts, Path("log").read_text()


def assert_clean(cases, **settings):
    assert simulate(cases, **settings) == (["found"] * len(cases), "")


def test_bcrypt():
    assert_clean([(bcrypt("tulip"), b"tulip".hex())], max_wgsize=2)


def test_argon2():
    """Every kind of segment, a table of references, and lanes that refer to each other."""
    cases = [vector("argon2id", "m=61,t=3,p=3"), vector("argon2i-", "m=24,")]
    assert_clean(cases, guesses=1, build_options=UNOPTIMISED)


@pytest.mark.parametrize("digest", ["sha1", "sha256", "sha512"])
def test_pbkdf2(digest):
    password, salt = b"longer than a block" * 7, b"salt"
    key = hashlib.pbkdf2_hmac(digest, password, salt, 3)
    text = f"{digest}:3:{base64.b64encode(salt).decode()}:{base64.b64encode(key).decode()}"
    assert_clean([(text, password.hex())], guesses=5, max_wgsize=4, build_options=UNOPTIMISED)


def test_des():
    """BSDi's folds a long password into the key."""
    cases = [
        (crypt(word, setting), word.encode().hex()) for word, setting in [("tulip", "ab"), ("x" * 17, "_1...salt")]
    ]
    assert_clean(cases, guesses=40, max_wgsize=2, build_options=UNOPTIMISED)


@pytest.mark.parametrize(
    "fault, report",
    [("-Dbarrier=mem_fence", "data race"), ("-Dget_group_id(d)=999", "Invalid write")],
)
def test_faults_are_reported(fault, report):
    assert report in simulate([vector("argon2id", "m=8,")], guesses=1, build_options=f"{UNOPTIMISED} {fault}")[1]
