"""Distances to points, nearest and combined, against brute force and scipy."""

import numpy as np
import pytest
from scipy.spatial import cKDTree

from asking import array_of

PITCHES = [(1, 1), (1, 1), (0.25, 0.25), (0.5, 1), (4, 0.125)]


def listed(numbers):
    return ",".join(map(str, numbers))


def field(daemon, points, formula, **parameters):
    """The points have a third column, `weight`, of 1, 2, 3 and so on."""
    rows = "".join(f"{x!r},{y!r},{k + 1}\n" for k, (x, y) in enumerate(points.tolist()))
    body = {"points": "x,y,weight\n" + rows, "f": formula, "format": "npy", "depth": 64}
    return array_of(daemon.render(multipart={**body, **parameters}))


def random_points(rng, canvas):
    """All are multiples of 1/64, so that the arithmetic is exact and ties are ties."""
    count = int(rng.choice([1, 2, 7, 60, 700]))
    angles = rng.uniform(0, 2 * np.pi, count)
    layouts = [
        rng.uniform(-0.2, 1.2, (count, 2)) * canvas,
        rng.integers(0, canvas, (count, 2)),
        rng.integers(0, 4, (count, 2)) * (canvas // 3),
        canvas / 2 + np.c_[np.cos(angles), np.sin(angles)] * canvas.min() / 3,
        rng.normal(canvas / 3, 1.5, (count, 2)),
        np.c_[rng.uniform(0, canvas[0], count), np.full(count, -500)],
    ]
    return np.round(layouts[rng.integers(len(layouts))] * 64) / 64


class Request:
    def __init__(self, seed):
        self.rng = rng = np.random.default_rng(seed)
        self.canvas = rng.integers(1, rng.choice([10, 70, 70, 3000]), 2)
        self.corner = rng.integers(self.canvas) * (seed % 2)
        self.size = np.minimum(self.canvas - self.corner, 40)
        self.points = random_points(rng, self.canvas)
        self.pitch = np.array(PITCHES[rng.integers(len(PITCHES))])
        self.periodic = ["none", "none", "none", "x", "y", "both"][rng.integers(6)]
        self.samples = int(rng.choice([1, 1, 1, 2]))

    def field(self, daemon, formula, **more):
        parameters = {
            "width": int(self.canvas[0]),
            "height": int(self.canvas[1]),
            "window": listed([*self.corner, *self.size]),
            "pitch": listed(self.pitch),
            "periodic": self.periodic,
            "samples": self.samples,
        }
        return field(daemon, self.points, formula, **{**parameters, **more})

    def offsets(self):
        """x and y, by the sample's row, its column and the point."""
        within = (np.arange(self.samples) + 0.5) / self.samples - 0.5
        along = []
        for axis, name in enumerate("xy"):
            places = np.add.outer(self.corner[axis] + np.arange(self.size[axis]), within).ravel()
            offset, period = np.subtract.outer(places, self.points[:, axis]), self.canvas[axis]
            if self.periodic in (name, "both"):
                offset = (offset + period / 2) % period - period / 2
            along.append(offset * self.pitch[axis])
        return np.broadcast_arrays(along[0][None], along[1][:, None])

    def check(self, daemon, formula, of_samples, **more):
        shape = (self.size[1], self.samples, self.size[0], self.samples)
        expected = of_samples.reshape(shape).mean(axis=(1, 3))
        found = self.field(daemon, formula, **more)
        np.testing.assert_allclose(found, expected, rtol=1e-13, atol=1e-9, err_msg=formula)


@pytest.mark.parametrize("first_seed", [0, 30])
def test_the_nearest_point_is_that_of_brute_force_and_the_first_of_a_tie(daemon, first_seed):
    for request in map(Request, range(first_seed, first_seed + 30)):
        x, y = request.offsets()
        squares = x * x + y * y
        index = squares.argmin(axis=2)[..., None]
        nearest_x, nearest_y = (np.take_along_axis(v, index, 2) for v in (x, y))
        request.check(daemon, "r", np.sqrt(squares.min(axis=2)))
        request.check(daemon, "index+1000*point.weight", index + 1000 * (index + 1))
        request.check(daemon, "x+3*y", nearest_x + 3 * nearest_y)
        if len(request.points) > 1:
            request.check(daemon, "second", np.sqrt(np.partition(squares, 1, axis=2)[..., 1]))


def test_neighbouring_patches_that_share_a_search_miss_no_point(daemon):
    """Sparse points and a dense cluster, in windows that are many patches wide."""
    for seed, request in enumerate(map(Request, range(300, 320))):
        rng = request.rng
        request.canvas, request.corner = np.array([600, 30]), rng.integers([90, 20])
        request.size, request.samples = np.array([rng.integers(260, 510), 3]), 1 + seed % 2
        sparse = rng.uniform(0, request.canvas, (rng.choice([3, 60, 200]), 2))
        cluster = rng.normal(rng.uniform(0, request.canvas), 9, (seed % 3 * 90, 2))
        request.points = np.round(np.r_[sparse, cluster] * 64) / 64
        x, y = request.offsets()
        squares = x * x + y * y
        request.check(daemon, "index", squares.argmin(axis=2))
        request.check(daemon, "second", np.sqrt(np.partition(squares, 1, axis=2)[..., 1]))


def test_a_point_that_is_nearest_only_at_the_end_of_a_shared_search_is_found(daemon):
    places = np.add.outer(np.arange(256), [-0.25, 0.25])
    for border in np.add.outer([128, 256], [-2, -1.5, -1, -0.5, 0]).ravel():
        points = np.array([[border - 50, 0], [border + 50, 0]])
        found = field(daemon, points, "index", width=256, height=1, samples=2)
        np.testing.assert_array_equal(found[0], (places > border).mean(axis=1))


@pytest.mark.parametrize("combine", ["sum", "max", "min"])
def test_combined_points_are_all_those_within_reach(daemon, combine):
    for request in map(Request, range(100, 124)):
        x, y = request.offsets()
        r = np.sqrt(x * x + y * y)
        reach = float(request.rng.choice([0.5, 5, 13, 1e4]))
        values = np.ma.array((1 + np.arange(len(request.points))) / (1 + r) - x, mask=r > reach)
        expected = getattr(values, combine)(axis=2).filled(np.inf if combine == "min" else 0)
        request.check(daemon, "point.weight/(1+r)-x", expected, combine=combine, reach=reach)


def test_many_points_on_a_wide_canvas_have_the_distances_of_scipys_tree(daemon):
    points = np.random.default_rng(0).uniform(0, [9000, 40], (20000, 2))
    places = np.stack(np.meshgrid(np.arange(9000), np.arange(20)), axis=-1)
    distances, indices = cKDTree(points).query(places, k=2)
    found = field(daemon, points, "rgb(r,second,index)", width=9000, height=20)
    np.testing.assert_allclose(found[..., :2], distances, rtol=0, atol=1e-9)
    np.testing.assert_array_equal(found[..., 2], indices[..., 0])


@pytest.mark.parametrize("view", [(-3, 7, 11, -2), (100, 200, 100.5, 260), (5, 0, -5, 10)])
def test_a_view_gives_the_coordinates_of_the_canvas_edges(daemon, view):
    low, high, canvas = np.array(view[:2]), np.array(view[2:]), np.array([37, 23])
    shares = np.random.default_rng(1).random((30, 2))
    places = np.stack(np.meshgrid(*map(np.arange, canvas)), axis=-1) + 0.5
    found = field(daemon, low + shares * (high - low), "r", width=37, height=23, view=listed(view))
    np.testing.assert_allclose(found, cKDTree(shares * canvas).query(places)[0], rtol=0, atol=1e-9)


@pytest.mark.parametrize(
    "formula, more",
    [("rgb(x,second,index)", {}), ("exp(-r/3)*point.weight", {"combine": "sum", "reach": 9})],
)
def test_tiles_join_to_the_bit(daemon, formula, more):
    for request in map(Request, range(200, 216)):
        request.points += request.rng.random(request.points.shape) * request.rng.integers(2)
        whole = request.field(daemon, formula, **more)
        left, top = request.rng.integers(request.size)
        window = listed([*request.corner + (left, top), *request.size - (left, top)])
        tile = request.field(daemon, formula, window=window, **more)
        assert tile.tobytes() == whole[top:, left:].tobytes()
