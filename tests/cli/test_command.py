"""The command line, exit codes, signals, progress, and where the report goes."""

import gzip
import json
import os
import pty
import re
import resource
import signal
import stat
import subprocess
from pathlib import Path

import pytest
from accounts import account
from conftest import BRINE, ROOT, brine, report, verdicts, write

COMMANDS = ["audit", "inspect", "report", "guesses", "devices", "schemes", "bench"]
ENDLESS = ["-m", "?a?a?a?a?a?a?a?a", "--device", "cpu"]
GOOD_HASH = "$2b$10$MadeUpSaltForTheTests.MadeUpDigestThatMatchesNothing."
CHEAP_HASH = GOOD_HASH.replace("$10$", "$04$")


@pytest.fixture(autouse=True)
def files(scratch_home):
    write("users", [account("ada", "tulip7"), account("bo")])
    write("words", ["rose", "tulip7"])


def assert_refused(done, *words):
    assert (done.returncode, done.stdout or b"") == (2, b"")
    assert done.stderr.startswith(b"brine: ") and done.stderr.count(b"\n") == 1
    assert all(word.encode() in done.stderr for word in words), done.stderr


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("", ["name a command"]),
        ("audti users", ["did you mean 'audit'"]),
        ("users", ["brine audit FILE"]),
        ("audit", ["name a file", "brine audit --help"]),
        ("audit users --wordlsit words", ["did you mean --wordlist"]),
        ("audit users -a 0", ["no option -a"]),
        ("audit users -w", ["-w needs a value"]),
        ("audit users --reveal=yes", ["--reveal takes no value"]),
        ("audit users --format xml", ["text json csv html", "xml"]),
        *((f"audit users --time {bad}", ["--time", bad]) for bad in ["0", "-5", "5x", "1h30", "nan", "1e3", "."]),
        *((f"audit users --threads {bad}", ["--threads"]) for bad in ["0", "-1", "two", "4294967297"]),
        ("audit users --device cpu --device cuda", ["only once"]),
        ("audit users --pepper-mode prepend", ["needs --pepper-file"]),
        ("audit users --min-length 9 --max-length 8", ["above"]),
        ("audit - -w -", ["standard input"]),
        ("audit - --pepper-file -", ["standard input"]),
        ("inspect users -w words", ["inspect does not take --wordlist"]),
        ("report one two", ["'two'"]),
        ("bench rot13", ["rot13", "bcrypt"]),
        ("audit missing -w words", ["missing"]),
        ("audit users -w missing", ["missing"]),
        ("audit users -w words --device cuda:99", ["cuda:99"]),
    ],
)
def test_a_mistake_gets_one_line(arguments, words):
    assert_refused(brine(*arguments.split()), *words)


def test_messages_stay_text():
    assert_refused(brine("inspect", "no\x1b[2J\nfile\u202e"), r"no\x1b[2J\x0afile\u{202e}")


@pytest.mark.parametrize(
    "arguments",
    ["audit -w words users", "audit users -wwords --time=1h30m", "--wordlist words audit --time none -- users"],
)
def test_options_stand_anywhere(arguments):
    assert verdicts(json.loads(brine("--format", "JSON", *arguments.split()).stdout)) == {
        "ada": "weak",
        "bo": "survived",
    }


@pytest.mark.parametrize("command", COMMANDS)
def test_help_fits_and_is_documented(command):
    done = brine(command, "--help")
    text = done.stdout.decode()
    assert done.returncode == 0 and text.startswith(f"Usage: brine {command}")
    assert max(map(len, text.splitlines())) <= 80
    assert f"  {command} " in brine("--help").stdout.decode()
    manual = (ROOT / "docs" / "command.md").read_text()
    assert set(re.findall(r"--[\w-]+", text)) <= set(re.findall(r"--[\w-]+", manual))


def test_version():
    assert re.fullmatch(rb"brine \d+\.\d+\.\d+\n", brine("--version").stdout)


@pytest.mark.parametrize(
    "field, audit, inspect",
    [
        ("*", 0, 0),
        ("", 1, 1),
        (CHEAP_HASH.replace("Tests", "Other"), 0, 1),
        (GOOD_HASH[:-1], 3, 3),
        ("{NOVEL}abc", 3, 3),
    ],
)
def test_exit_codes(field, audit, inspect):
    write("shadow", [f"ada:{GOOD_HASH}:20000:0:99999:7:::", f"bo:{field}:20000:0:99999:7:::"])
    assert brine("audit", "shadow", "-w", "words").returncode == audit
    assert brine("inspect", "shadow").returncode == inspect


def test_weak_comes_before_untested():
    assert (
        brine("audit", "users", write("broken", [f"cy:{GOOD_HASH}", f"di:{GOOD_HASH[:-1]}"]), "-w", "words").returncode
        == 1
    )


def test_a_hashcat_mode_is_noticed():
    assert b"-m takes a mask" in brine("audit", "users", "-m", "3200").stderr


def test_a_mistyped_mask_file_is_noticed():
    assert b"names no file" in brine("audit", "users", "-m", "masks.lst").stderr


def test_a_context_that_has_no_effect_is_noticed():
    assert b"--context is for the built-in plan" in brine("audit", "users", "-w", "words", "--context", "x").stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_with_a_report_and_progress_is_live(number, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    command = [BRINE, "audit", "users", *ENDLESS, "--format", "json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        os.close(terminal)
        shown = b""
        while not re.search(rb"\r[^\n]*0 weak of 2 +[1-9][\d.]* .?/s", shown):
            shown += os.read(screen, 4096)
        process.send_signal(number)
        process.send_signal(number)
        result = json.loads(process.communicate(timeout=60)[0])
    os.close(screen)
    assert process.returncode == 3 and result["summary"]["interrupted"]
    assert list(Path("state/brine").iterdir())


def test_a_signal_while_reading_ends_the_command():
    os.mkfifo("slow")
    with subprocess.Popen([BRINE, "audit", "slow"], stderr=subprocess.PIPE) as process, open("slow", "wb"):
        process.terminate()
        assert b"interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode == 3


def test_running_out_of_time_is_an_ordinary_end():
    done = brine("audit", "users", *ENDLESS, "--time", "300ms", "--format", "json")
    assert not json.loads(done.stdout)["summary"]["interrupted"]
    assert b"\r" not in done.stderr and b"\x1b" not in done.stderr


@pytest.mark.parametrize("name, start", [("r.json", "{"), ("r.CSV", "file,"), ("r.html", "<!DOCTYPE"), ("r", "1 of 2")])
def test_a_report_file_is_private_and_follows_its_extension(name, start):
    Path(write(name, ["old"])).chmod(0o644)
    done = brine("audit", "users", "-w", "words", "-o", name)
    assert (done.returncode, done.stdout) == (1, b"")
    assert Path(name).read_text().startswith(start)
    assert stat.S_IMODE(os.stat(name).st_mode) == 0o600
    assert not list(Path().glob(".brine*"))


@pytest.mark.parametrize("target", ["users", "./words", "soft", "hard", "new.db"])
def test_an_input_is_never_overwritten(target):
    os.symlink("users", "soft")
    os.link("words", "hard")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert_refused(brine("audit", "users", "-w", "words", "--session", "new.db", "-o", target), "is an input")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("target", ["missing/report", ".", "users/report", "missing/"])
def test_an_unwritable_report_is_refused_before_the_run(target):
    assert_refused(brine("audit", "users", *ENDLESS, "-o", target), "cannot write the report")


def test_a_failed_write_keeps_the_old_report():
    write("report.html", ["old"])
    done = brine(
        "inspect",
        "users",
        "-o",
        "report.html",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
    )
    assert_refused(done, "File too large")
    assert Path("report.html").read_text() == "old\n" and not list(Path().glob(".brine*"))


def test_a_link_is_followed():
    os.symlink(write("real", ["old"]), "latest.json")
    brine("inspect", "users", "-o", "latest.json")
    assert Path("latest.json").is_symlink() and json.loads(Path("real").read_text())["version"] == 1


def test_standard_output_by_name_is_appended_to():
    with open(write("log", ["before"]), "ab") as log:
        subprocess.run([BRINE, "inspect", "users", "--format", "csv", "-o", "/dev/stdout"], stdout=log)
    assert Path("log").read_text().startswith("before\nfile,line,")


def test_a_fifo_is_written_in_place():
    os.mkfifo("pipe.json")
    with subprocess.Popen([BRINE, "inspect", "users", "-o", "pipe.json"]):
        assert json.loads(Path("pipe.json").read_text())["summary"]["accounts"] == 2
    assert Path("pipe.json").is_fifo()


def write_to(descriptor, arguments):
    with open(descriptor, "wb") as out:
        return subprocess.run([BRINE, *arguments.split()], stdout=out, stderr=subprocess.PIPE, timeout=60)


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return writer


@pytest.mark.parametrize(
    "arguments", ["inspect users", "guesses -m ?a?a?a?a?a?a?a?a", "guesses -m ?d", "schemes", "--help"]
)
def test_a_full_disk_is_an_error(arguments):
    assert_refused(write_to("/dev/full", arguments), "No space left")


def test_a_report_that_nobody_reads_is_an_error():
    assert_refused(write_to(closed_pipe(), "inspect users"), "Broken pipe")


@pytest.mark.parametrize("arguments", ["guesses", "guesses -m ?d", "schemes", "devices", "--help"])
def test_a_listing_that_nobody_reads_ends_quietly(arguments):
    done = write_to(closed_pipe(), arguments)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


@pytest.mark.parametrize("first, reported", [(b"tulip7", True), (b"rose", False)])
def test_a_failed_run_reports_only_if_it_found_weak_accounts(first, reported):
    """The wordlist breaks off well after its first word has been tested."""
    Path("cut.gz").write_bytes(gzip.compress(first + b"\n" + (b"x" * 59 + b"\n") * 400_000, 1)[:-20])
    done = brine("audit", "users", "-w", "cut.gz", "--device", "cpu", "-o", "report.json")
    assert done.returncode == 2 and b"cut short" in done.stderr
    assert Path("report.json").exists() == reported
    if reported:
        result = json.loads(Path("report.json").read_text())
        assert verdicts(result)["ada"] == "weak"


def test_printed_guesses_read_back_the_same():
    words = [
        b"plain",
        b"",
        b"\xff\x1b",
        b"$HEX[610a62]",
        b"$HEX[610d]",
        b"$HEX[" + b"$HEX[61]".hex().encode() + b"]",
        b"x" * 65535,
        b"end",
    ]
    assert brine("guesses", "-w", write("odd", words)).stdout == Path("odd").read_bytes()
    assert brine("guesses", "-w", "odd", "--count").stdout == b"8\n"


def test_listings():
    assert re.search(rb"^cpu:portable +if named|^cpu:portable +default", brine("devices").stdout, re.MULTILINE)
    assert re.search(rb"^bcrypt.*\n +\$2b\$", brine("schemes").stdout, re.MULTILINE)


def test_bench_measures_every_algorithm():
    done = brine("bench", "--device", "cpu", "--time", "10ms")
    rows = done.stdout.decode().splitlines()[1:]
    assert done.returncode == 0 and len(rows) == 9
    assert all(re.search(r" cpu\S* +[\d.]+ .?/s$", row) for row in rows), rows
    assert len(brine("bench", "pbkdf2", "--device", "cpu", "--time", "10ms").stdout.splitlines()) == 4


def test_the_example_file_ends_by_itself():
    result = report("audit", ROOT / "examples" / "shadow")
    assert sorted(set(verdicts(result).values())) == ["disabled", "no-password", "weak"]
    assert max(entry["guesses"] for entry in result["accounts"]) <= 100
