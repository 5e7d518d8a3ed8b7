"""Distances to masks, against brute force and scipy."""

import numpy as np
import pytest
from scipy import ndimage

from masks import field, npy, png, signed_distance

PITCHES = [(1, 1), (1, 1), (0.37, 0.37), (0.5, 1), (3, 0.1), (1e-4, 2)]


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-9)


def random_mask(rng, height, width):
    """Many of these have equally near places."""
    y, x = np.mgrid[:height, :width]
    kinds = [
        rng.random(x.shape) < 0.5,
        rng.random(x.shape) < 2 / x.size,
        rng.random(x.shape) > 0.02,
        (x // rng.integers(1, 6) + y // rng.integers(1, 6)) % 2 == 0,
        np.hypot(x - width // 2, y - height // 2) < rng.integers(1, 30),
        x * rng.integers(1, 4) > y * rng.integers(1, 4),
    ]
    return kinds[rng.integers(len(kinds))]


def random_request(seed):
    """A mask, the parameters, the window, and what gives the distances at places on the canvas."""
    rng = np.random.default_rng(seed)
    inside = random_mask(rng, *rng.integers(1, rng.choice([8, 80], 2)))
    centres, closed = seed % 4 == 0, seed % 3 == 0
    margin = int(rng.choice([0, 0, 1, 5]))
    drawn = np.array(inside.shape[::-1])
    if seed % 4 > 1:
        drawn = rng.integers(1, rng.choice([12, 90, 90, 200000]), 2)
    canvas = drawn + 2 * margin
    corner = rng.integers(canvas) * (seed % 5 < 3)
    window = [*corner, *np.minimum(canvas - corner, 70)]
    pitch = PITCHES[rng.integers(len(PITCHES))]
    parameters = {
        "width": canvas[0],
        "height": canvas[1],
        "margin": margin,
        "pitch": "%r,%r" % pitch,
        "edge": "centers" if centres else "pixels",
        "border": "closed" if closed or margin else "open",
    }

    def distance(columns, rows):
        xs, ys = columns + 0.5 - margin, rows + 0.5 - margin
        return signed_distance(inside, xs, ys, drawn, pitch, closed or margin > 0, centres)

    return npy(inside), parameters, window, distance


def listed(numbers):
    return ",".join(map(str, numbers))


@pytest.mark.parametrize("first_seed", range(0, 160, 40))
def test_random_masks_have_the_distances_of_brute_force(daemon, first_seed):
    for seed in range(first_seed, first_seed + 40):
        file, parameters, (left, top, width, height), distance = random_request(seed)
        samples = 1 if parameters["edge"] == "centers" else [1, 1, 2, 3][seed // 4 % 4]
        within = (np.arange(samples) + 0.5) / samples - 0.5
        columns = np.add.outer(left + np.arange(width), within).ravel()
        rows = np.add.outer(top + np.arange(height), within).ravel()
        expected = (
            distance(columns, rows).reshape(height, samples, width, samples).mean(axis=(1, 3))
        )
        window = listed([left, top, width, height])
        assert_close(field(daemon, file, window=window, samples=samples, **parameters), expected)


def test_x_and_y_lead_from_a_place_on_the_outline(daemon):
    inside = random_mask(np.random.default_rng(3), 21, 34) ^ (np.arange(34) > 20)
    request = dict(width=50, height=40, pitch="2,0.5")
    x, y, r = (field(daemon, npy(inside), f=f, **request) for f in "xyr")
    assert_close(np.hypot(x, y), r)
    rows, columns = np.mgrid[:40, :50] + 0.5
    there = signed_distance(
        inside, (columns - x / 2).ravel()[::7], (rows - y / 0.5).ravel()[::7], (50, 40)
    )
    assert_close(there.diagonal(), 0)


def test_tiles_choose_the_same_of_equally_near_places(daemon):
    for seed in range(200, 230):
        file, parameters, (left, top, width, height), _ = random_request(seed)
        parameters["f"] = "x+1000*y"
        whole = field(daemon, file, window=listed([left, top, width, height]), **parameters)
        for x, y, w in [(0, 0, 1), (width // 3, height // 2, width // 2 + 1), (width - 1, 0, 1)]:
            tile = field(
                daemon, file, window=listed([left + x, top + y, w, height - y]), **parameters
            )
            assert tile.tobytes() == whole[y:, x : x + w].tobytes()


def test_the_back_ends_choose_the_same_of_equally_near_places(cpu_daemon, cuda_daemon):
    for seed in range(300, 400):
        file, parameters, window, _ = random_request(seed)
        parameters.update(f="x+1000*y+d", window=listed(window))
        on_cpu, on_gpu = (field(daemon, file, **parameters) for daemon in (cpu_daemon, cuda_daemon))
        assert on_cpu.tobytes() == on_gpu.tobytes()


@pytest.mark.parametrize("width", [5, 100, 1001, 3003])
def test_the_back_ends_choose_the_same_in_a_wide_mask(cpu_daemon, cuda_daemon, width):
    y, x = np.mgrid[:40, :3003]
    for inside in (x % 154 + y == 0, (x // 7 + y // 5) % 2 == 0, (x % 2002 == 500) & (y > 30)):
        request = dict(width=width, height=40, f="x+1000*y+d")
        on_cpu, on_gpu = (field(each, npy(inside), **request) for each in (cpu_daemon, cuda_daemon))
        assert on_cpu.tobytes() == on_gpu.tobytes()


@pytest.mark.parametrize("shape", [(9, 4500), (4500, 9), (1, 65535), (65535, 1), (300, 333)])
def test_both_edges_agree_with_scipy_on_long_and_large_masks(daemon, shape):
    inside = ndimage.binary_dilation(np.random.default_rng(1).random(shape) < 2e-4, iterations=4)
    inside[-1, -1] = True

    def transform(pixels, scale=1):
        return ndimage.distance_transform_edt(pixels, sampling=(1.5 * scale, scale))

    found = field(daemon, png(inside, depth=1), edge="centers", pitch="1,1.5")
    assert_close(found, transform(~inside) - transform(inside))

    # At half the pitch, the corners of the squares and the middles of their sides are grid points.
    def to_squares(pixels):
        points = np.zeros([2 * side + 1 for side in shape], bool)
        points[1::2, 1::2] = pixels
        return transform(~ndimage.binary_dilation(points, np.ones((3, 3))), 0.5)[1::2, 1::2]

    assert_close(
        field(daemon, npy(inside), pitch="1,1.5"), to_squares(inside) - to_squares(~inside)
    )


@pytest.mark.parametrize("edge, half", [("pixels", 0.5), ("centers", 0)])
def test_a_change_is_found_from_the_far_end_of_the_longest_side(daemon, edge, half):
    line = np.arange(65535)
    expected = np.where(line == 0, half - 1, line - half)
    for flip in (1, -1):
        for shape in [(1, -1), (-1, 1)]:
            file = npy((line == 0)[::flip].reshape(shape))
            assert_close(field(daemon, file, edge=edge, border="closed").ravel(), expected[::flip])


@pytest.mark.parametrize("density", [0.5, 1e-3])
def test_a_wide_mask_can_be_drawn_narrow_and_tall(daemon, density):
    inside = np.random.default_rng(2).random((5, 3000)) < density
    expected = signed_distance(inside, np.arange(7) + 0.5, np.arange(90) + 0.5, (7, 90))
    assert_close(field(daemon, npy(inside), width=7, height=90), expected)


def test_a_mask_with_no_outline_is_infinitely_far(daemon):
    full = npy(np.ones((40, 3), bool))
    assert (field(daemon, full) == -np.inf).all()
    assert (field(daemon, full, invert="true", margin=2) == np.inf).all()
    assert field(daemon, full, border="closed")[20].tolist() == [-0.5, -1.5, -0.5]


def test_a_sample_on_the_outline_is_at_plus_zero_and_a_nan_there_is_retried(daemon):
    file = npy([[False, True]])
    assert field(daemon, file, width=1, height=1).tobytes() == np.float64(0).tobytes()
    assert field(daemon, file, width=1, height=1, f="d/r").item() == 1
