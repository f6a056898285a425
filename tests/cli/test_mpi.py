"""brine-mpi on real ranks, all on this machine."""

import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from conftest import BRINE, CORPUS, brine, report, verdicts, write
from made_up import bcrypt, crypt, pbkdf2
from test_session import column, has_progress

BRINE_MPI = str(Path(BRINE).with_name("brine-mpi"))
MPIRUN = ["mpirun", "--quiet", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
ONE_THREAD = ["--device", "cpu", "--threads", "1"]

pytestmark = pytest.mark.skipif(not Path(BRINE_MPI).exists(), reason="brine-mpi is not built")


@pytest.fixture(autouse=True)
def this_machine_only(monkeypatch):
    settings = {"plm": "isolated", "pml": "ob1", "btl": "self,vader"}
    for name, value in (settings | {"oob_tcp_if_include": "lo", "btl_tcp_if_include": "lo"}).items():
        monkeypatch.setenv(f"OMPI_MCA_{name}", value)
    # Open MPI leaks, from modules that it has unloaded by the time that they could be named.
    monkeypatch.setenv("ASAN_OPTIONS", os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0")


def on_ranks(ranks, *arguments, stdin=b""):
    without_pauses = ["--mca", "odls_base_sigkill_timeout", "0"]
    command = [*MPIRUN, *without_pauses, "-n", str(ranks), BRINE_MPI, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=300)


def report_on_ranks(ranks, *arguments, **options):
    done = on_ranks(ranks, *arguments, "--format", "json", **options)
    assert done.returncode in (0, 1, 3), done.stderr
    return json.loads(done.stdout)


def assert_plain_report(command, ranks=3):
    """Ranks find what one process finds, with the same counts, and some of it is found away from rank 0."""
    result, plain = report_on_ranks(ranks, *command, "--reveal", *ONE_THREAD), report(*command, "--reveal")
    finders = {entry["device"].split("@")[1] for entry in result["accounts"] if entry["verdict"] == "weak"}
    assert finders - {"rank0"}
    for entry in result["accounts"] + plain["accounts"]:
        entry.pop("device", None)
    assert result["accounts"] == plain["accounts"]
    return result


def hashes_of(accounts):
    return write("hashes", [f"{name}:{text}" for name, text in accounts.items()])


def test_brine_itself_needs_no_mpi():
    assert b"libmpi" in subprocess.check_output(["ldd", BRINE_MPI])
    assert b"libmpi" not in subprocess.check_output(["ldd", BRINE])


@pytest.mark.parametrize("guesses", [["-m", "?d?d?d"], ["-w", "words"]], ids=["mask", "words"])
@pytest.mark.parametrize(
    "make",
    [
        bcrypt,
        lambda password: pbkdf2(password, iterations=15000),
        lambda password: crypt(password, "$5$rounds=1000$salt"),
    ],
    ids=["bcrypt", "pbkdf2", "library-call"],
)
def test_the_report_is_the_plain_one(make, guesses):
    write("words", [f"{i:03}" for i in range(1000)] + [b"nul\0inside", b""])
    passwords = [f"{i:03}" for i in range(0, 1000, 37)]
    result = assert_plain_report(["audit", hashes_of({p: make(p) for p in [*passwords, "strong"]}), *guesses])
    assert column(result, "password") == {p: p for p in passwords} | {"strong": None}


def test_steps_and_parameters_travel():
    wanted = ("django-bcrypt-sha", "passlib-bcrypt", "wordpress", "postgres", "argon2-node", "bsdi", "bigcrypt", "apr1")
    rows = [line.split("\t") for line in (CORPUS / "vectors.tsv").read_bytes().decode().split("\n")[1:-1]]
    last_of_each = {row[1]: row[4:] for row in rows if row[1].startswith(wanted)}
    words = write("words", sorted({f"$HEX[{password}]" for _, password in last_of_each.values()}))
    hashes = hashes_of({variant: text for variant, (text, _) in last_of_each.items()})
    assert list(verdicts(assert_plain_report(["audit", hashes, "-w", words], ranks=5)).values()) == ["weak"] * 10


@pytest.mark.parametrize(
    ("transport", "guesses"),
    [("vader", ["-m", "?d" * 7]), *((name, ["-w", "words", "-m", "?w?d?d?d?d"]) for name in ("vader", "tcp"))],
    ids=["mask", "megabytes-in-shared-memory", "megabytes-over-tcp"],
)
def test_a_fast_hash(transport, guesses, monkeypatch):
    monkeypatch.setenv("OMPI_MCA_btl", f"self,{transport}")
    write("words", [f"{i:03}" for i in range(1000)])
    hashes = hashes_of({i: crypt(f"{i:03}9" + f"{i:03}"[::-1], "ab") for i in range(0, 1000, 27)})
    assert set(verdicts(assert_plain_report(["audit", hashes, *guesses])).values()) == {"weak"}


def test_the_built_in_plan_passes_a_found_password_on():
    accounts = {"zebulon": bcrypt("zebulon1"), "other": crypt("zebulon1", "$1$salt"), "common": pbkdf2("dragon")}
    assert set(verdicts(report_on_ranks(3, "audit", hashes_of(accounts))).values()) == {"weak"}


def test_rank_0_alone_reads_standard_input():
    words = b"".join(b"tulip%d\n" % i for i in range(300))
    result = report_on_ranks(2, "audit", hashes_of({"ada": bcrypt("tulip299")}), "-w", "-", stdin=words)
    assert verdicts(result) == {"ada": "weak"}


def test_a_batch_that_takes_days_starves_no_other_and_obeys_the_time():
    accounts = {"slow": bcrypt("x").replace("$04$", "$31$"), "quick": bcrypt("99")}
    result = report_on_ranks(2, "audit", hashes_of(accounts), "-m", "?d?d", "--time", "5s", *ONE_THREAD)
    assert verdicts(result) == {"slow": "untested", "quick": "weak"}


def test_a_library_call_that_takes_days_does_not_hold_up_the_end():
    hashes = hashes_of({"slow": crypt("x", "$6$rounds=1000$salt").replace("=1000$", "=999999999$")})
    done = on_ranks(2, "audit", hashes, "-m", "?d?d", "--time", "1s", *ONE_THREAD)
    assert done.returncode == 3 and b"untested" in done.stdout


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize(
    "command",
    [["inspect", "hashes"], ["--version"], ["audit", "absent"], ["audit", "hashes", "--bogus"]],
    ids=["inspect", "version", "missing-file", "usage"],
)
def test_output_and_errors_come_once_with_the_plain_exit_code(command, ranks):
    hashes_of({"ada": bcrypt("tulip7")})
    done, plain = on_ranks(ranks, *command), brine(*command)
    assert (done.returncode, done.stdout, done.stderr) == (plain.returncode, plain.stdout, plain.stderr)


@pytest.mark.parametrize(("mask", "code"), [("tulip?l", 0), ("tulip?d", 1)])
def test_the_exit_code_tells_of_weak_accounts(mask, code):
    assert on_ranks(2, "audit", hashes_of({"ada": bcrypt("tulip7")}), "-m", mask).returncode == code


def test_an_absent_device_is_named_once():
    done = on_ranks(3, "audit", hashes_of({"ada": bcrypt("tulip7")}), "--device", "cuda:99")
    assert done.returncode == 2 and done.stderr.count(b'no device "cuda:99"') == 1


def test_a_bad_patience_is_refused(monkeypatch):
    monkeypatch.setenv("BRINE_MPI_PATIENCE", "1m")
    done = on_ranks(1, "--version")
    assert done.returncode == 2 and b"BRINE_MPI_PATIENCE" in done.stderr


# One salt, with a password in each batch or so: a batch that was skipped would leave one unfound.
PLANTED = [f"{i:04}"[::-1] for i in range(0, 10000, 50)]
# The audit must outlast a few saves on a fast machine. Sanitizers make bcrypt some fifteen times slower.
LONG_COST = 4 if "UBSAN_OPTIONS" in os.environ else 7
LONG_AUDIT = ["audit", "hashes", "-m", "?d?d?d?d", "--threads", "1"]


def assert_nothing_lost(result):
    assert verdicts(result) == dict.fromkeys(PLANTED, "weak") | {"strong": "survived"}
    assert column(result, "guesses")["strong"] == 10000


@contextmanager
def two_ranks_under_way(session_pattern, *options):
    """Gives mpirun and its ranks' process ids, once each hash has some progress saved, which takes a few saves."""
    hashes_of({password: bcrypt(password, cost=LONG_COST) for password in [*PLANTED, "strong"]})
    noting_id = ["sh", "-c", 'echo $$ >"rank$OMPI_COMM_WORLD_RANK" && exec "$@"', "sh"]
    command = [*MPIRUN, "-n", "2", *noting_id, BRINE_MPI, *LONG_AUDIT, *options]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as launcher:
        try:
            while not any(has_progress(path, len(PLANTED) + 1) for path in Path().glob(session_pattern)):
                assert launcher.poll() is None
                time.sleep(0.05)
            yield launcher, [int(Path(f"rank{rank}").read_text()) for rank in range(2)]
        finally:
            launcher.terminate()


@pytest.mark.parametrize(("victim", "ranks_after"), [(1, 3), (0, 1)])
def test_a_run_that_lost_a_rank_resumes_on_another_number(victim, ranks_after):
    with two_ranks_under_way("kept", "--session", "kept", "-o", "first.json") as (launcher, ranks):
        os.kill(ranks[victim], signal.SIGKILL)
        assert launcher.wait(timeout=60) not in (0, 1)
    result = report_on_ranks(ranks_after, *LONG_AUDIT, "--session", "kept")
    assert_nothing_lost(result)
    assert 0 < result["summary"]["evaluations"] < 10000


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_to_mpirun_leaves_a_report_and_a_run_that_plain_brine_resumes(number):
    with two_ranks_under_way("state/brine/*.session", "-o", "first.json") as (launcher, _):
        launcher.send_signal(number)
        launcher.wait(timeout=60)
    assert json.loads(Path("first.json").read_text())["summary"]["guessed"]
    assert_nothing_lost(report(*LONG_AUDIT))


def test_a_silent_ranks_work_is_redone_by_the_others(monkeypatch):
    monkeypatch.setenv("BRINE_MPI_PATIENCE", "3")
    with two_ranks_under_way("kept", "--session", "kept", "-o", "whole.json") as (launcher, ranks):
        os.kill(ranks[1], signal.SIGSTOP)
        messages = launcher.communicate(timeout=300)[1]
    assert b"@rank1 is dropped: rank 1 no longer answers" in messages
    assert_nothing_lost(json.loads(Path("whole.json").read_text()))
