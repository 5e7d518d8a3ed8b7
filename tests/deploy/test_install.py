"""CMake's install, the .deb, and the two commands on a system that has nothing."""

import re
import shutil

import pytest
from harness import Daemon
from tools import RINGS, ROOT, assert_rings, output, run, server

NOBODY = "65534"


def test_a_clone_installed_with_cmake_renders_outside_the_checkout(clone_build, tmp_path):
    run("cmake", "--install", clone_build, "--prefix", tmp_path)
    program = tmp_path / "bin/radiald"
    assert_rings(run(program, "render", *RINGS, cwd="/").stdout)
    with Daemon(program) as daemon:
        assert_rings(daemon.render("&".join(RINGS)).ok())
        assert b"<html" in daemon.get("/").ok()
    manual = run("man", "--warnings", "--manpath", tmp_path / "share/man", "radiald")
    assert b"radiald render" in manual.stdout and not manual.stderr


def test_the_deb_brings_its_libraries_renders_and_leaves_nothing_behind(
    package, bare_system, record_property
):
    shutil.copy(package, bare_system.root / "radiald.deb")
    bare_system.install("/radiald.deb")
    assert_rings(bare_system.run("radiald", "render", *RINGS, user=NOBODY).stdout)
    assert list(bare_system.root.glob("usr/share/doc/radiald/copyright"))

    bare_system.run("apt-get", "purge", "--yes", "radiald")
    assert output("find", bare_system.root, "-name", "radiald*", "-not", "-name", "*.deb") == ""
    record_property(".deb, kB", package.stat().st_size // 1000)
    record_property(".deb depends on", output("dpkg-deb", "--field", package, "Depends"))


@pytest.fixture
def newcomer(bare_system):
    """A bare system with a user, `new`, and a clone in a folder whose name has a space."""
    bare_system.run("useradd", "--create-home", "new")
    run("git", "clone", ROOT.as_uri(), bare_system.root / "home/new/my clone")
    bare_system.run("chown", "--recursive", "new:", "/home/new")
    return bare_system


def allow_sudo(system):
    system.install("sudo")
    rules = "Defaults !fqdn\nnew ALL=(ALL) NOPASSWD: ALL\n"
    (system.root / "etc/sudoers.d/new").write_text(rules)


def test_run_sh_installs_with_sudo_builds_without_nvcc_and_runs(newcomer):
    command = ["env", "--chdir=/tmp", "/home/new/my clone/deploy/run.sh", "render", *RINGS]
    assert b"apt-get install gcc" in newcomer.run(*command, user="new", status=1).stderr

    allow_sudo(newcomer)
    first = newcomer.run(*command, user="new")
    assert b"Installing: gcc" in first.stderr and b"without CUDA" in first.stderr
    assert_rings(first.stdout)

    second = newcomer.run(*command, "-o", "rings.png", user="new")
    assert b"Installing" not in second.stderr
    assert_rings((newcomer.root / "tmp/rings.png").read_bytes())


@pytest.mark.whole_suite
def test_the_whole_suite_passes_on_a_bare_system(newcomer, tmp_path, record_property):
    allow_sudo(newcomer)
    log = tmp_path / "suite.log"
    command = newcomer.command("/home/new/my clone/tests/run.sh", user="new")
    with server(log, *command) as suite:
        assert suite.wait() == 0, f"see {log}"
    report = log.read_text()
    skips = [line for line in report.splitlines() if line.startswith("SKIPPED")]
    assert [line for line in skips if not re.search("back end|GPU", line)] == []
    record_property("stages", report[report.rindex("\nstage ") :])
