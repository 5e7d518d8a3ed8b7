"""With threshold=auto, a soft mask is cut at half, and what that would misread is refused."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from masks import inside_of, npy, refusal, send

Y, X = np.mgrid[:120, :160]
DISCS = [np.hypot(X - x, Y - y) - r for x, y, r in [(40, 35, 24), (110, 40, 27), (75, 92, 19)]]
DISTANCE = np.min(DISCS, axis=0)
CLASSES = sum((disc < 0) * (1 + i) for i, disc in enumerate(DISCS))


def saved(array, kind="png", palette=None, **options):
    image, file = Image.fromarray(np.asarray(array).round().astype("u1")), io.BytesIO()
    if palette is not None:
        image.putpalette(palette)
    image.save(file, kind, **options)
    return file.getvalue()


def resized(array, factor, method):
    image = Image.fromarray(np.asarray(array).round().astype("u1"))
    return np.asarray(image.resize([round(side * factor) for side in image.size], method))


def once_jpeg(array, quality):
    return np.asarray(Image.open(io.BytesIO(saved(array, "jpeg", quality=quality))))


def ramp(width):
    return np.clip(0.5 - DISTANCE / width, 0, 1)


def with_rim(width):
    return np.where((DISTANCE >= 0) & (DISTANCE < width), 255, CLASSES)


def numbered_cells(gap):
    """192 of them, in the order of reading."""
    return (1 + Y // 10 * 16 + X // 10) * (np.minimum(X % 10, Y % 10) >= gap)


def superpixels():
    seeds = np.random.default_rng(1).permutation(np.argwhere((X % 10 == 4) & (Y % 10 == 4)))
    return np.argmin([np.hypot(Y - y, X - x) for y, x in seeds], axis=0)


COLOURS = np.array([[0, 0, 0], [128, 0, 0], [0, 128, 0], [224, 224, 192]])
LABEL_IMAGES = {
    "palette": lambda: saved(CLASSES, palette=COLOURS.ravel().tolist()),
    "class colours": lambda: saved(COLOURS[CLASSES]),
    "spread levels": lambda: saved(CLASSES * 85),
    "the lost class first": lambda: saved(np.choose(CLASSES, [0, 9, 9, 255])),
    "the lost class last": lambda: saved(np.choose(CLASSES, [0, 255, 255, 9])),
    "the background last": lambda: saved(np.where(Y < 100, np.where(X < 50, 30, 200), 0)),
    "a wide rim": lambda: saved(with_rim(5)),
    "a rim of one pixel": lambda: saved(with_rim(1)),
    "instances": lambda: saved(numbered_cells(2)),
    "instances that touch": lambda: saved(numbered_cells(0)),
    "superpixels": lambda: saved(superpixels()),
    "enlarged instances": lambda: saved(resized(numbered_cells(2), 3.3, Image.NEAREST)),
    "16 bits with a class to ignore": lambda: npy(
        np.choose(CLASSES, [0, 1, 2, 65535]).astype("u2")
    ),
    "classes over 255": lambda: npy((with_rim(3) / 255).astype("f4")),
    "a trimap": lambda: saved(np.select([DISTANCE < -5, DISTANCE < 5], [255, 127])),
}


@pytest.mark.parametrize("name", LABEL_IMAGES)
def test_a_label_image_that_would_lose_objects_is_refused(cpu_daemon, name):
    refusal(cpu_daemon, LABEL_IMAGES[name](), "label image", "threshold")
    send(cpu_daemon, LABEL_IMAGES[name](), threshold=0).ok()


def test_with_invert_the_objects_are_the_dark_ones(cpu_daemon):
    refusal(cpu_daemon, saved(255 - COLOURS[CLASSES]), "label image", "=254.745", invert="true")
    for levels in (np.choose(CLASSES, [255, 0, 40, 90]), 255 - 255 * ramp(3)):
        assert (inside_of(cpu_daemon, saved(levels), invert="true") == (levels < 127.5)).all()


def soft_masks():
    """Levels from 0 to 255."""
    hard, noise = 255 * (DISTANCE < 0), np.random.default_rng(2).random(X.shape)
    for width in (1, 2, 8, 60):
        yield 255 * ramp(width)
        yield 1 + 253 * ramp(width)
        yield np.where(X > 150, 0, 20 + 200 * ramp(width + 1))
    yield 255 * np.maximum(ramp(3), 0.3 * ndimage.gaussian_filter(1.0 * (X < 30), 2))
    yield 255 * np.clip(ramp(6) + (abs(DISTANCE) < 9) * (noise - 0.5), 0, 1)
    yield np.tile(np.arange(1024) // 4, (5, 1))
    for quality in (30, 75, 95):
        yield once_jpeg(hard, quality)
        yield once_jpeg(255 * (abs(X - 63.5) < 32) * (abs(Y - 50) < 21), quality)
    for factor in (0.3, 1.5, 4):
        for method in (Image.BILINEAR, Image.LANCZOS, Image.BOX):
            yield resized(hard, factor, method)
    for factor in (2, 7.5, 16):
        yield resized(resized(255 * ramp(12), 0.25, Image.BOX), factor, Image.NEAREST)


def test_a_soft_mask_is_cut_at_half(cpu_daemon):
    for number, levels in enumerate(soft_masks()):
        levels = levels.round()
        for file in (
            saved(levels),
            npy(levels.astype("u2") * 257),
            npy((levels / 255).astype("f4")),
        ):
            assert (inside_of(cpu_daemon, file) == (levels > 127)).all(), number


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "u4", "i8", "f4"])
def test_whole_labels_in_a_type_whose_scale_is_one_are_all_inside(cpu_daemon, dtype):
    specks = (np.random.default_rng(3).random(X.shape) < 0.02) * (X % 100 + 1)
    boundaries = np.select([DISTANCE < -1, DISTANCE < 0], [2, 1])
    ignored = np.where(X < 5, -1 if dtype != "u4" else 0, CLASSES)
    for labels in (CLASSES, specks, boundaries, ignored, numbered_cells(2) // 2):
        assert (inside_of(cpu_daemon, npy(labels.astype(dtype))) == (labels > 0)).all()


def test_soft_values_far_past_their_scale_are_refused(cpu_daemon):
    rounded = [(255 * ramp(width)).round() for width in (1, 8)]
    whole = [levels.astype(dtype) for levels in rounded for dtype in ("f4", "i4")]
    for levels in [
        -DISTANCE / 4,
        255 * ramp(2),
        100 * ramp(5),
        1.51 * ramp(3),
        ramp(3) * 1.51 - 0.51,
        *whole,
    ]:
        refusal(cpu_daemon, npy(levels), "threshold", "scale")
    overshoot = ramp(3) * 2 - 0.5
    assert (inside_of(cpu_daemon, npy(overshoot)) == (overshoot > 0.5)).all()


def test_the_matte_of_a_photograph_is_its_alpha(cpu_daemon):
    colours = np.random.default_rng(4).integers(256, size=(*X.shape, 3))
    alpha = (2 + 252 * ramp(4)).round()
    assert (inside_of(cpu_daemon, saved(np.dstack([colours, alpha]))) == (alpha > 127)).all()
