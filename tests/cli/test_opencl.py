"""The OpenCL device on PoCL, and on tests/portability/mock_opencl.c, which poses as a GPU and misbehaves."""

import json
import os
from pathlib import Path

import pytest
from conftest import brine, report, verdicts, write
from known import BUILT, vector
from made_up import pbkdf2

AUDIT = ["audit", "hashes", "-w", "words"]
EXPECTED = {"ada": "weak", "bo": "survived"}
FROM_SOURCE = b"mock: built from source"
# The questions of clGetDeviceInfo.
AVAILABLE, COMPILER = 0x1027, 0x1028
NAME, DRIVER_VERSION, VERSION, UUID, PCI_BUS = 0x102B, 0x102D, 0x102F, 0x106A, 0x410F


@pytest.fixture(scope="session")
def pocl_cache(tmp_path_factory):
    return Path(os.environ.get("XDG_CACHE_HOME") or tmp_path_factory.mktemp("cache")) / "pocl" / "kcache"


@pytest.fixture(autouse=True)
def only_pocl(scratch_home, pocl_cache, monkeypatch):
    """Brine's cache starts empty, but PoCL compiles each kernel only once."""
    monkeypatch.setenv("OCL_ICD_VENDORS", "pocl.icd")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("POCL_CACHE_DIR", str(pocl_cache))
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
    write("hashes", [f"ada:{pbkdf2('tulip', 1)}", f"bo:{pbkdf2('not listed', 2)}"])
    write("words", ["rose", "tulip", "iris"])


def mocked(**settings):
    """An environment in which the device is a GPU, with these settings of the mock."""
    layer = {"OPENCL_LAYERS": str(BUILT / "libmock_opencl.so")}
    return os.environ | layer | {f"MOCK_{name.upper()}": str(value) for name, value in settings.items()}


def audit(*arguments, env):
    """The report, which must be right, and the messages."""
    done = brine(*AUDIT, *arguments, "--format", "json", env=env)
    assert done.returncode == 1, done.stderr
    result = json.loads(done.stdout)
    assert verdicts(result) == EXPECTED
    return result["summary"]["devices"], done.stderr


def listed(env):
    return [line for line in brine("devices", env=env).stdout.decode().splitlines() if line.startswith("opencl")]


def test_a_cpu_is_used_only_when_named():
    assert audit(env=None)[0][0].startswith("cpu")
    assert audit("--device", "opencl", env=None)[0] == ["opencl:0"]


def test_a_gpu_is_the_default():
    assert audit(env=mocked())[0] == ["opencl:0"]


def test_no_driver_is_no_fault_unless_it_is_named(monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(Path("nothing").resolve()))
    assert b"opencl" not in audit(env=None)[1]
    done = brine(*AUDIT, "--device", "opencl")
    assert done.returncode == 2 and b'no device "opencl"' in done.stderr


@pytest.mark.parametrize(
    "identity, used",
    [({"text": f"{UUID:#x}=fifteen letters"}, 1), ({"info": f"{PCI_BUS:#x}={7 << 32}"}, 1), ({}, 2)],
)
def test_a_card_that_is_seen_twice_is_used_once(identity, used):
    lines = listed(mocked(twice=1, **identity))
    assert len(lines) == 2 and sum("default" in line for line in lines) == used


def test_the_cpu_and_opencl_share_an_audit():
    """An endless mask keeps both at work, and the first 10,000 guesses hold each password."""
    write("hashes", [f"u{i}:{pbkdf2(f'{i * 7:04}000000', i, 50)}" for i in range(8)] + [f"bo:{pbkdf2('no', 9, 50)}"])
    report(*AUDIT, "--device", "opencl")  # compiles
    masks = ["-m", "?d?d?d?d000000", "-m", "?d" * 12]
    result = report("audit", "hashes", *masks, "--device", "cpu,opencl", "--threads", "1", "--time", "8s")
    assert verdicts(result) == {f"u{i}": "weak" for i in range(8)} | {"bo": "survived"}
    assert sorted(name.split(":")[0] for name in result["summary"]["devices"]) == ["cpu", "opencl"]


FAULTS = {
    "listing": ({"fail": "clGetDeviceIDs -6"}, "clGetDeviceIDs: the driver is out of memory"),
    "old": ({"text": f"{VERSION:#x}=OpenCL 1.1 Mesa"}, "it has OpenCL 1.1 Mesa"),
    "busy": ({"info": f"{AVAILABLE:#x}=0"}, "not available"),
    "no compiler": ({"info": f"{COMPILER:#x}=0"}, "has no compiler"),
    "context": ({"fail": "clCreateContext -2"}, "clCreateContext: the device is not available"),
    "build": ({"options": "-Dget_group_id=*"}, "pbkdf2_sha256 did not build: error: "),
    "memory": ({"room": 0}, "out of device memory"),
    "launch": ({"fail": "clEnqueueNDRangeKernel -5"}, "pbkdf2_begin: the device is out of resources"),
    "after the self-test": ({"fail": "kernel -5 2"}, "a kernel: the device is out of resources"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_device_is_named_and_passed_over(fault):
    settings, cause = FAULTS[fault]
    devices, messages = audit(env=mocked(**settings))
    assert devices[0].startswith("cpu") and "opencl:0" not in devices
    assert any("opencl:0" in line and cause in line for line in messages.decode().splitlines()), messages

    done = brine(*AUDIT, "--device", "opencl", "--time", "9m", env=mocked(**settings))
    assert done.returncode == 2 and "opencl:0" in done.stderr.decode() and cause in done.stderr.decode()


def test_a_loan_that_fails_at_its_first_use_is_halved():
    text, password = vector("argon2id", "m=1036,")
    write("hashes", [f"ada:{text}"])
    write("words", [*map(str, range(9)), f"$HEX[{password}]"])
    result = report(*AUDIT, "--device", "opencl", env=mocked(room=3 << 20))
    assert [(entry["verdict"], entry["device"]) for entry in result["accounts"]] == [("weak", "opencl:0")]


def test_a_launch_with_no_room_moves_only_that_work():
    done = brine(*AUDIT, "--format", "json", env=mocked(fail="clEnqueueNDRangeKernel -4 2"))
    assert verdicts(json.loads(done.stdout)) == EXPECTED and b"dropped" not in done.stderr


def builds(**settings):
    return audit("--device", "opencl", env=mocked(**settings))[1].count(FROM_SOURCE)


def test_programs_are_cached_for_each_device_and_driver():
    assert [builds(), builds()] == [1, 0]
    assert [builds(text=f"{NAME:#x}=another"), builds()] == [1, 0]
    assert builds(text=f"{DRIVER_VERSION:#x}=99") == 1
    assert len(list(Path("cache/brine").iterdir())) == 2


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:99] + b"damage" + data[105:]],
    ids=["empty", "cut", "changed"],
)
def test_a_damaged_entry_is_rebuilt(damage):
    builds()
    (entry,) = Path("cache/brine").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [builds(), builds()] == [1, 0]


def test_an_entry_that_the_driver_refuses_is_rebuilt():
    assert [builds(), builds(fail="clCreateProgramWithBinary -42")] == [1, 1]


def test_a_cache_that_cannot_be_made_is_no_fault():
    write("cache", ["a file"])
    assert builds() == 1
