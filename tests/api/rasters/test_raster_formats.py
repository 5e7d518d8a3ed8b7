"""TIFF, JPEG and BMP files are read as the tools that write them read them, or refused by name."""

import io
import shutil
import struct
import subprocess

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from masks import inside_of, npy, patches, refusal, send

SHAPE = (37, 53)
RNG = np.random.default_rng(1)
RGBA = patches(RNG, (*SHAPE, 4), 256).astype("u1")
GREY = RGBA[..., 0]


@pytest.fixture
def tifffile():
    return pytest.importorskip("tifffile")


@pytest.fixture
def check(cpu_daemon):
    """Compares a file with levels: grey, grey and alpha, RGB or RGBA."""

    def check_levels(file, levels):
        levels = np.atleast_3d(levels).astype(float)
        grey = levels[..., 0] if levels.shape[2] < 3 else levels[..., :3] @ [299, 587, 114] / 1000
        planes = {"grey": grey} | ({"alpha": levels[..., -1]} if levels.shape[2] % 2 == 0 else {})
        for channel, plane in planes.items():
            for level in np.quantile(plane, [0, 0.3, 0.7], method="lower"):
                found = inside_of(cpu_daemon, file, channel=channel, threshold=float(level))
                assert np.array_equal(found, plane > level), (channel, level)

    return check_levels


def by_pillow(image, kind, **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(
        file, kind, **options
    )
    return file.getvalue()


def by_tifffile(tifffile, array, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, array, **options)
    return file.getvalue()


def as_pillow_reads(file):
    image = Image.open(io.BytesIO(file))
    return np.asarray(image.convert("RGB") if image.mode == "P" else image)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "I", "F"])
def test_pillows_tiff_files(check, mode):
    image = Image.fromarray(RGBA if "A" in mode else RGBA[..., :3]).convert(mode)
    compressions = ["raw", "tiff_lzw", "tiff_adobe_deflate", "packbits", "zstd", "lzma"]
    compressions += {"1": ["group3", "group4"], "L": ["jpeg"], "RGB": ["jpeg"]}.get(mode, [])
    for compression in compressions:
        file = by_pillow(image, "tiff", compression=compression)
        check(file, as_pillow_reads(file))


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "i8", "f2", "f4", "f8"])
def test_tifffiles_types_and_layouts(check, tifffile, dtype):
    array = (RGBA * (1 if dtype[1] == "1" else 201.0) - 90 * (dtype[0] != "u")).astype(dtype)
    layouts = [
        dict(byteorder=">"),
        dict(rowsperstrip=5, compression="zlib", bigtiff=True),
        dict(
            tile=(16, 32),
            compression="zlib",
            byteorder=">",
            predictor=dtype[0] != "f" and dtype != "i8",
        ),
        dict(tile=(256, 256)),
    ]
    for layout in layouts:
        check(by_tifffile(tifffile, array[..., 0], **layout), array[..., 0])
    planes = dict(photometric="rgb", planarconfig="separate")
    for layout in layouts[1:3] if dtype[0] != "f" else []:
        check(by_tifffile(tifffile, array.transpose(2, 0, 1), **planes, **layout), array)


def test_booleans_from_tifffile_and_white_as_zero(check, tifffile):
    check(by_tifffile(tifffile, GREY > 99), GREY > 99)
    check(by_tifffile(tifffile, GREY > 99, tile=(16, 16)), GREY > 99)
    file = by_tifffile(tifffile, GREY, photometric="miniswhite")
    check(file, as_pillow_reads(file))


def test_premultiplied_alpha_is_undone(cpu_daemon, tifffile):
    file = by_tifffile(
        tifffile,
        np.uint8([[[40, 50], [40, 200]]]),
        photometric="minisblack",
        extrasamples=["assocalpha"],
    )
    assert inside_of(cpu_daemon, file, channel="grey", threshold=203).tolist() == [[1, 0]]


@pytest.mark.parametrize("extension", [".tif", ".bmp", ".jpg"])
def test_opencvs_files(check, extension):
    arrays = [GREY, RGBA[..., :3]]
    if extension == ".tif":
        arrays += [RGBA, RGBA * np.uint16(251), GREY / np.float32(255)]
    for array in arrays:
        file = cv2.imencode(extension, array)[1]
        read = cv2.imdecode(file, cv2.IMREAD_UNCHANGED) if extension == ".jpg" else array
        check(bytes(file), read if read.ndim == 2 else read[..., [2, 1, 0, 3][: read.shape[2]]])


@pytest.mark.parametrize(
    "target, options",
    [
        ("tiff", "-type Grayscale -depth 4"),
        ("tiff", "-type Grayscale -depth 2 -compress LZW"),
        ("tiff", "-monochrome -compress Group4"),
        ("tiff", "-colors 13 -type Palette -compress Zip -define tiff:endian=msb"),
        ("tiff", "-alpha off -interlace Plane -compress LZW"),
        ("tiff", "-compress Zip -define tiff:tile-geometry=16x16"),
        ("tiff", "-alpha off -colorspace YCbCr -compress JPEG"),
        ("bmp", "-alpha off -colors 200 -compress RLE"),
        ("bmp", "-alpha off -colors 13 -compress None"),
        ("bmp", "-alpha off -monochrome"),
        ("bmp", "-type TrueColorAlpha"),
        ("bmp", "-alpha off -define bmp:subtype=RGB565"),
        ("bmp2", "-alpha off -colors 200"),
        ("jpeg", "-interlace Plane -sampling-factor 2x2"),
    ],
)
def test_imagemagicks_files(check, target, options):
    program = shutil.which("magick") or shutil.which("convert-im6")
    if program is None:
        pytest.skip("ImageMagick is not installed")
    grey = "Grayscale" in options or "Group4" in options or "Palette" in options
    source = by_pillow(RGBA[..., :3] if grey else RGBA, "png")
    file = subprocess.check_output(
        [program, "png:-", *options.split(), f"{target}:-"], input=source
    )
    levels = as_pillow_reads(file)
    if "-depth" in options:
        levels = levels // (17 if "-depth 4" in options else 85)
    check(file, levels * np.uint8(255) if target == "bmp" and levels.dtype == bool else levels)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA"])
def test_pillows_bmp_files(check, mode):
    file = by_pillow(Image.fromarray(RGBA[..., :3]).convert(mode), "bmp")
    check(file, np.asarray(Image.open(io.BytesIO(file)).convert("RGB")))


def bmp(pixels, width, height, depth, compression=0):
    palette = b"".join(bytes([i, i, i, 0]) for i in range(16))
    header = struct.pack("<IiiHHI12xI4x", 40, width, height, 1, depth, compression, 16)
    return b"BM" + struct.pack("<8xI", 54 + len(palette)) + header + palette + bytes(pixels)


def test_bmp_rows_may_run_downwards_or_be_coded_in_runs(check, cpu_daemon):
    check(bmp([1, 2, 3, 0, 4, 5, 6, 0], 3, -2, 8), [[1, 2, 3], [4, 5, 6]])
    codes = [3, 0x12, 0, 3, 0x45, 0x60, 0, 0, 1, 0x70, 0, 2, 2, 1, 2, 0x89, 0, 1]
    rows = [[0] * 6, [0, 0, 0, 8, 9, 0], [7, 0, 0, 0, 0, 0], [1, 2, 1, 4, 5, 6]]
    check(bmp(codes, 6, 4, 4, compression=2), rows)
    refusal(cpu_daemon, bmp(codes[:-2], 6, 4, 4, compression=2), "BMP", "cut short")
    refusal(cpu_daemon, bmp([16, 0, 0, 0], 1, 1, 8), "palette")
    refusal(cpu_daemon, bmp([0] * 4, 1, 1, 0, compression=5), "BMP", "compression 5")


@pytest.mark.parametrize("orientation", range(1, 9))
def test_an_image_is_turned_as_its_file_says(check, tifffile, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    tall = np.tile(RGBA[..., :3], (2, 2, 1))
    file = by_pillow(tall, "jpeg", exif=exif, progressive=orientation % 2)
    check(file, np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(file)))))
    image = Image.fromarray(GREY)
    image.info["exif"] = exif.tobytes()
    file = by_tifffile(tifffile, GREY * np.uint16(99), extratags=[(274, "H", 1, orientation)])
    check(file, np.asarray(ImageOps.exif_transpose(image)) * np.uint16(99))


def test_an_npy_may_have_channels(check):
    for order in "CF":
        check(npy(RGBA.copy(order)), RGBA)
        check(
            npy((RGBA[None, ..., :3] * np.uint16(200)).copy(order)), RGBA[..., :3] * np.uint16(200)
        )


def test_files_of_several_strips(check):
    levels = patches(RNG, (700, 1100, 3), 256).astype("u1")
    for kind, options in [("tiff", {"compression": "tiff_lzw"}), ("bmp", {}), ("jpeg", {})]:
        file = by_pillow(levels, kind, **options)
        check(file, as_pillow_reads(file))


def test_a_stack_is_refused_but_overviews_are_not(cpu_daemon, check, tifffile):
    stack = np.stack([GREY] * 5)
    for options in [
        {},
        {"imagej": True},
        {"imagej": True, "truncate": True},
        {"volumetric": True},
        {"planarconfig": "separate"},
    ]:
        refusal(cpu_daemon, by_tifffile(tifffile, stack, **options), "stack")
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        writer.write(GREY)
        writer.write(GREY[::2, ::2], subfiletype=1)
    check(file.getvalue(), GREY)


def with_tag(file, tag, value):
    """Changes one of the short or long tags of a little-endian TIFF."""
    start = struct.unpack_from("<I", file, 4)[0] + 2
    at = next(
        at for at in range(start, len(file), 12) if struct.unpack_from("<H", file, at)[0] == tag
    )
    return file[: at + 2] + struct.pack("<HII", 4, 1, value) + file[at + 12 :]


def test_kinds_that_are_not_read_are_named(cpu_daemon, tifffile):
    inks = Image.new("CMYK", (4, 4))
    refusal(cpu_daemon, by_pillow(inks, "tiff"), "TIFF", "CMYK")
    refusal(cpu_daemon, by_pillow(inks, "jpeg"), "JPEG", "CMYK")
    refusal(cpu_daemon, by_pillow(Image.new("LAB", (4, 4)), "tiff"), "Lab")
    refusal(cpu_daemon, by_tifffile(tifffile, GREY.astype("c8")), "complex")
    refusal(cpu_daemon, with_tag(by_pillow(GREY, "tiff"), 258, 12), "12 bits")
    refusal(cpu_daemon, with_tag(by_pillow(GREY, "tiff"), 259, 34712), "compression", "34712")


def test_damage_is_named_and_nothing_goes_to_the_log(start_daemon, tifffile):
    daemon = start_daemon("--backend", "cpu")
    files = {
        "TIFF": [
            by_tifffile(tifffile, GREY, **options)
            for options in ({}, {"compression": "zlib", "tile": (16, 16)})
        ],
        "JPEG": [by_pillow(GREY, "jpeg", progressive=progressive) for progressive in (0, 1)],
        "BMP": [by_pillow(GREY, "bmp")],
    }
    for name, versions in files.items():
        for file in versions:
            for length in [*range(3, len(file), len(file) // 9), len(file) - 9]:
                refusal(daemon, file[:length], name, "cut short")
    for compression in ("tiff_lzw", "tiff_adobe_deflate", "jpeg"):
        file = by_pillow(GREY, "tiff", compression=compression)
        refusal(daemon, with_tag(file, 279, 90), "TIFF", "damaged")
    assert [line for line in daemon.log_text().splitlines()[1:] if "/v1/render" not in line] == []


def jpeg_of_size(width, height, **options):
    file = by_pillow(GREY, "jpeg", **options)
    at = file.index(b"\xff\xc2" if options else b"\xff\xc0") + 5
    return file[:at] + struct.pack(">HH", height, width) + file[at + 4 :]


def test_a_huge_size_is_refused_from_the_header_or_by_the_budget(start_daemon, tifffile):
    daemon = start_daemon("--backend", "cpu", "--memory", "100M")
    tiff = by_pillow(GREY, "tiff", compression="tiff_lzw")
    tiled = by_tifffile(tifffile, GREY, tile=(64, 64), compression="zlib")
    progressive = by_pillow(GREY, "jpeg", progressive=True)
    last_scan = progressive[progressive.rindex(b"\xff\xda") : -2]
    first_scan = progressive[progressive.index(b"\xff\xda") :].split(b"\xff\xc4")[0]
    files = [
        with_tag(tiff, 256, 70000),
        with_tag(with_tag(with_tag(tiff, 256, 60000), 257, 60000), 278, 60000),
        with_tag(with_tag(tiled, 322, 32768), 323, 32768),
        jpeg_of_size(65535, 8),
        jpeg_of_size(60000, 60000),
        jpeg_of_size(9000, 9000, progressive=True),
        bmp([0, 1], 2**31 - 1, -(2**31), 8),
        bmp([0, 1], 16000, 16000, 8, compression=1),
    ]
    for file in files:
        send(daemon, file, width=4, height=4).problem(413, "too_large")
    for scan in (first_scan, last_scan):
        assert send(daemon, progressive.replace(scan, scan * 200)).status in (400, 413)
