"""What `meson install` gives, used from outside the checkout."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from conftest import BRINE, ROOT, brine


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("root")
    run("meson", "install", "-C", Path(BRINE).parent, "--destdir", folder)
    return folder


def installed(root, ending):
    (path,) = root.glob(f"**/{ending}")
    return path


def options_of(command):
    return set(re.findall(r"^  (?:-., |    )(--[\w-]+)", brine(command, "--help").stdout.decode(), re.MULTILINE))


def test_the_library_exports_its_header_and_nothing_else(root):
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", installed(root, "libbrine.so")).split()
    declared = re.findall(r"^BRINE_API .*?(brine_\w+)\(", installed(root, "brine.h").read_text(), re.MULTILINE)
    assert sorted(exported) == sorted(declared)


def test_the_example_builds_against_the_installed_library(root):
    library = installed(root, "libbrine.so")
    paths = {"PKG_CONFIG_LIBDIR": str(installed(root, "brine.pc").parent), "PKG_CONFIG_SYSROOT_DIR": str(root)}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "brine", env=os.environ | paths))
    if "libasan" in run("ldd", library):
        flags.append("-fsanitize=address")
    run("cc", "-std=c11", "-Wall", "-Werror", installed(root, "audit_memory.c"), *flags, f"-Wl,-rpath,{library.parent}")
    assert run("./a.out") == "ada: weak\nbruno: not guessed\nstopped early\n"


def test_the_command_needs_no_other_file(root):
    command = [installed(root, "bin/brine"), "audit", installed(root, "examples/shadow")]
    built_in = subprocess.run(command, capture_output=True, text=True)
    assert built_in.returncode == 1 and built_in.stdout.startswith("5 of 9 accounts")


def test_the_installed_policy_is_the_built_in_one(root):
    command = ["inspect", ROOT / "examples" / "shadow"]
    assert brine(*command, "--policy", installed(root, "default.policy")).stdout == brine(*command).stdout != b""


def test_licences_are_installed(root):
    assert "Brine" in installed(root, "LICENSE").read_text()
    assert "Dropbox" in installed(root, "LICENSE.zxcvbn").read_text()


def test_the_manual_page_has_every_option(root):
    page = installed(root, "man1/brine.1").read_text().replace("\\-", "-")
    assert set(re.findall(r"\\fB(--[\w-]+)", page)) == options_of("audit") | options_of("guesses")
    assert not re.search(r"@[\w-]+@", page)


def complete(root, *words):
    script = 'source "$1"; shift; COMP_WORDS=(brine "$@"); COMP_CWORD=$#; _brine brine "${!#}"; echo "${COMPREPLY[@]}"'
    return run("bash", "-c", script, "bash", installed(root, "completions/brine"), *words).split()


def test_completion(root):
    assert complete(root, "ins") == ["inspect"]
    assert complete(root, "audit", "--format", "j") == complete(root, "audit", "--format", "=", "j") == ["json"]
    assert complete(root, "audit", "-w", "") == complete(root, "audit", "") == []  # so bash offers files
    for command in complete(root, ""):
        assert set(complete(root, command, "--")) == options_of(command)


def test_the_debian_packaging_agrees_with_the_build():
    needed = set(re.findall(r"^build (\S+)", (ROOT / "packages.txt").read_text(), re.MULTILINE))
    declared = set(re.findall(r"^ (\S+),$", (ROOT / "debian" / "control").read_text(), re.MULTILINE))
    assert needed - {"gcc", "libc6-dev"} <= declared  # Debian takes those two for granted
    version = brine("--version").stdout.decode().split()[1]
    assert (ROOT / "debian" / "changelog").read_text().startswith(f"brine ({version})")
