"""`radiald render`, which draws one image with no server."""

import functools
import os
import pty
import re
import resource
import select
import signal
import subprocess

import pytest

from harness import HANG_TIMEOUT_S, environment
from service_jobs import BIG, HOLD_BIG, SMALL, check_big, check_small, pixels_of

WORDS = SMALL.split("&")


@pytest.fixture
def render(radiald, tmp_path):
    return functools.partial(radiald, "render", "--backend", "cpu", cwd=tmp_path)


@pytest.fixture
def terminal():
    """The end that a person reads, and the end that a program writes to."""
    screen, device = pty.openpty()
    yield screen, device
    os.close(screen)
    os.close(device)


def test_it_writes_the_daemons_bytes_to_standard_output(radiald, daemon):
    result = radiald("render", *WORDS, "--backend", daemon.backend)
    assert (result.returncode, result.stderr) == (0, b"")
    check_small(result.stdout)
    assert result.stdout == daemon.render(SMALL).ok()


def test_words_are_taken_as_they_are(render):
    assert pixels_of(render("width=1", "f=a = 1 + 2; a==3", "-o", "-").stdout) == [[255]]
    assert b"mod" in render("width=1", "f=r%20").stderr


@pytest.mark.parametrize(
    "name, start",
    [
        ("a.png", b"\x89PNG"),
        ("a.apng", b"\x89PNG"),
        ("no-extension", b"\x89PNG"),
        ("a.JPG", b"\xff\xd8"),
        ("a.bmp", b"BM"),
        ("a.png.npy", b"\x93NUMPY"),
        ("a.tif", b"II*"),
        ("a.fits", b"SIMPLE"),
    ],
)
def test_the_extension_picks_the_format(render, tmp_path, name, start):
    result = render("-o", name, *WORDS)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
    assert os.listdir(tmp_path) == [name] and (tmp_path / name).read_bytes().startswith(start)


def test_a_given_format_goes_with_any_other_extension(render, tmp_path):
    assert render(*WORDS, "format=npy", "--output=a.dat").returncode == 0
    assert (tmp_path / "a.dat").read_bytes().startswith(b"\x93NUMPY")


def test_a_table_comes_from_a_file_or_standard_input(render, tmp_path):
    table = "r;v\r\n0;1\r\n2;0,5\r\n".encode("utf-16")
    (tmp_path / "fall off.csv").write_bytes(table)
    words = ["width=3", "height=1", "center=0,0", "format=npy"]
    for result in [render(*words, "Table=@fall off.csv"), render(*words, "table=@-", input=table)]:
        assert pixels_of(result.stdout).tolist() == [[1, 0.75, 0.5]]


@pytest.mark.parametrize(
    "words, message",
    [
        (["width=3", "f=2r", "-o", "a.png"], "column 2"),
        (["widht=3", "f=r"], "width"),
        ([], "width"),
        ([*WORDS, "a.png"], "-o before a file"),
        ([*WORDS, "-o", "a.gif"], "extension .gif"),
        ([*WORDS, "format=npy", "-o", "a.png"], "disagree"),
        (["width=3", "table=@absent.csv"], "absent.csv: No such file"),
        (["width=3", "table=@/dev/zero"], "4 MiB"),
        ([*WORDS, "--max-pixels", "1000"], "1,?000"),
        (["width=3", "f=0", "normalize=sum", "-o", "a.npy"], "sum"),
    ],
)
def test_bad_input_gives_status_2_a_message_and_no_file(render, tmp_path, words, message):
    result = render(*words)
    assert (result.returncode, result.stdout, os.listdir(tmp_path)) == (2, b"", [])
    assert re.search(message, result.stderr.decode())


@pytest.mark.parametrize("path", ["absent/a.png", ".", "/dev/full"])
def test_a_place_that_cannot_be_written_gives_status_1(render, path):
    result = render(*WORDS, "format=png", "-o", path)
    assert result.returncode == 1 and f"Cannot write {path}: " in result.stderr.decode()


def test_a_write_that_fails_halfway_leaves_the_older_file(render, tmp_path):
    (tmp_path / "a.npy").write_text("older")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    result = render("width=300", "f=r", "-o", "a.npy", preexec_fn=limit_files)
    assert result.returncode == 1 and b"too large" in result.stderr
    assert os.listdir(tmp_path) == ["a.npy"] and (tmp_path / "a.npy").read_text() == "older"


def test_a_new_file_follows_the_umask_and_an_older_one_keeps_its_mode_and_links(render, tmp_path):
    render("width=1", "f=r", "-o", "a.png", umask=0o027)
    assert (tmp_path / "a.png").stat().st_mode & 0o777 == 0o640
    (tmp_path / "link.png").symlink_to("a.png")
    render(*WORDS, "-o", "link.png", umask=0)
    assert (tmp_path / "link.png").is_symlink()
    assert (tmp_path / "a.png").stat().st_mode & 0o777 == 0o640
    check_small((tmp_path / "a.png").read_bytes())


def test_an_image_is_never_written_to_a_terminal(render, terminal):
    screen, device = terminal
    for result in [render(*WORDS, stdout=device), render(*WORDS, "-o", os.ttyname(device))]:
        assert result.returncode == 2 and b"terminal" in result.stderr
    assert not select.select([screen], [], [], 0)[0]


@pytest.mark.parametrize("interrupted", [False, True], ids=["finished", "interrupted"])
def test_a_long_job_shows_progress_on_a_terminal(
    seam_program, faults, terminal, tmp_path, interrupted
):
    screen, device = terminal
    faults.arm(HOLD_BIG)
    output = tmp_path / "a.png"
    command = [seam_program, "render", "--backend", "cpu", *BIG.split("&"), "-o", output]
    with subprocess.Popen(command, stderr=device, env=environment(faults.env)) as process:
        try:
            assert select.select([screen], [], [], HANG_TIMEOUT_S)[0]
            assert os.read(screen, 100).startswith(b"\rRendering   0%")
            if interrupted:
                process.terminate()
                process.wait()
        finally:
            faults.clear_all()
    if interrupted:
        assert process.returncode == -signal.SIGTERM and os.listdir(tmp_path) == ["faults"]
    else:
        assert process.returncode == 0 and os.read(screen, 10000).endswith(b"    \r")
        check_big(output.read_bytes())
