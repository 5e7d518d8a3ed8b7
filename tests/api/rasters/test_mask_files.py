"""Which pixels of a PNG or npy file are inside, and the files that are refused."""

import io
import pickle
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from masks import GREY, GREY_ALPHA, PALETTE, RGB, RGBA
from masks import chunk, filtered_rows, inside_of, npy, patches, png, png_of_stream, refusal, send

CHANNELS = {GREY: 1, PALETTE: 1, GREY_ALPHA: 2, RGB: 3, RGBA: 4}
PNG_KINDS = [(kind, depth) for kind in (GREY, PALETTE) for depth in (1, 2, 4, 8)]
PNG_KINDS += [(GREY, 16)] + [(kind, depth) for kind in (RGB, GREY_ALPHA, RGBA) for depth in (8, 16)]
NPY_TYPES = ["?", "u1", "i1"] + [o + k + s for o in "<>" for k in "uif" for s in "248"]


@pytest.fixture
def inside(cpu_daemon):
    return lambda file, **parameters: inside_of(cpu_daemon, file, **parameters).tolist()


def grey_of(colours):
    return colours[..., :3] @ [299, 587, 114] / 1000


def random_png(rng, shape, kind, depth, interlaced, transparent):
    """A file, its grey and alpha levels, and their full scale."""
    samples = patches(rng, (*shape, CHANNELS[kind]), 2**depth)
    full, chunks, alpha = 2**depth - 1, chunk(b"gAMA", struct.pack(">I", 10000)), None
    grey = grey_of(samples) if kind in (RGB, RGBA) else samples[..., 0]
    if kind == PALETTE:
        palette, full = rng.integers(256, size=(2**depth, 4)), 255
        palette[0, 3], palette[-1, 3] = 0, 255
        chunks += chunk(b"PLTE", palette[:, :3].astype("u1").tobytes())
        if transparent:
            chunks += chunk(b"tRNS", palette[:-1, 3].astype("u1").tobytes())
            alpha = palette[grey, 3]
        grey = grey_of(palette)[grey]
    elif kind in (GREY_ALPHA, RGBA):
        samples[0, 0, -1] = 0 if transparent else 1
        alpha = samples[..., -1]
    elif transparent:
        chunks += chunk(b"tRNS", samples[-1, -1].astype(">u2").tobytes())
        alpha = full * (samples != samples[-1, -1]).any(axis=2)
    return png(samples, kind, depth, interlaced, chunks), grey, alpha, full


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize("kind, depth", PNG_KINDS)
def test_every_kind_of_png_is_read_in_its_own_levels(inside, kind, depth, interlaced):
    rng = np.random.default_rng([kind, depth])
    for shape, transparent in [((70, 141), False), ((33, 203), True), ((2, 1), False)]:
        file, grey, alpha, full = random_png(rng, shape, kind, depth, interlaced, transparent)
        assert Image.open(io.BytesIO(file)).convert("RGBA").size == shape[::-1]
        level = np.sort(grey, axis=None)[grey.size // 3]
        assert inside(file, channel="grey", threshold=level) == (grey > level).tolist()
        if alpha is not None:
            assert inside(file, channel="alpha", threshold=0) == (alpha > 0).tolist()
        is_alpha = alpha is not None and (alpha.min() == 0 or (alpha < full / 2).mean() > 0.01)
        levels = alpha if is_alpha else grey
        assert inside(file, threshold=full / 2) == (levels > full / 2).tolist()
        if len(np.unique(levels)) == 2:
            assert inside(file) == (levels > levels.min()).tolist()


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGB", "RGBA"])
def test_what_pillow_saves_is_read(inside, mode):
    y, x = np.ogrid[:90, :400]
    expected = np.hypot(x % 170 - 80, y - 40) < 45
    file = io.BytesIO()
    Image.fromarray(expected).convert("L").convert(mode).save(file, "png")
    assert inside(file.getvalue()) == expected.tolist()


@pytest.mark.parametrize("dtype", NPY_TYPES)
def test_every_type_and_order_of_npy_is_read(inside, dtype):
    dtype = np.dtype(dtype)
    array = patches(np.random.default_rng(1), (135, 50), 2 if dtype.kind == "b" else 200)
    scale = {"b": 1, "f": 1 / 90}.get(
        dtype.kind, 2 ** (8 * dtype.itemsize - 8 - (dtype.kind == "i")) + 1
    )
    array = ((array - 60 * (dtype.kind in "if")) * (1 if dtype.itemsize == 1 else scale)).astype(
        dtype
    )
    full = 256**dtype.itemsize - 1 if dtype.kind == "u" and dtype.itemsize <= 2 else 1
    level = np.sort(array, axis=None)[array.size // 5].item() + 0
    for order, version in [("C", (1, 0)), ("F", (2, 0)), ("F", (3, 0))]:
        file = npy(array.copy(order), version)
        if dtype.kind != "f" and full == 1:  # the others would lose labels
            assert inside(file) == (array > full / 2).tolist()
        assert inside(file, threshold=level) == (array > level).tolist()


@pytest.mark.parametrize(
    "row, expected",
    [
        ([3, 7, 3], [0, 1, 0]),
        ([-2, -1, -2], [0, 1, 0]),
        ([0.2, np.nan, 0.1], [1, 0, 0]),
        ([-np.inf, np.inf], [0, 1]),
        ([-np.inf, -5], [0, 1]),
        ([0, 0.5, 0.51, np.nan, 1.5, 6e-8], [0, 0, 1, 0, 1, 0]),
        ([0, 6e-8], [0, 1]),
        ([np.nan, 1], [0, 1]),
        ([np.nan, 0], [0, 0]),
        ([np.nan], [0]),
    ],
)
def test_the_higher_of_two_values_is_inside_and_nan_is_outside(inside, row, expected):
    for dtype in ("f2", "f4", "f8"):
        file = npy(np.array([row], dtype))
        assert inside(file) == [expected]
        assert inside(file, invert="true") == [[not pixel for pixel in expected]]


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_a_float_is_not_above_the_threshold_that_it_was_made_from(inside, dtype):
    assert inside(npy(np.array([[0.29, 0.3, 0.31]], dtype)), threshold=0.3) == [[0, 0, 1]]


@pytest.mark.parametrize("faint, is_alpha", [(30, False), (31, True)])
def test_alpha_is_the_channel_if_over_a_hundredth_is_faint(inside, faint, is_alpha):
    grey, alpha = np.indices((60, 50)).sum(axis=0) % 2 * 255, np.full((60, 50), 255)
    alpha[20 : 20 + faint, 7] = 127
    expected = alpha > 127 if is_alpha else grey > 0
    assert inside(png(np.dstack([grey, alpha]), GREY_ALPHA)) == expected.tolist()


@pytest.mark.parametrize("shape", [(1, 3, 5), (3, 5, 1), (1, 1, 3, 5), (1, 3, 1, 5, 1)])
def test_axes_of_length_one_are_dropped(inside, shape):
    plane = np.arange(15).reshape(3, 5) % 4 == 0
    for order in "CF":
        assert inside(npy(plane.reshape(shape).copy(order))) == plane.tolist()
    assert inside(npy(plane[:1].reshape(1, 1, 5))) == plane[:1].tolist()


def test_a_mask_of_ones_is_all_inside(inside):
    ones = np.ones((40, 3))
    for file in [png(ones), png(ones, depth=16), *(npy(ones.astype(t)) for t in NPY_TYPES)]:
        assert inside(file) == ones.tolist()


def test_alpha_is_the_channel_if_a_pixel_is_fully_transparent(inside):
    assert inside(png([[[255, 255], [0, 255], [255, 128]]], GREY_ALPHA)) == [[1, 0, 1]]
    assert inside(png([[[255, 255], [0, 255], [255, 0]]], GREY_ALPHA)) == [[1, 1, 0]]
    unused = chunk(b"PLTE", bytes([9, 9, 9, 0, 0, 0, 1, 1, 1])) + chunk(b"tRNS", b"\0")
    assert inside(png([[1, 2, 1]], PALETTE, chunks=unused)) == [[0, 1, 0]]


def test_a_choice_that_would_lose_the_mask_is_refused(cpu_daemon):
    for levels in ([0, 1, 2], [0, 127, 60], [7, 7]):
        refusal(cpu_daemon, png([levels]), "threshold")
    refusal(cpu_daemon, npy([[-1.0, -2.0, 0.0]]), "threshold")
    for file in (png([[0, 255]]), npy([[0, 1]])):
        refusal(cpu_daemon, file, "alpha", channel="alpha")


def test_bytes_that_look_like_white_space_are_kept(inside):
    assert inside(npy(np.array([[32, 9, 13, 10]], "u1")), threshold=9) == [[1, 0, 1, 1]]


@pytest.mark.parametrize("name", ["GIF", "WebP"])
def test_another_image_format_is_named(cpu_daemon, name):
    file = io.BytesIO()
    Image.new("L", (4, 4)).save(file, name)
    refusal(cpu_daemon, file.getvalue(), name, "PNG, npy, TIFF, JPEG or BMP")


def test_other_arrays_are_refused_with_the_cause(cpu_daemon):
    archive = io.BytesIO()
    np.savez(archive, np.eye(2))
    refusal(cpu_daemon, archive.getvalue(), "npz")
    refusal(cpu_daemon, b"0 1\n1 0\n", "unknown format")
    for shape in [(), (4,), (2, 2, 2)]:
        refusal(cpu_daemon, npy(np.ones(shape)), "two dimensions", f"has {len(shape)}")
    for dtype in ("c8", "U1", "M8[s]"):
        refusal(cpu_daemon, npy(np.zeros((2, 2), dtype)), np.dtype(dtype).str)
    for pickled in (
        npy({"masks": np.eye(2)}),
        npy(np.zeros((2, 2), "O")),
        pickle.dumps(np.eye(2), 4),
    ):
        refusal(cpu_daemon, pickled, "pickled")
    refusal(cpu_daemon, npy(np.zeros((2, 2), "u1,u1")), "plain array")
    refusal(cpu_daemon, npy(np.zeros((0, 2))), "no pixels")
    refusal(cpu_daemon, npy(np.eye(3))[:-1], "cut short")
    refusal(cpu_daemon, npy(np.eye(3))[:60], "cut short")


@pytest.mark.parametrize("interlaced", [False, True])
def test_a_damaged_png_is_refused(cpu_daemon, interlaced):
    file = png(np.eye(9) * 255, interlaced=interlaced, chunks=chunk(b"tRNS", b"\0\0"))
    for at in range(8, len(file) - 12, 3):
        refusal(cpu_daemon, file[:at], "damaged")
        if not 16 <= at < 24:  # which may make it too large
            refusal(cpu_daemon, file[:at] + bytes([file[at] ^ 4]) + file[at + 1 :], "damaged")
    palette = chunk(b"PLTE", bytes(range(6)))
    refusal(cpu_daemon, png([[0, 1, 2]], PALETTE, 8, interlaced, palette), "palette")


def test_a_png_with_too_little_or_too_much_data_is_refused(cpu_daemon):
    refusal(cpu_daemon, png_of_stream(zlib.compress(bytes(9)), 16000, 16000), "too short")
    refusal(cpu_daemon, png_of_stream(zlib.compress(bytes(19)), 4, 4), "damaged")
    refusal(cpu_daemon, png_of_stream(zlib.compress(bytes(21)), 4, 4), "damaged")
    refusal(cpu_daemon, png_of_stream(zlib.compress(b"\5" * 20), 4, 4), "cannot be decoded")
    whole = zlib.compress(bytes(20))
    refusal(cpu_daemon, png_of_stream(whole[:-1], 4, 4), "checksum")
    refusal(cpu_daemon, png_of_stream(whole[:-1] + b"?", 4, 4), "checksum")
    endless = zlib.compress(bytes(8 << 20))
    refusal(cpu_daemon, png_of_stream(endless, 4, 4), "more data than pixels")


@pytest.mark.parametrize("chunk_bytes", [1, 5, 100000])
def test_the_stream_may_be_cut_into_chunks_anywhere(inside, chunk_bytes):
    levels = patches(np.random.default_rng(4), (300, 250, 1), 2) * 255
    for level, strategy in [(0, 0), (9, 0), (1, zlib.Z_FIXED), (1, zlib.Z_RLE)]:
        coder = zlib.compressobj(level, strategy=strategy)
        stream = coder.compress(filtered_rows(levels, 8)) + coder.flush()
        file = png_of_stream(stream, 250, 300, chunk_bytes=chunk_bytes)
        assert inside(file) == (levels[..., 0] > 0).tolist()


@pytest.mark.parametrize("interlaced", [False, True])
def test_a_png_of_several_strips_is_read_whole(cpu_daemon, interlaced):
    levels = patches(np.random.default_rng(5), (301, 1001, 4), 2) * 65535
    found = inside_of(cpu_daemon, png(levels, RGBA, 16, interlaced))
    assert (found == (levels[..., 3] > 0)).all()


def test_the_second_level_or_the_first_transparent_pixel_may_come_last(inside):
    for first, last in [(3, 7), (7, 3), (200, 250), (250, 200)]:
        levels = np.full((70, 300), first)
        levels[-1, -1] = last
        assert inside(png(levels)) == (levels == max(first, last)).tolist()
        alpha = np.where(levels == last, 0, 255)
        assert inside(png(np.dstack([levels, alpha]), GREY_ALPHA)) == (alpha > 0).tolist()


def test_chunks_that_hold_no_pixels_are_not_read(inside):
    chunks = (
        chunk(b"zTXt", b"note\0\0" + b"not deflate") + chunk(b"iCCP", b"") + chunk(b"prVt", b"?")
    )
    chunks += chunk(b"tEXt", b"workflow\0" + b"x" * 9_000_000)
    assert inside(png([[0, 255]], chunks=chunks) + b"\r\n") == [[0, 1]]


def test_the_size_is_judged_from_the_header(cpu_daemon, start_daemon):
    huge = npy(np.eye(1)).replace(b"(1, 1), }" + b" " * 24, b"(1, 1" + b"0" * 24 + b"), }")
    wide = [png_of_stream(b"", *size) for size in [(65536, 1), (1, 65536), (2**32 - 1, 9)]]
    for file in [huge, *wide, png_of_stream(b"", 65535, 65535)]:
        send(cpu_daemon, file, width=4, height=4).problem(413, "too_large")
    daemon = start_daemon("--max-pixels", "100")
    send(daemon, png(np.eye(10)), width=4).ok()
    send(daemon, png(np.eye(10, 11)), width=4).problem(413, "too_large")
