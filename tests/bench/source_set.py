"""Distance fields, colour formulas and optics: each as a request, and as a user's array code."""

import functools
import io
import json
from dataclasses import dataclass
from math import factorial
from typing import Any, Callable

import cv2
import numpy as np
from scipy import ndimage

import coast

SIDE = 4096
SQUARE = f"width={SIDE}&height={SIDE}"


@dataclass(frozen=True)
class Contest:
    name: str
    query: str
    upload: Callable[[], dict[str, bytes]]
    draw: Callable[[Any], Any]  # from numpy or CuPy to the peer's levels
    tolerance: float  # in levels; a peer that snaps its source to pixels is that far off
    goals: dict[str, float]  # how many times as fast as the peer, by back end
    wraps: bool = False
    strays: float = (
        1e-4  # the share of pixels that may differ by more, as where a narrow gap is lost
    )


def png(inside: Any) -> bytes:
    return bytes(cv2.imencode(".png", inside.astype("u1") * 255)[1])


def csv(points: Any) -> bytes:
    return ("x,y\n" + "%.3f,%.3f\n" * len(points) % tuple(points.ravel())).encode()


def geojson(rings: Any) -> bytes:
    features = [
        {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}}
        for ring in rings.tolist()
    ]
    return json.dumps({"type": "FeatureCollection", "features": features}).encode()


def blobs(side: int) -> Any:
    coarse = np.random.default_rng(1).normal(size=(24, 24))
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC) > 0.3


@functools.cache
def blob_file() -> bytes:
    return png(blobs(SIDE))


@functools.cache
def scattered(count: int) -> Any:
    return np.random.default_rng(2).uniform(0, SIDE - 1, (count, 2)).round(3)


def rough_ring(rng: Any, vertices: int) -> Any:
    """Round the origin at about radius 1, and as jagged at every scale as a coast is."""
    waves = np.arange(1, vertices // 2 + 1)
    spectrum = np.exp(2j * np.pi * rng.random(len(waves))) / (waves + 2) ** 1.3
    radii = np.exp(0.25 * vertices * np.fft.irfft([0, *spectrum], vertices))
    angles = np.arange(vertices) * 2 * np.pi / vertices
    return radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]


@functools.cache
def island_rings() -> Any:
    """Some of them overlap."""
    rng = np.random.default_rng(3)
    rings = [
        rough_ring(rng, 50) * rng.uniform(40, 160) + rng.uniform(250, SIDE - 250, 2)
        for _ in range(100)
    ]
    return np.round(rings, 3)


def to_zeros(xp: Any, pixels: Any) -> Any:
    """The exact distance from each pixel to the nearest that is 0."""
    if xp is np:
        return cv2.distanceTransform(pixels.view("u1"), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    from cupyx.scipy.ndimage import distance_transform_edt

    return distance_transform_edt(pixels, float64_distances=False)


def levels(xp: Any, values: Any) -> Any:
    return (xp.clip(values, 0, 1) * 255 + 0.5).astype("u1")


def signed_levels(xp: Any, pixels: Any) -> Any:
    inside = xp.asarray(pixels) > 127
    return levels(xp, 0.5 - (to_zeros(xp, ~inside) - to_zeros(xp, inside)) / 256)


def draw_mask(xp: Any) -> Any:
    return signed_levels(xp, cv2.imdecode(np.frombuffer(blob_file(), "u1"), cv2.IMREAD_GRAYSCALE))


def to_points(xp: Any, points: Any) -> Any:
    empty = xp.ones((SIDE, SIDE), bool)
    columns, rows = xp.asarray(points.round().astype(int).T)
    empty[rows, columns] = False
    return to_zeros(xp, empty)


def draw_nearest(xp: Any) -> Any:
    return levels(xp, to_points(xp, scattered(10_000)) / 41)


@functools.cache
def million_file() -> bytes:
    return csv(scattered(10**6))


def draw_million(xp: Any) -> Any:
    points = np.loadtxt(io.BytesIO(million_file()), delimiter=",", skiprows=1)
    return levels(xp, to_points(xp, points) / 40)


def draw_coast(xp: Any) -> Any:
    """A rim of sea makes the map's edge a coast, as it is for a shape on the plane."""
    return signed_levels(xp, np.pad(coast.filled(SIDE), 1))[1:-1, 1:-1]


def draw_stars(xp: Any) -> Any:
    """All the stamps at once, on a sky with room round it for those at the edges."""
    reach, points = 16, xp.asarray(scattered(10_000))
    side = SIDE + 2 * reach
    near = points.astype(int)[:, :, None] + xp.arange(-reach, reach + 1)
    squares = (near - points[:, :, None]) ** 2
    r2 = squares[:, 0, None, :] + squares[:, 1, :, None]
    stamps = xp.exp(-r2 / 32) / 4 * (r2 <= reach**2)
    places = (near[:, 0, None, :] + reach) + (near[:, 1, :, None] + reach) * side
    sky = xp.bincount(places.ravel(), stamps.ravel(), side * side).reshape(side, side)
    return levels(xp, sky[reach:-reach, reach:-reach])


def draw_islands(xp: Any) -> Any:
    pixels = np.zeros((SIDE, SIDE), "u1")
    for ring in island_rings():
        cv2.fillPoly(pixels, [((ring - 0.5) * 256).round().astype("i4")], (255,), shift=8)
    return signed_levels(xp, pixels)


@functools.cache
def compiled(xp: Any, function: Any) -> Any:
    """CuPy makes one kernel of array code."""
    bound = functools.partial(function, xp)
    return bound if xp is np else xp.fuse(kernel_name=function.__name__)(lambda x, y: bound(x, y))


def on_grid(xp: Any, function: Any, width: int, height: int) -> Any:
    x, y = (xp.arange(side, dtype=float) - side // 2 for side in (width, height))
    return compiled(xp, function)(x[None, :], y[:, None])


RGB = "rgb(exp(-(r/1400)^2),1/(1%2B(r/1100)^2),0.5%2B0.5*cos(r/300))"


def shading(xp: Any, x: Any, y: Any) -> Any:
    """In OpenCV's order of channels."""
    r = xp.sqrt(x * x + y * y)
    channels = 0.5 + 0.5 * xp.cos(r / 300), 1 / (1 + (r / 1100) ** 2), xp.exp(-((r / 1400) ** 2))
    return tuple((values * 255 + 0.5).astype("u1") for values in channels)


# The orders n and m of each term up to the fourth order, and its size in waves.
TERMS = [(n, m, round(3 / (2 + n + m / 2), 2)) for n in range(5) for m in range(-n, n + 1, 2)]
ZERNIKE = "%2B".join(f"{waves}*zernike({n},{m},r/1102,theta)" for n, m, waves in TERMS)


def radial_polynomial(n: int, m: int, rho: Any) -> Any:
    total = 0.0
    for k in range((n - m) // 2 + 1):
        divisor = factorial(k) * factorial((n + m) // 2 - k) * factorial((n - m) // 2 - k)
        total = total * (rho * rho) + (-1) ** k * factorial(n - k) / divisor
    for _ in range(m):
        total = total * rho
    return total


def phase(xp: Any, x: Any, y: Any) -> Any:
    rho, angle = xp.sqrt(x * x + y * y) / 1102, xp.arctan2(y, x)
    turns = {m: xp.cos(m * angle) if m > 0 else xp.sin(-m * angle) for m in range(-4, 5) if m}
    total = sum(
        waves * radial_polynomial(n, abs(m), rho) * turns.get(m, 1) for n, m, waves in TERMS
    )
    return ((total - xp.floor(total)) * 255 + 0.5).astype("u1")


@functools.cache
def cell_file(count: int = 2000, side: int = 2048) -> bytes:
    """Discs round random places, each cut off where it meets another."""
    rng = np.random.default_rng(4)
    seeds = np.ones((side, side), "u1")
    seeds.flat[rng.choice(seeds.size, count, replace=False)] = 0
    distance, nearest = cv2.distanceTransformWithLabels(
        seeds, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    radii = rng.uniform(0.35, 0.55, count + 1) * side / count**0.5
    return bytes(cv2.imencode(".png", (nearest * (distance < radii[nearest])).astype("u2"))[1])


def draw_weights(xp: Any) -> Any:
    """One of OpenCV's transforms for each cell's box, and as far round it as a weight shows."""
    labels, reach = cv2.imdecode(np.frombuffer(cell_file(), "u1"), cv2.IMREAD_UNCHANGED), 24
    nearest, second = np.full((2, *labels.shape), np.inf, "f4")
    for label, sides in enumerate(ndimage.find_objects(labels), 1):
        box = tuple(slice(max(side.start - reach, 0), side.stop + reach) for side in sides)
        distance = to_zeros(np, labels[box] != label)
        np.minimum(second[box], np.maximum(nearest[box], distance), out=second[box])
        np.minimum(nearest[box], distance, out=nearest[box])
    total, background = xp.asarray(nearest + second), xp.asarray(labels == 0)
    return levels(xp, background * xp.exp(-(total**2) / 50))


@functools.cache
def flatness_file() -> bytes:
    """A light modulator's correction: a smooth surface, wrapped at 256 levels."""
    coarse = np.random.default_rng(8).random((4, 6))
    surface = cv2.resize(coarse, (1920, 1080), interpolation=cv2.INTER_CUBIC)
    return bytes(cv2.imencode(".bmp", (surface * 700 % 256).astype("u1"))[1])


def lens_turns(xp: Any, x: Any, y: Any) -> Any:
    return -(x * x + y * y) * (64 / 253200)


def draw_modulator(xp: Any) -> Any:
    flatness = cv2.imdecode(np.frombuffer(flatness_file(), "u1"), cv2.IMREAD_GRAYSCALE)
    turns = on_grid(xp, lens_turns, 1920, 1080) + xp.asarray(flatness) / 256
    return ((turns - xp.floor(turns)) * 218 + 0.5).astype("u1") % 218


CONTESTS = [
    Contest(
        "mask",
        f"{SQUARE}&f=0.5-d/256",
        lambda: {"mask": blob_file()},
        draw_mask,
        tolerance=1,
        goals={"cuda": 10, "cpu": 4},
    ),
    Contest(
        "nearest",
        f"{SQUARE}&f=r/41",
        lambda: {"points": csv(scattered(10_000))},
        draw_nearest,
        tolerance=5,
        goals={"cuda": 42, "cpu": 5},
    ),
    Contest(
        "stars",
        f"{SQUARE}&combine=sum&reach=16&f=exp(-r^2/32)/4",
        lambda: {"points": csv(scattered(10_000))},
        draw_stars,
        tolerance=1,
        goals={"cuda": 20, "cpu": 5},
    ),
    Contest(
        "islands",
        f"{SQUARE}&view=0,0,{SIDE},{SIDE}&f=0.5-d/256",
        lambda: {"shape": geojson(island_rings())},
        draw_islands,
        tolerance=3,
        goals={"cuda": 15, "cpu": 3},
    ),
    Contest(
        "coast",
        f"width={SIDE}&height={SIDE // 2}&{coast.WORLD}&f=0.5-d/256",
        lambda: {"shape": coast.file()},
        draw_coast,
        tolerance=10,
        goals={"cuda": 5, "cpu": 2},
        strays=0.008,  # the peer fills fjords that are under a pixel wide
    ),
    Contest(
        "million",
        f"{SQUARE}&f=r/40",
        lambda: {"points": million_file()},
        draw_million,
        tolerance=5,
        goals={"cuda": 8, "cpu": 2},
    ),
    Contest(
        "weights",
        "edge=centers&range=0,10&f=(d>0)*10*exp(-(r%2Bsecond)^2/50)",
        lambda: {"labels": cell_file()},
        draw_weights,
        tolerance=1,
        goals={"cuda": 15, "cpu": 3},
    ),
    Contest(
        "modulator",
        "pitch=8&wrap=tau&levels=218&f=-pi*r^2/126600%2Btau*image*255/256",
        lambda: {"image": flatness_file()},
        draw_modulator,
        tolerance=1,
        goals={"cuda": 10, "cpu": 5},
    ),
    Contest(
        "RGB",
        f"{SQUARE}&f={RGB}",
        dict,
        lambda xp: xp.stack(on_grid(xp, shading, SIDE, SIDE), axis=-1),
        tolerance=1,
        goals={"cuda": 50, "cpu": 10},
    ),
    Contest(
        "Zernike",
        f"width=1920&height=1080&wrap=1&f={ZERNIKE}",
        dict,
        lambda xp: on_grid(xp, phase, 1920, 1080),
        tolerance=1,
        goals={"cuda": 30, "cpu": 5},
        wraps=True,
    ),
]
