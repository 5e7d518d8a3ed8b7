"""Natural Earth's land, which fetch.sh fetches, and how a user would rasterise it."""

import functools
import json
import os
import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np

FOLDER = Path(os.environ.get("BENCH_DATA", Path(__file__).resolve().parents[2] / "build/data"))
NAME = "land-10m.json"
WORLD = "antimeridian=crossed&view=-180,90,180,-90"


@functools.cache
def file() -> bytes:
    if not (FOLDER / NAME).exists():
        sys.exit(f"There is no {FOLDER / NAME}. Run tests/bench/fetch.sh.")
    return (FOLDER / NAME).read_bytes()


def polygons() -> list[list[Any]]:
    """Each is a list of rings, in degrees."""
    features = json.loads(file())["features"]
    return [
        [np.array(ring) for ring in polygon]
        for feature in features
        for polygon in feature["geometry"]["coordinates"]
    ]


def continuous(ring: Any) -> Any:
    """With no jump at 180 degrees. A ring that then goes round the Earth is Antarctica's."""
    if np.ptp(ring[:, 0]) <= 180:
        return ring
    ring = np.c_[np.unwrap(ring[:, 0], period=360), ring[:, 1]]
    ring[:, 0] -= 360 * round(ring[:, 0].mean() / 360)  # back to where its holes are
    goes_round = abs(ring[-1, 0] - ring[0, 0]) > 180
    return np.r_[ring, [[ring[-1, 0], -90], [ring[0, 0], -90]]] if goes_round else ring


def filled(width: int) -> Any:
    """The world as a mask, with 255 for land."""
    pixels = np.zeros((width // 2, width), "u1")
    scale = np.array([1, -1]) * width / 360
    for polygon in polygons():
        rings = [(continuous(ring) + [180, -90]) * scale - 0.5 for ring in polygon]
        points = [(ring * 256).round().astype("i4") for ring in rings]
        crosses = any(ring[:, 0].min() < -1 or ring[:, 0].max() > width for ring in rings)
        for shift in (-width, 0, width) if crosses else (0,):
            cv2.fillPoly(pixels, points, (255,), shift=8, offset=(256 * shift, 0))
    return pixels
