"""Jobs from optics: a formula for each colour, and a phase mask of Zernike terms."""

from math import comb
from typing import Any

from workloads import Workload, radius


def colour_shading(xp: Any, x: Any, y: Any, _: int) -> Any:
    """In OpenCV's order of channels, as is the next."""
    r = radius(xp, x, y)
    red, green, blue = 1 / (1 + (r / 3000) ** 2) ** 2, xp.exp(-((r / 2500) ** 2)), xp.cos(r / 2400)
    return xp.stack([blue, green, red], axis=-1)


def colour_fringes(xp: Any, x: Any, y: Any, _: int) -> Any:
    r = radius(xp, x, y)
    return xp.stack([0.5 + 0.5 * xp.cos(r / step) for step in (9, 11, 13)], axis=-1)


# The weight in waves, n and m of the first 15 terms after the piston.
INDICES = [(n, m) for n in range(1, 6) for m in range(-n, n + 1, 2)][:15]
TERMS = [(round((-1) ** i * 3 / (i + 2), 2), n, m) for i, (n, m) in enumerate(INDICES)]


def zernike(xp: Any, n: int, m: int, rho: Any, theta: Any) -> Any:
    degree, square, radial = (n - abs(m)) // 2, rho * rho, 0
    for k in range(degree + 1):
        factor = (-1) ** k * comb(n - k, k) * comb(n - 2 * k, degree - k)
        radial = factor if k == 0 else radial * square + factor
    if m == 0:
        return radial
    return radial * rho ** abs(m) * (xp.sin(-m * theta) if m < 0 else xp.cos(m * theta))


def aberrated_phase(xp: Any, x: Any, y: Any, _: int) -> Any:
    rho, theta = radius(xp, x, y) / 540, xp.arctan2(y, x)
    waves = sum(weight * zernike(xp, n, m, rho, theta) for weight, n, m in TERMS)
    return waves - xp.floor(waves)


COLOURS = [
    Workload(
        "colour shading",
        "f=rgb(1/(1+(r/3000)^2)^2,exp(-(r/2500)^2),cos(r/2400))",
        colour_shading,
    ),
    Workload(
        "colour fringes",
        "f=rgb(0.5+0.5*cos(r/13),0.5+0.5*cos(r/11),0.5+0.5*cos(r/9))",
        colour_fringes,
    ),
]

ZERNIKE_MASK = Workload(
    "Zernike mask",
    "wrap=1&levels=210&f="
    + "".join(f"{weight:+}*zernike({n},{m},u,theta)" for weight, n, m in TERMS)[1:],
    aberrated_phase,
    size=(1920, 1080),
    top=210,
    wraps=True,
)

OPTICS = COLOURS + [ZERNIKE_MASK]
