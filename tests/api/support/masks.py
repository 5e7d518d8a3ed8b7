"""Files of masks, and their distances by brute force."""

import io
import struct
import zlib

import numpy as np

from asking import FLOATS, array_of
from readers import PNG_SIGNATURE

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
# Each pass's first column and row, and its steps across and down.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
ADAM7 += [(0, 1, 1, 2)]


def npy(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_of_stream(
    stream, width, height, kind=GREY, depth=8, interlaced=False, chunks=b"", chunk_bytes=999
):
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced)
    starts = range(0, len(stream), chunk_bytes)
    data = b"".join(chunk(b"IDAT", stream[i : i + chunk_bytes]) for i in starts)
    return PNG_SIGNATURE + chunk(b"IHDR", header) + chunks + data + chunk(b"IEND", b"")


def filtered_rows(samples, depth):
    """The rows take PNG's five filters in turn."""
    height, _, channels = samples.shape
    bits = np.unpackbits(samples.astype(">u2")[..., None].copy().view("u1"), axis=-1)
    rows = np.packbits(bits[..., 16 - depth :].reshape(height, -1), axis=-1).astype(int)
    back = max(1, channels * depth // 8)
    padded = np.pad(rows, [(1, 0), (back, 0)])
    left, up, corner = padded[1:, :-back], padded[:-1, back:], padded[:-1, :-back]
    neighbours = np.stack([left, up, corner])
    paeth = np.choose(abs(left + up - corner - neighbours).argmin(axis=0), neighbours)
    filters = (np.arange(height)[:, None] + 4) % 5
    predicted = np.choose(filters, [0, left, up, (left + up) // 2, paeth])
    return np.hstack([filters, rows - predicted]).astype("u1").tobytes()


def png(samples, kind=GREY, depth=8, interlaced=False, chunks=b""):
    samples = np.atleast_3d(samples)
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    stream = zlib.compress(b"".join(filtered_rows(p, depth) for p in passes if p.size))
    height, width, _ = samples.shape
    return png_of_stream(stream, width, height, kind, depth, interlaced, chunks)


def patches(rng, shape, high):
    """Random integers below `high`, in patches of one value with a few stray pixels."""
    height, width, *channels = shape
    coarse = rng.integers(high, size=(height // 7 + 1, width // 45 + 1, *channels))
    levels = coarse.repeat(7, 0).repeat(45, 1)[:height, :width]
    return np.where(rng.random(shape) < 0.02, rng.integers(high, size=shape), levels)


def send(daemon, file, **parameters):
    return daemon.render(multipart={"mask": file, **FLOATS, **parameters})


def field(daemon, file, **parameters):
    return array_of(send(daemon, file, **parameters))


def inside_of(daemon, file, **parameters):
    return field(daemon, file, **parameters) < 0


def refusal(daemon, file, *words, **parameters):
    problem = send(daemon, file, **parameters).problem(400, "bad_mask")
    assert problem["parameter"] == "mask"
    assert [word for word in words if word not in problem["detail"]] == [], problem


def signed_distance(inside, xs, ys, drawn, pitch=(1, 1), closed=False, centres=False):
    """To the nearest pixel of the other kind, from places that count from the mask's corner, when
    the mask is drawn `drawn` pixels wide and high."""
    size = np.divide(drawn, inside.shape[::-1])
    frame = 1 + int(max(0, -xs.min(), -ys.min(), xs.max() - drawn[0], ys.max() - drawn[1]))
    frame = (frame if centres else 1) * closed
    inside = np.pad(inside, frame)
    squares, own = [], []
    for axis, places in enumerate([xs, ys]):
        count = inside.shape[1 - axis]
        gaps = abs(places[:, None] - (np.arange(count) - frame + 0.5) * size[axis])
        own.append(gaps.argmin(axis=1))
        squares.append(
            (np.maximum(gaps - (0 if centres else size[axis] / 2), 0) * pitch[axis]) ** 2
        )

    def distance_to(pixels):
        in_columns = np.where(pixels, squares[1][:, :, None], np.inf).min(axis=1)
        return np.sqrt((in_columns[:, None, :] + squares[0]).min(axis=2))

    is_inside = inside[np.ix_(own[1], own[0])]
    return np.where(is_inside, -distance_to(~inside), distance_to(inside))
