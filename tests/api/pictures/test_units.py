"""`unit` puts the scale in the file, as other people's readers understand it."""

import io

import numpy as np
import pytest
import tifffile
from asking import parameter_problem
from PIL import Image
from readers import decode, png_chunks

METRES = {"nm": 1e-9, "um": 1e-6, "mm": 1e-3, "m": 1}


def fits_unit(daemon, query):
    fits = pytest.importorskip("astropy.io.fits")
    file = fits.open(io.BytesIO(daemon.render(f"format=fits&depth=64&{query}").ok()))
    file.verify("exception")
    return file[0]


@pytest.mark.parametrize(
    "unit, canvas",
    [
        *((unit, "width=5&height=4&pitch=0.2") for unit in [*METRES, "arcsec", "arcmin", "deg"]),
        ("um", "width=6&center=middle&pitch=1/3,7e-12"),
        ("deg", "width=9000000&center=-1.25,1e7&pitch=2,3e20&window=8000000,17,3,4"),
        ("MM", "width=3&frames=2"),
    ],
)
def test_the_wcs_of_a_fits_file_gives_x_and_y(cpu_daemon, unit, canvas):
    wcs = pytest.importorskip("astropy.wcs")
    for axis, name in enumerate("xy"):
        image = fits_unit(cpu_daemon, f"{canvas}&unit={unit}&f={name}")
        system = wcs.WCS(image.header)
        world = system.pixel_to_world_values(*np.indices(image.data.shape)[::-1])
        np.testing.assert_allclose(world[axis], image.data, rtol=1e-15)
        assert system.wcs.cunit[axis] == unit.lower()


@pytest.mark.parametrize("more", ["", "&encoder=small", "&encoder=stb", "&frames=2&colors=turbo"])
@pytest.mark.parametrize("unit, pitch", [("nm", 0.5), ("um", 3.45), ("mm", 0.1), ("m", 0.25)])
def test_a_png_gets_its_resolution_and_keeps_its_pixels(cpu_daemon, unit, pitch, more):
    query = f"width=9&f=u&pitch={pitch},{2 * pitch}{more}"
    body = cpu_daemon.render(f"{query}&unit={unit}").ok()
    dpi = 0.0254 / (pitch * METRES[unit])
    assert Image.open(io.BytesIO(body)).info["dpi"] == pytest.approx((dpi, dpi / 2), abs=0.0127)
    plain = png_chunks(cpu_daemon.render(query).ok())
    assert [chunk for chunk in png_chunks(body) if chunk[0] != "pHYs"] == plain


@pytest.mark.parametrize(
    "unit, pitch", [("nm", 0.0123), ("um", 3.45), ("mm", np.pi), ("m", 0.3), ("m", 30_000)]
)
def test_a_tiff_gets_its_resolution_and_keeps_its_pixels(cpu_daemon, unit, pitch):
    query = f"width=9&f=u&format=tiff&pitch={pitch},{2 * pitch}"
    body = cpu_daemon.render(f"{query}&unit={unit}").ok()
    tags = tifffile.TiffFile(io.BytesIO(body)).pages[0].tags
    per_cm = 0.01 / (pitch * METRES[unit])
    assert tags["ResolutionUnit"].value == tifffile.RESUNIT.CENTIMETER
    stored = [np.divide(*tags[name].value) for name in ("XResolution", "YResolution")]
    assert stored == pytest.approx([per_cm, per_cm / 2], rel=1e-9)
    assert Image.open(io.BytesIO(body)).info["dpi"] == pytest.approx((2.54 * per_cm, 1.27 * per_cm))
    assert np.array_equal(decode(body, "tiff"), decode(cpu_daemon.render(query).ok(), "tiff"))


@pytest.mark.parametrize(
    "query, cause",
    [
        *((f"unit=um&format={name}", "png, tiff or fits") for name in "npy jpeg bmp tga".split()),
        ("unit=arcsec", "format=fits"),
        ("unit=deg&format=tiff", "format=fits"),
        ("unit=um&format=fits&center=fft", "center=fft"),
        ("unit=nm&pitch=0.4", "pixels a metre"),
        ("unit=m&pitch=1,3", "pixels a metre"),
        ("unit=m&pitch=0.3", "pixels a metre"),
        ("unit=nm&pitch=1e-300&format=tiff", "pixels a centimetre"),
        ("unit=m&pitch=1e300&format=tiff", "pixels a centimetre"),
        ("unit=inch", "nm|um|mm"),
    ],
)
def test_a_scale_that_the_file_cannot_hold_is_refused(cpu_daemon, query, cause):
    parameter_problem(cpu_daemon.render(f"width=4&f=r&{query}"), "unit", cause)
