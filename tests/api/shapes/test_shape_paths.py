"""Path data: its grammar, its curves, its fill rules and its place on the canvas."""

import numpy as np
import pytest
from asking import array_of
from outlines import (
    CURVED,
    GAP,
    NO_EDGES,
    arc,
    assert_distances,
    assert_rings,
    bezier,
    edges_of,
    field,
    filled,
    path_data,
    rectangle,
    shape_problem,
)

FRAME, HOLE = rectangle(1, 1, 11, 11), rectangle(4, 4, 8, 8)
CROSS = [(1, 4), (4, 4), (4, 1), (8, 1), (8, 4), (11, 4)]
CROSS += [(12 - x, 12 - y) for x, y in CROSS]


def assert_line(actual, line, within):
    assert_distances(actual, NO_EDGES, filled([]), within, lines=edges_of([line]))


@pytest.mark.parametrize(
    "data",
    [
        "M1 1H11V11H1Z",
        "M1 1H11V11H1",
        "M 1,1 L 11,1 L 11,11 L 1,11 L 1,1 z",
        "M1 1 11 1 11 11 1 11",
        "m1 1 10 0 0 10-10 0z",
        "m1,1h4 6v10h-10zz",
        "M.1e1+1H1.1E+1V110e-1H1.Z",
        "M1 1h9.5.5v10H001.000Z",
        "M5 5M1 1H11V11H1ZM7 7",
        "M1 1H11V11zV11H11z",
        "M1 1H11V11zm10 10H1V1z",
        "M1 1Q2 1 4 1T11 1V11C9 11 8 11 7 11S2 11 1 11",
        "M1 1Q6.000000001 1 11 1V11H1",
        "M1 1A0 5 0 0 1 11 1a3 3 0 0 1 0 0V11A1e300 1e300 0 0 1 1 11Z",
        "\ufeff \t\r\nM1\n1\r\nH11\tV11\fH1Z\n",
    ],
)
def test_every_spelling_of_a_square(daemon, data):
    assert_rings(field(daemon, data), [FRAME])


def test_path_data_may_be_typed_in_a_url(daemon):
    reply = daemon.render("width=12&format=npy&depth=64&shape=M1+1H1.1e+1V11%20H1Z")
    assert_rings(array_of(reply), [FRAME])


@pytest.mark.parametrize(
    "data, rule, rings",
    [
        ("M1 1H11V11H1ZM4 4H8V8H4Z", "auto", [FRAME]),
        ("M1 1H11V11H1ZM4 4H8V8H4Z", "nonzero", [FRAME]),
        ("M1 1H11V11H1ZM4 4H8V8H4Z", "evenodd", [FRAME, HOLE]),
        ("M1 1H11V11H1ZM4 4V8H8V4Z", "auto", [FRAME, HOLE]),
        ("M1 4H11V8H1ZM4 1H8V11H4Z", "auto", [CROSS]),
        ("M1 1H6V11H1ZM6 1H11V11H6Z", "auto", [FRAME]),
        ("M1 1H6V11H1ZM6 1V11H11V1Z", "evenodd", [FRAME]),
        ("M1 1H11V6H1ZM1 6H5V11H1ZM5 6H11V11H5Z", "auto", [FRAME]),
        ("M1 1H11V7.3L1 4ZM1 4L9.7 6.871L11 7.3V11H1Z", "auto", [FRAME]),
        ("M1 1H11V11H1Z" * 500, "auto", [FRAME]),
        ("M4 4H8H11H8V8H4ZM0 0L3 3L1 1ZM0 11H12", "auto", [HOLE]),
        ("M6 2.5L10 6.5L6 10.5L2 6.5Z", "auto", [[(6, 2.5), (10, 6.5), (6, 10.5), (2, 6.5)]]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_the_outline_is_that_of_the_union(daemon, data, rule, rings):
    assert_rings(field(daemon, data, fill=rule), rings)


@pytest.mark.parametrize("degrees", [0, 1, 30, 45, 50, 89, 90])
def test_a_gap_of_rounding_closes_and_a_wider_one_stays(daemon, degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))

    def placed(*rings):
        return [np.array(ring) @ [[cosine, sine], [-sine, cosine]] + 6 for ring in rings]

    narrow = placed(rectangle(-4, -4, 0, 4), rectangle(GAP / 4, -4, 4, 4))
    assert_rings(field(daemon, path_data(narrow)), placed(rectangle(-4, -4, 4, 4)), GAP / 2)
    wide = placed(rectangle(-4, -4, 0, 4), rectangle(GAP * 1.01, -4, 4, 4))
    assert_rings(field(daemon, path_data(wide)), wide)
    thin = placed(rectangle(-4, 0, 4, 1e-5))
    assert_rings(field(daemon, path_data(thin)), thin)


def test_a_curved_border_leaves_no_seam_though_each_side_divides_it_differently(daemon):
    above = "M1 1H11V6C8 12 4 0 1 6Z"
    below = "M1 6C2.5 3 4.25 4.5 6 6S9.5 9 11 6V11H1Z"
    assert_rings(field(daemon, above + below), [FRAME])


ELLIPSE = arc((6, 6), (5, 2), 0, 250, tilt=30)
CURVES = {
    "M1 1C20 3-8 9 11 11": bezier((1, 1), (20, 3), (-8, 9), (11, 11)),
    "M2 9C12 1 0 1 10 9": bezier((2, 9), (12, 1), (0, 1), (10, 9)),
    "M6 10c9-12-9-12 0 0": bezier((6, 10), (15, -2), (-3, -2), (6, 10)),
    "M1 6c0-5 5-5 5 0s5 5 5 0": np.concatenate(
        [bezier((1, 6), (1, 1), (6, 1), (6, 6)), bezier((6, 6), (6, 11), (11, 11), (11, 6))]
    ),
    "M1 6q2-9 5 0t5 0": np.concatenate(
        [bezier((1, 6), (3, -3), (6, 6)), bezier((6, 6), (9, 15), (11, 6))]
    ),
    "M1 6Q3 0 6 6S11 11 11 6": np.concatenate(
        [bezier((1, 6), (3, 0), (6, 6)), bezier((6, 6), (6, 6), (11, 11), (11, 6))]
    ),
    "M1 1Q20 1 3 1": bezier((1, 1), (20, 1), (3, 1)),
    "M2 6a4 4 0 018 0": arc((6, 6), (4, 4), 180, 360),
    "M2 6a1 1 0 008 0": arc((6, 6), (4, 4), 0, 180),
    "M2 6A-4-4 0 1,1,6 10": arc((6, 6), (4, 4), 180, 450),
    "M2 6A4 4 0 0 0 6 10": arc((6, 6), (4, 4), 90, 180),
    "M6 2A4 4 0 1 0 10 6": arc((6, 6), (4, 4), 0, 270),
    "M{} {}A5 2 30 1 1 {} {}".format(*ELLIPSE[0], *ELLIPSE[-1]): ELLIPSE,
}


@pytest.mark.parametrize("data", CURVES)
def test_a_curve_is_right_at_any_scale(daemon, data):
    line = CURVES[data]
    assert_line(field(daemon, data, fill="none"), line, CURVED)
    corner = line[len(line) // 3] - 0.3
    close = field(daemon, data, fill="none", view=[*corner, *(corner + 0.6)])
    assert_line(close, (line - corner) * 20, CURVED)


def test_with_no_fill_a_path_is_closed_only_by_z(daemon):
    assert_line(field(daemon, "M1 1H11V11", fill="none"), FRAME[:3], 1e-6)
    assert_line(field(daemon, "M1 1H11V11Z", fill="none"), [*FRAME[:3], FRAME[0]], 1e-6)
    assert_line(field(daemon, "M3 4Z", fill="none"), [(3, 4), (3, 4)], 1e-6)


@pytest.mark.parametrize(
    "data, parameters, ring",
    [
        ("M0 0H2V1H0Z", {"view": "fit"}, (0, 3, 12, 9)),
        ("M5e8 0h1v2h-1Z", {"view": "fit", "margin": 2}, (4, 2, 8, 10)),
        ("M0 0H1V1H0Z", {"view": "-1,3,3,-1"}, (3, 6, 6, 9)),
        ("M0 0H1V1H0Z", {"view": "2,0,0,5", "margin": 1, "height": 12}, (6, 1, 11, 3)),
        ("M-5 3H1e9V40H-5Z", {}, (-5, 3, 1e9, 40)),
    ],
)
def test_the_view_places_the_path(daemon, data, parameters, ring):
    assert_rings(field(daemon, data, **parameters), [rectangle(*ring)])


@pytest.mark.parametrize("unit", [1e-9, 1, 1e12])
@pytest.mark.parametrize("data", ["M0 0Q{0} {1} {0} 0", "M0 0C{0} {1} -{0} {1} 0 0"])
def test_fit_finds_the_true_bounds_of_a_curve_in_any_unit(cpu_daemon, data, unit):
    request = {"width": 4000, "view": "fit", "f": "1", "shape": data.format(unit, 4 * unit)}
    view = cpu_daemon.inspect(json={**request, "window": [0, 0, 1, 1]}).json()["source"]["view"]
    height = (2 if "Q" in data else 3) * unit
    assert view[1::2] == pytest.approx([0, height], abs=height / 4000 * CURVED)


@pytest.mark.parametrize(
    "data, column, words",
    [
        ("M0 0LNaN 5", 6, ["NaN", "a number"]),
        ("M0 0L5 inf", 8, ["inf", "a number"]),
        ("M0 0L5", 7, ["ends"]),
        ("M0 0L5,,5", 8, ["a number"]),
        ("M0 0L5 5X3", 9, ["X3", "a command"]),
        ("M0 0H5V5Z 3", 11, ["a command"]),
        ("M0 0H0x10", 7, ["x10"]),
        ("M0 0A1 1 0 2 0 5 5", 12, ["flag"]),
        ("L1 1", 1, ["M", "SVG"]),
        ("POLYGON((0 0,1 0,1 1))", 1, ["GeoJSON"]),
    ],
)
def test_bad_path_data_is_refused_at_its_place(cpu_daemon, data, column, words):
    problem = shape_problem(cpu_daemon, "\r\n\n" + data, *words)
    assert (problem["line"], problem["column"]) == (3, column)


@pytest.mark.parametrize(
    "data", ["M0 0L3 3", "M1 1", "M0 0L.1 .3L.7 2.1Z", "M1 1H5V5H1ZM1 1V5H5V1Z", "M0 0Q1 1 5 5Z"]
)
def test_a_fill_with_no_area_is_refused(cpu_daemon, data):
    shape_problem(cpu_daemon, data, "paints nothing", "fill=none")


@pytest.mark.parametrize("start", [b"\x1f\x8b\x08\0", b"\x89PNG\r\n\x1a\n\0\0", b"\0\0\x27\x0a\0"])
def test_a_binary_file_is_refused_with_what_to_send(cpu_daemon, start):
    shape_problem(cpu_daemon, start + bytes(range(200)), "not text", "mask")
