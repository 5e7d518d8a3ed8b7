"""Uploads that take long to read or much memory, some of them from very few bytes."""

import io
import json
from typing import Any, Callable

import cv2
import numpy as np

from hard_layouts import coastline
from source_set import csv, png, scattered

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1000 1000">{}</svg>'


def npy(array: Any) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def scribble(corners: int) -> str:
    """Path data that crosses itself about corners^2 / 9 times."""
    places = np.random.default_rng(7).integers(0, 1000, 2 * corners)
    return "M" + " ".join(map(str, places))


def stroked(data: str) -> bytes:
    style = 'fill="none" stroke="#000" stroke-linejoin="round"'
    return SVG.format(f'<path {style} d="{data}"/>').encode()


def multiplied_circles(levels: int) -> bytes:
    """Each level doubles those of the one before."""
    groups = '<circle id="g0" cx="9" cy="9" r="8"/>' + "".join(
        f'<g id="g{n + 1}"><use href="#g{n}"/>'
        f'<use href="#g{n}" {"xy"[n % 2]}="{7 << n // 2}"/></g>'
        for n in range(levels)
    )
    return SVG.format(f'<defs>{groups}</defs><use href="#g{levels}"/>').encode()


def noise(side: int) -> Any:
    return np.random.default_rng(6).random((side, side), "f4")


# The parameter, and what makes its value.
COSTLY_UPLOADS: dict[str, tuple[str, Callable[[], bytes]]] = {
    "a million points": ("points", lambda: csv(scattered(10**6))),
    "a million points as JSON": (
        "points",
        lambda: json.dumps(scattered(10**6).tolist()).encode(),
    ),
    "a million points in one place": ("points", lambda: 10**6 * b"1,1\n"),
    "a mask of noise": ("mask", lambda: png(noise(4096) < 0.5)),
    "a mask as npy, by columns": ("mask", lambda: npy(noise(2800).T)),
    "a blank mask of 16384x16384": ("mask", lambda: png(np.zeros((16384, 16384), bool))),
    "a mask of 16-bit colour": (
        "mask",
        lambda: bytes(cv2.imencode(".png", np.zeros((4096, 4096, 3), "u2"))[1]),
    ),
    "a coastline": ("shape", lambda: coastline(500_000).upload["shape"]),
    "a scribble": ("shape", lambda: scribble(2000).encode()),
    "a stroked scribble": ("shape", lambda: stroked(scribble(800))),
    "circles that `use` multiplies": ("shape", lambda: multiplied_circles(13)),
    "empty groups": ("shape", lambda: SVG.format(10**6 * "<g/>" + '<circle r="9"/>').encode()),
}
