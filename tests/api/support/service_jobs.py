"""Jobs for the tests of the service, whose pixels are easy to check."""

import io

import numpy as np
from PIL import Image

SMALL = "width=33&f=r<10"

# Costs enough to count as big, and yet is quickly done.
BIG_WIDTH = 201
BIG = f"width={BIG_WIDTH}&samples=16&f=cos(r)>-2"
HOLD_BIG = f"hold-{BIG_WIDTH}"

# 16 MB, which is more than the buffers of a socket hold.
BULKY = "width=2000&format=npy&f=x"


def pixels_of(file):
    if file.startswith(b"\x93NUMPY"):
        return np.load(io.BytesIO(file))
    return np.asarray(Image.open(io.BytesIO(file)))


def disc(width, radius):
    y, x = np.mgrid[:width, :width] - width // 2
    return np.where(x * x + y * y < radius * radius, 255, 0)


def check_small(file):
    assert np.array_equal(pixels_of(file), disc(33, 10))


def check_big(file):
    assert np.array_equal(pixels_of(file), np.full((BIG_WIDTH, BIG_WIDTH), 255))


def check_bulky(file):
    assert np.array_equal(pixels_of(file), np.tile(np.arange(2000) - 1000, (2000, 1)))


def submit(daemon, query, **headers):
    """Sends a request, and leaves its reply to be read later."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return daemon.connect().send("GET", f"/v1/render?{query}", None, headers)


def long_table(rows):
    """A table of the value 1, as a big body."""
    return "".join(f"{radius},1\n" for radius in range(rows)).encode()
