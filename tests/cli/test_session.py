"""Progress that lasts. BRINE_KILL_TRIALS sets how often a run is killed at random and resumed."""

import json
import os
import random
import re
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from conftest import BRINE, brine, report, verdicts, write
from made_up import bcrypt, crypt, pbkdf2

WORDS = [f"tulip{i}" for i in range(40)]
ENDLESS_MASK = "?d" * 15
KILL_TRIALS = int(os.environ.get("BRINE_KILL_TRIALS", 2))


def audit(accounts, *options, words=WORDS):
    hashes = write("hashes", [f"{name}:{text}" for name, text in accounts.items()])
    return report("audit", hashes, "-w", write("words", words), "--session", "kept", *options)


def column(result, name):
    return {entry["account"]: entry.get(name) for entry in result["accounts"]}


def query(path, sql):
    with closing(sqlite3.connect(f"file:{path}?mode=rw", uri=True)) as db:
        return db.execute(sql).fetchall()


@contextmanager
def running_until_saved(command, pattern):
    """A run that has saved some progress in the file that the pattern finds."""
    with subprocess.Popen([BRINE, *command], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        try:
            while not any(has_progress(path) for path in Path().glob(pattern)):
                assert running.poll() is None
                time.sleep(0.1)
            yield running
        finally:
            running.kill()


def saved_offsets(page):
    """A record is five numbers, of which the offset is the second, and two texts."""
    number, text = rb"[\x80-\xff]*[\0-\x7f]", rb"(?:[\0\x01]|\x02[^\0]*\0)"
    return re.findall(number + b"(" + number + b")" + 3 * number + 2 * text, page)


def has_progress(path, hashes=1):
    """Whether that many hashes are saved as weak, or as tested some way into the guesses."""
    if not query(path, "SELECT * FROM sqlite_schema"):
        return False
    rows = query(path, "SELECT records FROM progress UNION ALL SELECT NULL FROM weak")
    return sum(sum(at != b"\0" for at in saved_offsets(page)) if page else 1 for (page,) in rows) >= hashes


def test_a_rerun_does_only_what_is_left():
    accounts = {"weak": bcrypt("tulip7"), "strong": bcrypt("other", 1), "des": crypt("other", "ab")}
    first, second = audit(accounts), audit(accounts, "--device", "cpu:portable")
    assert second["summary"]["evaluations"] == 0
    assert verdicts(second) == verdicts(first) == {"weak": "weak", "strong": "survived", "des": "survived"}
    assert column(second, "guesses") == {"weak": 10, "strong": 40, "des": 40}
    assert os.stat("kept").st_mode & 0o777 == 0o600


def test_a_nightly_run_tests_changed_hashes_and_says_what_changed():
    accounts = {"same": pbkdf2("other"), "fixed": pbkdf2("tulip1", 1), "worse": pbkdf2("other", 2)}
    accounts["still"] = pbkdf2("tulip3", 3)
    assert set(column(audit(accounts), "change").values()) == {None}
    accounts |= {"fixed": pbkdf2("other", 4), "worse": pbkdf2("tulip39", 5)}
    result = audit(accounts)
    assert result["summary"]["evaluations"] == 80
    assert column(result, "change") == {"same": None, "fixed": "fixed", "worse": "newly-weak", "still": None}
    assert report("report", "kept")["accounts"] == result["accounts"]


def test_a_new_hash_on_a_tested_salt_gets_every_guess():
    audit({"old": bcrypt("other")})
    assert verdicts(audit({"old": bcrypt("other"), "new": bcrypt("tulip0")})) == {"old": "survived", "new": "weak"}


def test_changed_guesses_are_noticed_and_earlier_ones_remembered():
    accounts = {"a": pbkdf2("tulipX"), "b": pbkdf2("other", 1)}
    audit(accounts)
    assert verdicts(audit(accounts, words=["tulipX", *WORDS[1:]]))["a"] == "weak"
    assert audit(accounts)["summary"]["evaluations"] == 0
    assert audit(accounts, "--pepper-file", write("pepper", ["salt"]))["summary"]["evaluations"] == 40


def test_two_pipes_are_never_taken_for_the_same_guesses():
    command = ["audit", write("hashes", [f"a:{pbkdf2('two')}"]), "-w", "-", "--session", "kept"]
    assert verdicts(report(*command, stdin=b"one\n")) == {"a": "survived"}
    assert verdicts(report(*command, stdin=b"two\n")) == {"a": "weak"}


def test_no_password_or_exact_rank_is_stored_unless_revealed():
    accounts = {"a": bcrypt("tulip26")}
    audit(accounts)
    assert b"tulip" not in Path("kept").read_bytes()
    assert query("kept", "SELECT rank FROM weak") == [(100,)]
    assert column(report("report", "kept", "--reveal"), "password") == {"a": None}

    assert column(audit(accounts, "--reveal"), "password") == {"a": "tulip26"}
    assert column(report("report", "kept", "--reveal"), "guesses") == {"a": 27}
    for hidden in (report("report", "kept"), audit(accounts)):
        assert "tulip" not in json.dumps(hidden)
        assert column(hidden, "guesses") == {"a": 100}


def test_a_weak_hash_leaves_no_progress_that_tells_its_rank():
    command = ["audit", write("hashes", [f"a:{pbkdf2('tulip3')}"]), "-w", write("words", WORDS), "--session", "kept"]
    report(*command, "--pepper-file", write("pepper", ["wrong"]))
    report(*command)
    assert query("kept", "SELECT plan FROM progress") == [(1,)]


def test_a_hash_is_tested_anew_when_its_account_gains_a_name():
    options = ["--session", "kept", "--min-length", 30, "--max-length", 30]
    name = "quorvane" * 3 + "abcdef"
    assert report("audit", write("hashes", [pbkdf2(name)]), *options, "--time", "1s")["summary"]["weak"] == 0
    assert verdicts(report("audit", write("hashes", [f"{name}:{pbkdf2(name)}"]), *options, "--time", "2m")) == {
        name: "weak"
    }


def test_a_search_for_a_password_to_reveal_is_not_repeated():
    accounts = {"a": pbkdf2("tulip1")}
    audit(accounts)
    results = [audit(accounts, "--reveal", words=["x", "y"]) for _ in range(2)]
    assert [result["summary"]["evaluations"] for result in results] == [2, 0]
    assert column(results[1], "guesses") == {"a": 10}


def test_an_account_joins_the_group_of_a_password_from_an_earlier_run():
    accounts = {"a": pbkdf2("tulip1")}
    audit(accounts)
    result = audit(accounts | {"b": pbkdf2("tulip1", 1)}, "--reveal", "--threads", 1)
    groups = column(result, "password_group")
    assert groups["a"] == groups["b"] is not None


def test_a_hash_that_was_away_shares_no_group_with_another_password():
    first, second = {"a": pbkdf2("tulip1")}, {"b": pbkdf2("tulip2", 1)}
    audit(first)
    audit(second)
    assert column(audit(first | second), "password_group") == {"a": None, "b": None}


def test_a_password_that_was_not_yet_passed_on_is_found_again():
    command = ["audit", "hashes", "--session", "kept", "--time", "2m"]
    write("hashes", [f"quorvane:{pbkdf2('quorvane1')}"])
    report(*command)
    with closing(sqlite3.connect("kept", isolation_level=None)) as db:
        db.execute("UPDATE weak SET searches = 1")
    write("hashes", [f"quorvane:{pbkdf2('quorvane1')}", f"bo:{pbkdf2('quorvane1', 1)}"])
    assert verdicts(report(*command)) == {"quorvane": "weak", "bo": "weak"}
    assert query("kept", "SELECT DISTINCT searches FROM weak") == [(0,)]


def test_a_report_gives_the_advice_of_the_runs_policy():
    policy = write("policy", ["accept bcrypt cost=17", "prefer lemon curd", "salt 23"])
    hashes = write("hashes", [f"a:{bcrypt('other')}", f"b:{pbkdf2('other')}"])
    first = brine("audit", hashes, "-m", "?d", "--policy", policy, "--session", "kept").stdout
    assert b"cost=17" in first
    assert brine("report", "kept").stdout == first


def test_a_report_describes_the_inputs_as_the_run_did():
    rows = ["user,password,token", f"a,{bcrypt('other')},{bcrypt('other', 1)}"]
    first = report("audit", write("users.csv", rows), "-m", "?d", "--session", "kept")
    assert first["inputs"][0]["other_hashes"] == 1
    assert report("report", "kept")["inputs"] == first["inputs"]


def test_thousands_of_accounts_come_back_in_another_order():
    accounts = {f"u{i}": pbkdf2("other" if i % 97 else "tulip1", i) for i in range(2500)}
    first = audit(accounts, words=WORDS[:3])
    second = audit(dict(reversed(accounts.items())) | {"new": pbkdf2("other", -1)}, words=WORDS[:3])
    assert second["summary"]["evaluations"] == 3
    assert column(second, "guesses") == column(first, "guesses") | {"new": 3}
    assert report("report", "kept")["accounts"] == second["accounts"]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE accounts SET records = substr(records, 1, 15)",
        "UPDATE progress SET records = x'ffff'",
        "UPDATE progress SET page = 1 << 40",
        "UPDATE weak SET hash = 1 << 40",
        "DELETE FROM hashes",
    ],
)
def test_a_damaged_session_is_named(damage):
    audit({"a": pbkdf2("tulip1"), "b": pbkdf2("other", 1)})
    with closing(sqlite3.connect("kept", isolation_level=None)) as db:
        db.execute(damage)
    for done in (brine("report", "kept"), brine("audit", "hashes", "-w", "words", "--session", "kept")):
        assert (done.returncode, done.stdout) == (2, b"")
        assert b"damaged" in done.stderr


def test_a_second_run_is_refused_but_a_report_is_not():
    command = ["audit", write("hashes", [f"a:{pbkdf2('other')}"]), "-m", ENDLESS_MASK, "--session", "kept"]
    with running_until_saved(command, "kept"):
        done = brine(*command)
        assert done.returncode == 2
        assert b"another run" in done.stderr
        assert verdicts(report("report", "kept")) == {"a": "survived"}


def test_an_interrupted_run_resumes_by_itself_and_is_then_removed():
    command = ["audit", write("hashes", [f"a:{pbkdf2('other')}"]), "-m", ENDLESS_MASK, "--format", "json"]
    with running_until_saved(command, "state/**/*.session") as running:
        running.send_signal(signal.SIGINT)
        running.communicate(timeout=60)
    (kept,) = Path("state").glob("**/*.session")
    assert kept.stat().st_mode & 0o777 == 0o600

    for other in (["--min-length", "2"], ["--increment"], ["--pepper-file", write("pepper", ["!"])]):
        brine(*command, *other, "--time", "0.1s")
        assert kept.exists()

    done = brine(*command, "--time", "1s")
    result = json.loads(done.stdout)
    assert b"resuming" in done.stderr
    assert result["accounts"][0]["guesses"] > result["summary"]["evaluations"]
    assert not kept.exists()


def test_short_runs_advance():
    command = ["audit", write("hashes", [f"a:{bcrypt('other')}"]), "-m", ENDLESS_MASK, "--session", "kept"]
    counts = [report(*command, "--time", "1s")["accounts"][0]["guesses"] for _ in range(3)]
    assert 0 < counts[0] < counts[1] < counts[2]


def kill_at_random(command, chance):
    for _ in range(3):
        with subprocess.Popen([BRINE, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as running:
            time.sleep(chance.uniform(0, 0.9))
            running.kill()


@pytest.mark.parametrize("seed", range(KILL_TRIALS))
def test_a_shared_password_of_the_built_in_plan_outlasts_kills(seed):
    chance = random.Random(seed)
    makers = [bcrypt, lambda word, salt: pbkdf2(word, salt, 9000), lambda word, salt: crypt(word, f"$1$s{salt}")]
    planted = {"quorvane": "quorvane1", "bo": "quorvane1", "cy": "quorvane1", "di": "dragon", "ed": "monkey"}
    lines = [f"{name}:{chance.choice(makers)(word, i)}" for i, (name, word) in enumerate(planted.items())]
    command = ["audit", write("hashes", chance.sample(lines, len(lines))), "--session", "kept", "--device", "cpu"]
    kill_at_random(command, chance)
    assert verdicts(report(*command, "--time", "2m")) == dict.fromkeys(planted, "weak")


@pytest.mark.parametrize("seed", range(KILL_TRIALS))
def test_runs_killed_at_random_end_with_the_planted_verdicts(seed):
    chance = random.Random(seed)
    planted = [f"{chance.randrange(1000):03}" for _ in range(6)] + ["999", "none"]
    makers = [bcrypt, lambda word, salt: pbkdf2(word, salt, 2000), lambda word, salt: crypt(word, f"$1$s{salt}")]
    hashes = write("hashes", [makers[i % 3](word, i) for i, word in enumerate(planted)])
    command = ["audit", hashes, "-m", "?d?d?d", "--session", "kept", "--device", "cpu"]
    kill_at_random(command, chance)
    result = report(*command)
    assert [entry["verdict"] for entry in result["accounts"]] == ["weak"] * 7 + ["survived"]
    assert result["accounts"][-1]["guesses"] == 1000


def test_a_full_disk_stops_the_run_and_loses_no_recorded_hit():
    accounts = {"a": pbkdf2("tulip1")}
    audit(accounts)
    size = os.stat("kept").st_size

    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    write("more", [pbkdf2("other", salt) for salt in range(2000)])
    done = brine("audit", "hashes", "more", "-w", "words", "--session", "kept", preexec_fn=fill_disk)
    assert done.returncode == 2
    assert b"session" in done.stderr
    assert verdicts(report("report", "kept")) == {"a": "weak"}


def test_other_files_are_not_taken_for_sessions():
    hashes = write("hashes", [pbkdf2("x")] * 20)
    with closing(sqlite3.connect("users.db")) as db:
        db.execute("CREATE TABLE users (name)")
    audit({"a": pbkdf2("x")})
    query("kept", "PRAGMA user_version = 99")
    for path, cause in [(hashes, b"not a database"), ("users.db", b"not a Brine session"), ("kept", b"newer")]:
        before = Path(path).read_bytes()
        for done in (brine("audit", "-", "--session", path, stdin=pbkdf2("x").encode()), brine("report", path)):
            assert done.returncode == 2
            assert cause in done.stderr
        assert Path(path).read_bytes() == before


@pytest.mark.parametrize("form", ["text", "html"])
def test_a_password_that_was_not_stored_is_not_shown_as_empty(form):
    audit({"a": pbkdf2("tulip7")})
    assert b"(not stored)" in brine("report", "kept", "--reveal", "--format", form).stdout
    audit({"a": pbkdf2("tulip7"), "b": pbkdf2("", 1)}, "--reveal", words=["", "tulip7"])
    assert b"(not stored)" not in brine("report", "kept", "--reveal", "--format", form).stdout
