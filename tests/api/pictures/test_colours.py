"""Colour stops and maps."""

import cv2
import numpy as np
import pytest
from PIL import ImageColor

from oracle import check, draw

MAPS = ["viridis", "magma", "inferno", "plasma", "cividis", "turbo", "twilight"]
RAMP = dict(width=256, height=1, center="0,0", f="x/255")


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize(
    "colors",
    [
        "black,white",
        "f80,0af,123456",
        "red@0.2,lime,blue,gold@0.5,teal,white@0.9",
        "red,red@0.4001,blue@0.4001,blue",
        "red@0.7,lime,blue",
        "f008,00ff0020,blue",
        "transparent,ffcc88",
        "red,ffcc88,transparent@0.8",
        "red,transparent@0.3,00ff0000@0.6001,blue",
        ",".join(f"{i * 0x030507:06x}" for i in range(64)),
    ],
    ids=lambda colors: colors[:30],
)
def test_stops_blend_premultiplied_in_srgb(daemon, colors, depth):
    check(daemon, width=1201, height=2, f="0.5+x/1000", colors=colors, depth=depth)
    check(daemon, width=601, height=2, f="0.5+0.6*cos(x/5.3)", colors=colors, depth=depth)
    check(daemon, width=40, f="sqrt(1-u^2)", colors=colors, depth=depth)


def test_every_css_name_is_its_colour(daemon):
    names = sorted(ImageColor.colormap)
    assert len(names) == 148
    for some in (names[:64], names[64:128], names[128:]):
        f = f"x/{len(some) - 1}"
        pixels = draw(daemon, width=len(some), height=1, center="0,0", f=f, colors=",".join(some))
        assert pixels[0].tolist() == [list(ImageColor.getrgb(name)) for name in some]


@pytest.mark.parametrize(
    "spelt",
    ["#000,#FF8800@.25,#fff", " Black , F80 @ 25% , WHITE ", "000000@0,ff8800@2.5e-1,fff@1"],
)
def test_spelling_does_not_matter(daemon, spelt):
    clean = check(daemon, colors="black,f80@0.25,white", **RAMP)
    assert np.array_equal(draw(daemon, colors=spelt, **RAMP), clean)


@pytest.mark.parametrize(
    "colors, channels", [("red,blue", 3), ("red,0000ffff", 4), ("f00f,blue", 4)]
)
def test_the_file_has_alpha_if_a_stop_has(daemon, colors, channels):
    assert draw(daemon, colors=colors, **RAMP).shape == (1, 256, channels)


@pytest.mark.parametrize("name", MAPS)
def test_a_map_is_within_a_level_of_opencvs(daemon, name):
    greys = np.arange(256, dtype=np.uint8)[None]
    theirs = cv2.applyColorMap(greys, getattr(cv2, "COLORMAP_" + name.upper()))[..., ::-1]
    ours = draw(daemon, colors=name.title(), **RAMP)
    # OpenCV interpolates between twilight's 510 entries, where Matplotlib picks one.
    assert np.abs(ours.astype(int) - theirs).max() <= (2 if name == "twilight" else 1)


@pytest.mark.parametrize("name", [*MAPS, "coolwarm"])
def test_a_map_has_matplotlibs_entries_as_even_stops(daemon, name):
    entries = pytest.importorskip("matplotlib").colormaps[name](np.linspace(0, 1, 256))
    pixels = draw(daemon, width=1021, height=1, center="0,0", f="x/1020", colors=name, depth=16)
    for channel in range(3):
        expected = np.interp(np.arange(1021) / 4, range(256), entries[:, channel]) * 65535
        assert np.abs(pixels[0, :, channel] - expected).max() <= 0.5 + 1e-6


@pytest.mark.parametrize(
    "extra", [{}, dict(depth=16), dict(format="tga"), dict(samples=3)], ids=str
)
def test_a_sprite_has_no_dark_fringe(daemon, extra):
    pixels = check(daemon, width=64, f="1-u", colors="transparent,ffcc88", **extra)
    assert pixels[0, 0, 3] == 0
    assert (pixels[..., :3] == np.array([255, 204, 136]) * (257 if "depth" in extra else 1)).all()


def test_stops_that_are_all_transparent_give_an_invisible_image(daemon):
    assert not draw(daemon, width=40, f="u", colors="f000,00f0")[..., 3].any()


def test_colour_combines_with_wrap_range_and_dither(daemon):
    request = dict(width=90, colors="red,lime,blue,red")
    check(daemon, f="r^2/99", wrap="2*pi", **request)
    check(daemon, f="x*y", range="auto", **request)
    dithered = check(daemon, width=90, f="0.3", colors="102030,112233", dither="true")
    assert dithered.mean(axis=(0, 1)) == pytest.approx([16.3, 32.6, 48.9], abs=0.02)


@pytest.mark.parametrize(
    "colors, advice",
    [
        ("red", "2 to 64"),
        (",".join(["red"] * 65), "64"),
        ("red,bleu", '"bleu" is not a colour; the nearest name is blue'),
        ("virdis", "the nearest name is viridis"),
        ("red,,blue", "not a colour"),
        ("red,12345", '"12345"'),
        ("rgb(1,2,3),red", "hex"),
        ("red,RGB(255, 136, 0)", "Write RGB(255, 136, 0) as ff8800."),
        ("rgba(255,0,0,0.5),blue", "as ff000080."),
        ("rgb(100% 0% 20% / 60%),blue", "as ff003399."),
        ("rgb(u,1-u,0)", "f=rgb("),
        ("linear-gradient(red, blue)", "colors=black,"),
        ("hsl(0 100% 50%),blue", "hsl()"),
        ("red 25%,blue", "red@0.25"),
        ("black, #f80  0.7, white", "#f80@0.7"),
        ("red,viridis", "alone"),
        ("red@1.01,blue", "0 to 1"),
        ("red@-0.1,blue", "0 to 1"),
        ("red@nan,blue", "0 to 1"),
        ("red@,blue", "0 to 1"),
        ("red@0.5\0,blue", "0 to 1"),
        ("red@0.6,lime,blue@0.5", "rising order"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_bad_stops_are_refused_with_advice(daemon, colors, advice):
    problem = daemon.render(multipart=dict(RAMP, colors=colors)).problem(400, "bad_parameter")
    assert problem["parameter"] == "colors" and advice in problem["detail"]


def test_jpeg_refuses_alpha(daemon):
    reply = daemon.render("width=8&f=u&colors=transparent,red&format=jpeg")
    assert "alpha" in reply.problem(400, "bad_parameter")["detail"]
