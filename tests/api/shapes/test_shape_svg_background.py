"""What is figure and what is background in an SVG file of several colours."""

import json

import pytest
from outlines import (
    assert_rings,
    distances,
    edges_of,
    field,
    pixel_centres,
    rectangle,
    shape_problem,
    svg,
)

FRAME, BOX, BADGE, SLOT = (0, 0, 12, 12), (2, 3, 9, 8), (1, 1, 11, 11), (3, 5, 9, 7)
LEFT, RIGHT = (1, 1, 4, 11), (7, 1, 11, 11)
GRADIENT = (
    '<linearGradient id="g"><stop stop-color="white"/><stop offset="1" stop-color="blue"/>'
    '</linearGradient><linearGradient id="h" href="#g"/>'
)


def rect(edges, fill="black", more=""):
    left, top, right, bottom = edges
    return f'<path d="M{left} {top}H{right}V{bottom}H{left}Z" fill="{fill}" {more}/>'


def inspected(daemon, shape, **parameters):
    reply = daemon.inspect(json={"width": 12, "shape": shape, **parameters})
    return json.loads(reply.body)["source"]


def assert_figure(daemon, file, rectangles, **parameters):
    assert_rings(field(daemon, file, **parameters), [rectangle(*edges) for edges in rectangles])


FLAG = rect(FRAME, "red") + rect(LEFT, "#fff") + rect(RIGHT, "blue")
OUTLINE = 'stroke="black" stroke-width="2"'
CLIP = f'<clipPath id="c">{rect(BADGE)}</clipPath>'

AUTO = {
    "one colour that fills the frame": (rect(FRAME) + rect(BOX, "#000"), "none", [FRAME]),
    "whites alone": (rect(BADGE, "white") + rect(SLOT, "#fafafa"), "none", [BADGE]),
    "a white page": (rect(FRAME, "#fff") + rect(BOX), "ffffff", [BOX]),
    "a page with two colours on it": (
        rect((-5, -5, 20, 11.5), "#fafbfc") + rect(LEFT, "red") + rect(RIGHT, "blue"),
        "fafbfc",
        [LEFT, RIGHT],
    ),
    "a page and a knock-out": (
        rect(FRAME, "#fcfcfc") + rect(BADGE) + rect(SLOT, "white"),
        "fcfcfc",
        [BADGE, SLOT],
    ),
    "white on a black square": (rect(FRAME) + rect(BOX, "#fff"), "000000", [BOX]),
    "a white line on a blue square": (
        rect(FRAME, "blue") + '<path d="M2 5.5H9" stroke="#fff" stroke-width="5"/>',
        "0000ff",
        [BOX],
    ),
    "white on a gradient": (GRADIENT + rect(FRAME, "url(#g)") + rect(BOX, "#fff"), "first", [BOX]),
    "a slot in a badge": (rect(BADGE) + rect(SLOT, "#fff"), "ffffff", [BADGE, SLOT]),
    "a slot in a gradient": (
        GRADIENT + rect(BADGE, "url(#g)") + rect(BOX, "url(#h)") + rect(SLOT, "#fff"),
        "ffffff",
        [BADGE, SLOT],
    ),
    "an island in the slot": (
        rect(BADGE) + rect(BOX, "white") + rect((4, 4, 6, 6)),
        "ffffff",
        [BADGE, BOX, (4, 4, 6, 6)],
    ),
    "an outline filled with white": (
        rect((2, 2, 10, 10), "white", OUTLINE),
        "ffffff",
        [BADGE, (3, 3, 9, 9)],
    ),
    "an outline under its white fill": (
        rect((2, 2, 10, 10), "white", OUTLINE + ' paint-order="stroke"'),
        "ffffff",
        [BADGE, (2, 2, 10, 10)],
    ),
    "a highlight": (rect(BADGE) + rect(SLOT, "#fff", 'opacity=".49"'), "ffffff", [BADGE]),
    "a half opaque slot": (
        rect(BADGE) + rect(SLOT, "#fff", 'opacity=".5"'),
        "ffffff",
        [BADGE, SLOT],
    ),
    "a page that is clipped": (
        CLIP + rect(FRAME, "red", 'clip-path="url(#c)"') + rect(SLOT, "blue"),
        "none",
        [BADGE],
    ),
    "a page that is too small": (
        rect((0, 0, 12, 11.3), "red") + rect(SLOT, "blue"),
        "none",
        [(0, 0, 12, 11.3)],
    ),
    "white beside a colour": (rect(LEFT, "#fff") + rect(RIGHT, "orange"), "none", [LEFT, RIGHT]),
    "a light grey slot": (rect(BADGE) + rect(SLOT, "#fff9ff"), "none", [BADGE]),
    "white and two colours": (rect(BADGE) + rect(BOX, "red") + rect(SLOT, "#fff"), "none", [BADGE]),
    "a frame that nobody sees": (rect(FRAME, "#fff", 'opacity=".01"') + rect(BOX), "none", [BOX]),
}


@pytest.mark.parametrize("name", AUTO)
def test_auto_finds_the_figure_and_inspect_tells_how(daemon, name):
    content, background, rectangles = AUTO[name]
    assert_figure(daemon, svg(content), rectangles)
    assert inspected(daemon, svg(content))["background"] == background
    assert_figure(daemon, svg(content), rectangles, background=background)


@pytest.mark.parametrize("attributes", ['width="12" height="12"', ""])
def test_the_frame_is_else_the_size_or_the_bounds(cpu_daemon, attributes):
    assert_figure(
        cpu_daemon, svg(rect(FRAME, "red") + rect(BOX), attributes), [BOX], view="0,0,12,12"
    )


def test_the_choice_does_not_depend_on_the_view_and_a_fit_is_of_the_figure(cpu_daemon):
    file = svg(rect(FRAME, "white") + rect(BOX))
    assert_figure(cpu_daemon, file, [(1, 1.5, 4.5, 4)], view="0,0,24,24")
    assert_figure(cpu_daemon, file, [(0, 1, 7, 6)], view="fit", width=7)


@pytest.mark.parametrize(
    "content, first",
    [
        (FLAG, "ff0000"),
        (rect((0, 0, 6, 12), "blue") + rect((6, 0, 12, 12), "#fff"), "0000ff"),
        (rect(FRAME, "white") + rect(FRAME, "red"), "ffffff"),
        (GRADIENT + FLAG.replace("red", "url(#g)"), "first"),
    ],
    ids=range(4),
)
def test_a_flag_is_refused_with_a_choice(cpu_daemon, content, first):
    problem = shape_problem(cpu_daemon, svg(content), "background=none", f"background={first}")
    assert problem["choices"] == [{"parameter": "background", "value": v} for v in (first, "none")]
    assert_figure(cpu_daemon, svg(content), [FRAME], background="none")


@pytest.mark.parametrize(
    "background, rectangles",
    [
        *((red, [LEFT, RIGHT]) for red in ["red", "RED", "f00", "#FF0000", "ff0000ff", "first"]),
        ("white", [FRAME, LEFT]),
        ("blue", [FRAME, RIGHT]),
        *((nothing, [FRAME]) for nothing in ["green", "None", "transparent"]),
    ],
)
def test_the_colour_that_is_given_erases(daemon, background, rectangles):
    assert_figure(daemon, svg(FLAG), rectangles, background=background)


@pytest.mark.parametrize(
    "paint, colour",
    [
        ("DarkOrange", "ff8c00"),
        ("#F80F", "ff8800"),
        ("rgb(255, 136, 0)", "ff8800"),
        ("RGB(100%,53.333%,0%)", "ff8800"),
        ("rgba(300 136 -4 / 90%)", "ff8800"),
        ("hsl(210, 50%, 40%)", "336699"),
        ("hsla(-.25turn 100% 60% / .8)", "9933ff"),
        ("color(srgb 1 .2 none)", "ff3300"),
        ("color(display-p3 .9175 .2003 .1386)", "ff0000"),
        ("oklch(62.796% .25768 29.23)", "ff0000"),
        ("oklab(.452014 -.032457 -.311528)", "0000ff"),
        ("light-dark(rgb(1, 2, 3), #fff)", "010203"),
        ("#123456 icc-color(printer, .1, .2, .3, .4)", "123456"),
        ("currentColor", "008080"),
    ],
)
def test_every_way_to_write_a_colour(cpu_daemon, paint, colour):
    file = svg(rect(FRAME, paint) + rect(BOX), 'viewBox="0 0 12 12" color="teal"')
    assert inspected(cpu_daemon, file)["background"] == colour


def test_with_no_fill_a_page_has_no_lines_and_a_knock_out_has(cpu_daemon):
    file = svg(rect(FRAME, "white") + rect(BADGE) + rect(SLOT, "white"))
    lines = edges_of([rectangle(*BADGE), rectangle(*SLOT)], closed=True)
    expected = distances(pixel_centres(12, 12), lines)
    assert field(cpu_daemon, file, fill="none").ravel() == pytest.approx(expected)


@pytest.mark.parametrize("content", [rect(BOX, "red"), rect(BOX) + rect(BADGE, "red")])
def test_a_background_that_leaves_nothing_is_refused(cpu_daemon, content):
    shape_problem(cpu_daemon, svg(content), "nothing", "background", background="red")


@pytest.mark.parametrize(
    "parameters, word",
    [
        ({"shape": svg(FLAG), "background": "reddish"}, "colour"),
        ({"shape": svg(FLAG), "background": "ff000080"}, "opaque"),
        ({"shape": "M2 3H9V8Z", "background": "white"}, "no effect"),
        ({"shape": '{"type":"Point","coordinates":[1,2]}', "background": "white"}, "no effect"),
        ({"points": "1,2", "background": "none"}, "no effect"),
    ],
)
def test_a_background_that_cannot_apply_is_refused(cpu_daemon, parameters, word):
    problem = cpu_daemon.render(json={"width": 12, **parameters}).problem(400, "bad_parameter")
    assert problem["parameter"] == "background" and word in problem["detail"]
