"""A long list is read in pieces on all cores, and indexed there, with the result of one thread."""

import os

import numpy as np
import pytest
from asking import FLOATS, array_of
from scipy.spatial import cKDTree

COUNT = 40_000
POINTS = np.random.default_rng(5).uniform(0, 23, (COUNT, 2)).round(4)
ROWS = [f"s{i},{x},{y},{i}," for i, (x, y) in enumerate(POINTS.tolist())]
SAMPLES = np.stack(np.mgrid[:24, :24][::-1], -1)


@pytest.fixture(params=["one core", "all cores"])
def threaded(request, start_daemon):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)] if request.param == "one core" else cores)
    try:
        return start_daemon()
    finally:
        os.sched_setaffinity(0, cores)


def listed(changes, ending="\n"):
    """Row i is on line i + 2, until a change adds lines."""
    rows = ROWS.copy()
    for i, change in changes.items():
        rows[i] = change.format(rows[i])
    return ending.join(["name,x,y,id,note", *rows]).encode()


def draw(daemon, text, f, **parameters):
    return daemon.render(multipart=dict(width=24, points=text, f=f, **FLOATS, **parameters))


def test_every_row_keeps_its_place_and_each_error_its_line(threaded):
    nearest = cKDTree(POINTS).query(SAMPLES)[1]
    note = '{}"a' + "\n1,2,3,4," * 20_000 + '"'
    for text in (
        listed({}),
        listed({i: "\n# remark\n{}" for i in range(7, COUNT, 997)}, "\r\n"),
        listed({20_000: "{}7", 30_000: "{}late,cell"}, "\r"),
        listed({9_000: note}, "\r\r\n"),
    ):
        pixels = array_of(draw(threaded, text, "index==point.id ? index : -1"))
        assert np.array_equal(pixels, nearest)

    for changes, f, line, cause in [
        ({31_000: "a,1,oops,3,", 17_000: "a,1,,3,"}, "r", 17_002, "empty"),
        ({100: "\n\n{}", 25_000: "a,1e999,2,3,"}, "r", 25_004, "too large"),
        ({9_000: note, 25_000: "a,1,2,3,4,5"}, "r", 45_002, "decimal comma"),
        ({22_000: "a,1,2,n/a,", 33_000: "a,1,2,,"}, "point.id", 22_002, "n/a"),
        ({22_000: "{}7"}, "point.note", 2, "empty"),
        ({22_000: 'a,"1,200",2,3,'}, "r", 22_002, "thousands"),
        ({COUNT - 1: "Total,1,2,3,"}, "r", COUNT + 1, "summary"),
    ]:
        problem = draw(threaded, listed(changes), f).problem(400, "bad_points")
        assert problem["line"] == line and cause in problem["detail"]


def test_the_tree_finds_the_nearest_two_however_the_points_lie(daemon):
    rng = np.random.default_rng(6)
    grid = np.stack(np.mgrid[:200, :200], -1).reshape(-1, 2) / 8
    for points in (
        grid,
        np.c_[POINTS[:, 0], np.full(COUNT, 3.0)],
        np.r_[20 + POINTS * 1e-4, [[-1e6, 5], [3, 1e6]]],
        np.c_[2.0 ** -rng.integers(0, 900, COUNT), POINTS[:, 1]],
        np.r_[np.full((COUNT, 2), 7.0), [[15.1, 15]], np.full((9, 2), 7.0)],
    ):
        text = "".join(f"{x!r} {y!r}\n" for x, y in points.tolist()).encode()
        expected = cKDTree(points).query(SAMPLES, 2)[0]
        for k, name in enumerate(["r", "second"]):
            np.testing.assert_allclose(array_of(draw(daemon, text, name)), expected[..., k], 1e-12)
    assert set(array_of(draw(daemon, text, "index")).flat) == {0, COUNT}
