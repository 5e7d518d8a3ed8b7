"""Ordinary requests that are one parameter away from the plain workloads.

Each kind has a first request, and cousins of it with other sizes, colours and radii.
"""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from scipy.special import jv

from workloads import Field, Workload, radius

SQUARE = (4096, 4096)
Size = tuple[int, int]


def picture(size: Size, f: str, field: Field) -> Workload:
    return Workload("", f"f={f}", field, size=size)


def plus(workload: Workload, parameters: str, **changes: Any) -> Workload:
    return replace(workload, parameters=f"{workload.parameters}&{parameters}", **changes)


def gauss(size: Size, scale: float) -> Workload:
    return picture(
        size, f"exp(-(r/{scale})^2)", lambda xp, x, y, _: xp.exp(-(x * x + y * y) / scale**2)
    )


def rings(size: Size, step: float) -> Workload:
    return picture(
        size,
        f"0.5+0.5*cos(r/{step})",
        lambda xp, x, y, _: 0.5 + 0.5 * xp.cos(radius(xp, x, y) / step),
    )


def ramp(size: Size) -> Workload:
    corner = np.hypot(*size) / 2
    return picture(size, "r/corner", lambda xp, x, y, _: radius(xp, x, y) / corner)


def grating(size: Size, across: float, down: float) -> Workload:
    return picture(
        size,
        f"0.5+0.5*cos(x*{across}+y*{down})",
        lambda xp, x, y, _: 0.5 + 0.5 * xp.cos(x * across + y * down),
    )


def beam(size: Size, order: int, step: float) -> Workload:
    def field(xp: Any, x: Any, y: Any, _: int) -> Any:
        return (2 * jv(order, radius(xp, x, y) / step) * xp.cos(order * xp.arctan2(y, x))) ** 2

    return picture(size, f"(2*jn({order},r/{step})*cos({order}*theta))^2", field)


def glow(width: int, power: int) -> Workload:
    def field(xp: Any, x: Any, y: Any, w: int) -> Any:
        u = xp.minimum(radius(xp, x, y) / (w / 2), 1)
        return (1 - u * u * (3 - 2 * u)) ** power

    return picture((width, width), f"(1-smoothstep(0,1,u))^{power}", field)


def averaged(workload: Workload, samples: int) -> Workload:
    """The mean over a grid in each pixel."""
    grid = (np.arange(samples) + 0.5) / samples - 0.5

    def field(xp: Any, x: Any, y: Any, w: int) -> Any:
        return sum(workload.field(xp, x + i, y + k, w) for i in grid for k in grid) / samples**2

    return plus(workload, f"samples={samples}", field=field)


def disc(width: int, edge: float, samples: int) -> Workload:
    hard = picture((width, width), f"r<{edge}", lambda _, x, y, w: x * x + y * y < edge**2)
    return averaged(hard, samples)


def psf(width: int, scale: float, samples: int) -> Workload:
    def profile(xp: Any, x: Any, y: Any, _: int) -> Any:
        return (1 + (x * x + y * y) / scale**2) ** -2.5

    moffat = averaged(picture((width, width), f"(1+(r/{scale})^2)^-2.5", profile), samples)

    def field(*arguments: Any) -> Any:
        values = moffat.field(*arguments)
        return values / values.sum()

    return fits(plus(moffat, "normalize=sum", field=field))


def ripples(width: int, frames: int) -> Workload:
    def field(xp: Any, x: Any, y: Any, _: int) -> Any:
        return xp.cos(radius(xp, x, y) / 3 - xp.arange(frames)[:, None, None] / 50)

    moving = picture((width, width), "cos(r/3-frame/50)", field)
    return plus(moving, f"frames={frames}&format=npy", suffix=".npy")


def stops_of(colours: str) -> Any:
    """From 0 to 255, in OpenCV's order of channels. Its maps are rounded to whole levels."""
    if "," not in colours:
        colour_map = getattr(cv2, f"COLORMAP_{colours.upper()}")
        return cv2.applyColorMap(np.arange(256, dtype="u1")[:, None], colour_map)[:, 0]
    first, last = colours.split(",")
    end = list(bytes.fromhex(last)[::-1])
    return (
        [end + [0], end + [255]] if first == "transparent" else [[*bytes.fromhex(first)[::-1]], end]
    )


def coloured(workload: Workload, colours: str) -> Workload:
    channels = np.transpose(stops_of(colours)) / 255
    places = np.linspace(0, 1, channels.shape[1])

    def field(xp: Any, *arguments: Any) -> Any:
        p = workload.field(xp, *arguments)
        return xp.stack([xp.interp(p, places, channel) for channel in channels], axis=-1)

    return plus(workload, f"colors={colours}", field=field, tolerance=0.5 if "," in colours else 1)


def deep(workload: Workload) -> Workload:
    return plus(workload, "depth=16", top=65535)


def dithered(workload: Workload) -> Workload:
    return plus(workload, "dither=1", tolerance=1)


def jpeg(workload: Workload) -> Workload:
    return plus(workload, "format=jpeg", suffix=".jpeg")


def fits(workload: Workload) -> Workload:
    return plus(workload, "format=fits", suffix=".fits")


GAUSSES = [gauss(SQUARE, 800), gauss((3000, 2000), 1100), gauss((2500, 2500), 350)]
COLOURED_RINGS = [
    coloured(rings(SQUARE, 9), "viridis"),
    coloured(rings((3000, 2000), 20), "magma"),
    coloured(rings((2500, 2500), 5), "ff0000,0000ff"),
]

PNGS = {
    "gauss": GAUSSES,
    "gauss, 16 bits": [*map(deep, GAUSSES)],
    "gauss, false colour": [*map(coloured, GAUSSES, ["viridis", "magma", "000080,ffd700"])],
    "gauss, dithered": [*map(dithered, GAUSSES)],
    "coloured rings": COLOURED_RINGS,
    "backdrop": [
        dithered(coloured(ramp((3840, 2160)), "26282b,16171a")),
        dithered(coloured(ramp((1920, 1080)), "203050,080810")),
        dithered(coloured(ramp((2560, 1440)), "fafafa,e0e0e8")),
    ],
    "sprite": [
        coloured(glow(2048, 2), "transparent,ffcc88"),
        coloured(glow(512, 1), "transparent,ffffff"),
        coloured(glow(3000, 3), "transparent,3080ff"),
    ],
    "smooth disc": [
        disc(4096, 1500.3, 8),
        disc(2048, 700.7, 4),
        coloured(disc(1024, 400.2, 8), "transparent,ff0000"),
    ],
    "tall": [
        rings((16, 65535), 4),
        rings((40, 30000), 7),
        coloured(rings((8, 50000), 3), "viridis"),
    ],
    "wide": [
        rings((65535, 16), 4),
        rings((30000, 40), 7),
        coloured(rings((50000, 8), 3), "viridis"),
    ],
}
JPEGS = {"JPEG, grey": [*map(jpeg, GAUSSES)], "JPEG, colour": [*map(jpeg, COLOURED_RINGS)]}
SMALL_JOBS = {
    "PSF": [psf(51, 3, 16), psf(31, 2, 16), psf(101, 6, 8)],
    "frames": [ripples(64, 1000), ripples(100, 400), ripples(80, 600)],
}
# These take paths of their own through the back ends. They count towards no mean.
OTHERS = {
    "upright stripes": [
        grating((1920, 1080), 0.32, 0),
        grating((4096, 1000), 0.07, 0),
        coloured(grating((2048, 2048), 0.011, 0), "magma"),
    ],
    "tilted grating": [
        grating((1920, 1080), 0.191, 0.059),
        grating((1272, 1024), 0.083, 0.412),
        coloured(grating((1920, 1080), 0.191, 0.059), "viridis"),
    ],
    "Bessel beam": [beam((2048, 2048), 2, 9), beam((1920, 1080), 3, 5), beam((1024, 1024), 8, 4)],
    "beam, supersampled": [
        averaged(beam((512, 512), 5, 4), 8),
        averaged(beam((256, 256), 2, 3), 16),
        averaged(beam((1024, 768), 3, 5), 3),
    ],
    "star, as FITS": [
        fits(gauss((2048, 2048), 3)),
        fits(gauss((1500, 1000), 8)),
        fits(gauss((512, 512), 1.5)),
    ],
}

WIDE_SET = PNGS | JPEGS | SMALL_JOBS | OTHERS
