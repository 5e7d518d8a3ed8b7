"""Fixtures for the deployment checks, which tests/deploy/run.sh starts."""

import ctypes
import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness", "tools")

from tools import CACHE, DEPLOY, ROOT, Buildah, run  # noqa: E402

CLONE_NEWNET = 0x40000000


def pytest_addoption(parser):
    parser.addoption("--program", help="a radiald to put behind the proxy (default: build one)")


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("figures")
    for report in terminalreporter.getreports("passed"):
        for name, value in report.user_properties:
            terminalreporter.write_line(f"{name}: {value}")


@pytest.fixture
def own_network():
    """Puts the test, and all that it starts, where there is only a loopback of its own."""
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as outer:
        assert libc.unshare(CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        try:
            run("ip", "link", "set", "lo", "up")
            yield
        finally:
            assert libc.setns(outer.fileno(), CLONE_NEWNET) == 0


@pytest.fixture(scope="session")
def program(pytestconfig):
    if chosen := pytestconfig.getoption("program"):
        return Path(chosen).resolve()
    run(DEPLOY / "run.sh", "--version")
    return ROOT / "build/radiald"


@pytest.fixture(scope="session")
def buildah(tmp_path_factory):
    """A store that holds one image, `bare`: a minimal Debian."""
    store = tmp_path_factory.mktemp("containers")
    buildah = Buildah(store)
    with buildah.container("scratch") as container:
        run("cp", "--archive", f"{CACHE}/debian/.", container.root)
        buildah("commit", container.name, "bare")
    yield buildah
    shutil.rmtree(store)


@pytest.fixture
def bare_system(buildah):
    with buildah.container("bare") as container:
        yield container


@pytest.fixture(scope="session")
def clone_build(tmp_path_factory):
    """The build directory of a fresh clone of the last commit."""
    clone = tmp_path_factory.mktemp("clone")
    run("git", "clone", ROOT.as_uri(), clone)
    run("cmake", "-S", clone, "-B", clone / "build")
    run("cmake", "--build", clone / "build", "--parallel", os.cpu_count())
    return clone / "build"


@pytest.fixture(scope="session")
def package(clone_build):
    run("cpack", "-G", "DEB", cwd=clone_build)
    (package,) = clone_build.glob("radiald_*.deb")
    return package
