"""Multi-channel fields, read as a shader reads them and judged by brute force."""

import base64
import re
from pathlib import Path

import numpy as np
import pytest
from asking import array_of, formula_problem, parameter_problem, png_of
from enlarging import enlarged, median_of
from numpy.testing import assert_allclose, assert_array_equal
from outlines import (
    CURVED,
    bezier,
    distances,
    edges_of,
    field,
    filled,
    path_data,
    pixel_centres,
    rectangle,
    shape_problem,
    svg,
)
from readers import decode

MANUAL = Path(__file__).resolve().parents[3] / "docs/msdf.md"
SQUARE = "M3 3H9V9H3Z"
TANGLE = svg(
    '<path d="M1 11L5 1L7 9Q12 9 11 2" fill="none" stroke="red" stroke-width=".3"/>'
    '<circle cx="4" cy="7" r="2"/><path d="M6 1L11 11L1 4H12L2 11Z"/>'
)


def msdf(daemon, shape, width=12, **parameters):
    return field(daemon, shape, width, **{"f": "msdf(4)", **parameters})


def turned(points, degrees, about):
    angle = np.radians(degrees)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return (np.array(points, float) - about) @ turn + about


def farthest_wrong(channels, rings, zoom=8):
    """In texels, from the outline."""
    side = len(channels) * zoom
    places = pixel_centres(side, side) / zoom
    wrong = (enlarged(channels, zoom).ravel() > 0.5) != filled(rings, "evenodd")(places)
    return distances(places[wrong], edges_of(rings, closed=True)).max(initial=0)


@pytest.mark.parametrize("zoom", [3, 8, 32])
def test_a_squares_corners_stay_sharp(daemon, zoom):
    for degrees in 0, 1, 17, 30, 45, 71:
        for shift in 0, 0.25, 0.5:
            square = turned(rectangle(3, 3, 9, 9), degrees, 6) + [shift, shift / 2]
            assert farthest_wrong(msdf(daemon, path_data([square])), [square], zoom) < 0.05


def test_a_plain_field_would_fail_that(daemon):
    plain = field(daemon, SQUARE, f="v=0.5-d/4; rgb(v,v,v)")
    assert farthest_wrong(plain, [np.array(rectangle(3, 3, 9, 9))]) > 0.15


def test_the_median_is_the_mitred_distance_and_floats_are_not_clamped(daemon):
    d = abs(pixel_centres(12, 12) - 6).max(1).reshape(12, 12) - 3
    assert_allclose(median_of(msdf(daemon, SQUARE, f="R=w/8; msdf(R)")), 0.5 - d / 1.5, atol=1e-12)


def test_alpha_is_the_true_distance_in_pixels(daemon):
    four = msdf(daemon, TANGLE, 40, f="mtsdf(3)", pitch=2)
    assert_array_equal(four[..., 3], field(daemon, TANGLE, 40, f="0.5-d/3"))
    assert_array_equal(four[..., :3], msdf(daemon, TANGLE, 40, f="MSDF(3)"))
    assert_array_equal(median_of(four) > 0.5, four[..., 3] > 0.5)


@pytest.mark.parametrize("radius", [0.01, 0.1, 0.4, 1, 5, 300, 20000])
def test_a_circle_of_any_size_has_no_corner(daemon, radius):
    centre = np.array([6.2 + max(radius - 5, 0), 5.9])
    half = f"a{radius} {radius} 0 0 0 "
    circle = f"M{centre[0] - radius} {centre[1]}{half}{2 * radius} 0{half}{-2 * radius} 0Z"
    d = np.hypot(*(pixel_centres(12, 12) - centre).T).reshape(12, 12, 1) - radius
    channels = msdf(daemon, circle)
    assert_array_equal(channels, channels[..., [1, 2, 0]])
    assert_allclose(channels[..., :1], 0.5 - d / 4, atol=CURVED / 4)


def has_corner(daemon, content):
    channels = msdf(daemon, svg(content), 48)
    return bool((channels != channels[..., :1]).any())


def test_a_corner_is_a_turn_of_more_than_8_1_degrees(daemon):
    for sides, expected in (44, True), (45, False):
        angles = 2 * np.pi * np.arange(sides) / sides
        ring = 6 + 5 * np.stack([np.cos(angles), np.sin(angles)], 1)
        assert has_corner(daemon, f'<path d="{path_data([ring])}"/>') == expected


def test_caps_joins_and_crossings_make_corners_unless_they_are_round(daemon):
    pen = '<{} fill="none" stroke="red" stroke-width="2" stroke-linecap="{}" stroke-linejoin="{}"/>'
    curve = 'path d="M2 3Q9 2 10 9"'
    assert not has_corner(daemon, pen.format(curve, "round", "miter"))
    assert has_corner(daemon, pen.format(curve, "butt", "round"))
    square = '<path d="M3 3H9V9H3Z" stroke="red" stroke-linejoin="{}"/>'
    assert not has_corner(daemon, square.format("round"))
    assert has_corner(daemon, square.format("bevel"))
    assert has_corner(daemon, '<circle cx="4" cy="6" r="3"/><circle cx="8" cy="6" r="3"/>')


def test_a_teardrop_keeps_its_one_corner(daemon):
    controls = np.array([(8.3, 1.6), (26, 18.5), (-10, 18.5), (8.3, 1.6)])
    channels = msdf(daemon, "M8.3 1.6C26 18.5-10 18.5 8.3 1.6Z", 16)
    assert farthest_wrong(channels, [bezier(*controls)[::8]], 4) < 0.1


def test_beside_a_curve_the_median_is_the_true_distance(daemon):
    median = median_of(msdf(daemon, "M1 11A9 9 0 0 1 19 11Z", 20))[:8]
    d = np.hypot(*(pixel_centres(20, 8) - [10, 11]).T).reshape(8, 20) - 9
    assert_allclose(median[d > -2], 0.5 - d[d > -2] / 4, atol=CURVED / 4)


def test_a_hole_has_sharp_corners_too(daemon):
    rings = [np.array(rectangle(1.2, 1.4, 14.7, 14.9)), turned(rectangle(5, 5, 11, 11), 20, 8)]
    assert farthest_wrong(msdf(daemon, path_data(rings), 16, fill="evenodd"), rings) < 0.05


@pytest.mark.parametrize("degrees", [0, 25, 45])
def test_parts_that_touch_at_a_point_stay_apart_and_whole(daemon, degrees):
    squares = [rectangle(3, 3, 8, 8), rectangle(8, 8, 13, 13)]
    fan = [[(8, 8), (2, 6), (3, 3)], [(8, 8), (6, 2), (11, 2)]]
    # The fan's tips and the gap between them are narrower than a texel.
    for rings, within in (squares, 0.3), (fan, 0.5):
        rings = [turned(ring, degrees, 8) for ring in rings]
        channels = msdf(daemon, path_data(rings), 16)
        assert farthest_wrong(channels, rings) < within


def test_both_sides_of_a_hairline_are_kept(daemon):
    line = turned(rectangle(2, 7.8, 14, 8.2), 20, 8)
    area = (enlarged(msdf(daemon, path_data([line]), 16)) > 0.5).sum() / 64
    assert area == pytest.approx(12 * 0.4, rel=0.15)


def test_no_false_edge_appears_among_many_small_parts(daemon):
    rng = np.random.default_rng(1)
    for _ in range(4):
        centres = pixel_centres(3, 3) * 8
        rings = [turned(c + rectangle(-2, -2, 2, 2), rng.uniform(0, 90), c) for c in centres]
        assert farthest_wrong(msdf(daemon, path_data(rings), 24), rings, 4) < 0.1


def test_a_cusp_draws_no_ray(daemon):
    median = enlarged(msdf(daemon, "M2 20A6 6 0 0 0 8 14A6 6 0 0 0 14 20Z", 22))
    assert median[: 11 * 8].max() < 0.4


def test_a_line_beside_a_polygon_is_measured_to(daemon):
    parts = [
        '{"type":"Polygon","coordinates":[[[1,1],[4,1],[4,4],[1,1]]]}',
        '{"type":"LineString","coordinates":[[9,0],[9,12]]}',
    ]
    shape = f'{{"type":"GeometryCollection","geometries":[{",".join(parts)}]}}'
    median = median_of(msdf(daemon, shape, view="0,0,12,12"))
    assert_allclose(median[10, 7:], 0.5 - abs(np.arange(7.5, 12) - 9) / 4)


def test_windows_join_to_the_bit(daemon):
    whole = msdf(daemon, TANGLE, 160, height=37, view="0,0,12,12", f="mtsdf(4)")
    columns, rows = [0, 1, 3, 77, 159, 160], [0, 1, 18, 19, 37]
    for left, right in zip(columns, columns[1:]):
        for top, bottom in zip(rows, rows[1:]):
            window = [left, top, right - left, bottom - top]
            part = msdf(
                daemon, TANGLE, 160, height=37, view="0,0,12,12", f="mtsdf(4)", window=window
            )
            assert_array_equal(part, whole[top:bottom, left:right])


def test_the_widest_canvas_is_whole(daemon):
    shape = "M-9 1.25H65530.5V9H-9Z"
    median = median_of(msdf(daemon, shape, 65535, height=4))
    assert_allclose(median[:, :65520], np.tile((0.5 + (np.arange(4) - 0.75) / 4)[:, None], 65520))
    assert_allclose(median[3, 65530:], 0.5 - np.arange(5) / 4, atol=1e-9)


def test_both_back_ends_agree(cpu_daemon, cuda_daemon):
    for more in {"width": 33}, {"width": 1200}, {"width": 50, "frames": 3, "normalize": "peak"}:
        ours, theirs = (
            msdf(each, TANGLE, f="mtsdf(4)", **more) for each in (cpu_daemon, cuda_daemon)
        )
        assert_array_equal(ours, theirs)


def test_view_margin_and_background_place_the_field(daemon):
    expected = msdf(daemon, "M2 2H10V10H2Z")
    page = svg('<rect width="12" height="12" fill="tan"/><path d="M2 2H10V10H2Z"/>')
    for shape, more in (
        ("M0 0H1V1H0Z", {"view": "fit", "margin": 2}),
        ("M4 4H20V20H4Z", {"view": "0,0,24,24"}),
        (page, {"background": "tan"}),
    ):
        assert_allclose(median_of(msdf(daemon, shape, **more)), median_of(expected), atol=1e-6)


@pytest.mark.parametrize("name", ["png", "tga", "bmp", "tiff", "fits", "npy"])
def test_each_format_holds_the_channels(daemon, name):
    values = msdf(daemon, TANGLE, 20)
    file = daemon.render(json={"width": 20, "shape": TANGLE, "f": "msdf(4)", "format": name}).ok()
    stored = decode(file, name)
    if stored.dtype.kind == "f":
        assert_allclose(np.moveaxis(stored, 0, 2) if name == "fits" else stored, values, atol=1e-6)
    else:
        assert_array_equal(stored, np.floor(values.clip(0, 1) * 255 + 0.5))


def test_a_kept_shape_serves_plain_and_multi_channel_fields(start_daemon, backend, tmp_path):
    (tmp_path / "tangle.svg").write_text(TANGLE)
    keeping = start_daemon("--sources", str(tmp_path), backend=backend)
    fresh = start_daemon("--sources", str(tmp_path), "--cache", "0", backend=backend)
    reads = []
    for formula in "d", "msdf(4)", "mtsdf(2)", "d/2", "msdf(4)":
        query = f"width=30&shape=source:tangle.svg&format=npy&f={formula}"
        reply = keeping.render(query)
        assert_array_equal(array_of(reply), array_of(fresh.render(query)))
        reads += re.findall(r"desc=(\w+)", reply.headers["Server-Timing"])
    assert reads == ["miss", "miss", "hit", "hit", "hit"]


POLYGON = '{"type":"Polygon","coordinates":[[[0,0],[9,0],[9,9],[0,0]]]}'


@pytest.mark.parametrize(
    "more, parameter, words",
    [
        ({"shape": None}, "shape", "missing"),
        ({"shape": None, "points": "1,2"}, "shape", "0.5-d/4"),
        ({"shape": None, "mask": png_of([[0, 255]]), "edge": "smooth"}, "shape", "missing"),
        ({"fill": "none"}, "fill", "inside"),
        ({"samples": 2}, "samples", "Leave it out"),
        ({"colors": "magma"}, "colors", "msdf()"),
        ({"pitch": "1,2"}, "pitch", "square"),
        ({"pitch": "view", "view": "0,0,12,24", "height": 12}, "pitch", "aspect"),
        ({"shape": POLYGON, "crs": "EPSG:4326"}, "crs", "plane"),
        ({"shape": POLYGON, "tile": "0/0/0"}, "tile", "plane"),
        ({"f": "mtsdf(4)", "format": "jpeg"}, "format", "Use msdf()"),
    ],
)
def test_what_cannot_go_with_it_is_named(cpu_daemon, more, parameter, words):
    request = {"width": 12, "shape": SQUARE, "f": "msdf(4)", **more}
    reply = cpu_daemon.render(multipart={k: v for k, v in request.items() if v is not None})
    parameter_problem(reply, parameter, words)


def test_a_shape_of_lines_is_refused(cpu_daemon):
    line = '{"type":"LineString","coordinates":[[0,0],[9,5]]}'
    shape_problem(cpu_daemon, line, "inside", f="msdf(4)")


def test_it_is_the_whole_last_expression_with_a_constant_range(cpu_daemon):
    for formula in "msdf(0)", "msdf(-1)", "msdf(r)", "mtsdf(inf)", "msdf(nan)":
        assert "RANGE" in formula_problem(cpu_daemon, formula)["detail"]
    for formula in "1-msdf(4)", "msdf(4)*2", "a=mtsdf(4); a", "rgb(msdf(4),0,0)":
        assert "whole last expression" in formula_problem(cpu_daemon, formula)["detail"]
    assert "takes 1 argument" in formula_problem(cpu_daemon, "msdf(4,4)")["detail"]
    assert field(cpu_daemon, SQUARE, f="msdf=3; msdf*2").max() == 6


DRAW = """
const [fragment, file, side, done] = arguments;
const image = new Image();
image.onload = () => {
  const canvas = Object.assign(document.createElement("canvas"), {width: side, height: side});
  const gl = canvas.getContext("webgl2", {antialias: false});
  if (!gl) return done("Chromium has no WebGL 2");
  const vertex = `#version 300 es
    out vec2 uv;
    void main() {
      uv = vec2(gl_VertexID % 2, gl_VertexID / 2);
      gl_Position = vec4(2.0 * uv - 1.0, 0, 1);
    }`;
  const program = gl.createProgram();
  for (const [kind, text] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return done(gl.getShaderInfoLog(shader));
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, gl.RGB, gl.UNSIGNED_BYTE, image);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  const pixels = new Uint8Array(4 * side * side);
  gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  done(Array.from(pixels.filter((_, i) => i % 4 == 3)));
};
image.src = "data:image/png;base64," + file;
"""


def test_the_manuals_shader_draws_an_icon_sharply_in_chromium(cpu_daemon, page):
    [shader] = re.findall("```glsl\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    house = [(8, 1.7), (14.2, 7.4), (12, 7.4), (12, 14.1), (3.9, 14.1), (3.9, 7.4), (1.8, 7.4)]
    rings, zoom = [2 * np.array(house)], 8
    places = pixel_centres(32 * zoom, 32 * zoom) / zoom
    d = distances(places, edges_of(rings, closed=True)) * np.where(filled(rings)(places), -1, 1)
    page.driver.get("about:blank")

    def worst_error(formula):
        file = cpu_daemon.render(json={"width": 32, "shape": path_data(rings), "f": formula}).ok()
        drawn = page.driver.execute_async_script(
            DRAW, shader, base64.b64encode(file).decode(), 32 * zoom
        )
        assert isinstance(drawn, list), drawn
        return abs(np.array(drawn) / 255 - (0.5 - d * zoom).clip(0, 1)).max()

    assert worst_error("msdf(4)") < 0.4
    assert worst_error("0.5-d/4") > 0.9
