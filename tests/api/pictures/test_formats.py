"""The formats other than PNG, read back by independent readers."""

import io
import struct

import numpy as np
import pytest
import tifffile
from PIL import Image

import readers
from oracle import Oracle, check, draw, fetch

# No mirror or turn of this picture is the same picture.
LOPSIDED = dict(f="fract(r/19+x/101-y/53)", center="3,1")
SIZES = [(1, 1), (5, 3), (6, 7), (7, 2), (720, 1), (523, 610)]


@pytest.mark.parametrize("depth", [32, 64])
@pytest.mark.parametrize("file_format", ["npy", "tiff", "tif", "fits"])
def test_float_formats_store_the_values_with_pixel_0_0_first(daemon, file_format, depth):
    for width, height in SIZES:
        check(daemon, width=width, height=height, format=file_format, depth=depth, **LOPSIDED)
    extremes = "if(y<0, sqrt(x), if(y>0, x*1e38, 1/x))"
    pixels = check(daemon, width=11, f=extremes, format=file_format, depth=depth)
    assert np.isnan(pixels).any() and np.isinf(pixels).any()


def test_floats_are_32_bits_unless_asked_and_wrap_stores_the_remainder(daemon):
    pixels = check(daemon, width=31, f="-r^2/7", wrap="2*pi", format="npy")
    assert pixels.dtype == np.float32 and pixels.min() >= 0
    check(daemon, width=31, f="1e9*x/y", wrap=0.633, format="fits", depth=64)


@pytest.mark.parametrize("file_format", ["npy", "fits"])
@pytest.mark.parametrize("frames", [1, 4])
def test_frames_are_a_first_axis_whenever_they_are_given(daemon, file_format, frames):
    pixels = check(daemon, width=5, height=3, frames=frames, f="x+10*y+t", format=file_format)
    assert pixels.shape == (frames, 3, 5)


@pytest.mark.parametrize("extra", [{}, dict(depth=64), dict(frames=3), dict(width=720, height=1)])
def test_astropy_accepts_the_fits_file(daemon, extra):
    fits = pytest.importorskip("astropy.io.fits")
    request = {"width": 37, "height": 20, "format": "fits", **LOPSIDED, **extra}
    body = fetch(daemon, **request)
    assert len(body) % readers.FITS_RECORD == 0
    with fits.open(io.BytesIO(body)) as units:
        units.verify("exception")
        assert len(units) == 1
        Oracle(**request).judge(units[0].data)


def test_pillow_and_libtiff_read_the_tiff_file(daemon):
    request = dict(width=37, height=20, format="tiff", **LOPSIDED)
    body = fetch(daemon, **request)
    Oracle(**request).judge(readers.with_pillow(body))
    Oracle(**request).judge(readers.with_opencv(body))
    assert len(tifffile.TiffFile(io.BytesIO(body)).pages) == 1


def test_numpy_can_map_the_npy_file(daemon, tmp_path):
    request = dict(width=37, height=20, format="npy", **LOPSIDED)
    (tmp_path / "a.npy").write_bytes(fetch(daemon, **request))
    mapped = np.load(tmp_path / "a.npy", mmap_mode="r")
    assert mapped.offset % 64 == 0 and mapped.flags.c_contiguous
    Oracle(**request).judge(mapped)


@pytest.mark.parametrize("colors", [None, "navy,gold", "transparent,f80,teal"])
@pytest.mark.parametrize("file_format", ["bmp", "tga"])
def test_bmp_and_tga_lose_nothing(daemon, file_format, colors):
    for width, height in SIZES:
        request = dict(width=width, height=height, format=file_format, **LOPSIDED)
        check(daemon, **request, **({"colors": colors} if colors else {}))


def test_a_grey_bmp_has_8_bits_and_a_palette_of_greys(daemon):
    body = fetch(daemon, width=5, height=3, format="bmp", **LOPSIDED)
    size, _, pixels_at, info_bytes, _, _, _, bits, packing = struct.unpack_from("<4I2i2HI", body, 2)
    assert (size, bits, packing, size - pixels_at) == (len(body), 8, 0, 3 * 8)
    palette = np.frombuffer(body[14 + info_bytes : pixels_at], np.uint8).reshape(256, 4)
    assert (palette[:, :3] == np.arange(256)[:, None]).all()


@pytest.mark.parametrize("extra", [{}, dict(colors="navy,gold")], ids=["grey", "colour"])
def test_jpeg_is_near_the_picture_and_nearer_at_a_higher_quality(daemon, extra):
    request = dict(width=203, height=150, center="60,40", f="0.5+0.5*cos(r/9)", **extra)
    exact = np.atleast_3d(check(daemon, **request)).astype(float)
    bodies = [fetch(daemon, format="jpeg", quality=q, **request) for q in (1, 40, 90, 100)]
    errors = [np.abs(np.atleast_3d(readers.with_pillow(body)) - exact).mean() for body in bodies]
    assert errors == sorted(errors, reverse=True) and errors[2] < 2
    assert Image.open(io.BytesIO(bodies[2])).format == "JPEG"
    assert fetch(daemon, format="jpg", **request) == bodies[2]


@pytest.mark.parametrize("file_format", ["bmp", "tga"])
def test_dither_is_the_same_in_every_format(daemon, file_format):
    request = dict(width=50, height=33, f="u/40", dither="true")
    assert np.array_equal(draw(daemon, format=file_format, **request), draw(daemon, **request))
