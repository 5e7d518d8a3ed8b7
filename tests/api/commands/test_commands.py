"""`radiald inspect`, files as values, numbered files, and where a command writes."""

import functools
import os
import re
import subprocess
from urllib.parse import unquote

import numpy as np
import pytest
from harness import environment, run_program, wait_for
from readers import decode
from service_jobs import SMALL

WORDS = SMALL.split("&")
BAD_PATTERNS = "a.png %d%d.png %s.png %n%d.png %3d.png %0-3d.png %0999d.png a% -".split()


@pytest.fixture
def run(radiald, tmp_path):
    return functools.partial(radiald, cwd=tmp_path, env={"RADIALD_BACKEND": "cpu"})


def refusal(result, status=2):
    assert (result.returncode, result.stdout) == (status, b"")
    return result.stderr.decode()


@pytest.mark.parametrize(
    "query", ["width=9&f=1.5-r^2", "width=20&height=7&frames=3&table=0,1%0A9,0&f=t*table(r)/x"]
)
def test_inspect_prints_what_the_daemon_answers(radiald, daemon, query):
    result = radiald("inspect", *unquote(query).split("&"), "--backend", daemon.backend)
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout == daemon.inspect(query).ok()


def test_inspect_refuses_bad_input_and_reports_a_failed_write(run):
    assert "column 2" in refusal(run("inspect", "width=3", "f=2r"))
    assert "takes no -o" in refusal(run("inspect", *WORDS, "-o", "a.json"))
    with open("/dev/full", "wb") as full:
        result = run("inspect", *WORDS, stdout=full)
    assert result.returncode == 1 and b"Cannot write to standard output" in result.stderr


@pytest.mark.parametrize("text", ["s = 2;\nx/s\n", "\ufeffs = 2;\r\n\tx/s;\r\n\r\n"])
def test_a_formula_comes_from_a_file_or_standard_input(run, tmp_path, text):
    (tmp_path / "my f.txt").write_bytes(text.encode())
    words = ["render", "width=3", "height=1", "format=npy"]
    for result in [run(*words, "F=@my f.txt"), run(*words, "f=@-", input=text.encode())]:
        assert decode(result.stdout, "npy").tolist() == [[-0.5, 0, 0.5]]


def test_a_file_is_read_up_to_its_limit_and_no_further(run, tmp_path):
    (tmp_path / "t.csv").write_text("0,1\n9,0\n".ljust(70_000, "\n"))
    words = ["render", "width=3", "table=@t.csv", "--max-body"]
    assert run(*words, "70000").returncode == 0
    assert "(69999 bytes). --max-body" in refusal(run(*words, "69999"))
    assert "4 MiB" in refusal(run("render", "width=3", "table=@/dev/zero", "--max-body", "1G"))
    assert "4096" in refusal(run("render", "width=3", "f=@-", input=b"r+" * 2048 + b"r"))


def test_every_parameter_that_help_names_takes_a_file(run):
    listed = re.search(r"NAME=@FILE reads.*\n  (.*)", run("render", "--help").stdout.decode())
    names = listed[1].split(", ")
    assert {"f", "table"} <= set(names)
    for name in names:
        assert f"{name}: Cannot read absent: No such" in refusal(run("render", f"{name}=@absent"))
        assert "Is a directory" in refusal(run("render", f"{name}=@."))
        assert "over the limit" in refusal(run("render", f"{name}=@/dev/zero"))


def test_standard_input_serves_one_parameter(run):
    assert "only once" in refusal(run("render", "width=3", "f=@-", "table=@-", input=b"table(r)"))


@pytest.mark.parametrize(
    "extension, extra",
    [("png", []), ("png", ["encoder=stb"]), ("bmp", []), ("tga", []), ("jpg", ["quality=100"])],
)
def test_each_writes_frame_k_of_n_with_one_range_for_all(
    radiald, backend, tmp_path, extension, extra
):
    words = ["width=16", "height=8", "frames=11", "f=x+20*t", "range=auto", *extra]
    result = radiald("render", *words, "--each", tmp_path / f"a%03d.{extension}", f"--{backend=!s}")
    assert (result.returncode, result.stdout, result.stderr) == (0, b"", b"")
    names = [f"a{frame:03}.{extension}" for frame in range(11)]
    assert sorted(os.listdir(tmp_path)) == names
    values = np.arange(-8, 8) + 20 * np.arange(11)[:, None, None] / 11 + np.zeros((8, 1))
    levels = 255 * (values - values.min()) / np.ptp(values)
    for name, expected in zip(names, levels):
        data = (tmp_path / name).read_bytes()
        assert b"acTL" not in data
        pixels = np.atleast_3d(decode(data, extension))[..., 0]
        assert np.abs(pixels - expected).max() <= (2 if extension == "jpg" else 0.5 + 1e-9)


@pytest.mark.parametrize("extension", ["npy", "tiff", "fits"])
def test_each_float_file_is_one_plane_with_its_own_sum(radiald, backend, tmp_path, extension):
    words = ["width=5", "height=1", "frames=3", "f=r+t", "normalize=sum", "depth=64"]
    radiald("render", *words, "--each", tmp_path / f"%d.{extension}", f"--{backend=!s}")
    for frame in range(3):
        values = np.abs(np.arange(-2, 3))[None] + frame / 3
        pixels = decode((tmp_path / f"{frame}.{extension}").read_bytes(), extension)
        assert pixels.shape == (1, 5)
        np.testing.assert_allclose(pixels, values / values.sum(), rtol=1e-14)


@pytest.mark.parametrize(
    "words, message",
    [
        *((["--each", pattern], "just one %d or %0Nd") for pattern in BAD_PATTERNS),
        (["--each", "%d.png", "-o", "a.png"], "Leave one out"),
        (["--each", "%d.png", "-o", "-"], "Leave one out"),
        (["--each", "%d.gif"], "extension .gif"),
        (["--each", "%d.png", "fps=10"], "fps"),
        (["--each", "%d.npy", "normalize=sum"], "sum"),
    ],
)
def test_a_bad_series_is_refused_before_any_file_is_written(run, tmp_path, words, message):
    assert message in refusal(run("render", "width=3", "frames=2", "f=0.5-t", *words))
    assert os.listdir(tmp_path) == []


def test_every_place_of_a_series_is_checked_before_drawing(run, tmp_path):
    (tmp_path / "0").mkdir()
    result = run("render", *WORDS, "frames=2", "--each", "%d/a.png")
    assert "Cannot write 1/a.png" in refusal(result, 1) and os.listdir(tmp_path / "0") == []


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/{}", "link"])
def test_an_open_descriptor_is_written_where_it_stands(run, tmp_path, path):
    (tmp_path / "link").symlink_to("/dev/stdout")
    with open(tmp_path / "all", "ab") as file:
        file.write(b"before")
        file.flush()
        passed = {"pass_fds": [file.fileno()]} if "{}" in path else {"stdout": file}
        assert run("render", *WORDS, "-o", path.format(file.fileno()), **passed).returncode == 0
        file.write(b"after")
    assert (tmp_path / "all").read_bytes() == b"before" + run("render", *WORDS).stdout + b"after"


@pytest.mark.parametrize("path", ["folder", "folder/", "absent/"])
def test_a_directory_is_refused_before_drawing(run, tmp_path, path):
    (tmp_path / "folder").mkdir()
    # Drawing would fail in another way, as there is no sum to divide by.
    result = run("render", "width=3", "f=0", "normalize=sum", "-o", path)
    assert f"Cannot write {path}: Is a directory" in refusal(result, 1)


@pytest.mark.parametrize("command", ["render", "inspect"])
def test_auto_starts_cuda_only_for_a_job_that_would_take_the_cpu_longer(
    seam_program, faults, command
):
    faults.arm("cuda-start")
    small = [command, "width=512", "f=1-u"]
    assert run_program(seam_program, *small, env=faults.env).returncode == 0
    assert not faults.has_struck("cuda-start")
    assert run_program(seam_program, *small, "--backend=cuda", env=faults.env).returncode == 1
    assert faults.has_struck("cuda-start")

    faults.arm("cuda-start")
    large = [seam_program, command, "width=4000", "samples=32", "f=sin(x*y)"]
    with subprocess.Popen(large, env=environment(faults.env), stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(lambda: faults.has_struck("cuda-start"), "CUDA to be started")
        finally:
            process.kill()
