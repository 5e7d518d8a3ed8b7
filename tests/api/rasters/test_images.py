"""A formula reads a picture's own values, as numpy reads them from the same array."""

import base64
import io

import numpy as np
import pytest
from asking import FLOATS, array_of, parameter_problem, png_of
from PIL import Image, ImageCms
from scipy.ndimage import distance_transform_edt

RNG = np.random.default_rng(11)
RGBA = RNG.integers(0, 256, (7, 300, 4), np.uint8)
GREY = RGBA[:5, :6, 0]
CHANNELS = "rgba(image.r,image.g,image.b,image.a)"


def saved(picture, kind="png", **options):
    file = io.BytesIO()
    if kind == "npy":
        np.save(file, picture)
    else:
        picture.save(file, kind, **options)
    return file.getvalue()


def draw(daemon, image, f, **parameters):
    return array_of(daemon.render(multipart=dict(image=image, f=f, **FLOATS, **parameters)))


def assert_read_as(daemon, file, levels, scale):
    levels = np.atleast_3d(levels).astype(float)
    rgb = levels[..., :3] if levels.shape[2] > 2 else levels[..., [0, 0, 0]]
    alpha = levels[..., -1:] if levels.shape[2] % 2 == 0 else np.full_like(levels[..., :1], scale)
    np.testing.assert_array_equal(draw(daemon, file, CHANNELS), np.dstack([rgb, alpha]) / scale)
    grey = rgb @ [0.299, 0.587, 0.114] / scale
    np.testing.assert_allclose(draw(daemon, file, "image"), grey, 1e-14, 1e-15)


@pytest.mark.parametrize(
    "mode, kind",
    [(mode, "png") for mode in ("1", "L", "LA", "P", "RGB", "RGBA")]
    + [(mode, "bmp") for mode in ("1", "L", "P", "RGB")]
    + [("L", "tiff"), ("RGBA", "tiff"), ("L", "jpeg"), ("RGB", "jpeg")],
)
def test_each_kind_of_file_gives_the_channels_that_pillow_sees(daemon, mode, kind):
    file = saved(Image.fromarray(RGBA).convert(mode), kind)
    assert_read_as(daemon, file, np.array(Image.open(io.BytesIO(file)).convert("RGBA")), 255)


def test_sixteen_bits_keep_every_level(daemon):
    levels = RNG.integers(0, 65536, (4, 9), np.uint16)
    for kind in "png", "tiff":
        assert_read_as(daemon, saved(Image.fromarray(levels), kind), levels, 65535)


@pytest.mark.parametrize("channels", [(), (3,), (4,)])
def test_an_arrays_floats_are_as_they_are(daemon, channels):
    for kind in "<f2", "<f4", ">f4", "<f8", ">f8":
        levels = RNG.normal(0, 900, (5, 8, *channels)).astype(kind)
        file = saved(levels, "npy")
        found = draw(daemon, file, CHANNELS)[..., : channels[0] if channels else 1]
        np.testing.assert_array_equal(found, np.atleast_3d(levels))
    levels = RGBA[..., : channels[0]] if channels else RGBA[..., 0]
    assert_read_as(daemon, saved(levels, "npy"), levels, 255)


def test_the_image_lies_inside_the_margin_in_any_window_and_sample(daemon):
    padded = np.pad(GREY / 255, 3)
    file = png_of(GREY)
    assert np.array_equal(draw(daemon, file, "image", margin=3), padded)
    assert np.array_equal(draw(daemon, file, "image.a", margin=3), np.pad(np.ones(GREY.shape), 3))
    assert np.array_equal(
        draw(daemon, file, "image", margin=3, window="2,4,8,3"), padded[4:7, 2:10]
    )
    np.testing.assert_allclose(draw(daemon, file, "image", margin=3, samples=3), padded, 1e-14)
    assert np.array_equal(draw(daemon, file, "image", center="fft", pitch=3), GREY / 255)


def test_another_place_is_the_nearest_pixel_with_halves_rounded_up(daemon):
    file, values = png_of(GREY), GREY / 255
    assert np.array_equal(draw(daemon, file, "image(5-col,row)"), values[:, ::-1])
    assert np.array_equal(draw(daemon, file, "image.b(col-0.5,row+0.49)"), values)
    assert np.array_equal(draw(daemon, file, "IMAGE(col,row+0.5)"), np.r_[values[1:], [[0] * 6]])
    assert draw(daemon, file, "image(0.49999999999999994,2)")[3, 3] == values[2, 0]
    assert draw(daemon, file, "image(2,1)", margin=1)[0, 0] == values[0, 1]
    for place in "nan,0", "0,nan", "inf,0", "0,-1e300", "-0.51,0", "5.5,0", "2^32,0":
        assert not draw(daemon, file, f"image.a({place})").any()


def test_an_image_goes_with_any_source(daemon):
    file, rows, columns = png_of(GREY), *np.mgrid[:5, :6]
    near, far = np.hypot(columns - 1, rows - 2), np.hypot(columns - 5, rows)
    for parameters, r in [
        (dict(points="1,2;5,0"), np.minimum(near, far)),
        (dict(points="1,2;5,0", combine="sum"), near + far),
        (dict(shape="M-9 -9H0.5V99H-9Z"), abs(columns)),
        (dict(table="0,0\n9,9"), np.hypot(columns - 3, rows - 2)),
    ]:
        f = "image*table(r)" if "table" in parameters else "image*r"
        np.testing.assert_allclose(draw(daemon, file, f, **parameters), GREY / 255 * r, 1e-12)


def test_a_sprites_colours_bleed_into_its_transparent_pixels(daemon):
    sprite = RGBA[:, :9].copy()
    sprite[..., 3] = 0
    sprite[2:4, 3:7, 3] = 255
    file = png_of(sprite)
    f = "c=col-x*(d>0); k=row-y*(d>0); rgba(image.r(c,k),image.g(c,k),image.b(c,k),image.a)"
    nearest = distance_transform_edt(sprite[..., 3] == 0, return_indices=True)[1]
    expected = np.dstack([sprite[tuple(nearest)][..., :3], sprite[..., 3]]) / 255
    assert np.array_equal(draw(daemon, file, f, mask=file, edge="centers"), expected)


def test_a_correction_is_added_before_the_wrap(daemon):
    request = dict(wrap=1, levels=218, f="image*255/256+r^2/37")
    file = saved(Image.fromarray(GREY), "bmp")
    reply = daemon.render(json=dict(request, image=base64.b64encode(file).decode()))
    rows, columns = np.mgrid[-2:3, -3:3]
    turns = (GREY / 256 + (rows**2 + columns**2) / 37) % 1
    difference = np.array(Image.open(io.BytesIO(reply.ok()))) - turns * 218
    assert abs((difference + 109) % 218 - 109).max() <= 0.5 + 1e-9


def test_a_formula_may_define_the_new_names_for_itself(daemon):
    f = "image=2; nx=3; ny=5; linear=7; image*nx*ny*linear"
    assert array_of(daemon.render(multipart=dict(width=1, f=f, **FLOATS))).item() == 210


@pytest.mark.parametrize(
    "parameters, name, words",
    [
        (dict(f="r"), "image", ["never reads"]),
        (dict(), "f", ["missing"]),
        (dict(points="1,2"), "f", ["missing"]),
        (dict(table="0,1\n9,0"), "f", ["missing"]),
        (dict(f="image", width=8), "image", ["6 x 5", "8 x"]),
        (dict(f="image", width=6, height=5, margin=1), "image", ["6 x 5", "4 x 3"]),
        (dict(f="image", mask=png_of(np.eye(5) * 255)), "image", ["6 x 5", "5 x 5"]),
    ],
)
def test_an_image_must_be_read_and_fit(cpu_daemon, parameters, name, words):
    parameter_problem(
        cpu_daemon.render(multipart=dict(parameters, image=png_of(GREY))), name, *words
    )


@pytest.mark.parametrize(
    "parameters, words",
    [
        (dict(width=4, f="image.g"), "no image"),
        (dict(width=4, f="image(1,2)"), "no image"),
        (dict(image=png_of(GREY), f="image", center="image,0"), "constant"),
        (dict(image=png_of(GREY), f="image(1)"), "image(col,row)"),
        (dict(image=png_of(GREY), f="image.red"), "image.r"),
        (dict(image=png_of(GREY), f="image.r=1; image"), "cannot be defined"),
    ],
)
def test_a_wrong_use_is_a_bad_formula(cpu_daemon, parameters, words):
    assert words in cpu_daemon.render(multipart=parameters).problem(400, "bad_formula")["detail"]


@pytest.mark.parametrize("file", [b"GIF89a", png_of(RGBA)[:999], b"photo.png"], ids=len)
def test_a_file_that_cannot_be_read_is_a_bad_image(cpu_daemon, file):
    problem = cpu_daemon.render(multipart=dict(image=file, f="image")).problem(400, "bad_image")
    assert problem["parameter"] == "image"


def test_an_image_is_held_to_the_limits(start_daemon):
    file = png_of(np.zeros((3000, 3000, 3)))
    request = dict(image=file, f="image", window="0,0,1,1")
    for flag, limit in ("--max-pixels", "1000000"), ("--memory", "16M"):
        problem = start_daemon(flag, limit).render(multipart=request).problem(413, "too_large")
        assert flag in problem["detail"]


def test_a_kept_image_serves_another_formula_and_margin(start_daemon):
    daemon, file = start_daemon(), png_of(GREY)
    draw(daemon, file, "image")
    reply = daemon.render(multipart=dict(image=file, f="-image", margin=1, **FLOATS))
    assert "hit" in reply.headers["Server-Timing"]
    assert np.array_equal(array_of(reply), -np.pad(GREY / 255, 1))


SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize("kind", ["png", "jpeg", "tiff"])
def test_an_rgb_profile_is_copied_to_a_picture_in_colour(daemon, kind):
    def profile_of(profile, mode="RGB", **parameters):
        file = saved(Image.fromarray(RGBA).convert(mode), kind, icc_profile=profile)
        request = {"image": file, "f": "rgb(image.r,image.g,image.b)", **parameters}
        picture = Image.open(io.BytesIO(daemon.render(multipart=request).ok()))
        picture.load()
        return picture.info.get("icc_profile")

    for profile in SRGB, SRGB + RNG.bytes(150_000):
        for encoder in "fast", "small", "stb":
            assert profile_of(profile, encoder=encoder) == profile
        assert profile_of(profile, format="jpeg") == profile
        assert profile_of(profile, format="jpeg", encoder="stb") == profile
    assert profile_of(SRGB, f="image") is None
    assert profile_of(SRGB, f="image", colors="viridis") is None
    assert profile_of(SRGB[:16] + b"GRAY" + SRGB[20:], "L") is None


def test_linear_undoes_srgb(daemon):
    v = np.arange(-20, 280) / 255
    request = dict(width=300, height=1, **FLOATS)
    found = array_of(daemon.render(json=dict(request, f="linear((col-20)/255)")))[0]
    expected = np.where(v <= 0.04045, v / 12.92, ((abs(v) + 0.055) / 1.055) ** 2.4)
    np.testing.assert_allclose(found, expected, 1e-12)
    found = array_of(daemon.render(json=dict(request, f="srgb(linear((col-20)/255))")))[0]
    np.testing.assert_allclose(found, v, 1e-12)
