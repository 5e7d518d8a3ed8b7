"""Ordinary requests that are one parameter away from the plain workloads."""

from typing import Any, Callable

import cv2
import numpy as np

from workloads import Field, Workload, radius


def gauss(xp: Any, x: Any, y: Any, _: int) -> Any:
    return xp.exp(-((radius(xp, x, y) / 800) ** 2))


def rings(step: float) -> Field:
    return lambda xp, x, y, _: 0.5 + 0.5 * xp.cos(radius(xp, x, y) / step)


def coloured(field: Field, stops: Any) -> Field:
    """Evenly spaced stops of 0 to 255, in OpenCV's order of channels."""
    places = np.linspace(0, 1, len(stops))

    def colours(xp: Any, x: Any, y: Any, w: int) -> Any:
        p = field(xp, x, y, w)
        return xp.stack([xp.interp(p, places, each / 255) for each in np.transpose(stops)], axis=-1)

    return colours


def backdrop(xp: Any, x: Any, y: Any, _: int) -> Any:
    return radius(xp, x, y) / radius(xp, 1920, 1080)


def glow(xp: Any, x: Any, y: Any, w: int) -> Any:
    u = xp.minimum(radius(xp, x, y) / (w / 2), 1)
    return (1 - u * u * (3 - 2 * u)) ** 2


def averaged(samples: int, value: Callable[[Any], Any]) -> Field:
    """The mean over a grid in each pixel of a function of the radius's square."""
    grid = (np.arange(samples) + 0.5) / samples - 0.5
    return lambda xp, x, y, _: (
        sum(value((x + i) ** 2 + (y + k) ** 2) for i in grid for k in grid) / samples**2
    )


def psf(xp: Any, x: Any, y: Any, w: int) -> Any:
    values = averaged(16, lambda square: (1 + square / 9) ** -2.5)(xp, x, y, w)
    return values / values.sum()


# OpenCV's copy is rounded to whole levels.
VIRIDIS = cv2.applyColorMap(np.arange(256, dtype="u1"), cv2.COLORMAP_VIRIDIS)[:, 0]
GAUSS = "f=exp(-(r/800)^2)"
RINGS = "f=0.5+0.5*cos(r/4)"
COLOURED_RINGS = "f=0.5+0.5*cos(r/9)&colors=viridis"

PNGS = [
    Workload("gauss", GAUSS, gauss),
    Workload("gauss, 16 bits", GAUSS + "&depth=16", gauss, top=65535),
    Workload(
        "gauss, false colour", GAUSS + "&colors=viridis", coloured(gauss, VIRIDIS), tolerance=1
    ),
    Workload("gauss, dithered", GAUSS + "&dither=1", gauss, tolerance=1),
    Workload("coloured rings", COLOURED_RINGS, coloured(rings(9), VIRIDIS), tolerance=1),
    Workload(
        "backdrop",
        "f=r/corner&colors=26282b,16171a&dither=1",
        coloured(backdrop, [(0x2B, 0x28, 0x26), (0x1A, 0x17, 0x16)]),
        size=(3840, 2160),
        tolerance=1,
    ),
    Workload(
        "sprite",
        "f=(1-smoothstep(0,1,u))^2&colors=transparent,ffcc88",
        coloured(glow, [(0x88, 0xCC, 0xFF, 0), (0x88, 0xCC, 0xFF, 255)]),
        size=(2048, 2048),
    ),
    Workload(
        "smooth disc", "f=r<1500.3&samples=8", averaged(8, lambda square: square < 1500.3**2)
    ),
    Workload("tall", RINGS, rings(4), size=(16, 65535)),
    Workload("wide", RINGS, rings(4), size=(65535, 16)),
]

JPEGS = [
    Workload("JPEG, grey", GAUSS + "&format=jpeg", gauss, suffix=".jpeg"),
    Workload(
        "JPEG, colour", COLOURED_RINGS + "&format=jpeg", coloured(rings(9), VIRIDIS), suffix=".jpeg"
    ),
]

PSF = Workload(
    "PSF",
    "samples=16&normalize=sum&format=fits&f=(1+(r/3)^2)^-2.5",
    psf,
    size=(51, 51),
    suffix=".fits",
)

WIDE_SET = PNGS + JPEGS + [PSF]
