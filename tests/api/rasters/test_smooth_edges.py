"""edge=smooth, against scikit-image's contours and against true shapes."""

import numpy as np
import pytest
from scipy import ndimage

from masks import GREY_ALPHA, field, npy, png, send


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-6)


def distance_to_lines(lines, xs, ys):
    starts, ends = (
        np.concatenate([line[part] for line in lines]) for part in (np.s_[:-1], np.s_[1:])
    )
    places, along = np.dstack(np.meshgrid(xs, ys))[:, :, None] - starts, ends - starts
    shares = np.clip((places * along).sum(axis=-1) / (along**2).sum(axis=-1), 0, 1)
    return np.linalg.norm(places - shares[..., None] * along, axis=-1).min(axis=-1)


@pytest.mark.parametrize("seed", range(24))
def test_the_contour_is_scikit_images(daemon, seed):
    measure = pytest.importorskip("skimage.measure")
    rng = np.random.default_rng(seed)
    levels = ndimage.gaussian_filter(rng.random(rng.integers(2, 45, 2)), seed % 3)
    levels = (levels - levels.min()) / np.ptp(levels)
    if seed % 4 == 0:  # the third level comes late
        levels[:-1] = levels[:-1] > 0.5
    margin, invert, closed = seed % 5 // 3 * 4, seed % 7 < 2, seed % 2 == 0
    size = np.array(levels.shape[::-1])
    drawn = size if seed % 3 == 0 else rng.integers(1, 60, 2)
    pitch = np.array([(1, 1), (0.5, 3), (40, 0.01)][seed // 8])
    request = dict(
        width=drawn[0] + 2 * margin, height=drawn[1] + 2 * margin, margin=margin, invert=int(invert)
    )
    request |= dict(
        pitch="%r,%r" % tuple(pitch.tolist()), border="closed" if closed or margin else "open"
    )
    found = field(
        daemon, npy(levels), edge="smooth", threshold=0.5 if seed % 8 < 4 else "auto", **request
    )

    beyond = levels.max() if invert else levels.min()
    framed = (
        np.pad(levels, 1, constant_values=beyond) if closed or margin else np.pad(levels, 1, "edge")
    )
    lines = [
        (line[:, ::-1] - 0.5) * drawn / size * pitch for line in measure.find_contours(framed, 0.5)
    ]
    xs, ys = (np.arange(-margin, count + margin) + 0.5 for count in drawn)
    assert_close(abs(found), distance_to_lines(lines, xs * pitch[0], ys * pitch[1]))

    # Where the four pixels round a sample agree, they give its sign.
    places = np.meshgrid(
        ys * size[1] / drawn[1] + 0.5, xs * size[0] / drawn[0] + 0.5, indexing="ij"
    )
    inside = ndimage.map_coordinates(
        1.0 * ((framed > 0.5) != invert), places, order=1, mode="nearest"
    )
    assert (found[inside > 1 - 1e-9] < 0).all() and (found[inside < 1e-9] > 0).all()


def test_an_antialiased_disc_is_found_to_a_tenth_of_a_pixel(daemon):
    y, x = ((places + 0.5) / 32 for places in np.ogrid[:2560, :2560])
    alpha = (np.hypot(x - 40.3, y - 39.6) < 25.2).reshape(80, 32, 80, 32).mean(axis=(1, 3))
    file = png(np.dstack([alpha * 0, np.round(255 * alpha)]), GREY_ALPHA)
    y, x = np.mgrid[:80, :80] + 0.5
    assert (
        abs(field(daemon, file, edge="smooth") - (np.hypot(x - 40.3, y - 39.6) - 25.2)).max() < 0.1
    )


def test_a_contour_runs_straight_out_of_an_open_frame(daemon):
    levels = np.tile([1, 1, 0.8, -0.2, 0, 0], (3, 1))
    assert_close(field(daemon, npy(levels), edge="smooth"), np.tile(np.arange(6) - 2.3, (3, 1)))
    assert_close(
        field(daemon, npy(levels.T), edge="smooth", width=1, height=6).ravel(), np.arange(6) - 2.3
    )


@pytest.mark.parametrize("low, high", [(0, 1), (0, 200), (130, 255), (3, 9)])
def test_between_two_values_the_contour_is_midway(daemon, low, high):
    levels = np.tile([low, low, high, high, high, low], (40, 1))
    assert_close(field(daemon, png(levels), edge="smooth")[35], [1.5, 0.5, -0.5, -1.5, -0.5, 0.5])
    source = daemon.inspect("edge=smooth", multipart={"mask": png(levels)}).json()["source"]
    assert (source["kind"], source["threshold"], source["inside"]) == (
        "mask",
        (low + high) / 2,
        120,
    )


def test_nan_is_outside_and_no_contour_is_infinitely_far(daemon):
    assert_close(
        field(daemon, npy([[0.9, 1, np.nan, 0.1]]), edge="smooth"), [[-1.5, -0.5, 0.5, 1.5]]
    )
    assert_close(field(daemon, npy([[np.nan, 1], [np.nan, 1]]), edge="smooth"), [[0.5, -0.5]] * 2)
    full = png(np.full((9, 3), 255))
    assert (field(daemon, full, edge="smooth") == -np.inf).all()
    assert (field(daemon, full, edge="smooth", invert="true", margin=1) == np.inf).all()
    assert field(daemon, full, edge="smooth", border="closed")[4].tolist() == [-0.5, -1.5, -0.5]


def test_tiles_join_to_the_bit(daemon):
    levels = ndimage.gaussian_filter(np.random.default_rng(1).normal(0.5, 2, (50, 70)), 3)
    request = dict(edge="smooth", threshold=0.5, f="d+x+1000*y", samples=2)
    whole = field(daemon, npy(levels), **request)
    assert (
        field(daemon, npy(levels), window="33,7,30,21", **request).tobytes()
        == whole[7:28, 33:63].tobytes()
    )


def test_the_edge_of_noise_is_refused_as_too_long(cpu_daemon):
    checks = np.tile(np.eye(2, dtype=bool), (1050, 1050))
    problem = send(cpu_daemon, npy(checks), edge="smooth", width=4).problem(413, "too_large")
    assert "edge=pixels" in problem["detail"]
