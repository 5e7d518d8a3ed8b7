"""PNG and APNG files: sound to every decoder, and the same on every run."""

import io
import shutil
import struct
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageSequence

import readers
from oracle import Oracle, check, draw, fetch

PICTURES = {
    "flat": "0.25",
    "disc": "r<0.8*half",
    "smooth": "1/(1+(3*u)^2)",
    "rings": "abs(fract(r/25)*2-1)",
    "noise": "fract((x*x*x+y*y*7.31+x*y)*0.7548776662)",
    "skewed": "1/(1+mod((x+999)*(y+1777)*0.618034,4096))",
}
LAYOUTS = {
    "grey": {},
    "grey16": dict(depth=16),
    "rgb": dict(colors="navy,gold"),
    "rgba": dict(colors="transparent,f80,teal"),
    "rgb16": dict(colors="navy,gold", depth=16),
    "rgba16": dict(colors="transparent,f80,teal", depth=16),
}


def encoders_for(layout):
    return ["fast", "small"] + ([] if "16" in layout else ["stb"])


def filtered(pixels, filters):
    """The bytes that PNG's filters make of the pixels, given each row's filter."""
    height, width = pixels.shape[:2]
    rows = (
        pixels.astype(pixels.dtype.newbyteorder(">"), order="C").reshape(height, -1).view(np.uint8)
    )
    step = rows.shape[1] // width
    padded = np.pad(rows.astype(np.int16), ((1, 0), (step, 0)))
    left, up, corner = padded[1:, :-step], padded[:-1, step:], padded[:-1, :-step]
    to_left, to_up, to_corner = (np.abs(left + up - corner - near) for near in (left, up, corner))
    paeth = np.where(to_up <= to_corner, up, corner)
    paeth = np.where((to_left <= to_up) & (to_left <= to_corner), left, paeth)
    predicted = np.choose(filters[:, None], [0 * left, left, up, (left + up) // 2, paeth])
    return (rows - predicted).astype(np.uint8)


def assert_zlib_agrees(stream, pixels):
    inflater = zlib.decompressobj()
    lines = np.frombuffer(inflater.decompress(stream), np.uint8).reshape(len(pixels), -1)
    assert inflater.eof and not inflater.unused_data
    assert np.array_equal(lines[:, 1:], filtered(pixels, lines[:, 0]))


@pytest.mark.parametrize(
    "picture, layout",
    [(picture, "grey") for picture in PICTURES]
    + [(picture, layout) for picture in ("disc", "noise") for layout in list(LAYOUTS)[1:]],
)
def test_every_encoder_gives_the_same_pixels_to_every_decoder(daemon, picture, layout):
    side = 771 if layout == "grey" else 401
    request = dict(width=side, height=side + 30, f=PICTURES[picture], **LAYOUTS[layout])
    pixels = check(daemon, **request)
    for encoder in encoders_for(layout):
        body = fetch(daemon, encoder=encoder, **request)
        assert {kind for kind, _ in readers.png_chunks(body)} == {"IHDR", "IDAT", "IEND"}
        assert np.array_equal(readers.with_opencv(body), pixels)
        # Pillow keeps only the high byte of 16-bit colour.
        kept = pixels >> 8 if layout in ("rgb16", "rgba16") else pixels
        assert np.array_equal(readers.with_pillow(body), kept)
        assert_zlib_agrees(readers.png_streams(body)[1][0], pixels)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_narrow_and_short_images_survive_every_encoder(daemon, layout):
    for width, height in [(1, 1), (2, 1), (1, 300), (3, 2), (259, 2), (32769, 2)]:
        for encoder in encoders_for(layout):
            request = dict(width=width, height=height, encoder=encoder, **LAYOUTS[layout])
            check(daemon, f="fract(floor(r/3)/7)", **request)


@pytest.mark.skipif(not shutil.which("pngcheck"), reason="pngcheck is not installed")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_pngcheck_finds_nothing_wrong(daemon, layout, tmp_path):
    request = dict(width=520, f=PICTURES["rings"] + "+t", **LAYOUTS[layout])
    for i, extra in enumerate([{"encoder": e} for e in encoders_for(layout)] + [{"frames": 2}]):
        (tmp_path / f"{i}.png").write_bytes(fetch(daemon, **request, **extra))
    result = subprocess.run(["pngcheck", "-q", *tmp_path.iterdir()], capture_output=True)
    assert (result.returncode, result.stdout) == (0, b"")


def test_the_small_encoder_is_smaller_and_noise_hardly_grows(daemon):
    rings = dict(width=600, f="0.5+0.5*cos(r/4)")
    assert len(fetch(daemon, encoder="small", **rings)) < len(fetch(daemon, **rings))
    assert len(fetch(daemon, width=600, f=PICTURES["noise"])) < 1.01 * 600 * 601


def size_over_pillows(daemon, picture):
    body = fetch(daemon, **picture)
    pixels = check(daemon, **picture)
    assert np.array_equal(readers.with_opencv(body), pixels)
    pillows = io.BytesIO()
    Image.fromarray(pixels).save(pillows, "png")
    return len(body) / pillows.tell()


@pytest.mark.parametrize(
    "picture",
    [
        dict(width=1000, f="exp(-(r/250)^2)"),
        dict(width=700, f="exp(-(r/900)^2)", depth=16),
        dict(width=900, height=500, f="r/corner", colors="26282b,16171a", dither="true"),
        dict(width=500, f="0.5+0.5*cos(r/6)", colors="red,blue"),
        dict(width=12, height=40000, f="0.5+0.5*cos(r/5)"),
        dict(width=60000, height=9, f="0.5+0.5*cos(r/5)"),
        dict(width=45000, height=5, f="0.5+0.5*cos(r/5)", colors="navy,gold"),
        dict(width=1200, height=400, f="0.5+0.5*cos(x/5+y/11.7)"),
    ],
    ids="smooth deep dithered two-colour tall wide wide-colour grating".split(),
)
def test_a_fast_file_is_not_much_larger_than_pillows(daemon, picture):
    assert size_over_pillows(daemon, picture) < 1.7


@pytest.mark.parametrize(
    "picture",
    [
        dict(width=2000, height=700, f="0.5+0.5*cos(x/3.1)"),
        dict(width=1920, height=400, f="x/17.3+y/41.7", wrap=1),
        dict(width=1920, height=400, f="0.5+0.5*cos(tau*(0.9797*y-0.2007*x)/47.07)"),
        dict(width=1920, height=200, f="0.5+0.5*cos(x/5.2338+y/16.919)", colors="navy,gold,teal"),
    ],
    ids="stripes blazed tilted tilted-colour".split(),
)
def test_the_coder_finds_what_repeats_in_a_grating(daemon, picture):
    assert size_over_pillows(daemon, picture) < 1.7


def test_rows_that_are_all_alike_cost_little(daemon):
    """The GPU's 110 slices cost as much again as Pillow's 3 kB."""
    ramp = dict(width=2000, height=300, f="x/w+0.5", colors="navy,gold,teal")
    assert size_over_pillows(daemon, ramp) < (2.5 if daemon.backend == "cuda" else 1.7)


@pytest.mark.parametrize(
    "picture",
    [
        dict(width=1920, height=400, f="0.5+0.5*cos(0.714*x+0.056*y)"),
        dict(width=800, height=600, f="0.5+0.5*cos(0.177*x+0.222*y)"),
        dict(width=512, f="0.5+0.5*cos(0.338*x+0.304*y)", colors="navy,gold,teal"),
        dict(width=1000, height=600, f="cos(0.341*x+0.155*y)>0"),
        dict(width=640, height=480, f="(0.5+0.5*cos(0.8*x))*exp(-u^2)"),
        dict(width=512, f="(0.5+0.5*cos(0.759*x))*exp(-(u/0.41)^2)"),
        dict(width=512, f="0.5+0.5*sin((x+w/2)^2/2800)*(0.5+y/h)"),
    ],
    ids=["short period", "long period", "colour", "binary", "fading", "faded out", "chirp"],
)
def test_stripes_that_only_nearly_repeat_make_no_fat_file(daemon, picture):
    assert size_over_pillows(daemon, picture) < 1.7


@pytest.mark.parametrize(
    "picture",
    [
        dict(f="0.5+0.4*cos(x/7)+floor(y/21)/199"),
        dict(f="0.5+0.5*cos(x/7)", samples=2, window="3,5,1990,730"),
        dict(f="fract(d/47.3)", shape="M700.3,-5000h90v9999h-90z"),
    ],
    ids=["formula", "window", "shape"],
)
def test_rows_that_repeat_the_one_above_are_right_in_every_band(cpu_daemon, picture):
    """Such a band draws the row above it again, and this frame is too large to be drawn ahead."""
    request = dict(width=2000, height=740, **LAYOUTS["rgb"], **picture)
    unfiltered = draw(cpu_daemon, format="bmp", **request)
    assert np.array_equal(readers.with_opencv(fetch(cpu_daemon, **request)), unfiltered)


def test_the_bytes_depend_on_neither_load_nor_workers(daemon, start_daemon):
    requests = [
        dict(width=900, f="0.5+0.5*cos(r/4)"),
        dict(width=700, f="sin(r/9+theta)", range="auto", depth=16),
        dict(width=500, f="exp(-r/99)+x/1e4", normalize="sum", format="npy", depth=64),
        dict(width=300, f="fract(u-t)", frames=3, colors="magma", dither="true"),
        dict(width=600, f="1-u", encoder="small"),
    ]
    alone = start_daemon("--workers", "1", backend=daemon.backend)
    expected = [fetch(alone, **request) for request in requests]
    for busy in (daemon, start_daemon("--workers", "5", backend=daemon.backend)):
        with ThreadPoolExecutor(6) as pool:
            bodies = list(pool.map(lambda request: fetch(busy, **request), requests * 3))
        assert [body == same for body, same in zip(bodies, expected * 3)] == [True] * len(bodies)


@pytest.mark.parametrize("encoder", ["fast", "small"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_frame_has_its_own_t(daemon, layout, encoder):
    request = dict(width=45, height=31, frames=5, encoder=encoder, **LAYOUTS[layout])
    check(daemon, f="0.5+0.5*cos(r/2-tau*t)", **request)


def test_frames_of_several_bands_are_whole_zlib_streams(daemon):
    request = dict(width=800, frames=3, f="fract(r/31-t)")
    body = fetch(daemon, **request)
    pixels = readers.png_frames(body)
    Oracle(**request).judge(pixels)
    for stream, frame in zip(readers.png_streams(body)[1], pixels):
        assert_zlib_agrees(stream, frame)
    numbers = [data[:4] for kind, data in readers.png_chunks(body) if kind in ("fcTL", "fdAT")]
    assert numbers == [struct.pack(">I", i) for i in range(len(numbers))]


@pytest.mark.parametrize("fps", [None, 1, 30, 100])
def test_an_animation_loops_at_its_rate_and_each_frame_replaces_the_last(daemon, fps):
    request = dict(width=30, frames=4, f="fract(u-t)", colors="transparent,red")
    body = fetch(daemon, **request, **({"fps": fps} if fps else {}))
    assert {kind for kind, _ in readers.png_chunks(body)} == set(
        "IHDR acTL fcTL IDAT fdAT IEND".split()
    )
    image = Image.open(io.BytesIO(body))
    assert (image.n_frames, image.info["loop"]) == (4, 0)
    frames = []
    for frame in ImageSequence.Iterator(image):
        assert frame.info["duration"] == pytest.approx(1000 / (fps or 25))
        frames.append(np.array(frame))
    Oracle(**request).judge(np.stack(frames))


def test_the_most_frames_allowed_are_all_there(daemon):
    _, streams = readers.png_streams(fetch(daemon, width=1, frames=10000, f="t", depth=16))
    levels = [int.from_bytes(zlib.decompress(stream)[1:], "big") for stream in streams]
    assert np.array_equal(levels, np.floor(np.arange(10000) / 10000 * 65535 + 0.5))


def test_one_frame_is_the_still_picture(daemon):
    assert np.array_equal(draw(daemon, width=9, f="u+t", frames=1)[0], draw(daemon, width=9, f="u"))
