"""The built-in plan: planted passwords are found, early enough, and for the right reason."""

import itertools
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest
from conftest import BRINE, report, write
from made_up import pbkdf2

YEAR = datetime.now(UTC).year


def listed(count, *arguments):
    with subprocess.Popen([BRINE, "guesses", *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as command:
        return [line[:-1].decode() for line in itertools.islice(command.stdout, count)]


def audit(rows, *arguments, salt=None):
    """Rows of account, GECOS and password. The audit ends when all are found."""
    lines = [f"{name}:{pbkdf2(word, salt or i, 2)}:1:1:{gecos}:/:/bin/sh" for i, (name, gecos, word) in enumerate(rows)]
    return report("audit", write("passwd", lines), "--reveal", "--time", "60s", *arguments)["accounts"]


def test_order_and_no_repeats():
    common = pytest.importorskip("zxcvbn.frequency_lists").FREQUENCY_LISTS["passwords"]
    guesses = listed(500000)
    rank = {guess: i for i, guess in enumerate(guesses)}
    assert len(rank) == 500000
    assert guesses[:3] == ["", "123456", "password"]
    for count, within in [(30, 100), (300, 1000), (30000, 150000)]:
        assert max(rank[word] for word in common[:count]) < within
    assert rank["dragon1"] < rank["Dragon1!"] < rank["dragon1987"] < rank["dr@g0n123"]
    assert rank["dragon1"] < rank[common[2000]] < rank["Dragon47!"]


def test_lengths_are_bounded():
    assert {len(guess) for guess in listed(20000, "--min-length", "8", "--max-length", "9")} == {8, 9}


def test_files_in_the_folder_do_not_change_the_plan():
    before = listed(300000)
    for name in ["01", "0123", "03456789", "?w", "?a"]:
        Path(name).write_text("z\n")
    assert listed(300000) == before


@pytest.mark.parametrize(
    "name, gecos, password, why, within",
    [
        ("ada", "", "", "empty", 1),
        ("qbrantly", "", "qbrantly", "own-name", 5),
        ("QBrantly", "", "QBrantly", "own-name", 5),
        ("CORP\\qbrantly", "", "qbrantly123", "own-name", 10),
        ("u1", "Quentin Brantly,Room 4,555-0142,", "Brantly1", "own-name", 300),
        ("u1", "Quentin Brantly,Room 4,555-0142,", "5550142", "own-name", 100),
        ("u1", "Quentin O'Brantly", "qobrantly", "own-name", 100),
        ("u1", "Zoë Łukowiak", "lukowiak", "own-name", 100),
        ("q.brantly@example.org", "", "Brantly1987", "own-name", 30000),
        ("ada", "", "zorbex", "context", 100),
        ("ada", "", f"Zorbex{YEAR}!", "context", 200),
        ("ada", "", "ZorbexLabs1", "context", 1000),
        ("ada", "", "P@ssw0rd", "common", 100),
        ("ada", "", "michael", "common", 1000),
        ("ada", "", f"Summer{YEAR - 1}!", "variation", 1000),
        ("ada", "", "Monkey123", "variation", 1000),
        ("ada", "", "Dr@g0n1", "variation", 100000),
        ("ada", "", "8305", "mask", 300000),
    ],
)
def test_planted_password(name, gecos, password, why, within):
    (found,) = audit([(name, gecos, password)], "--context", "Zorbex Labs")
    assert (found["password"], found["origin"]) == (password, why)
    assert found["guesses"] <= within


def test_a_found_password_is_tried_on_the_others():
    first, second = audit([("qbrantly", "", "qbrantly123"), ("bo", "", "qbrantly123")])
    assert (first["origin"], second["origin"]) == ("own-name", "reused")


def test_thousands_of_accounts_on_one_salt():
    rows = [(f"user{i}x", "", f"user{i}x" + ["", "123", "!"][i % 3]) for i in range(3000)]
    assert [entry["password"] for entry in audit(rows, salt="shared")] == [row[2] for row in rows]


@pytest.mark.parametrize(
    ("header", "row", "options"),
    [
        ("id,username,email,password", "7,vrantzek,hr@example.org", ["--account-field", "email"]),
        ("user,login_name,password", "vrantzek,u7", []),
        ("staff_login,email,password", "vrantzek,hr@example.org", []),
        ("login,employee_name,password", "u7,Ada Vrantzek", []),
        ("", "7,hr@example.org,vrantzek", []),
    ],
)
def test_names_in_other_columns_are_guessed(header, row, options):
    table = write("table", [header, f"{row},{pbkdf2('vrantzek1')}"])
    (entry,) = report("audit", table, "--time", "20s", *options)["accounts"]
    assert entry.get("origin") == "own-name"


@pytest.mark.parametrize("files", [("passwd", "shadow"), ("shadow", "passwd")])
def test_passwd_lends_its_names_to_shadow(files):
    write("passwd", ["jq:x:1:1:Jorun Quillfeather,,,:/:", "bin:x:2:2::/:", "av:x:3:3:Ada Vrantzek:/:"])
    write("shadow", [f"av:{pbkdf2('Vrantzek1')}:1:0:9:7:::", f"jq:{pbkdf2('Quillfeather1', 1)}:1:0:9:7:::"])
    write("other-passwd", ["jq:x:1:1:Someone Else:/:"])
    write("other-shadow", [f"jq:{pbkdf2('Else1', 2)}:1:0:9:7:::"])
    entries = report("audit", *(f"other-{name}" for name in files), *files, "--time", "20s")["accounts"]
    assert [entry.get("origin") for entry in entries if entry["file"] == "shadow"] == ["own-name"] * 2
    assert [entry["verdict"] for entry in entries if entry["file"] == "passwd"] == ["disabled"] * 3
