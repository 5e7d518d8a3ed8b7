"""Sources that are hard for a search or a transform, at any size, and `r` by brute force."""

from dataclasses import dataclass
from typing import Any, Callable

import numpy as np

from source_set import SIDE, SQUARE, blobs, csv, geojson, png, rough_ring, scattered


@dataclass(frozen=True)
class Layout:
    query: str
    upload: dict[str, bytes]
    distance: Callable[[int, int], float]  # at a column and a row


def of_points(points: Any) -> Layout:
    return Layout(SQUARE, {"points": csv(points)}, lambda *at: np.hypot(*(points - at).T).min())


def circle(count: int) -> Layout:
    angles = np.random.default_rng(4).permutation(count) * 2 * np.pi / count
    return of_points(SIDE * (0.5 + 0.4 * np.c_[np.cos(angles), np.sin(angles)]))


def of_mask(inside: Any) -> Layout:
    def distance(column: int, row: int) -> float:
        y, x = np.ogrid[: inside.shape[0], : inside.shape[1]]
        dx, dy = np.maximum(abs(x - column) - 0.5, 0), np.maximum(abs(y - row) - 0.5, 0)
        others = inside != inside[row, column]
        return float(np.sqrt(np.min(dx**2 + dy**2, where=others, initial=np.inf)))

    return Layout("", {"mask": png(inside)}, distance)


def square_mask(inside: Callable[[Any, Any], Any]) -> Callable[[int], Layout]:
    def make(pixels: int) -> Layout:
        places = np.arange(round(pixels**0.5))
        return of_mask(inside(places[None, :], places[:, None]))

    return make


def coastline(vertices: int) -> Layout:
    ring = (SIDE * (0.5 + 0.3 * rough_ring(np.random.default_rng(5), vertices))).round(3)
    edges = np.roll(ring, -1, axis=0) - ring

    def distance(column: int, row: int) -> float:
        offsets = [column + 0.5, row + 0.5] - ring
        along = np.clip((offsets * edges).sum(1) / (edges * edges).sum(1), 0, 1)
        return float(np.hypot(*(offsets - along[:, None] * edges).T).min())

    return Layout(f"{SQUARE}&view=0,0,{SIDE},{SIDE}", {"shape": geojson(ring[None])}, distance)


def noise(x: Any, y: Any) -> Any:
    return np.random.default_rng(6).random((y.size, x.size)) < 0.5


# What makes each from a count of points, pixels or vertices, and the full count.
HARD_LAYOUTS: dict[str, tuple[Callable[[int], Layout], int]] = {
    "points, scattered": (lambda count: of_points(scattered(count)), 1_000_000),
    "points, in one place": (lambda count: of_points(np.full((count, 2), SIDE / 3)), 1_000_000),
    "points, on one circle": (circle, 100_000),
    "mask, blobs": (square_mask(lambda x, y: blobs(x.size)), SIDE**2),
    "mask, noise": (square_mask(noise), SIDE**2),
    "mask, checkerboard": (square_mask(lambda x, y: (x + y) % 2 == 0), SIDE**2),
    "mask, one pixel": (square_mask(lambda x, y: (x == 100) & (y == 200)), SIDE**2),
    "mask, one row": (lambda pixels: of_mask(np.arange(pixels)[None, :] % 5000 < 9), 65535),
    "shape, coastline": (coastline, 60_000),
}
