"""rgb() and rgba(), and tables whose value columns are the channels."""

import io

import numpy as np
import pytest
from asking import FLOATS, array_of, parameter_problem, values
from numpy.testing import assert_allclose, assert_array_equal
from readers import decode

# Odd sizes, so that rows need padding and no vector is full.
CANVAS = {"width": 37, "height": 19}
Y, X = np.mgrid[-9:10, -18:19]
R = np.hypot(X, Y)

# A symmetric formula is drawn in one quadrant and mirrored, so it has a path of its own.
TERMS = {
    "symmetric": (
        ["1.2-r/14", "r/21", "0.5+0.4*cos(r/3)", "1.3-r/12"],
        [1.2 - R / 14, R / 21, 0.5 + 0.4 * np.cos(R / 3), 1.3 - R / 12],
    ),
    "plain": (
        ["0.5+x/31", "0.3", "0.5-y/23+r/99", "0.6+y/13"],
        [0.5 + X / 31, np.full(R.shape, 0.3), 0.5 - Y / 23 + R / 99, 0.6 + Y / 13],
    ),
}


class Picture:
    def __init__(self, kind, count):
        terms, planes = TERMS[kind]
        self.f = f"{'rgba'[:count]}({','.join(terms[:count])})"
        self.values = np.dstack(planes[:count])
        self.colour = self.values[..., :3]

    def with_colour(self, colour):
        """Alpha stays as it is."""
        return np.dstack([colour, self.values[..., 3:]])

    def draw(self, daemon, **more):
        reply = daemon.render(json={**CANVAS, "f": self.f, **more})
        return decode(reply.ok(), more.get("format", "png"), "frames" in more)


@pytest.fixture(params=[(kind, count) for kind in TERMS for count in (3, 4)], ids=str)
def picture(request):
    return Picture(*request.param)


def assert_levels(pixels, places, depth=8, tolerance=0.5):
    assert pixels.shape == np.shape(places)
    assert_allclose(pixels, np.clip(places, 0, 1) * (2**depth - 1), rtol=0, atol=tolerance + 1e-6)


def test_each_channel_gets_its_level_in_every_format(daemon, picture):
    for more in ({}, {"encoder": "small"}, {"encoder": "stb"}, {"format": "tga"}):
        assert_levels(picture.draw(daemon, **more), picture.values)
    assert_levels(picture.draw(daemon, format="bmp"), picture.values)
    for encoder in ("fast", "small"):
        assert_levels(picture.draw(daemon, depth=16, encoder=encoder), picture.values, 16)


@pytest.mark.parametrize("encoder", ["fast", "stb"])
def test_jpeg_takes_three_channels_and_refuses_alpha(daemon, encoder):
    jpeg = {"format": "jpeg", "quality": 100, "encoder": encoder}
    picture = Picture("plain", 3)
    assert_levels(picture.draw(daemon, **jpeg), picture.values, tolerance=4)
    reply = daemon.render(json={**CANVAS, **jpeg, "f": "rgba(1,1,1,1)"})
    parameter_problem(reply, "format", "alpha", "rgb()")


@pytest.mark.parametrize("depth", [32, 64])
def test_npy_and_tiff_get_a_last_axis_and_fits_one_before_the_rows(daemon, picture, depth):
    planes = np.moveaxis(picture.values, 2, 0)
    for name, expected in (("npy", picture.values), ("tiff", picture.values), ("fits", planes)):
        stored = picture.draw(daemon, format=name, depth=depth)
        assert (stored.shape, stored.itemsize) == (expected.shape, depth // 8)
        assert_allclose(stored, expected, rtol=0, atol=1e-7 if depth == 32 else 1e-14)


def test_astropy_reads_the_frames_and_channels_of_a_fits_file(cpu_daemon):
    fits = pytest.importorskip("astropy.io.fits")
    reply = cpu_daemon.render("width=5&height=4&frames=2&format=fits&unit=mm&f=rgb(col,row,frame)")
    with fits.open(io.BytesIO(reply.ok())) as file:
        file.verify("exception")
        frame, row, column = np.mgrid[:2, :4, :5]
        assert_array_equal(file[0].data, np.stack([column, row, frame], axis=1))


def test_the_widest_row_of_four_doubles_is_whole(daemon):
    row, column = np.mgrid[:2, :65535]
    expected = np.dstack([column, row, -column, column + row])
    request = {"width": 65535, "height": 2, "depth": 64, "f": "rgba(col,row,-col,col+row)"}
    for name, axis in (("npy", 2), ("tiff", 2), ("fits", 0)):
        stored = decode(daemon.render(json=request | {"format": name}).ok(), name)
        assert np.array_equal(np.moveaxis(stored, axis, 2), expected), name


def test_range_treats_the_colours_alike_and_leaves_alpha(daemon, picture):
    assert_levels(picture.draw(daemon, range="2,-1"), picture.with_colour((2 - picture.colour) / 3))
    low, high = picture.colour.min(), picture.colour.max()
    reply = daemon.render(json={**CANVAS, "f": picture.f, "range": "auto"})
    assert_levels(decode(reply.ok()), picture.with_colour((picture.colour - low) / (high - low)))
    assert_allclose([*map(float, reply.headers["Radial-Range"].split(","))], [low, high])


def test_wrap_and_levels_treat_the_colours_alike_and_leave_alpha(daemon, picture):
    period = np.pi / 10
    turns = picture.colour / period % 1
    stored = picture.draw(daemon, wrap="pi/10", **FLOATS)
    assert_allclose(stored, picture.with_colour(turns * period), atol=1e-14)
    for levels in (256, 210):
        pixels = picture.draw(daemon, wrap="pi/10", levels=levels)
        assert_array_equal(pixels[..., :3], np.floor(turns * levels + 0.5) % levels)
        assert_levels(pixels[..., 3:], picture.values[..., 3:])


def test_normalize_takes_the_colours_together_and_leaves_alpha(daemon, picture):
    for name, divisor in (("sum", picture.colour.sum()), ("peak", np.abs(picture.colour).max())):
        expected = picture.with_colour(picture.colour / divisor)
        assert_allclose(picture.draw(daemon, normalize=name, **FLOATS), expected, atol=1e-14)
        assert_levels(picture.draw(daemon, normalize=name, depth=16), expected, 16)


def test_dither_keeps_each_channels_mean(daemon):
    pixels = decode(daemon.render("width=64&dither=1&f=rgba(0.25/255,7.5/255,1,99.75/255)").ok())
    assert_allclose(pixels.mean(axis=(0, 1)), [0.25, 7.5, 255, 99.75], atol=0.01)


def test_tiles_join(daemon, picture):
    for more in ({"dither": True}, {"samples": 3, **FLOATS}):
        whole = picture.draw(daemon, **more)
        for x, y, width, height in ((0, 0, 20, 7), (20, 0, 17, 7), (5, 7, 32, 12)):
            tile = picture.draw(daemon, window=[x, y, width, height], **more)
            assert_array_equal(tile, whole[y : y + height, x : x + width])


def test_each_channel_is_the_mean_of_its_own_samples(daemon):
    stored = values(daemon, "rgba(x^2,y^2,col,x*y)", **CANVAS, samples=2)
    assert_allclose(
        stored, np.dstack([X**2 + 1 / 16, Y**2 + 1 / 16, X + 18, X * Y]), atol=1e-12
    )


def test_frames_share_an_automatic_range_and_are_normalized_apart(daemon):
    colour = np.array([np.dstack([R * (k + 1), X + k, 0 * R + 1]) for k in range(3)])
    alpha = np.array([np.full((*R.shape, 1), k / 3) for k in range(3)])
    request = {**CANVAS, "frames": 3, "f": "rgba(r*(frame+1),x+frame,1,t)"}
    animation = decode(daemon.render(json=request | {"range": "auto"}).ok(), frames=True)
    assert_levels(animation, np.concatenate([(colour - colour.min()) / np.ptp(colour), alpha], 3))

    expected = np.concatenate([colour / colour.sum(axis=(1, 2, 3), keepdims=True), alpha], 3)
    for name, axis in (("npy", 3), ("fits", 1)):
        reply = daemon.render(json=request | {"normalize": "sum", "format": name, "depth": 64})
        assert_allclose(np.moveaxis(decode(reply.ok(), name), axis, 3), expected, atol=1e-15)


def test_each_writes_every_frame_in_colour(radiald, backend, tmp_path):
    words = ["width=3", "frames=2", "f=rgb(t,1,col/2)", f"--backend={backend}"]
    assert radiald("render", *words, "--each", tmp_path / "%d.bmp").returncode == 0
    for k in range(2):
        expected = [[[k / 2, 1, column / 2] for column in range(3)]] * 3
        assert_levels(decode((tmp_path / f"{k}.bmp").read_bytes(), "bmp"), expected)


def test_only_a_channel_that_is_nan_at_the_centre_is_tried_again(daemon):
    for place in ({}, {"points": "0,0"}, {"points": "0,0", "combine": "sum"}):
        stored = values(daemon, "rgba(r,sin(r)/r,r==0,nan)", 1, **place)
        assert_allclose(stored, [[[0, 1, 1, np.nan]]], rtol=1e-9)


@pytest.mark.parametrize("combine", ["sum", "max", "min"])
def test_each_channel_is_combined_over_the_points_by_itself(daemon, combine):
    points = [(3, 4, 1, 5), (20.5, 9, 4, 2), (30, -2, 2, -3)]
    each = []
    for index, (x, y, a, b) in enumerate(points):
        r = np.hypot(X + 18 - x, Y + 9 - y)
        each.append(np.dstack([a / (1 + r), b * r, 0 * r + index, -r]))
    formula = "rgba(point.3/(1+r),point.4*r,index,-r)"
    stored = values(daemon, formula, **CANVAS, points=points, xy="1,2", combine=combine)
    assert_allclose(stored, getattr(np, combine)(each, axis=0), atol=1e-12)


def test_inspect_takes_the_colours_together_and_profiles_the_first(daemon):
    report = daemon.inspect(json={**CANVAS, "f": "rgba(r/8,x/4,y<0 ? nan : 0.5,99)"}).json()
    colour = np.dstack([R / 8, X / 4, np.where(Y < 0, np.nan, 0.5)])
    expected = [np.nanmin(colour), np.nanmax(colour), np.nansum(colour), np.isnan(colour).sum()]
    assert [report[key] for key in ("min", "max", "sum", "nan")] == pytest.approx(expected)
    assert report["clipped"] == ((colour < 0) | (colour > 1)).sum()
    assert_allclose(report["profile"]["value"], np.array(report["profile"]["r"]) / 8)


RADII, SHADING = [0, 8, 21], np.array([[1, 0.9, 0.8, 1], [0.7, 0.5, 0.6, 0.75], [0, 0.2, 0.1, 0]])


def table_of(scale=1):
    rows = [[*row, radius] for radius, row in zip(RADII, (SHADING * scale).tolist())]
    return {**CANVAS, "table": [["R", "G", "B", "A", "radius"], *rows]}


@pytest.mark.parametrize(
    "columns, order",
    [("5,1,2,3", [0, 1, 2]), ("radius,B,G,R", [2, 1, 0]), ([5, 1, "G", 3, "A"], [0, 1, 2, 3])],
)
def test_three_or_four_value_columns_are_the_channels(daemon, columns, order):
    expected = np.dstack([np.interp(R, RADII, SHADING[:, k]) for k in order])
    request = table_of() | {"columns": columns}
    assert_allclose(array_of(daemon.render(json=request | FLOATS)), expected, atol=1e-14)
    assert_levels(decode(daemon.render(json=request).ok()), expected)


def test_two_value_columns_need_a_formula(cpu_daemon):
    request = table_of() | {"columns": "5,1,2"}
    parameter_problem(cpu_daemon.render(json=request), "columns", "table(r,2)")
    stored = array_of(cpu_daemon.render(json=request | FLOATS | {"f": "table(r)-table(r,2)"}))
    assert_allclose(stored, np.interp(R, RADII, SHADING[:, 0] - SHADING[:, 1]), atol=1e-14)


def test_a_channel_of_a_table_that_would_be_clipped_is_refused(cpu_daemon):
    blue = table_of([1, 1, 200, 1]) | {"columns": "5,1,2,3"}
    assert "range=auto" in cpu_daemon.render(json=blue).problem(400, "bad_table")["detail"]
    cpu_daemon.render(json=blue | {"range": "auto"}).ok()
    alpha = table_of(255) | {"columns": "5,1,2,3,4", "range": "0,255"}
    assert "/255" in cpu_daemon.render(json=alpha).problem(400, "bad_table")["detail"]


def test_colors_cannot_go_with_channels(cpu_daemon):
    formula, table = {**CANVAS, "f": "rgb(u,u,u)"}, table_of() | {"columns": "5,1,2,3,4"}
    for request, words in ((formula, "rgb()"), (table, "value columns")):
        parameter_problem(cpu_daemon.render(json=request | {"colors": "magma"}), "colors", words)
        plain = cpu_daemon.render(json=request).ok()
        assert cpu_daemon.render(json=request | {"colors": "grey"}).ok() == plain
    parameter_problem(cpu_daemon.render(json=table | {"format": "jpeg"}), "format", "fourth")
