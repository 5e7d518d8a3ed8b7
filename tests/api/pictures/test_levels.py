"""From values to levels: range, wrap, normalize and dither."""

import numpy as np
import pytest

from oracle import check, draw

NOT_FINITE = "if(y==-2, 0/0, if(y==2, x/0, 3+x*y/7))"


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("span", ["0,1", "1,0", "-pi,pi", "2,corner", "1e-300,2e-300", "auto"])
def test_range_sets_the_lowest_and_highest_level(daemon, span, depth):
    for f in ("r", "x/3", NOT_FINITE):
        check(daemon, width=23, height=14, f=f, range=span, depth=depth)


@pytest.mark.parametrize("depth", [8, 16])
def test_every_level_and_every_half_level_rounds_as_written(daemon, depth):
    top = 2**depth - 1
    request = dict(width=512, height=2**depth // 256, center="0,0", depth=depth)
    pixels = check(daemon, f="(x+512*y)/2", range=f"0,{top}", **request)
    assert len(np.unique(pixels)) == top + 1


@pytest.mark.parametrize("f", ["7", "0/0", "r<2 ? 0/0 : -1e300", "1/0"])
def test_auto_range_makes_a_flat_image_level_0(daemon, f):
    assert not draw(daemon, width=9, f=f, range="auto").any()


@pytest.mark.parametrize("f", ["-r", "x*y+x", "if(r==0,9,1/r)"])
@pytest.mark.parametrize("center", ["middle", "fft", "w-1,h-1"])
def test_auto_range_finds_the_extremes_in_any_band(daemon, f, center):
    pixels = check(daemon, width=610, height=701, center=center, f=f, range="auto")
    assert (pixels.min(), pixels.max()) == (0, 255)


def test_auto_range_spans_all_frames(daemon):
    pixels = check(daemon, width=21, frames=4, f="u+3*t", range="auto")
    assert [frame.min() == 0 for frame in pixels] == [True, False, False, False]
    assert [frame.max() == 255 for frame in pixels] == [False, False, False, True]


@pytest.mark.parametrize("depth, levels", [(8, 2), (8, 210), (8, 256), (16, 1024), (16, 65536)])
def test_a_whole_period_would_reach_levels_and_so_is_level_0(daemon, depth, levels):
    request = dict(width=301, height=200, depth=depth, levels=levels)
    assert check(daemon, f="-r^2/777", wrap="2*pi", **request).max() < levels
    for f in ("x/2", "-1e-20*r", "1e18*x", NOT_FINITE):
        check(daemon, f=f, wrap=1, **request)


@pytest.mark.parametrize("center", ["middle", "fft", "100,7", "20.3,30.1"])
def test_normalize_makes_the_finite_pixels_sum_or_peak_at_1(daemon, center):
    request = dict(width=301, height=240, center=center, format="npy", depth=64)
    summed = check(daemon, f="sqrt(1-u^2)", normalize="sum", **request)
    assert np.nansum(summed) == pytest.approx(1, abs=1e-13)
    peaked = check(daemon, f="1-3/(1+r)+1/(x-5)/99", normalize="peak", **request)
    assert np.abs(peaked[np.isfinite(peaked)]).max() == 1


def test_a_negative_sum_is_divided_out_too(daemon):
    assert check(daemon, width=9, f="-1-r", normalize="sum", format="npy").min() > 0


@pytest.mark.parametrize("normalize", ["sum", "peak"])
def test_normalize_is_per_frame_after_samples_and_before_range(daemon, normalize):
    request = dict(width=15, frames=3, samples=2, f="(1+9*t)/(1+r^2*(1+t))", normalize=normalize)
    check(daemon, format="npy", depth=64, **request)
    check(daemon, range="auto", depth=16, **request)
    check(daemon, range="0,0.5", **request)
    check(daemon, wrap=0.013, **request)


@pytest.mark.parametrize(
    "normalize, f",
    [("sum", "x"), ("sum", "0/0"), ("peak", "0*r"), ("peak", "1/0"), ("peak", "t-0.5")],
)
def test_nothing_to_divide_by_is_no_result(daemon, normalize, f):
    reply = daemon.render(multipart=dict(width=9, frames=2, f=f, normalize=normalize))
    assert normalize in reply.problem(422, "no_result")["detail"]


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("level", [0.01, 0.25, 17.5, 100.333, 254.98])
def test_dither_keeps_the_mean_of_a_flat_field(daemon, level, depth):
    for size in (
        dict(width=64),
        dict(width=1920, height=8),
        dict(width=9999, window="777,5,90,70"),
    ):
        pixels = check(daemon, f=f"{level}/{2**depth - 1}", dither="true", depth=depth, **size)
        assert abs(pixels.mean() - level) < 0.02


@pytest.mark.parametrize("depth", [8, 16])
def test_dither_leaves_black_and_white_flat(daemon, depth):
    request = dict(width=600, f="if(x<0, x/99, 1+x/99)", depth=depth)
    for extra in ({}, dict(colors="black,white"), dict(colors="transparent,white")):
        plain = draw(daemon, **request, **extra)
        assert np.array_equal(draw(daemon, dither=1, **request, **extra), plain)


def test_dither_removes_the_bands_of_a_dark_ramp(daemon):
    request = dict(width=512, center="0,0", f="x/w*4/255")
    ramp = (np.arange(32) * 16 + 7.5) / 512 * 4

    def worst_patch(pixels):
        return np.abs(pixels.reshape(32, 16, 32, 16).mean(axis=(1, 3)) - ramp).max()

    assert worst_patch(check(daemon, dither="true", **request)) < 0.05
    assert worst_patch(check(daemon, **request)) > 0.4


def test_dither_is_fixed_by_the_place_alone(daemon):
    frames = draw(daemon, width=40, f="0.3+0*t", frames=2, dither="true")
    moved = draw(daemon, width=40, f="0.3+0*x", center="3,4.5", dither="true")
    assert np.array_equal(frames[0], frames[1]) and np.array_equal(frames[0], moved)
    assert not np.array_equal(moved, moved[::-1])
