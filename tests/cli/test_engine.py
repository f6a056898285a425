"""Batching, order, fairness and stopping, as the command shows them."""

import json
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import BRINE, brine, report, verdicts, write
from made_up import bcrypt, crypt, pbkdf2

WORDS = [f"word{i}" for i in range(300)]

# Neither ends within any test's patience.
ENDLESS = {
    "kernel": "$2b$31$" + bcrypt("x")[7:],
    "library": "$6$rounds=999999999$" + crypt("x", "$6$salt")[3:],
}


def audit(accounts, words, *options):
    hashes = write("hashes", [f"{name}:{text}" for name, text in accounts.items()])
    return report("audit", hashes, "-w", write("words", words), "--device", "cpu", "--reveal", *options)


def guesses(result):
    return {entry["account"]: entry["guesses"] for entry in result["accounts"]}


def test_equal_hashes_and_equal_salts_are_computed_once():
    accounts = {"a": bcrypt("p"), "b": bcrypt("p"), "c": bcrypt("q"), "d": bcrypt("p", salt=1)}
    result = audit(accounts, WORDS[:20])
    assert result["summary"]["evaluations"] == 2 * 20
    assert guesses(result) == dict.fromkeys(accounts, 20)


def test_a_found_account_leaves_the_batches():
    result = audit({"weak": bcrypt("word2"), "strong": bcrypt("other", salt=1)}, WORDS, "--threads", 1)
    assert guesses(result) == {"weak": 3, "strong": 300}
    assert result["summary"]["evaluations"] < 400


def test_an_early_password_does_not_wait_for_a_full_batch():
    assert audit({"a": crypt("word2", "$1$salt")}, WORDS, "--threads", 1)["summary"]["evaluations"] < 50


def test_each_of_many_accounts_on_one_salt_gets_its_own_guesses():
    names = [f"quorvane{chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(200)]
    hashes = write("hashes", [f"{name}:{pbkdf2(name)}" for name in names])
    result = report("audit", hashes, "--time", "2m")
    assert {entry["origin"] for entry in result["accounts"]} == {"own-name"}


@pytest.mark.parametrize("threads", [1, 5])
@pytest.mark.parametrize("scheme", ["descrypt", "pbkdf2"])
def test_no_account_misses_a_round_of_its_own_guesses(scheme, threads):
    """Salts have from one to hundreds of accounts, and are done with at different depths."""
    chance = random.Random(threads)
    lines = []
    for i in range(1500):
        name, salt = f"q{i:04}", int(chance.paretovariate(0.4)) % 90
        password = name + chance.choice(["", "1", "123", "!", "69", "47", "1987"])
        lines.append(f"{name}:{crypt(password, f'{salt:02}') if scheme == 'descrypt' else pbkdf2(password, salt)}")
    result = report("audit", write("hashes", lines), "--time", "2m", "--threads", threads, "--device", "cpu")
    assert {entry.get("origin") for entry in result["accounts"]} == {"own-name"}


def test_a_bit_sliced_hash_tells_where_each_guess_came_from():
    planted = {"common": "dragon", "variation": "Dragon1", "context": "Quorv1", "mask": "8153", "empty": ""}
    hashes = write("hashes", [f"u{i}:{crypt(word, f'a{i}')}" for i, word in enumerate(planted.values())])
    result = report("audit", hashes, "--context", "Quorv", "--time", "2m")
    assert [entry.get("origin") for entry in result["accounts"]] == list(planted)


def test_a_thousand_costs_are_all_served():
    made = [f"$argon2id$v=19$m={8 + i},t=1,p=1$c2FsdHNhbHQ$AAAAAAAAAAAAAAAAAAAAAA" for i in range(1000)]
    assert set(guesses(audit(dict(enumerate(made)), WORDS[:2])).values()) == {2}


def test_hashes_too_large_for_memory_are_untested_and_the_rest_finish():
    accounts = {
        "argon2": "$argon2id$v=19$m=1073741824,t=1,p=1$c2FsdHNhbHQ$AAAAAAAAAAAAAAAAAAAAAA",
        "yescrypt": "$y$jOT$" + crypt("x", "$y$j75$salt")[7:],
        "cheap": pbkdf2("word3"),
    }
    assert verdicts(audit(accounts, WORDS[:5])) == {"argon2": "untested", "yescrypt": "untested", "cheap": "weak"}


@pytest.mark.skipif(b"san.so" in Path(BRINE).read_bytes(), reason="sanitizers need a vast address space")
def test_threads_stay_within_a_memory_limit():
    argon2 = "$argon2id$v=19$m=65536,t=1,p=1$c2FsdHNhbHQ$AAAAAAAAAAAAAAAAAAAAAA"
    hashes = write("hashes", [f"a:{argon2}", "b:" + crypt("word19", "$y$jBT$salt")])
    command = ["audit", hashes, "-w", write("words", WORDS[:20]), "--threads", 16, "--device", "cpu"]
    result = report(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20)))
    assert verdicts(result) == {"a": "survived", "b": "weak"}


def test_common_guesses_reach_every_account_first():
    accounts = {f"u{i}": pbkdf2("none", i, 2000) for i in range(200)}
    result = report("audit", write("hashes", accounts.values()), "-m", "?a" * 7, "--time", "2s", "--threads", 1)
    counts = [entry["guesses"] for entry in result["accounts"]]
    assert counts == sorted(counts, reverse=True)
    assert 0 < counts[0] <= 2 * counts[-1] + 100


@pytest.mark.parametrize("seed", range(4))
def test_random_mixes_give_the_planted_ranks(seed):
    chance = random.Random(seed)
    words = WORDS[: chance.randint(1, 60)]
    makers = [
        lambda word, salt: bcrypt(word, salt, chance.choice([4, 5])),
        lambda word, salt: pbkdf2(word, salt, chance.randint(1, 40)),
        lambda word, salt: crypt(word, f"$1$salt{salt}"),
        lambda word, salt: crypt(word, f"a{salt}"),
    ]
    planted = {f"u{i}": chance.choice([*words, "absent"]) for i in range(24)}
    accounts = {name: chance.choice(makers)(word, chance.randrange(3)) for name, word in planted.items()}
    result = audit(accounts, words, "--threads", chance.randint(1, 5))
    assert {e["account"]: (e["verdict"], e["guesses"]) for e in result["accounts"]} == {
        name: ("weak", words.index(word) + 1) if word in words else ("survived", len(words))
        for name, word in planted.items()
    }


def test_a_hidden_rank_of_one_does_not_name_the_first_word():
    result = report("audit", write("hashes", [f"a:{bcrypt('word0')}"]), "-w", write("words", WORDS))
    assert guesses(result) == {"a": 10}


def test_the_first_of_repeated_words_gives_the_rank():
    assert guesses(audit({"a": bcrypt("same")}, ["other"] + ["same"] * 200, "--threads", 4)) == {"a": 2}


@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_hash_starves_no_other_and_obeys_the_time(kind):
    accounts = {"endless": ENDLESS[kind], "cheap": pbkdf2("word299"), "old": crypt("word7", "$1$salt")}
    result = audit(accounts, WORDS, "--threads", 1, "--time", "6s")
    assert verdicts(result) == {"endless": "untested", "cheap": "weak", "old": "weak"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("kind", ENDLESS)
def test_a_signal_ends_the_run_with_a_true_report(kind, stop):
    command = [BRINE, "audit", write("hashes", [ENDLESS[kind]]), "--time", "1h", "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        while b"time allows" not in running.stderr.readline():
            assert running.poll() is None
        running.send_signal(stop)
        output, _ = running.communicate(timeout=60)
    assert running.returncode == 3
    assert [(e["verdict"], e["guesses"]) for e in json.loads(output)["accounts"]] == [("untested", 0)]


def test_too_little_time_for_one_guess_is_announced():
    done = brine("audit", write("hashes", [ENDLESS["library"]]), "--time", "2s")
    assert b"less than one guess" in done.stderr


def test_a_stalled_pipe_has_its_words_tested_and_obeys_the_time():
    hashes = write("hashes", [f"a:{bcrypt('early')}", f"b:{pbkdf2('never')}"])
    command = [BRINE, "audit", hashes, "-w", "-", "--time", "3s", "--format", "json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        running.stdin.write(b"first\nearly\n")
        running.stdin.flush()
        assert verdicts(json.load(running.stdout)) == {"a": "weak", "b": "survived"}


def test_memory_does_not_grow_while_a_pipe_is_silent():
    hashes = write("hashes", [pbkdf2("other", salt) for salt in range(30000)])
    command = [BRINE, "audit", hashes, "-w", "-", "--time", "1h", "--device", "cpu"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as running:
        running.stderr.readline()
        sizes = []
        for pause in (0.5, 2):
            time.sleep(pause)
            sizes.append(int(Path(f"/proc/{running.pid}/statm").read_text().split()[1]) * resource.getpagesize())
        running.kill()
    assert sizes[1] - sizes[0] < 40 << 20


def test_a_digest_that_differs_only_at_its_end_is_neither_weak_nor_a_device_fault():
    right = bcrypt("word1")
    edited = right[:-3] + ("A" if right[-3] != "A" else "B") + right[-2:]
    assert verdicts(audit({"right": right, "edited": edited}, WORDS[:5])) == {"right": "weak", "edited": "survived"}


def test_with_no_guesses_nothing_has_survived():
    done = brine("audit", write("hashes", [bcrypt("x")]), "-w", write("words", []), "--format", "json")
    assert done.returncode in (2, 3)
    assert b'"verdict": "survived"' not in done.stdout


@pytest.mark.parametrize("name", ["cuda:99", "cpu:mmx", "tpu", "cpu,", "cu"])
def test_an_absent_device_is_an_error(name):
    done = brine("audit", write("hashes", [bcrypt("x")]), "--device", name)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, b"", 1)


def test_a_guess_that_the_time_cut_short_is_not_called_missing():
    (entry,) = audit({"a": ENDLESS["kernel"]}, ["tulip7"], "--time", "1s")["accounts"]
    assert entry["verdict"] == "untested"
    assert "no guesses" not in entry["reason"]
