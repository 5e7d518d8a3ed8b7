"""What follows from a view: the height, pitch=view, and a FITS file's coordinates."""

import io

import numpy as np
import pytest
from asking import array_of, parameter_problem, png_of
from PIL import Image

FLOATS = "format=npy&depth=64"
POINTS = "points=4,2;19,8"


def nearest(xs, ys):
    x, y = np.meshgrid(xs, ys)
    return np.minimum(np.hypot(x - 4, y - 2), np.hypot(x - 19, y - 8))


def centres(low, high, count, margin=0):
    return low + (np.arange(-margin, count + margin) + 0.5) * (high - low) / count


@pytest.mark.parametrize(
    "query, height",
    [
        ("width=12&view=0,0,24,12", 6),
        ("width=12&view=24,12,0,0", 6),
        ("width=16&margin=2&view=0,0,24,12", 10),
        ("width=10&view=0,0,3,1", 3),
        ("width=10&view=0,0,3,2", 7),
        ("width=10&view=0,0,1e9,1", 1),
        ("width=4&view=0,0,w,3*w&pitch=100/w", 12),
        ("width=12&height=5&view=0,0,24,12", 5),
        ("width=12&view=fit", 12),
        ("width=12&view=0,0,2*w,h", 12),
        ("width=12&view=0,0,24,half", 12),
        ("width=12&view=0,0,24,12&pitch=24/w,12/h", 12),
        ("width=12&view=0,0,24,12&pitch=20/corner", 12),
    ],
)
def test_the_height_keeps_the_aspect_of_a_view_that_does_not_depend_on_it(
    cpu_daemon, query, height
):
    assert cpu_daemon.inspect(f"{query}&{POINTS}").json()["height"] == height


def test_a_view_too_tall_for_a_canvas_is_refused(cpu_daemon):
    for bottom in (100, 1e300):
        reply = cpu_daemon.render(f"width=1000&view=0,0,1,{bottom:.0e}&{POINTS}")
        assert "view's aspect" in reply.problem(413, "too_large")["detail"]


@pytest.mark.parametrize(
    "query, xs, ys",
    [
        ("width=12&view=0,0,24,12", centres(0, 24, 12), centres(0, 12, 6)),
        ("width=12&height=3&view=24,12,0,0", centres(24, 0, 12), centres(12, 0, 3)),
        ("width=10&margin=2&view=0,0,24,12", centres(0, 24, 6, 2), centres(0, 12, 3, 2)),
        ("width=5&view=fit", centres(4, 19, 5), centres(-2.5, 12.5, 5)),
        ("width=5", np.arange(5), np.arange(5)),
    ],
)
def test_pitch_view_measures_in_the_units_of_the_points(daemon, query, xs, ys):
    query = f"{query}&{POINTS}&pitch=View&{FLOATS}"
    expected = nearest(xs, ys)
    np.testing.assert_allclose(array_of(daemon.render(query)), expected, atol=1e-12)
    within = array_of(daemon.render(f"{query}&combine=min&reach=4.3"))
    np.testing.assert_allclose(within, np.where(expected <= 4.3, expected, np.inf), atol=1e-12)


def test_pitch_view_follows_a_view_box(daemon):
    svg = '<svg viewBox="0 0 200 100"><rect x="-500" y="-500" width="550" height="999"/></svg>'
    reply = daemon.render(
        f"width=12&height=8&margin=1&pitch=view&{FLOATS}", multipart={"shape": svg}
    )
    np.testing.assert_allclose(
        array_of(reply), np.tile(centres(0, 200, 10, 1) - 50, (8, 1)), atol=1e-9
    )


def test_pitch_view_needs_a_view_and_a_file_that_can_hold_it(cpu_daemon):
    parameter_problem(cpu_daemon.render("width=4&f=r&pitch=view"), "pitch", "points or a shape")
    parameter_problem(
        cpu_daemon.render("pitch=view", multipart={"mask": png_of(np.eye(3))}), "pitch"
    )
    query = f"width=5&view=fit&pitch=view&{POINTS}"
    image = Image.open(io.BytesIO(cpu_daemon.render(f"{query}&unit=um").ok()))
    assert image.info["dpi"] == pytest.approx([25400 / 3] * 2, rel=1e-5)
    parameter_problem(cpu_daemon.render(f"{query}&unit=m"), "unit", "resolution")


@pytest.mark.parametrize(
    "query",
    [
        "width=12&view=0,12,24,0&pitch=view",
        "width=16&margin=2&view=0,0,24,12&pitch=2&window=3,1,9,7",
        "width=9&height=7&margin=1&view=fit&pitch=view",
        "width=5&view=fit&pitch=3",
    ],
)
def test_a_fits_file_has_the_coordinates_of_the_source(cpu_daemon, query):
    fits, wcs = pytest.importorskip("astropy.io.fits"), pytest.importorskip("astropy.wcs")
    reply = cpu_daemon.render(f"{query}&{POINTS}&unit=mm&format=fits&depth=64")
    (image,) = fits.open(io.BytesIO(reply.ok()))
    rows, columns = np.indices(image.data.shape)
    x, y = wcs.WCS(image.header).wcs_pix2world(columns, rows, 0)
    np.testing.assert_allclose(image.data, nearest(x[0], y[:, 0]), atol=1e-12)


@pytest.mark.parametrize("rest", ["view=0,0,24,12", "view=0,0,24,12&pitch=2,1", "view=fit&pitch=2"])
def test_a_fits_file_refuses_a_pitch_that_is_not_its_views(cpu_daemon, rest):
    reply = cpu_daemon.render(f"width=12&{rest}&{POINTS}&unit=mm&format=fits")
    parameter_problem(reply, "pitch", "pitch=view")
