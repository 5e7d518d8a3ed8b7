"""The parameters of points, shapes and masks: their defaults, rules and limits, and inspect."""

import io
import itertools
import struct
import zlib

import numpy as np
import pytest
from asking import FLOATS, array_of, parameter_problem, png_of
from numpy.testing import assert_allclose, assert_array_equal
from readers import decode

SOURCES = {
    "points": {"width": 6, "points": "1,2;4,4"},
    "shape": {"width": 6, "shape": "M1 1H4V5H1Z"},
    "mask": {"mask": png_of(255 * np.eye(3, 5))},
}
CENTRE = {"width": 6, "f": "r"}

# Each option's default, another value, and the sources that it goes with.
OPTIONS = {
    "view": ("auto", "0,0,3,3", "points shape"),
    "margin": ("0.0", 1, "points shape mask"),
    "xy": ("AUTO", "2,1", "points"),
    "combine": ("nearest", "sum", "points"),
    "reach": ("all", 2, "points"),
    "periodic": ("none", "both", "points"),
    "fill": ("auto", "none", "shape"),
    "edge": ("pixels", "centers", "mask"),
    "border": ("open", "closed", "mask"),
    "channel": ("auto", "grey", "mask"),
    "threshold": ("auto", 255, "mask"),
    "invert": ("0", "true", "mask"),
    "center": ("floor(w/2),floor(h/2)", "1,1", "centre"),
}


def ask(daemon, request, **more):
    return daemon.render(multipart={**request, **more})


def field(daemon, request, **more):
    return array_of(ask(daemon, request, **FLOATS, **more))


def declared_png(width, height):
    """A file whose header is all that is true of it."""
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    small = png_of([[0]])
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def declared_npy(width, height):
    file = io.BytesIO()
    header = {"descr": "|u1", "fortran_order": False, "shape": (height, width)}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["centre", *SOURCES])
def test_an_option_of_another_source_is_refused_unless_it_has_its_default(cpu_daemon, kind):
    request = SOURCES.get(kind, CENTRE)
    defaults = {name: default for name, (default, _, _) in OPTIONS.items()}
    assert ask(cpu_daemon, request, **defaults).ok() == ask(cpu_daemon, request).ok()
    for name, (_, other, kinds) in OPTIONS.items():
        if kind not in kinds.split():
            parameter_problem(ask(cpu_daemon, request, **{name: other}), name, "no effect")


@pytest.mark.parametrize("first, second", itertools.combinations(SOURCES, 2))
def test_two_sources_are_refused(cpu_daemon, first, second):
    parameter_problem(ask(cpu_daemon, SOURCES[second] | SOURCES[first]), second, first)


@pytest.mark.parametrize(
    "kind, more, name, words",
    [
        ("points", {"view": "0,0,1"}, "view", "3 numbers"),
        ("points", {"view": "0,0,1,1,1"}, "view", "5 numbers"),
        ("points", {"view": "2,0,2,1"}, "view", "must differ"),
        ("shape", {"view": "0,7,1,7"}, "view", "must differ"),
        ("shape", {"view": "-1e308,0,1e308,1"}, "view", "finite"),
        ("shape", {"view": "0,0,1,1/0"}, "view", "finite"),
        ("points", {"margin": 1}, "margin", "view"),
        ("shape", {"margin": 1}, "margin", "view"),
        ("points", {"margin": 3, "view": "fit"}, "margin", "width=6"),
        ("points", {"margin": 2, "view": "fit", "height": 4}, "margin", "height=4"),
        ("mask", {"margin": 2, "height": 4}, "margin", "height=4"),
        ("mask", {"margin": -1}, "margin", "whole number"),
        ("mask", {"margin": 0.5}, "margin", "whole number"),
        ("points", {"reach": 3}, "reach", "combine=sum"),
        ("points", {"reach": -1, "combine": "max"}, "reach", "below 0"),
        ("points", {"reach": "1,5", "combine": "max"}, "reach", "decimals"),
        ("points", {"reach": "inf", "combine": "max"}, "reach", "all"),
        ("points", {"columns": "1,2"}, "columns", "xy"),
        ("shape", {"invert": "true"}, "invert", "f=-d"),
        ("points", {"combine": "mean"}, "combine", "nearest|sum|max|min"),
        ("points", {"periodic": "true"}, "periodic", "none|x|y|both"),
        ("points", {"xy": "1,2\0,3"}, "xy", "X,Y"),
        ("shape", {"fill": "black"}, "fill", "evenodd"),
        ("mask", {"edge": "centers", "width": 10}, "edge", "5 x 3"),
        ("mask", {"edge": "centers", "width": 5, "height": 4}, "edge", "5 x 3"),
        ("mask", {"edge": "centers", "width": 5, "margin": 1}, "edge", "5 x 3"),
        ("mask", {"edge": "centers", "samples": 2}, "edge", "samples"),
        ("mask", {"border": "wrap"}, "border", "open|closed"),
        ("mask", {"channel": "red"}, "channel", "alpha|grey"),
        ("mask", {"threshold": "0/0"}, "threshold", "finite"),
        ("mask", {"invert": "yes"}, "invert", "true"),
        ("mask", {"window": "0,0,2,2"}, "range", "range=LO,HI"),
        ("mask", {"window": "0,0,6,1", "f": "d"}, "window", "5 x 3"),
    ],
)
def test_a_bad_value_is_refused_with_its_remedy(cpu_daemon, kind, more, name, words):
    parameter_problem(ask(cpu_daemon, SOURCES[kind], **more), name, words)


def test_only_a_mask_needs_no_width(cpu_daemon):
    for kind in ("points", "shape"):
        parameter_problem(ask(cpu_daemon, {kind: SOURCES[kind][kind]}, height=6), "width")


@pytest.mark.parametrize(
    "request_, formula",
    [
        (CENTRE, "d"),
        (CENTRE, "index"),
        (SOURCES["shape"], "second"),
        (SOURCES["shape"], "disc(2)"),
        (SOURCES["mask"], "point.flux"),
        (SOURCES["mask"], "disk(2)"),
        (SOURCES["points"] | {"combine": "min"}, "second"),
        (SOURCES["points"], "point.3"),
        ({"width": 6, "points": "x,y,flux\n1,2,3\n"}, "point.mass"),
    ],
)
def test_a_name_that_the_source_lacks_is_refused_at_its_column(cpu_daemon, request_, formula):
    problem = ask(cpu_daemon, request_, f=f"  1+{formula}").problem(400, "bad_formula")
    assert (problem["parameter"], problem["column"]) == ("f", 5)
    assert problem["detail"].startswith("f, column 5: ")
    assert formula.split("(")[0] in problem["detail"]


@pytest.mark.parametrize(
    "kind, upload, line",
    [
        ("points", "x,y\n1,2\n3,\n4,1\n", 3),
        ("points", "x,y\n1,2\n4,1\nNA,NA\n", 4),
        ("points", "id,ra,dec\n1,2,3\n", None),
        ("shape", "<svg>\n<text>A</text></svg>", 2),
        ("shape", "M0 0L3 3", None),
        ("mask", b"\xff\xd8\xff\xe0", None),
        ("mask", SOURCES["mask"]["mask"][:45], None),
    ],
)
def test_an_upload_that_cannot_be_read_has_a_code_of_its_own(cpu_daemon, kind, upload, line):
    for route in (cpu_daemon.render, cpu_daemon.inspect):
        problem = route(multipart={"width": 6, kind: upload}).problem(400, f"bad_{kind}")
        assert (problem["parameter"], problem.get("line")) == (kind, line)


@pytest.mark.parametrize("kind", SOURCES)
def test_the_name_of_a_file_is_told_from_its_content(cpu_daemon, kind):
    for name in ("my stars.csv", "@icon.SVG", r"C:\masks\1.png", "https://example.org/a.geojson"):
        problem = ask(cpu_daemon, {"width": 6, kind: name}).problem(400, f"bad_{kind}")
        assert problem["parameter"] == kind and f"{kind}=@FILE" in problem["detail"]


@pytest.mark.parametrize("line_break", ["\n", "\r"])
def test_points_may_end_in_the_name_of_a_file(cpu_daemon, line_break):
    labelled = {"width": 3, "height": 1, "points": f"x,y,picture{line_break}1,0,a.png"}
    assert_array_equal(field(cpu_daemon, labelled), [[1, 0, 1]])


def test_keywords_have_british_and_american_spellings_in_any_case(cpu_daemon):
    one = ask(cpu_daemon, SOURCES["mask"], edge="centers", channel="grey").ok()
    assert ask(cpu_daemon, SOURCES["mask"], EDGE="Centres", Channel="GRAY").ok() == one
    assert ask(cpu_daemon, SOURCES["mask"]).ok() != one


def test_the_numbers_of_view_reach_and_threshold_may_be_formulas(cpu_daemon):
    ramp = {"mask": png_of([[0, 100, 200, 250]])}
    assert_array_equal(field(cpu_daemon, ramp, threshold="255*0.9"), [[2.5, 1.5, 0.5, -0.5]])
    one = {"width": 6, "height": 1, "points": "1,0", "view": "-w/2,-h,w/2,h"}
    assert_array_equal(field(cpu_daemon, one), [[3.5, 2.5, 1.5, 0.5, 0.5, 1.5]])
    counted = field(cpu_daemon, one, combine="sum", reach="w/4", f="1")
    assert_array_equal(counted, [[0, 0, 1, 1, 1, 1]])


@pytest.mark.parametrize(
    "given, size",
    [
        ({}, (5, 3)),
        ({"margin": 2}, (9, 7)),
        ({"width": 10}, (10, 6)),
        ({"width": 12}, (12, 7)),
        ({"width": 13}, (13, 8)),
        ({"height": 4}, (7, 4)),
        ({"height": 8, "margin": 1}, (12, 8)),
        ({"width": 12, "margin": 1}, (12, 8)),
        ({"width": 2, "height": 9}, (2, 9)),
        ({"width": 7, "margin": 1, "edge": "centers"}, (7, 5)),
        ({"width": 3, "mask": png_of([[0, 255] * 50])}, (3, 1)),
    ],
)
def test_a_mask_gives_the_size_that_is_left_out(cpu_daemon, given, size):
    assert field(cpu_daemon, SOURCES["mask"] | given).shape == size[::-1]


@pytest.mark.parametrize("kind", SOURCES)
def test_with_no_formula_the_signed_distance_is_drawn_and_its_range_found(cpu_daemon, kind):
    request = SOURCES[kind]
    distance = field(cpu_daemon, request, f="d")
    assert_array_equal(field(cpu_daemon, request), distance)

    def assert_levels(places, **more):
        reply = ask(cpu_daemon, request, **more)
        assert np.abs(decode(reply.ok()) - 255 * np.clip(places, 0, 1)).max() <= 0.5 + 1e-9
        return reply.headers.get("Radial-Range")

    low, high = distance.min(), distance.max()
    assert [*map(float, assert_levels((distance - low) / (high - low)).split(","))] == [low, high]
    assert assert_levels(distance, range="0,1") is None
    assert assert_levels(distance, f="d") is None
    assert assert_levels(np.abs(distance) / 4, table="0,0\n4,1") is None
    assert assert_levels((distance[:2, 1:4] + 2) / 5, window="1,0,3,2", range="-2,3") is None
    assert ask(cpu_daemon, request, wrap=3).ok() == ask(cpu_daemon, request, wrap=3, f="d").ok()
    assert_array_equal(field(cpu_daemon, request, window="1,0,3,2"), distance[:2, 1:4])


def test_one_point_is_a_centre_but_for_the_corner(daemon):
    common = {"width": 9, "height": 7, "pitch": "0.5,2", "samples": 2}
    for formula in ("sin(r)/r", "theta+u", "x-y", "disc(2.2)"):
        for place in ("2.25,1.25", "-3,11.5"):
            centred = field(daemon, common, f=formula, center=place)
            assert_allclose(field(daemon, common, f=formula, points=place), centred, atol=1e-14)
    assert_allclose(field(daemon, common, f="corner", points="0,0"), np.hypot(4, 3))


@pytest.mark.parametrize("declared", [declared_png, declared_npy])
def test_a_masks_size_is_judged_from_its_header(cpu_daemon, declared):
    for size, words in (((65536, 1), "65535"), ((1, 65536), "65535"), ((16385, 16384), "pixels")):
        problem = ask(cpu_daemon, {"mask": declared(*size), "width": 4}).problem(413, "too_large")
        assert problem["parameter"] == "mask" and words in problem["detail"]


def test_a_side_that_a_mask_gives_has_the_limit_of_any_side(cpu_daemon):
    tall = {"mask": png_of([[0]] * 256 + [[255]])}
    assert cpu_daemon.inspect(multipart=tall | {"width": 1, "height": 65535}).status == 200
    assert ask(cpu_daemon, tall, width=256).problem(413, "too_large")["parameter"] == "height"
    assert ask(cpu_daemon, tall, margin=32768).problem(413, "too_large")["parameter"] == "width"
    assert field(cpu_daemon, tall, width=256, window="0,65791,1,1") == -255.5


def test_max_pixels_limits_a_mask_however_small_it_is_drawn(start_daemon):
    daemon = start_daemon("--max-pixels", "12")
    ask(daemon, {"mask": png_of(255 * np.eye(3, 4)), "width": 2}).ok()
    problem = ask(daemon, {"mask": png_of([[255] * 13]), "width": 2}).problem(413, "too_large")
    assert "--max-pixels" in problem["detail"]


def test_max_work_counts_a_pixel_for_each_point_with_it_in_the_square_of_its_reach(start_daemon):
    daemon = start_daemon("--max-work", "100")
    # 25 pixels are within two columns and rows of a point, and 9 of one in a corner.
    request = {"width": 50, "combine": "sum", "reach": 2, "f": "r"}
    four = "10,10;10,10;20,20;30,5"
    for fits, more in [
        (True, {"points": four}),
        (True, {"points": four + ";-3,0;52,52"}),
        (False, {"points": four + ";-2,-2"}),
        (True, {"points": "0,0;" * 11}),
        (False, {"points": "0,0;" * 12}),
        (False, {"points": "0,0;" * 5, "periodic": "both"}),
        (True, {"points": "9,9", "samples": 2}),
        (False, {"points": "9,9", "samples": 2, "frames": 2}),
        (True, {"points": "9,9", "f": "1+2*r^2-r"}),
        (False, {"points": "9,9", "f": "1+2*r^2-r/2"}),
        (False, {"points": four, "pitch": "0.5,1"}),
        (True, {"points": "9,9", "reach": "all", "window": "0,0,10,10"}),
        (False, {"points": "9,9;8,8", "reach": "all", "window": "0,0,10,10"}),
    ]:
        reply = ask(daemon, request, **more)
        assert reply.status == (200 if fits else 413), more
        if not fits:
            assert reply.json()["parameter"] == "reach" and "reach" in reply.json()["detail"]
    ask(daemon, {"width": 10, "points": four}).ok()
    assert "reach" not in ask(daemon, {"width": 11, "points": four}).json()["detail"]


@pytest.mark.parametrize(
    "near, far",
    [
        ({"points": f"{-(2**30)},0"}, {"points": f"{-(2**30) - 1},0"}),
        ({"shape": f"M0 0H2V{2**30}Z"}, {"shape": f"M0 0H2V{2**30 + 9}Z"}),
        ({"points": "1,1", "view": "0,0,1e-8,1"}, {"points": "1,1", "view": "0,0,1e-300,1"}),
    ],
)
def test_a_coordinate_may_be_2_to_the_30_pixels_from_the_canvas(cpu_daemon, near, far):
    ask(cpu_daemon, near, width=4, height=4).ok()
    assert "2^30" in ask(cpu_daemon, far, width=4, height=4).problem(413, "too_large")["detail"]


def geometry(kind, count, *view):
    return {"kind": kind, "count": count, "view": list(view)}


def mask(channel, threshold, inside):
    keys = ("kind", "width", "height", "channel", "threshold", "inside")
    return dict(zip(keys, ("mask", 3, 1, channel, threshold, inside)))


@pytest.mark.parametrize(
    "request_, source",
    [
        (SOURCES["points"], geometry("points", 2, -0.5, -0.5, 5.5, 5.5)),
        ({"width": 6, "points": "0,0;4,2", "view": "fit"}, geometry("points", 2, 0, -1, 4, 3)),
        ({"width": 6, "points": "7,1", "view": "fit"}, geometry("points", 1, 4, -2, 10, 4)),
        (SOURCES["shape"], geometry("shape", 4, 0, 0, 6, 6)),
        (SOURCES["shape"] | {"view": "0,9,9,0"}, geometry("shape", 4, 0, 9, 9, 0)),
        ({"mask": png_of([[0, 90, 200]]), "width": 6}, mask("grey", 127.5, 1)),
        ({"mask": png_of([[0, 90, 200]]), "threshold": 7}, mask("grey", 7, 2)),
        ({"mask": png_of([[(9, 0), (9, 255), (9, 0)]]), "invert": 1}, mask("alpha", 127.5, 2)),
    ],
)
def test_inspect_tells_how_the_source_was_read(daemon, request_, source):
    report, distance = daemon.inspect(multipart=request_).json(), field(daemon, request_)
    assert report["source"] == source | ({"xy": [1, 2]} if source["kind"] == "points" else {})
    assert (report["center"], report["profile"], report["center_estimated"]) == (None, None, False)
    assert (report["formula"], report["height"], report["width"]) == ("d", *distance.shape)
    figures = [report[name] for name in ("min", "max", "sum", "clipped")]
    assert figures == pytest.approx([distance.min(), distance.max(), distance.sum(), 0])
