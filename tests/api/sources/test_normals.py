"""nx and ny are the unit vector along which the distance grows, also on the outline itself."""

import numpy as np
import pytest
from asking import FLOATS, array_of, png_of

ROOT_HALF = np.sqrt(0.5)


def normals(daemon, **parameters):
    """As complex numbers, by row and column."""
    both = array_of(daemon.render(multipart=dict(f="rgb(nx,ny,0)", **FLOATS, **parameters)))
    return both[..., 0] + 1j * both[..., 1]


def unit(offsets):
    return offsets / np.where(offsets == 0, 1, abs(offsets))


def grid(side):
    return np.arange(side) + 1j * np.arange(side)[:, None]


def test_they_point_away_from_a_centre_or_a_point_and_are_0_on_it(daemon):
    offsets = grid(9) - (3 + 5j)
    stretched = offsets.real * 2 + offsets.imag * 0.5j
    np.testing.assert_allclose(normals(daemon, width=9, center="3,5"), unit(offsets), 1e-14)
    found = normals(daemon, width=9, points="3,5;99,99", pitch="2,0.5")
    np.testing.assert_allclose(found, unit(stretched), 1e-14)
    found = normals(daemon, width=9, points="3,5;0,0", combine="sum")
    np.testing.assert_allclose(found, unit(offsets) + unit(grid(9)), 1e-14, 1e-15)


@pytest.mark.parametrize("path", ["M1.5 1.5H7.5V7.5H1.5Z", "M1.5 1.5V7.5H7.5V1.5Z"])
def test_they_point_out_of_a_shape_from_outside_inside_and_on_it(daemon, path):
    found = normals(daemon, width=9, shape=path)
    assert found[4, :3].tolist() == [-1] * 3 and found[4, 6:].tolist() == [1] * 3
    assert found[:3, 4].tolist() == [-1j] * 3 and found[6:, 4].tolist() == [1j] * 3
    np.testing.assert_allclose(found[[1, 7], [1, 1]], np.array([-1 - 1j, -1 + 1j]) * ROOT_HALF)


def test_they_point_into_a_hole(daemon):
    found = normals(
        daemon, width=9, fill="evenodd", shape="M-99 -99H99V99H-99Z M1.5 1.5H7.5V7.5H1.5Z"
    )
    assert found[[4, 4, 1, 7], [1, 7, 4, 4]].tolist() == [1, -1, 1j, -1j]


@pytest.mark.parametrize("pitch", [(1, 1), (2, 0.5)])
def test_rounding_flips_none_along_a_slanted_edge(daemon, pitch):
    """The edge runs through every third pixel's centre, and the inside is below it."""
    path = "M-299.5 -99.5L600.5 200.5V900H-299.5Z"
    found = normals(daemon, width=60, height=24, shape=path, pitch="%g,%g" % pitch)
    np.testing.assert_allclose(found, unit(np.array(1 / pitch[0] - 3j / pitch[1])), 1e-9)


def test_they_follow_the_gradient_of_d(daemon):
    request = dict(width=40, shape="M4 6Q30 -4 35 20L20 36L18 20Z")

    def d(x, y):
        view = f"{x},{y},{40 + x},{40 + y}"
        return array_of(daemon.render(multipart=dict(request, f="d", view=view, **FLOATS)))

    gradient = (d(1e-5, 0) - d(-1e-5, 0) + 1j * (d(0, 1e-5) - d(0, -1e-5))) / 2e-5
    assert (abs(normals(daemon, **request) - gradient) < 1e-3).mean() > 0.99


def test_a_mask_drawn_so_that_samples_lie_on_its_outline_has_them_too(daemon):
    levels = np.zeros((18, 18))
    levels[3:15, 3:15] = 255
    expected = normals(daemon, width=9, shape="M1.5 1.5H7.5V7.5H1.5Z")
    is_clear = abs(grid(9).real - 4) != abs(grid(9).imag - 4)
    is_clear[[1, 1, 7, 7], [1, 7, 1, 7]] = True
    for invert, sign in ("false", 1), ("true", -1):
        found = normals(daemon, mask=png_of(levels), width=9, invert=invert)
        np.testing.assert_allclose(found[is_clear], sign * expected[is_clear], 0, 1e-15)


def test_a_smooth_edge_through_the_samples_has_them_too(daemon):
    mask = png_of(np.tile([250, 200, 100, 50, 0], (5, 1)))
    for invert, sign in ("false", 1), ("true", -1):
        found = normals(daemon, mask=mask, edge="smooth", threshold=100, invert=invert)
        np.testing.assert_allclose(found, sign, 0, 1e-6)


def test_labels_have_them_on_the_outline_too(daemon):
    levels = np.zeros((18, 18))
    levels[3:15, 3:9], levels[3:15, 9:15] = 4, 7
    found = normals(daemon, labels=png_of(levels), width=9)
    assert found[[4, 4, 1, 7], [1, 7, 2, 6]].tolist() == [-1, 1, -1j, 1j]
    assert found[4, 3:6].tolist() == [1, 0, -1]
