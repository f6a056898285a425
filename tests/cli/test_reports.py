"""The text, JSON and CSV reports."""

import csv
import io
import json
import random
import re
import unicodedata

import pytest
from accounts import HOSTILE_NAMES, account
from conftest import brine, report, write

BROKEN = b"eve:$2b$03$MadeUpSaltForTheTests.MadeUpDigestThatMatchesNothing."


def audit(lines, *options, words=("rose", "tulip7")):
    done = brine("audit", write("users", lines), "-w", write("words", words), *options)
    assert done.returncode != 2, done.stderr
    return done.stdout.decode()


def width(line):
    """Python takes unassigned characters for wide ones; terminals do not."""
    visible = [c for c in line if unicodedata.category(c) not in ("Mn", "Me")]
    return len(visible) + sum(
        unicodedata.east_asian_width(c) in "WF" and unicodedata.category(c) != "Cn" for c in visible
    )


def hidden(text):
    return {c for c in text if unicodedata.category(c) in ("Cc", "Cf", "Zl", "Zp")} - {"\n"}


def test_json_has_the_promised_fields():
    result = json.loads(audit([account("ada", "tulip7"), account("bo"), BROKEN], "--format", "json", "--reveal"))
    ada, bo, eve = result["accounts"]
    assert result["version"] == 1
    assert result["summary"].items() >= {"accounts": 3, "weak": 1, "evaluations": 4}.items()
    assert result["summary"]["seconds"] > 0 and ada["device"] in result["summary"]["devices"]
    expected = {
        "file": "users",
        "line": 1,
        "account": "ada",
        "scheme": "pbkdf2-sha256",
        "parameters": {"iterations": 2},
    }
    assert (
        ada.items() >= (expected | {"verdict": "weak", "locked": False, "guesses": 2, "findings": ["low-cost"]}).items()
    )
    assert (ada["password"], ada["password_hex"], ada["origin"]) == ("tulip7", "74756c697037", "wordlist")
    assert (bo["verdict"], bo["guesses"], "password" in bo) == ("survived", 2, False)
    assert eve["verdict"] == "malformed" and "cost" in eve["reason"]
    assert [(each["finding"], each["accounts"]) for each in result["advice"]] == [("low-cost", 2)]


@pytest.mark.parametrize(
    "password, shown",
    [
        (b"", ""),
        (b" caf\xc3\xa9 ", " caf\u00e9 "),
        (b"\xff", "$HEX[ff]"),
        (b"a\tb", "$HEX[610962]"),
        (b"$HEX[]", "$HEX[244845585b5d]"),
    ],
)
def test_a_revealed_password_can_be_read_back(password, shown):
    result = json.loads(
        audit([account("ada", password)], "--format", "json", "--reveal", words=[f"$HEX[{password.hex()}]"])
    )
    assert (result["accounts"][0]["password"], result["accounts"][0]["password_hex"]) == (shown, password.hex())


@pytest.mark.parametrize("form", ["text", "json", "csv", "html"])
def test_passwords_and_ranks_appear_only_on_request(form):
    words = [f"word{i}" for i in range(776)] + ["tulip7"] + [f"more{i}" for i in range(100)]
    lines = [account("ada", "tulip7"), account("bo")]
    secrets = rf"tulip7|{b'tulip7'.hex()}|\b777\b"
    assert not re.search(secrets, audit(lines, "--format", form, words=words))
    assert {"tulip7", "777"} <= set(re.findall(secrets, audit(lines, "--format", form, "--reveal", words=words)))


def random_names():
    rng = random.Random(1)
    pieces = [bytes([byte]) for byte in range(1, 256) if byte not in b"\n\r:"] + [
        c.encode() for c in "\u00e9\u674e\u200b\u2066\U0001f600"
    ] * 20
    return [b"n%d" % i + b"".join(rng.choices(pieces, k=rng.randrange(40))) + b"." for i in range(200)]


def audit_odd_names(*options):
    names = HOSTILE_NAMES + random_names()
    return names, audit([account(name, "tulip7") for name in names], "--input-format", "user:hash", *options)


@pytest.mark.parametrize("form", ["text", "json", "csv", "html"])
def test_no_name_can_steer_a_terminal(form):
    assert hidden(audit_odd_names("--format", form)[1]) == ({"\t"} if form == "html" else set())


def test_json_keeps_every_name_exactly():
    names, text = audit_odd_names("--format", "json")
    entries = json.loads(text)["accounts"]
    assert [bytes.fromhex(e["account_hex"]) if "account_hex" in e else e["account"].encode() for e in entries] == names


@pytest.mark.parametrize("separator", ",;")
def test_no_csv_cell_is_a_formula(separator):
    names, text = audit_odd_names("--format", "csv")
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert len(cells) > len(names) and not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_csv_agrees_with_json():
    lines = [account('a,"b"', "tulip7"), account("bo"), BROKEN]
    rows = list(csv.DictReader(io.StringIO(audit(lines, "--format", "csv", "--reveal"))))
    entries = json.loads(audit(lines, "--format", "json", "--reveal"))["accounts"]
    for key in ["file", "line", "account", "verdict", "reason", "guesses", "origin", "password", "password_hex"]:
        assert [row[key] for row in rows] == [str(entry.get(key, "")) for entry in entries]
    assert (rows[0]["parameters"], rows[0]["findings"]) == ("iterations=2", "low-cost")


@pytest.mark.parametrize("columns", [40, 57, 80, 200])
def test_text_fits_the_terminal(columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert columns - 10 < max(map(width, audit_odd_names("--reveal")[1].splitlines())) <= columns


def test_text_leads_with_what_to_do():
    text = audit([account("ada", "tulip7"), account("bo"), account("cy", "tulip7"), BROKEN])
    assert text.startswith("2 of 4 accounts have a weak password; 1 could not be checked.\n\nWhat to do\n")
    assert "Reset the password of 2 accounts: ada, cy\n" in text
    assert re.search(r"\n  ada +1 +pbkdf2-sha256 +<= 10 +in the wordlist\n", text)
    assert re.search(r"Shared passwords\n.*\n +2 +ada, cy\n", text)
    assert re.search(r"\n  eve +users:4 +.*cost", text)
    assert re.search(r"pbkdf2-sha256 iterations=2 +3 +2 +low cost\n", text)


def test_text_names_the_columns_taken():
    write("users.csv", [b"id,login,secret", b"1," + account("ada").replace(b":", b",")])
    assert 'names from "login"; hashes from "secret"' in " ".join(brine("inspect", "users.csv").stdout.decode().split())
    assert (
        report("inspect", "users.csv")["inputs"][0].items()
        >= {"account_field": "login", "hash_field": "secret"}.items()
    )


def test_text_stays_short_but_names_every_weak_account():
    lines = [account(f"user{i}", "tulip7" if i < 60 else "strong", iterations=1 + i % 50) for i in range(3000)]
    text = audit(lines + [BROKEN] * 500)
    assert all(f"\n  user{i} " in text for i in range(60))
    assert len(text.splitlines()) < 160 and "and 480 more" in text


def test_changes_since_the_previous_run():
    audit([account("ada", "tulip7"), account("bo")], "--session", "s.db")
    text = audit([account("ada"), account("bo", "rose")], "--session", "s.db")
    for each in (text, brine("report", "s.db").stdout.decode()):
        assert re.search(r"ada +1 +fixed\n +bo +2 +newly weak\n", each)
    assert [entry["change"] for entry in report("report", "s.db")["accounts"]] == ["fixed", "newly-weak"]


def test_a_bare_hash_is_known_by_its_file_among_several():
    bare = write("bare", [account("ada", "tulip7").partition(b":")[2]])
    words = ["-w", write("words", ["tulip7"])]
    assert b"1 account: line 1" in brine("audit", bare, *words).stdout
    assert b"1 account: bare:1" in brine("audit", bare, write("named", [account("bo")]), *words).stdout
