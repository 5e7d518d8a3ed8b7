"""source:NAME stands for a file of the operator's folder, and for nothing outside it."""

import io
import json
import os
from urllib.parse import quote

import numpy as np
import pytest
from asking import array_of, parameter_problem, png_of
from harness import Daemon

FLOATS = "format=npy&depth=64"
ROWS, COLUMNS = np.mgrid[:6, :8]
FILES = {
    "two.csv": b"x,y,flux\n1,1,10\n6,4,20\n",
    "half.txt": b"M-9 -9H3V99H-9Z",
    "half.png": png_of(255 * (COLUMNS < 3)),
    "ramp µ.tsv": b"Source: our own bench\nr\tvalue\n0\t0\n100\t200\n",
}
# An upload, its file, the other parameters, and the right values.
JOBS = [
    (
        "points",
        "two.csv",
        "width=8&height=6",
        np.minimum(np.hypot(COLUMNS - 1, ROWS - 1), np.hypot(COLUMNS - 6, ROWS - 4)),
    ),
    ("shape", "half.txt", "width=8&height=6", COLUMNS - 2.5),
    ("mask", "half.png", "samples=1", COLUMNS - 2.5),
    ("table", "ramp µ.tsv", "width=8&height=6", 2 * np.hypot(COLUMNS - 4, ROWS - 3)),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    parent = tmp_path_factory.mktemp("private-place")
    folder = parent / "sources"
    (folder / "..data").mkdir(parents=True)
    (folder / "inner").mkdir()
    for name, content in FILES.items():
        (folder / name).write_bytes(content)
    for secret in [parent / "secret.csv", folder / ".hidden.csv", folder / "inner/deep.csv"]:
        secret.write_text("x,y\n1,2\n")
    (folder / "..data/mounted.csv").write_bytes(FILES["two.csv"])
    (folder / "mounted.csv").symlink_to("..data/mounted.csv")  # as Kubernetes mounts it
    (folder / "escape.csv").symlink_to("../secret.csv")
    (folder / "loop.csv").symlink_to("loop.csv")
    (folder / "empty.csv").touch()
    os.mkfifo(folder / "pipe.csv")
    return folder


@pytest.fixture(scope="module")
def offering(program, backend, folder):
    with Daemon(program, "--backend", backend, "--sources", str(folder)) as daemon:
        yield daemon


@pytest.mark.parametrize("upload, name, query, expected", JOBS, ids=[job[0] for job in JOBS])
def test_every_upload_can_be_named_in_every_way(offering, upload, name, query, expected):
    query = f"{query}&{FLOATS}"
    for reply in [
        offering.render(f"{query}&{upload}=source:{quote(name)}"),
        offering.render(query, form=f"{upload}=Source%3A{quote(name)}"),
        offering.render(query, multipart={upload: f" source:{name}\n"}),
        offering.render(query, json={upload: f"source:{name}"}),
        offering.render(query, multipart={upload: FILES[name]}),
    ]:
        np.testing.assert_allclose(array_of(reply), expected, atol=1e-12)


@pytest.mark.parametrize("upload, name, query, expected", JOBS, ids=[job[0] for job in JOBS])
def test_every_command_takes_the_folder(radiald, folder, upload, name, query, expected):
    words = [*query.split("&"), *FLOATS.split("&"), f"{upload}=source:{name}"]
    drawn = radiald("render", "--sources", folder, *words).stdout
    np.testing.assert_allclose(np.load(io.BytesIO(drawn)), expected, atol=1e-12)
    env = {"RADIALD_SOURCES": str(folder), "RADIALD_SIGNING_KEY": "sixteen-letters!"}
    inspected = json.loads(radiald("inspect", *words, env=env).stdout)
    assert inspected["max"] == pytest.approx(expected.max())
    url = radiald("sign", *words, env=env).stdout.decode()
    assert f"{upload}=source%3A{quote(name)}&sig=" in url


def test_the_list_has_just_the_files_that_can_be_named(offering, cpu_daemon):
    sizes = {name: len(content) for name, content in FILES.items()}
    sizes.update({"empty.csv": 0, "mounted.csv": sizes["two.csv"]})
    expected = [{"name": name, "bytes": sizes[name]} for name in sorted(sizes)]
    assert offering.get("/v1/sources").json() == expected
    assert offering.render("width=4&points=source:mounted.csv").ok()
    assert cpu_daemon.get("/v1/sources").json() == []


def test_no_name_leaves_the_folder_or_shows_its_path(offering, folder):
    invalid = ["../secret.csv", "..", ".", "", ".hidden.csv", "inner/deep.csv", "two.csv\0x"]
    invalid += [str(folder.parent / "secret.csv")[-11:], "/two.csv", "two.csv/", "a" * 256]
    absent = ["nothing.csv", "escape.csv", "loop.csv", "pipe.csv", "inner", "TWO.CSV"]
    absent += ["%2e%2e%2fsecret.csv", "\\..\\secret.csv", "~"]
    for name in invalid + absent:
        reply = offering.render(f"width=4&points=source:{quote(name, safe='')}")
        status, code = (400, "bad_parameter") if name in invalid else (404, "not_found")
        assert reply.problem(status, code)["parameter"] == "points"
        assert b"private-place" not in reply.body


def test_a_file_that_cannot_be_read_is_refused_as_its_upload_is(offering):
    assert (
        "empty"
        in offering.render("width=4&points=source:empty.csv").problem(400, "bad_points")["detail"]
    )
    assert offering.render("mask=source:two.csv").problem(400, "bad_mask")["parameter"] == "mask"


def test_a_name_needs_the_flag_and_the_flag_a_folder(cpu_daemon, radiald, folder):
    parameter_problem(cpu_daemon.render("width=4&shape=source:half.txt"), "shape", "--sources")
    for flags in [("--sources", folder / "two.csv"), ("--memory", "64M", "--cache", "65M")]:
        result = radiald(*flags)
        assert result.returncode == 2 and flags[-2].encode() in result.stderr


def test_files_pass_the_limits_of_uploads(start_daemon, tmp_path):
    table = "".join(f"{radius},{radius % 2}\n" for radius in range(100_001)).encode()
    (tmp_path / "long.csv").write_bytes(table)
    (tmp_path / "many.csv").write_bytes(b"x,y\n" + b"0,0\n" * 1_000_000 + b"3,0\n")
    (tmp_path / "wide.png").write_bytes(png_of(255 * (np.mgrid[:40, :40][1] < 20)))
    daemon = start_daemon("--sources", str(tmp_path), "--max-body", "1K", "--max-pixels", "100")
    row = f"width=4&height=1&{FLOATS}"
    assert array_of(daemon.render(f"{row}&table=source:long.csv")).tolist() == [[0, 1, 0, 1]]
    assert array_of(daemon.render(f"{row}&points=source:many.csv")).tolist() == [[0, 1, 1, 0]]
    assert array_of(daemon.render(f"{row}&mask=source:wide.png")).tolist() == [
        [-1.5, -0.5, 0.5, 1.5]
    ]


def test_a_replaced_file_is_used_at_once_and_replicas_agree(start_daemon, tmp_path):
    folders = [tmp_path / "first", tmp_path / "second"]
    for folder in folders:
        folder.mkdir()
        (folder / "p.csv").write_text("x,y\n0,0\n")
    first, second = (start_daemon("--sources", str(folder)) for folder in folders)
    query = f"width=1&points=source:p.csv&{FLOATS}"
    tag = first.render(query).headers["ETag"]
    unchanged = second.render(query, headers={"If-None-Match": tag})
    assert (unchanged.status, unchanged.headers["Cache-Control"]) == (304, "public, max-age=60")

    # Written in place, at the same size, and as fast as can be.
    tags = {tag}
    for x in range(1, 10):
        (folders[0] / "p.csv").write_text(f"x,y\n{x},0\n")
        reply = first.render(query, headers={"If-None-Match": tag})
        assert array_of(reply).item() == x
        tags.add(tag := reply.headers["ETag"])
    assert len(tags) == 10
    (folders[0] / "p.csv").unlink()
    first.render(query, headers={"If-None-Match": tag}).problem(404, "not_found")
