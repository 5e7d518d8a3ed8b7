"""What is timed: each workload as a request, and as the array code that a user would write."""

from dataclasses import dataclass
from math import pi
from typing import Any, Callable
from urllib.parse import quote

# A module like numpy, x, y and the width, to the pixels' places between the lowest and the highest
# level. Colour has an axis more.
Field = Callable[[Any, Any, Any, int], Any]


@dataclass(frozen=True)
class Workload:
    name: str
    parameters: str
    field: Field
    cuda: str = ""  # the field as a C expression, for a kernel that does all in one
    size: tuple[int, int] | None = None  # where the job has a size of its own
    centre: Callable[[int, int], tuple[float, float]] = lambda w, h: (w // 2, h // 2)
    top: int = 255  # the level at 1
    wraps: bool = False  # the top level is level 0
    tolerance: float = 0.5  # in levels
    suffix: str = ".png"

    def shape(self, width: int) -> tuple[int, int]:
        return self.size or (width, width)

    def query(self, width: int) -> str:
        return "width={}&height={}&".format(*self.shape(width)) + self.parameters

    def places(self, xp: Any, width: int, row_step: int = 1) -> Any:
        w, h = self.shape(width)
        x, y = self.centre(w, h)
        columns, rows = xp.arange(w, dtype=float) - x, xp.arange(0, h, row_step, dtype=float) - y
        return self.field(xp, columns[None, :], rows[:, None], w)

    def levels(self, xp: Any, width: int) -> Any:
        levels = (self.places(xp, width) * self.top + 0.5).astype("u2" if self.top > 255 else "u1")
        return levels % self.top if self.wraps else levels


def radius(xp: Any, x: Any, y: Any) -> Any:
    return xp.sqrt(x * x + y * y)


def airy(xp: Any, x: Any, y: Any, _: int) -> Any:
    from scipy.special import j1

    v = radius(xp, x, y) / 40
    return (2 * j1(v) / v) ** 2


def lens_phase(xp: Any, x: Any, y: Any, _: int) -> Any:
    turns = -pi * ((8 * x) ** 2 + (8 * y) ** 2) / (0.633 * 200000) / (2 * pi)
    return turns - xp.floor(turns)


FALL_OFF = [(r, round(1 / (1 + (r / 5000) ** 2) ** 2, 5)) for r in range(0, 3701, 100)]


def flat_field(xp: Any, x: Any, y: Any, _: int) -> Any:
    radii, values = (xp.array(column, dtype=float) for column in zip(*FALL_OFF))
    return xp.interp(radius(xp, x, y), radii, values)


def sprite(xp: Any, x: Any, y: Any, w: int) -> Any:
    """In OpenCV's order of channels."""
    p = xp.exp(-4 * (x * x + y * y) / (w / 2) ** 2)
    glow = xp.maximum(2 * p - 1, 0)
    green = 0x88 / 255 + glow * (1 - 0x88 / 255)
    return xp.stack([glow, green, xp.ones_like(p), xp.minimum(2 * p, 1)], axis=-1)


THE_FOUR = [
    Workload(
        "gauss",
        "f=exp(-(r/(0.4*half))^2)",
        lambda xp, x, y, w: xp.exp(-((radius(xp, x, y) / (0.2 * w)) ** 2)),
        "exp(-(r / (0.2 * w)) * (r / (0.2 * w)))",
    ),
    Workload(
        "rings",
        "f=0.5+0.5*cos(r/4)",
        lambda xp, x, y, w: 0.5 + 0.5 * xp.cos(radius(xp, x, y) / 4),
        "0.5 + 0.5 * cos(r / 4)",
    ),
    Workload(
        "zone",
        "f=0.5+0.5*cos(pi*r^2/w)",
        lambda xp, x, y, w: 0.5 + 0.5 * xp.cos(pi * (x * x + y * y) / w),
        "0.5 + 0.5 * cospi((x * x + y * y) / w)",
    ),
    Workload("disc", "f=r<0.8*half", lambda xp, x, y, w: radius(xp, x, y) < 0.4 * w, "r < 0.4 * w"),
]

THE_SIX = THE_FOUR + [
    Workload(
        "spiral",
        "f=0.5+0.5*cos(r/4+3*theta)",
        lambda xp, x, y, w: 0.5 + 0.5 * xp.cos(radius(xp, x, y) / 4 + 3 * xp.arctan2(y, x)),
        "0.5 + 0.5 * cos(r / 4 + 3 * atan2(y, x))",
    ),
    Workload(
        "airy",
        "f=jinc(r/40)^2&center=0.3*w+0.25,0.6*h",
        airy,
        "pow(2 * j1(r / 40) / (r / 40), 2)",
        centre=lambda w, h: (0.3 * w + 0.25, 0.6 * h),
    ),
]

LENS = "pitch=8&wrap=2*pi&levels=210&f=-pi*r^2/(0.633*200000)"
TABLE = quote("".join(f"{r},{value}\n" for r, value in FALL_OFF))

JOBS = [
    Workload("phase mask", LENS, lens_phase, size=(1920, 1080), top=210, wraps=True),
    Workload(
        "phase mask, BMP",
        LENS + "&format=bmp",
        lens_phase,
        size=(1920, 1080),
        top=210,
        wraps=True,
        suffix=".bmp",
    ),
    Workload("flat field", f"depth=16&table={TABLE}", flat_field, size=(6000, 4000), top=65535),
    Workload("sprite", "colors=transparent,ff8800,white&f=exp(-4*u^2)", sprite, size=(2048, 2048)),
]
