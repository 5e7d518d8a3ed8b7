"""Decodes the program's files with other people's decoders."""

import io
import struct
import zlib

import cv2
import numpy as np
import tifffile
from PIL import Image

FLOAT_FORMATS = ("npy", "tiff", "tif", "fits")
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
FITS_RECORD = 2880


def png_chunks(body):
    """Each chunk's type and data, once its CRC has been checked."""
    assert body.startswith(PNG_SIGNATURE)
    chunks, at = [], len(PNG_SIGNATURE)
    while at < len(body):
        (length,) = struct.unpack_from(">I", body, at)
        chunk = body[at + 4 : at + 8 + length]
        assert struct.unpack_from(">I", body, at + 8 + length) == (zlib.crc32(chunk),)
        chunks.append((chunk[:4].decode(), chunk[4:]))
        at += length + 12
    assert (chunks[0][0], chunks[-1]) == ("IHDR", ("IEND", b""))
    return chunks


def png_streams(body):
    """The header, and the zlib stream of each frame."""
    chunks = png_chunks(body)
    frames = [[]]
    for kind, data in chunks:
        if kind == "fcTL" and frames[-1]:
            frames.append([])
        elif kind in ("IDAT", "fdAT"):
            frames[-1].append(data if kind == "IDAT" else data[4:])
    return chunks[0][1], [b"".join(parts) for parts in frames]


def with_opencv(body):
    """libpng's reading, which keeps all 16 bits of colour, in the order RGBA."""
    pixels = cv2.imdecode(np.frombuffer(body, np.uint8), cv2.IMREAD_UNCHANGED)
    assert pixels is not None
    return pixels if pixels.ndim == 2 else pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]


def with_pillow(body):
    return np.asarray(Image.open(io.BytesIO(body)))


def png_frames(body):
    """OpenCV reads only an APNG's first frame, so each is made a PNG of its own."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header, streams = png_streams(body)
    start, end = PNG_SIGNATURE + chunk(b"IHDR", header), chunk(b"IEND", b"")
    return np.stack([with_opencv(start + chunk(b"IDAT", stream) + end) for stream in streams])


def fits_array(body):
    """For hosts without astropy, which has tests of its own."""
    cards = [body[at : at + 80].decode() for at in range(0, FITS_RECORD, 80)]
    header = {card[:8].strip(): card[10:30] for card in cards}
    shape = [int(header[f"NAXIS{axis}"]) for axis in range(int(header["NAXIS"]), 0, -1)]
    kind = f">f{-int(header['BITPIX']) // 8}"
    return np.frombuffer(body, kind, np.prod(shape), FITS_RECORD).reshape(shape)


def decode(body, file_format="png", frames=False):
    """An array with the axes frame (if asked for), row, column and channel (if in colour)."""
    if file_format == "png":
        return png_frames(body) if frames else with_opencv(body)
    if file_format == "npy":
        return np.load(io.BytesIO(body))
    if file_format in ("tiff", "tif"):
        return tifffile.imread(io.BytesIO(body))
    return fits_array(body) if file_format == "fits" else with_pillow(body)
