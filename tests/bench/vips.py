"""Just enough of libvips to run a workload's field in it. Debian packages no pyvips."""

from __future__ import annotations

import ctypes
import math
from ctypes import byref, c_double, c_size_t, c_void_p
from typing import Any

from workloads import Workload

COS, EXP = 1, 8  # VipsOperationMath
UCHAR, DOUBLE = 0, 8  # VipsBandFormat
FILTER_UP = 0x20


class Vips:
    """Stands in for numpy. Raises OSError where libvips is not installed."""

    def __init__(self) -> None:
        self.lib = ctypes.CDLL("libvips.so.42")
        self.lib.vips_init(b"bench")
        self.lib.vips_cache_set_max(0)
        self.made: list[c_void_p] = []

    def call(self, name: str, inputs: list[Picture], *arguments: Any) -> Picture:
        out = c_void_p()
        handles = [picture.handle for picture in inputs]
        if getattr(self.lib, f"vips_{name}")(*handles, byref(out), *arguments, None):
            raise RuntimeError(f"vips_{name} failed")
        self.made.append(out)
        return Picture(self, out)

    def sqrt(self, v: Picture) -> Picture:
        return self.call("pow_const1", [v], c_double(0.5))

    def exp(self, v: Picture) -> Picture:
        return self.call("math", [v], EXP)

    def cos(self, v: Picture) -> Picture:
        return self.call("math", [v * math.degrees(1)], COS)

    def arctan2(self, y: Picture, x: Picture) -> Picture:
        return self.call("atan2", [y, x]) * math.radians(1)

    def png(self, workload: Workload, width: int) -> bytes:
        """At compression 1 with the Up filter, which is much faster than its default."""
        places = self.call("cast", [self.call("xyz", [], width, width)], DOUBLE)
        centre = workload.centre(width, width)
        x, y = (self.call("extract_band", [places], i) + -centre[i] for i in range(2))
        levels = self.call("cast", [workload.field(self, x, y, width).linear(255, 0.5)], UCHAR)

        data, size = c_void_p(), c_size_t()
        options = (b"compression", 1, b"filter", FILTER_UP, None)
        if self.lib.vips_pngsave_buffer(levels.handle, byref(data), byref(size), *options):
            raise RuntimeError("vips_pngsave_buffer failed")
        file = ctypes.string_at(data, size.value)
        self.lib.g_free(data)
        while self.made:
            self.lib.g_object_unref(self.made.pop())
        return file


class Picture:
    def __init__(self, vips: Vips, handle: c_void_p) -> None:
        self.vips, self.handle = vips, handle

    def linear(self, scale: float, offset: float) -> Picture:
        return self.vips.call("linear1", [self], c_double(scale), c_double(offset))

    def __add__(self, other: Picture | float) -> Picture:
        if isinstance(other, Picture):
            return self.vips.call("add", [self, other])
        return self.linear(1, other)

    def __mul__(self, other: Picture | float) -> Picture:
        if isinstance(other, Picture):
            return self.vips.call("multiply", [self, other])
        return self.linear(other, 0)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: float) -> Picture:
        return self.linear(1 / divisor, 0)

    def __neg__(self) -> Picture:
        return self.linear(-1, 0)

    def __pow__(self, exponent: int) -> Picture:
        return self if exponent == 1 else self * self ** (exponent - 1)

    def __lt__(self, limit: float) -> Picture:
        return self.vips.call("less_const1", [self], c_double(limit)) / 255
