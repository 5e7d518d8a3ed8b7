"""Options and fixtures for the tests that run the real program."""

import contextlib
import functools
from pathlib import Path

import pytest

pytest.register_assert_rewrite("browser", "harness")

from browser import Page, link_to, start_chromium  # noqa: E402
from harness import Daemon, Faults, RefusedToStart, as_bytes, run_program  # noqa: E402
from service_jobs import BIG, HOLD_BIG, submit  # noqa: E402

BUILD = Path(__file__).resolve().parents[2] / "build"


def pytest_addoption(parser):
    parser.addoption("--program", default=str(BUILD / "radiald"), help="radiald, or a wrapper")
    parser.addoption("--seam-program", help="radiald-seam (default: beside --program)")
    parser.addoption(
        "--backend",
        choices=["cpu", "cuda"],
        help="test only this one, which must work (default: both, and cuda skips with no GPU)",
    )


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames:
        chosen = metafunc.config.getoption("backend")
        backends = [chosen] if chosen else ["cpu", "cuda"]
        metafunc.parametrize("backend", backends, indirect=True, scope="session")


@pytest.fixture(scope="session")
def program(pytestconfig):
    """The path of the program under test."""
    return Path(pytestconfig.getoption("program")).resolve()


@pytest.fixture(scope="session")
def radiald(program):
    """Runs a command to its end: radiald("render", "width=4", "f=r").stdout"""
    return functools.partial(run_program, program)


@pytest.fixture(scope="session")
def cpu_daemon(program):
    with Daemon(program, "--backend", "cpu") as daemon:
        yield daemon


@pytest.fixture(scope="session")
def cuda_daemon(program, pytestconfig):
    """Ask for this and cpu_daemon to compare the back ends."""
    chosen = pytestconfig.getoption("backend")
    if chosen == "cpu":
        pytest.skip("only the CPU back end was asked for")
    try:
        daemon = Daemon(program, "--backend", "cuda")
    except RefusedToStart as refusal:
        if chosen == "cuda":
            raise
        pytest.skip(f"no GPU ({refusal})")
    with daemon:
        yield daemon


@pytest.fixture(scope="session")
def backend(request):
    """The name of each back end in turn."""
    return request.getfixturevalue(f"{request.param}_daemon").backend


@pytest.fixture(scope="session")
def daemon(backend, request):
    """The shared daemon of each back end in turn, with default flags."""
    return request.getfixturevalue(f"{backend}_daemon")


@pytest.fixture
def start_daemon(program):
    """Starts daemons for one test: start_daemon("--max-pixels", "100", backend=backend)"""
    with contextlib.ExitStack() as stack:

        def start(*flags, backend="cpu", env=None, program=program):
            env = {"RADIALD_BACKEND": backend, **(env or {})}
            return stack.enter_context(Daemon(program, *flags, env=env))

        yield start


@pytest.fixture(scope="session")
def chromium():
    with start_chromium() as driver:
        yield driver


@pytest.fixture
def page(chromium):
    """The browser's page. A script error fails the test."""
    page = Page(chromium)
    page.emulate()
    yield page
    assert page.faults() == []


@pytest.fixture
def show(page, cpu_daemon):
    """Opens the playground at a link to these parameters: show(f="u") == "drawn" """
    return lambda **values: page.follow(link_to(cpu_daemon, **values))


@pytest.fixture
def drop(page, tmp_path):
    """Writes a file, and drops it on the playground: drop("a.csv", "0,1") == "drawn" """

    def write_and_drop(name, data):
        (tmp_path / name).write_bytes(as_bytes(data))
        return page.drop(tmp_path / name)

    return write_and_drop


@pytest.fixture
def faults(tmp_path):
    """Arms the faults of the daemons that start_seam starts."""
    return Faults(tmp_path)


@pytest.fixture
def seam_program(program, pytestconfig):
    path = Path(pytestconfig.getoption("seam_program") or program.with_name("radiald-seam"))
    if not path.exists() and not pytestconfig.getoption("seam_program"):
        pytest.skip(f"there is no {path}: build it, or give --seam-program")
    return path.resolve()


@pytest.fixture
def start_seam(start_daemon, seam_program, faults):
    """Like start_daemon, with the program that has the faults of tests/seam."""
    yield functools.partial(start_daemon, program=seam_program, env=faults.env)
    faults.clear_all()


@pytest.fixture
def busy(start_seam, faults):
    """A daemon whose one worker is running a big job, and that job's connection."""

    def start(*flags):
        daemon = start_seam("--workers", "1", *flags)
        faults.arm(HOLD_BIG)
        running = submit(daemon, BIG)
        daemon.wait_for_gauges(jobs_running=1)
        return daemon, running

    return start
