"""Peppers, canaries and pot files."""

import gzip
import os
from pathlib import Path

import pytest
from conftest import CORPUS, brine, passwords, report, verdicts, write
from made_up import bcrypt, crypt, pbkdf2


@pytest.mark.parametrize(("mode", "joined"), [("append", "42sec"), ("prepend", "sec42")])
def test_a_pepper_is_joined_to_each_guess_but_not_shown(mode, joined):
    hashes = write("hashes", [f"a:{bcrypt(joined)}", f"b:{crypt(joined, 'ab')}", f"c:{pbkdf2('42')}"])
    Path("pepper").write_bytes(b"sec\r\n")
    result = report("audit", hashes, "-m", "?d?d", "--pepper-file", "pepper", "--pepper-mode", mode, "--reveal")
    assert passwords(result) == {"a": "42", "b": "42", "c": None}


@pytest.mark.parametrize("lines", [[], ["one", "two"]])
def test_an_unclear_pepper_is_refused(lines):
    done = brine("audit", write("hashes", [bcrypt("x")]), "--pepper-file", write("pepper", lines))
    assert done.returncode == 2
    assert b"one line" in done.stderr


def test_a_canary_notices_a_forgotten_pepper():
    hashes = write("hashes", [f"bird:{bcrypt('tw:eet!')}", f"ada:{bcrypt('7!', 1)}"])
    command = ["audit", hashes, "-m", "?d", "--canary", write("canary", ["bird:tw:eet"])]
    done = brine(*command)
    assert done.returncode == 2
    assert b"canary" in done.stderr
    assert b"eet" not in done.stderr + done.stdout
    assert verdicts(report(*command, "--pepper-file", write("pepper", ["!"]))) == {"bird": "survived", "ada": "weak"}


@pytest.mark.parametrize("lines", [[], ["hunter2"], ["nobody:hunter2"], ["off:hunter2"]])
def test_a_canary_that_cannot_be_checked_is_an_error(lines):
    done = brine("audit", write("hashes", [f"bird:{bcrypt('x')}", "off:*"]), "--canary", write("canary", lines))
    assert done.returncode == 2
    assert b"hunter2" not in done.stderr


def test_pot_entries_count_only_once_confirmed():
    accounts = {"a": bcrypt("a:b"), "b": bcrypt(b"\xfe", 1), "c": bcrypt("right", 2), "d": pbkdf2("dj")}
    entries = [
        "8846f7eaee8fb117ad06bdd830b7586c:password",
        accounts["a"].replace("$2b$", "$2a$") + ":a:b",
        accounts["b"] + ":$HEX[fe]",
        accounts["c"] + ":wrong",
        "$django$*1*" + accounts["d"] + ":dj",
    ]
    hashes = write("hashes", [f"{name}:{text}" for name, text in accounts.items()])
    result = report("audit", hashes, "-m", "?d", "--potfile", write("pot", entries), "--reveal")
    assert passwords(result) == {"a": "a:b", "b": "$HEX[fe]", "c": None, "d": "dj"}
    assert result["summary"]["evaluations"] == 10
    assert Path("pot").read_text().splitlines() == entries


def test_a_pot_file_grows_only_with_reveal():
    hashes = write("hashes", [f"a:!{bcrypt('x:y')}"])
    command = ["audit", hashes, "-w", write("words", ["x:y"]), "--potfile", "pot"]
    Path("pot").write_text("unfinished")
    report(*command)
    assert Path("pot").read_text() == "unfinished"
    report(*command, "--reveal")
    assert Path("pot").read_text() == f"unfinished\n{bcrypt('x:y')}:$HEX[783a79]\n"


@pytest.mark.parametrize("name", ["keycloak-realm.json", "hashes.txt"])
def test_a_written_pot_file_reads_back(name):
    command = ["audit", CORPUS / "files" / name, "--potfile", "pot", "--reveal", "-w"]
    first = report(*command, CORPUS / "files" / "words.txt")
    second = report(*command, write("words", ["nothing"]))
    assert first["summary"]["weak"] > 0
    assert [e.get("password") for e in second["accounts"]] == [e.get("password") for e in first["accounts"]]
    assert os.stat("pot").st_mode & 0o777 == 0o600


@pytest.mark.parametrize("pot", ["hashes", "words", "pot.gz", "pot.utf16"])
def test_passwords_are_not_added_to_a_file_that_they_would_damage(pot):
    command = ["audit", write("hashes", [f"a:{pbkdf2('tulip7')}"]), "-w", write("words", ["tulip7"]), "--potfile", pot]
    Path("pot.gz").write_bytes(gzip.compress(b"a:b\n"))
    Path("pot.utf16").write_text("a:b\n", encoding="utf-16")
    before = Path(pot).read_bytes()
    done = brine(*command, "--reveal")
    assert (done.returncode, Path(pot).read_bytes()) == (2, before)
    assert pot.encode() in done.stderr
    assert brine(*command).returncode == 1
