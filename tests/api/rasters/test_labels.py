"""Label images, against brute force and one scipy transform for each label."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from asking import FLOATS, array_of
from masks import PALETTE, RGB, RGBA, chunk, npy, png, refusal

PITCHES = [(1, 1), (1, 1), (0.25, 0.25), (0.5, 1), (3, 0.125), (2**-12, 2)]
ROW = np.array([[0, 1, 1, 1, 2, 2, 0, 0, 0, 7]])


def send(daemon, file, **parameters):
    return daemon.render(multipart={"labels": file, **FLOATS, **parameters})


def field(daemon, file, f="d", **parameters):
    return array_of(send(daemon, file, f=f, **parameters))


def refused(daemon, file, *words, code="bad_labels", **parameters):
    problem = send(daemon, file, **parameters).problem(400, code)
    assert [word for word in words if word not in problem["detail"]] == [], problem


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-9)


def random_labels(rng, height, width):
    """Most of these have equally near objects."""
    y, x = np.mgrid[:height, :width]
    noise = rng.integers(1, rng.choice([2, 3, 9, 2**32]), x.shape)
    kinds = [
        rng.integers(4, size=x.shape),
        noise * (rng.random(x.shape) < 4 / x.size),
        noise * (rng.random(x.shape) < min(0.05, 30 / x.size)),
        (x // rng.integers(1, 6) + 2 * (y // rng.integers(1, 6))) % 5,
        np.hypot(x - width // 2, y - height // 2).astype(int) % 7 // 2 * 1000,
        noise % 11 * ((x % 6 == 2) & (y % 6 == 3)),
        noise % 13 * (y == 0),
    ]
    return kinds[rng.integers(len(kinds))].astype("u4")


def brute_force(labels, xs, ys, drawn, pitch, closed, centres):
    """d, label and second, at places given in whole halves of a sample's step."""
    frame = (6 if centres else 1) * closed
    framed = np.pad(labels, frame)
    squares, own, units = [], [], []
    for axis, (places, halves) in enumerate([xs, ys]):
        # Whole numbers, so that ties are exact.
        size, count = labels.shape[1 - axis], framed.shape[1 - axis]
        pixel = halves * drawn[axis]
        gaps = abs(places[:, None] * size - (np.arange(count) - frame + 0.5) * pixel)
        own.append(gaps.argmin(axis=1))
        squares.append((np.maximum(gaps - (0 if centres else pixel / 2), 0) * pitch[axis]) ** 2)
        units.append(halves * size)
    across, down = squares[0] * units[1] ** 2, squares[1] * units[0] ** 2

    def to(pixels):
        in_columns = np.where(pixels, down[:, :, None], np.inf).min(axis=1)
        return np.sqrt((in_columns[:, None, :] + across).min(axis=2)) / units[0] / units[1]

    values = np.unique(labels[labels > 0])
    nothing = np.full((len(down), len(across)), np.inf)
    objects = np.array([to(framed == value) for value in values] + [nothing, nothing])
    nearest, second = np.sort(objects, axis=0)[:2]
    label = np.append(values, [np.nan] * 2)[objects.argmin(axis=0)]
    is_object = framed[np.ix_(own[1], own[0])] > 0
    return np.where(is_object, -np.minimum(second, to(framed == 0)), nearest), label, second


def random_request(seed):
    rng = np.random.default_rng(seed)
    labels = random_labels(rng, *rng.integers(1, rng.choice([8, 70], 2)))
    margin, samples = int(rng.choice([0, 0, 1, 5])), 1 if seed % 4 == 0 else 1 + seed // 4 % 3
    drawn = np.array(labels.shape[::-1])
    if seed % 4 == 2:
        drawn = drawn * rng.integers(2, 5)
    if seed % 4 == 3:
        drawn = rng.integers(1, rng.choice([12, 90, 900]), 2)
    canvas = drawn + 2 * margin
    corner = rng.integers(canvas) * (seed % 5 < 3)
    parameters = {
        "width": canvas[0],
        "height": canvas[1],
        "margin": margin,
        "samples": samples,
        "pitch": "%r,%r" % PITCHES[rng.integers(len(PITCHES))],
        "edge": "centers" if seed % 4 == 0 else "pixels",
        "border": "closed" if seed % 3 == 0 or margin else "open",
    }
    return labels, parameters, [*corner, *np.minimum(canvas - corner, 40)], drawn


def listed(numbers):
    return ",".join(map(str, numbers))


@pytest.mark.parametrize("first_seed", range(0, 120, 40))
def test_random_labels_have_the_values_of_brute_force(daemon, first_seed):
    for seed in range(first_seed, first_seed + 40):
        labels, request, window, drawn = random_request(seed)
        samples = request["samples"]
        xs, ys = (
            (
                2 * (np.arange(count * samples) + (start - request["margin"]) * samples) + 1,
                2 * samples,
            )
            for start, count in zip(window[:2], window[2:])
        )
        pitch = [float(part) for part in request["pitch"].split(",")]
        expected = brute_force(
            labels, xs, ys, drawn, pitch, request["border"] == "closed", seed % 4 == 0
        )
        for f, values in zip(["d", "label", "second"], expected):
            # In a stretched image, rounding decides between objects that are equally near.
            if f == "label" and seed % 4 == 3:
                continue
            means = values.reshape(window[3], samples, window[2], samples).mean(axis=(1, 3))
            assert_close(field(daemon, npy(labels), f, window=listed(window), **request), means)


@pytest.mark.parametrize("shape", [(150, 1300), (700, 60), (9, 5000), (1, 65535), (65535, 1)])
def test_large_images_agree_with_one_scipy_transform_for_each_label(daemon, shape):
    rng, labels = np.random.default_rng(1), np.zeros(shape, "u2")
    labels.flat[[0, -1, *rng.integers(labels.size, size=12)]] = rng.integers(1, 9, 14)
    labels = ndimage.grey_dilation(labels, size=9)
    values = np.unique(labels)[1:]
    pitch = 1.5 if shape[1] < 100 else 1
    each = np.array(
        [ndimage.distance_transform_edt(labels != v, sampling=(pitch, 1)) for v in values]
    )
    request = dict(edge="centers", pitch=f"1,{pitch}")
    assert_close(field(daemon, npy(labels), "label", **request), values[each.argmin(axis=0)])
    nearest, second = np.sort(each, axis=0)[:2]
    weights = (labels == 0) * 10 * np.exp(-((nearest + second) ** 2) / 5e5)
    assert_close(field(daemon, npy(labels), "(d>0)*10*exp(-(r+second)^2/5e5)", **request), weights)


ALL_NAMES = "x+1000*y+d+label/7+min(second,1e4)"


def test_tiles_join_to_the_bit(daemon):
    for seed in range(200, 225):
        labels, request, (left, top, width, height), _ = random_request(seed)
        whole = field(
            daemon, npy(labels), ALL_NAMES, window=listed([left, top, width, height]), **request
        )
        for x, y, w in [(width // 3, height // 2, width // 2 + 1), (width - 1, 0, 1)]:
            window = listed([left + x, top + y, w, height - y])
            tile = field(daemon, npy(labels), ALL_NAMES, window=window, **request)
            assert tile.tobytes() == whole[y:, x : x + w].tobytes()


def test_the_back_ends_agree_to_the_bit(cpu_daemon, cuda_daemon):
    requests = [random_request(seed)[:2] for seed in range(300, 360)]
    requests += [(random_labels(np.random.default_rng(seed), 40, 3003), {}) for seed in range(8)]
    for labels, request in requests:
        on_cpu, on_gpu = (
            field(each, npy(labels), ALL_NAMES, **request) for each in (cpu_daemon, cuda_daemon)
        )
        np.testing.assert_array_equal(on_cpu, on_gpu)


def test_frames_and_an_automatic_range_keep_the_labels(daemon):
    file = npy(np.tile(ROW, (3, 1)).astype("u1"))
    frames = field(daemon, file, "label+second*frame", frames=4)
    label, second = (field(daemon, file, f) for f in ("label", "second"))
    assert_close(frames, [label + second * frame for frame in range(4)])


def test_cells_that_touch_stay_apart(daemon):
    assert field(daemon, png(ROW)).tolist() == [
        [0.5, -0.5, -1.5, -0.5, -0.5, -0.5, 0.5, 1.5, 0.5, -0.5]
    ]
    assert field(daemon, png(ROW), "label").tolist() == [[1, 1, 1, 1, 2, 2, 2, 2, 7, 7]]
    assert field(daemon, png(ROW), "x").tolist()[0][:2] == [-0.5, 0.5]


def test_with_one_object_or_none_some_names_have_no_value(daemon):
    assert (field(daemon, png(ROW), "second", only=2) == np.inf).all()
    assert (field(daemon, png(ROW), "label", only=2) == 2).all()
    assert np.isnan(field(daemon, png(ROW * 0), "label+second")).all()
    assert (field(daemon, png(ROW * 0), "min(d,second)") == np.inf).all()
    assert (field(daemon, png(ROW * 0 + 5)) == -np.inf).all()


def own_labels(daemon, file, **parameters):
    return field(daemon, file, "d<0 ? label : 0", **parameters).tolist()


def test_a_label_is_a_level_an_index_or_a_colour(cpu_daemon):
    palette = chunk(b"PLTE", bytes([9] * 24)) + chunk(b"tRNS", bytes(8))
    files = [png(ROW, depth=4), png(ROW, depth=16), png(ROW, PALETTE, chunks=palette)]
    files += [npy(ROW.astype(dtype)) for dtype in ("i1", ">u2", "i8", "f2", "f8")]
    for kind, mode in [("tiff", "P"), ("tiff", "I"), ("tiff", "F"), ("bmp", "L")]:
        file = io.BytesIO()
        Image.fromarray(ROW.astype("u1")).convert(mode).save(file, kind)
        files.append(file.getvalue())
    for file in files:
        assert own_labels(cpu_daemon, file) == ROW.tolist()
    assert own_labels(cpu_daemon, npy([[0, 2**32 - 1, 2**31]])) == [[0, 2**32 - 1, 2**31]]
    assert own_labels(cpu_daemon, png([[[1, 2, 3], [0, 0, 0]]], RGB)) == [[0x010203, 0]]
    assert own_labels(cpu_daemon, png([[[9, 9, 9, 0], [0, 0, 1, 255]]], RGBA)) == [[0, 1]]


def test_only_and_ignore_make_other_labels_background(cpu_daemon):
    for kept, lists in [
        ([1, 7], {"only": "7, 1"}),
        ([2, 7], {"ignore": "1,0x63"}),
        ([2], {"only": "1,0X2", "ignore": 1}),
    ]:
        assert own_labels(cpu_daemon, png(ROW), **lists) == (ROW * np.isin(ROW, kept)).tolist()
    assert own_labels(cpu_daemon, npy([[-1, 3, -100]]), ignore="-1,-100") == [[0, 3, 0]]
    for bad in ("1,,2", "1.5", "1;2", "4294967296", listed(range(4097))):
        refused(cpu_daemon, png(ROW), "only", code="bad_parameter", only=bad)


def test_inspect_counts_the_objects(cpu_daemon):
    labels = np.random.default_rng(2).integers(5000, size=(90, 80)) * 800_001
    source = cpu_daemon.inspect(multipart={"labels": npy(labels)}).json()["source"]
    objects = np.count_nonzero(np.unique(labels))
    assert source == {"kind": "labels", "width": 80, "height": 90, "objects": objects}


def test_what_holds_no_labels_is_refused(cpu_daemon):
    for kind, options in [("jpeg", {}), ("tiff", {"compression": "jpeg"})]:
        file = io.BytesIO()
        Image.new("L", (8, 8)).save(file, kind, **options)
        refused(cpu_daemon, file.getvalue(), "JPEG")
    file = io.BytesIO()
    Image.new("L", (8, 8)).save(file, "tiff", save_all=True, append_images=[Image.new("L", (8, 8))])
    refused(cpu_daemon, file.getvalue(), "stack")
    for value in (0.5, np.nan, np.inf, 2.0**32, 1e300):
        refused(cpu_daemon, npy([[0, 0], [1, value]]), "column 1 of row 1", "whole number")
    refused(cpu_daemon, npy([[-1]]), "ignore")
    refused(cpu_daemon, png([[[1, 2, 3]]], RGB, 16), "8 bits")


def test_options_and_names_of_other_sources_are_refused(cpu_daemon):
    for name, value in [
        ("threshold", 1),
        ("invert", "true"),
        ("channel", "grey"),
        ("edge", "smooth"),
        ("mask", png(ROW)),
    ]:
        refused(cpu_daemon, png(ROW), name, code="bad_parameter", **{name: value})
    refused(cpu_daemon, png(ROW), "index", code="bad_formula", f="index")
    mask = {"mask": png(ROW > 0)}
    cpu_daemon.render("only=1", multipart=mask).problem(400, "bad_parameter")
    for name in ("label", "second"):
        assert (
            "labels"
            in cpu_daemon.render(f"f={name}", multipart=mask).problem(400, "bad_formula")["detail"]
        )
    cpu_daemon.render("width=2&f=label=3;label").ok()


@pytest.mark.parametrize("values", [[0, 1, 2], [0, 1, 255]])
def test_the_refusal_of_labels_as_a_mask_points_to_what_works(cpu_daemon, values):
    labels = np.repeat([values] * 9, 9, axis=1)
    refusal(cpu_daemon, png(labels), "as labels")
    assert own_labels(cpu_daemon, png(labels)) == labels.tolist()
