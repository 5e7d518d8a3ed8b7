"""Whole jobs, each in one request, judged by what their users would do with the file."""

import numpy as np
import pytest
from scipy import ndimage, special

import readers
from oracle import Oracle, check, draw, fetch

FALLOFF = [(r, round(np.cos(np.arctan(r / 5200)) ** 4, 5)) for r in range(0, 3801, 200)]


@pytest.mark.parametrize("f", ["lambda=0.633; F=200000; -pi*r^2/(lambda*F)", "3*theta"])
def test_a_phase_mask_for_a_light_modulator(daemon, f):
    request = dict(width=1920, height=1080, pitch=8, wrap="2*pi", levels=210, format="bmp")
    assert check(daemon, f=f, **request).max() == 209


@pytest.mark.parametrize("f", ["(1+(r/0.6)^2)^-2.5", "jinc(3*r)^2"], ids=["moffat", "airy"])
def test_a_point_spread_function_of_unit_flux(daemon, f):
    psf = check(daemon, 1e-12, width=51, pitch=0.2, samples=16, normalize="sum", format="fits", f=f)
    assert psf.sum(dtype=float) == pytest.approx(1, abs=1e-6)
    assert ndimage.center_of_mass(psf.astype(float)) == pytest.approx((25, 25))


def test_the_pixel_weights_of_an_aperture(daemon):
    weights = check(daemon, width=21, center="10.3,9.8", samples=32, f="r<7.5", format="fits")
    assert weights.sum() == pytest.approx(np.pi * 7.5**2, rel=2e-4)


@pytest.mark.parametrize("width, height", [(128, 96), (75, 51)])
def test_a_butterworth_filter_to_multiply_into_an_fft(daemon, width, height):
    request = dict(width=width, height=height, center="fft", pitch="1/w,1/h")
    ours = draw(daemon, f="1/(1+(r/0.1)^4)", format="npy", depth=64, **request)
    frequency = np.hypot(np.fft.fftfreq(width), np.fft.fftfreq(height)[:, None])
    np.testing.assert_allclose(ours, 1 / (1 + (frequency / 0.1) ** 4), rtol=1e-13)
    image = np.random.default_rng(1).random((height, width))
    assert np.abs(np.fft.ifft2(np.fft.fft2(image) * ours).imag).max() < 1e-14


def test_a_signed_kernel(daemon):
    f = "s=3; (r^2-2*s^2)/(2*pi*s^6)*exp(-r^2/(2*s^2))"
    kernel = check(daemon, width=41, f=f, format="tiff", depth=64)
    impulse = np.pad([[1.0]], 20)
    np.testing.assert_allclose(kernel, ndimage.gaussian_laplace(impulse, 3, truncate=7), atol=1e-9)


def test_a_flat_field_from_a_measured_falloff(daemon):
    request = dict(width=6000, height=4000, depth=16, interp="pchip")
    rows = "".join(f"{i};{r};{v};0,01\r\n".replace(".", ",") for i, (r, v) in enumerate(FALLOFF))
    upload = ("Nr;Radius (px);Gain;Fehler\r\n" + rows).encode()
    flat = draw(daemon, table=upload, columns="radius,gain", **request)
    assert flat.shape == (4000, 6000)
    for x in (0, 2950, 5900):
        Oracle(table=FALLOFF, window=f"{x},0,100,4000", **request).judge(flat[:, x : x + 100])


def test_its_gain_map_undoes_it(daemon):
    request = dict(width=600, height=400, pitch=10, table=FALLOFF, format="tiff")
    gain = check(daemon, f="1/table(r)", **request)
    np.testing.assert_allclose(gain * check(daemon, **request), 1, rtol=2e-7)


@pytest.mark.parametrize("extra", [dict(format="tga"), dict(depth=16)], ids=str)
def test_a_light_sprite(daemon, extra):
    check(daemon, width=512, f="smoothstep(1,0,u)^2", colors="transparent,f80@0.4,white", **extra)


def test_a_dark_backdrop_with_no_bands(daemon):
    request = dict(width=640, height=360, f="r/corner", colors="181c24,101014")
    smooth = check(daemon, depth=16, **request) / 257
    error = check(daemon, dither="true", **request) - smooth
    assert np.abs(ndimage.uniform_filter(error, (20, 20, 1))[10:-10, 10:-10]).max() < 0.05


def test_a_false_colour_map(daemon):
    request = dict(width=300, f="40*j0(r/20)", range="auto", colors="viridis")
    exact = draw(daemon, **request)
    assert exact[150, 150].tolist() == [253, 231, 37]
    assert exact[150, 150 + round(20 * special.jn_zeros(1, 1)[0])].tolist() == [68, 1, 84]
    assert np.abs(draw(daemon, format="jpeg", **request) - exact.astype(float)).mean() < 2


def test_a_ripple_stepped_through_time(daemon):
    f = "0.5+0.5*cos(r/4-tau*t)*exp(-u)"
    check(daemon, width=128, frames=24, fps=12, f=f, colors="navy,white")


def test_a_tile_of_a_canvas_ten_million_pixels_wide(daemon):
    window = "9000000,1234567,512,512"
    check(daemon, width=10_000_000, window=window, f="0.5+0.5*cos(pi*r^2/w/4)")


def test_a_service_asks_by_json_and_checks_what_was_clipped(daemon):
    table = [[0, 1.25], [10, 0.5], [30, -0.125]]
    body = {"width": 64, "center": [20, 30.5], "range": [0, 1], "f": "table(r)", "table": table}
    oracle = Oracle(width=64, center="20,30.5", table=table)
    oracle.judge(readers.decode(daemon.render(json=body).ok()))
    clipped = ((oracle.values < 0) | (oracle.values > 1)).sum()
    assert daemon.inspect(json=body).json()["clipped"] == clipped > 0


def test_every_step_of_the_pipeline_at_once(daemon):
    request = dict(width=70, height=45, pitch="90,110", center="30.5,20", samples=2, frames=3)
    request.update(table=FALLOFF, interp="pchip", f="table(r*(1+t))+x/1e5", normalize="peak")
    check(daemon, range="auto", colors="0008,f80,white", depth=16, dither="true", **request)


def test_the_command_line_makes_the_same_file(daemon, radiald, tmp_path):
    (tmp_path / "falloff.csv").write_text("".join(f"{r},{v}\n" for r, v in FALLOFF))
    request = dict(width=51, pitch=90, samples=4, normalize="sum")
    words = [f"{name}={value}" for name, value in request.items()]
    options = ["-o", "out.fits", "--backend", daemon.backend]
    assert radiald("render", *words, "table=@falloff.csv", *options, cwd=tmp_path).returncode == 0
    served = fetch(daemon, table=FALLOFF, format="fits", **request)
    assert (tmp_path / "out.fits").read_bytes() == served
