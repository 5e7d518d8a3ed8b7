"""Sizes, centres, samples and windows: each pixel is where it should be."""

import numpy as np
import pytest

import readers
from oracle import Oracle, check, draw, fetch

SIZES = [
    (1, 1),
    (17, 1),
    (1, 17),
    (25, 25),
    (65, 65),
    (360, 180),
    (1920, 1088),
    (40001, 3),
    (3, 65535),
]
RADIAL = "fract(r/37)"
LOPSIDED = "fract(r/37+x/101-y/53)"


@pytest.mark.parametrize("f", [RADIAL, LOPSIDED])
@pytest.mark.parametrize("width, height", SIZES)
def test_sizes_that_fill_no_whole_block_are_exact(daemon, width, height, f):
    check(daemon, width=width, height=height, f=f)
    check(daemon, width=width, height=height, f=f, depth=16, center="middle")


@pytest.mark.parametrize("center", ["middle", "fft", "0,0", "w-1,h-1", "100.5,700", "-3,h+0.5"])
def test_mirrored_bands_are_exact_wherever_the_centre_is(daemon, center):
    check(daemon, width=701, height=902, center=center, f=RADIAL, depth=16)


def test_a_centre_on_neither_pixel_nor_half_pixel_is_not_mirrored(daemon):
    for center in ("300.25,400", "300,400.25", "300+1e-9,400"):
        check(daemon, width=600, height=800, center=center, f=RADIAL, depth=16)


def test_a_large_image_may_be_mirrored_from_left_to_right_only(daemon):
    # Half of each is over 4 MiB, so the CPU draws it row by row.
    check(daemon, width=2201, height=2000, center="1000,400.25", f=RADIAL, depth=16)
    check(daemon, width=1200, height=1000, center="700.5,0.3", f=RADIAL, format="npy", depth=64)


def test_an_unequal_pitch_makes_ellipses(daemon):
    check(daemon, width=700, pitch="1,1.5", f=RADIAL)
    check(daemon, width=700, pitch="1,1.5", f="fract(5*u)")
    check(daemon, width=64, height=48, pitch="1/w,1/h", center="fft", f="r", format="npy")


def test_an_image_of_several_large_bands_is_exact(daemon):
    request = dict(width=4099, height=4501, f=LOPSIDED, depth=16)
    pixels = draw(daemon, **request)
    assert pixels.shape == (4501, 4099)
    for x in (0, 2000, 4099 - 120):
        Oracle(window=f"{x},0,120,4501", **request).judge(pixels[:, x : x + 120])


@pytest.mark.slow
def test_the_largest_image_is_exact(daemon):
    request = dict(width=16384, f="exp(-(r/(0.4*half))^2)")
    pixels = readers.with_opencv(fetch(daemon, **request))
    assert pixels.shape == (16384, 16384)
    # The mirror images are compared whole, which leaves the oracle one triangle to compute.
    assert (pixels[1:8192] == pixels[:8192:-1]).all()
    assert (pixels[:8193, 1:8192] == pixels[:8193, :8192:-1]).all()
    assert (pixels[:8193, :8193] == pixels[:8193, :8193].T).all()
    for y in range(0, 8193, 128):
        strip = Oracle(window=f"0,{y},{y + 128},128", **request)
        strip.judge(pixels[y : y + 128, : y + 128])


@pytest.mark.parametrize("f", ["sin(r)/r", "(2*j1(r)/r)^2", "x/r", "r*log(r)+0.5", "sqrt(r-1)"])
@pytest.mark.parametrize("samples", [1, 3])
def test_nan_at_the_centre_is_taken_again_just_to_the_right(daemon, f, samples):
    for center, pitch in [("4,3", 1), ("fft", "0.01,3"), ("0,6", 250)]:
        request = dict(width=9, height=7, center=center, pitch=pitch, samples=samples, f=f)
        check(daemon, 1e-10, format="npy", depth=64, **request)


def test_only_nan_and_only_at_the_centre_is_taken_again(daemon):
    assert draw(daemon, width=1, f="1/r", format="npy") == np.inf
    assert np.isnan(draw(daemon, width=3, f="sin(x)/x", format="npy")[:, 1]).tolist() == [1, 0, 1]


@pytest.mark.parametrize("samples", [2, 3, 7, 32])
def test_a_pixel_is_the_mean_of_its_samples(daemon, samples):
    request = dict(width=11, height=8, samples=samples, pitch="0.5,0.75", format="npy", depth=64)
    check(daemon, 1e-13, f="exp(-r^2/3)", **request)
    check(daemon, 1e-13, f="x^2+3*y+(x>0.3)", center="4.2,3", **request)
    holed = check(daemon, 1e-13, f="sqrt(4-r^2)", **request)
    assert np.isnan(holed).any() and np.isfinite(holed).any()


@pytest.mark.parametrize("center", ["middle", "12,12"])
def test_samples_keep_a_symmetric_image_symmetric_to_the_bit(daemon, center):
    width = 24 if center == "middle" else 25
    pixels = draw(daemon, width=width, center=center, samples=5, f="cos(r)", format="npy", depth=64)
    assert (pixels == pixels[::-1]).all() and (pixels == pixels[:, ::-1]).all()


@pytest.mark.parametrize(
    "extra",
    [
        dict(f="0.5+0.5*cos(r/4)", depth=16),
        dict(f="jinc(r/9)^2", format="npy", depth=64),
        dict(f="exp(-r/40)*sin(theta)", format="npy", depth=64, center="fft"),
        dict(f="sin(r)/r", format="npy", depth=64, samples=3, center="middle"),
        dict(f="1-r/corner", dither="true"),
        dict(f="1-u", dither="true", colors="transparent,navy,ffcc88", center="60.3,20"),
        dict(f="r^2/50", wrap="2*pi", levels=7, dither="true"),
    ],
    ids=str,
)
def test_tiles_join_into_exactly_the_whole_image(daemon, extra):
    xs, ys = [0, 1, 18, 75, 76, 151], [0, 33, 50, 99, 100]
    request = dict(width=xs[-1], height=ys[-1], **extra)
    whole = draw(daemon, **request)
    for left, right in zip(xs, xs[1:]):
        for top, bottom in zip(ys, ys[1:]):
            tile = draw(daemon, window=f"{left},{top},{right - left},{bottom - top}", **request)
            assert np.array_equal(tile, whole[top:bottom, left:right]), (left, top)


@pytest.mark.parametrize("center", ["300,1", "middle", "17,0", "590.5,2", "3,1", "300.25,1", "fft"])
def test_a_wide_row_is_right_on_both_sides_of_the_centre_and_in_narrow_tiles(daemon, center):
    greys = [
        "0.5+0.5*cos(r/4+3*theta)",
        "exp(-u)*sin(r)/r+sin(atan2(r-50,x)+atan2(x,y)+atan2(y,-x))^2",
    ]
    for f in *greys, "rgb(theta/7+0.5,1/(1+u),fract(x/9+sqrt(r)))", "fract(theta+sqrt(col)+r)":
        for output in dict(depth=16), dict(format="npy", depth=64):
            request = dict(width=603, height=4, center=center, f=f, **output)
            whole = check(daemon, 1e-11, **request) if f in greys else draw(daemon, **request)
            tiles = [draw(daemon, window=f"{left},0,201,4", **request) for left in (0, 201, 402)]
            assert np.array_equal(np.hstack(tiles), whole), request
            assert np.array_equal(draw(daemon, window="9,0,590,4", **request), whole[:, 9:599])


@pytest.mark.parametrize("center", ["middle", "fft"])
def test_the_far_corner_of_the_largest_canvas_is_exact(daemon, center):
    side = 16_777_216
    window = f"{side - 50},{side // 2 - 10},50,20"
    check(daemon, width=side, center=center, window=window, f="fract(r/7+u+corner)", depth=16)
