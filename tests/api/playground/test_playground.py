"""The playground, in a real browser: its picture, figures, errors, controls and layout."""

import json
import signal
from pathlib import Path

import numpy as np
import pytest
from browser import RADIUS, Keys, link_to, rgba
from harness import wait_for
from numpy.testing import assert_array_equal

PLAYGROUND = Path(__file__).resolve().parents[3] / "server/playground"
RECIPES = json.loads((PLAYGROUND / "recipes.json").read_text(encoding="utf-8"))
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
RESULTS = ["#frame", "#plot", "#facts dl", "#notices"]


def faded(page):
    opacity = "return getComputedStyle(document.querySelector(arguments[0])).opacity"
    return [part for part in RESULTS if float(page.run(opacity, part)) < 0.5]


def test_it_opens_on_a_picture_with_its_figures(page, cpu_daemon):
    assert page.open(cpu_daemon.url) == "drawn"
    file = cpu_daemon.render(json=RECIPES[0]["values"]).ok()
    assert_array_equal(page.pixels(), rgba(file))
    assert page.text("#bytes") == f"{len(file) / 1000:.3g} kB"
    assert page.text("#time").endswith(" ms") and page.text("#backend") == "cpu"
    assert page.text("#notices") == page.text("#stand-in") == ""


def test_typing_changes_the_pixels_the_figures_and_the_plot(page, show):
    show(f="0")
    page.assert_shows(0 * RADIUS)
    assert page.type("f", "0.25 + r/40") == "drawn"
    page.assert_shows(0.25 + RADIUS / 40)
    assert (page.text("#least"), page.text("#greatest")) == ("0.25", "0.81569")
    assert page.texts("#plot .name") == ["r", "value"]
    assert page.texts("#plot .across") == ["0", "5", "10", "15", "20"]
    assert page.texts("#plot .up") == ["0.3", "0.4", "0.5", "0.6", "0.7", "0.8"]


def test_flat_empty_and_extreme_profiles_are_plotted(page, show):
    show(f="u")
    for formula in ("0", "-7", "0/0", "1/r", "1e-320*r", "1e308*cos(r)", "1+1e-8*r"):
        assert page.paste("f", formula) == "drawn", formula
        labels = [float(label) for label in page.texts("#plot .up")]
        assert len(labels) >= 2 and labels == sorted(set(labels)), formula


def test_what_is_out_of_date_says_so_during_a_hang_and_the_last_edit_wins(page, start_daemon):
    daemon = start_daemon()
    page.open(link_to(daemon, f="0"))
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        page.find("#f").send_keys(Keys.END, "+coss(", Keys.CONTROL, "a", Keys.NULL, "u")
        wait_for(lambda: "Out of date" in page.text("#facts"), "the label")
        assert "Out of date" in page.text("#viewer") and faded(page) == RESULTS
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    assert page.settle() == "drawn"
    page.assert_shows(RADIUS / 16)
    assert (page.text("#problem"), page.texts(".staleness"), faded(page)) == ("", ["", ""], [])


def test_it_redraws_by_itself_when_the_daemon_is_back(page, start_daemon):
    daemon = start_daemon()
    page.open(link_to(daemon, f="0"))
    drawn = "return document.querySelector('[value=kernel] + img').naturalWidth"
    daemon.stop()
    page.run("recipes.scrollLeft = 1e6")
    assert page.type("f", "u") == "failed"
    assert "does not answer" in page.text("#problem") and faded(page) == RESULTS
    assert page.texts("#problem button") == ["Retry"]
    start_daemon("--listen", f"{daemon.host}:{daemon.port}")
    wait_for(lambda: page.settle() == "drawn", "the redraw")
    page.assert_shows(RADIUS / 16)
    assert page.text("#problem") == ""
    wait_for(lambda: page.run(drawn), "the thumbnail")


def test_figures_say_that_they_are_from_before_wrap(page, show):
    show(f="u")
    assert "from 0 to 1 as levels 0 to 255" in page.text("#storage")
    page.click("[value=lens]")
    assert "before wrap" in page.text("#facts-title") and page.text("#least") == "-770.71"
    assert "each period of 2*pi as levels 0 to 209" in page.text("#storage")


def test_settings_in_force_are_in_plain_view_and_each_can_be_cleared(page, show):
    page.emulate(375, 667)
    show(f="u")
    page.click("[value=moffat]")
    page.type("f", "1-u")
    listed = page.texts("#settings span > :first-child")
    assert listed == ["pitch=0.2", "format=fits", "samples=16", "normalize=sum"]
    assert page.run("return settings.getBoundingClientRect().bottom < innerHeight")
    page.click("#clear-normalize")
    assert page.value("normalize") == "" and page.value("samples") == "16"
    page.click("#clear-all")
    page.assert_shows(1 - np.hypot(*np.ogrid[-25:26, -25:26]) / 25.5)

    show(f="table(r)", table="0,1\n9,0", interp="pchip", wrap=2, levels=100)
    assert page.click("#clear-wrap") == page.click("#clear-table") == "drawn"
    assert page.linked() == {"width": "32", "f": "1-u"}


@pytest.mark.parametrize("recipe", ["lens", "moffat"])
def test_a_table_is_drawn_without_the_last_recipes_wrap_or_normalize(page, show, recipe):
    show(f="u")
    page.click(f"[value={recipe}]")
    assert page.paste_on("#stage", "r,v\n0,1\n5,0\n") == "drawn"
    assert page.value("wrap") == page.value("normalize") == ""
    assert (page.pixels()[..., 0].min(), page.pixels()[..., 0].max()) == (0, 255)


def test_colour_channels_are_plotted_and_read_out(page, show):
    show(f="rgba(r/20, 0.5, x, 0.25)", normalize="peak")
    assert page.texts("#plot .name") == ["col", "value"] and page.text("#course") == "along row 16"
    assert len(page.texts("#plot .curve:is(.red, .green, .blue, .alpha)")) == 4
    assert page.point_at(19, 12).endswith("red 0.015625 green 0.03125 blue 0.1875 alpha 0.25")


def test_an_estimated_centre_says_how_to_choose_its_value(page, show):
    show(f="sin(r)/r/2 + 0.5")
    assert "r==0 ?" in page.text("#notices")
    page.paste("f", "r==0 ? 1 : sin(r)/r/2 + 0.5")
    assert page.text("#notices") == ""


def test_an_error_is_marked_at_its_column_and_the_last_picture_stays(page, show, cpu_daemon):
    show(f="u")
    formula = " λ=2;\nλ × coss(r)"
    assert page.paste("f", formula) == "failed"
    advice = cpu_daemon.render(json={"width": 32, "f": formula}).json()["detail"]
    assert page.text("#problem") == advice
    parts = page.run("return [...underlay.childNodes].map(node => node.textContent)")
    assert parts[:3] == [" λ=2;\nλ × ", "coss", "(r)"] and page.texts("mark") == ["coss"]
    page.assert_shows(RADIUS / 16)
    assert page.texts(".staleness") == 2 * ["Out of date"] and faded(page) == RESULTS

    assert page.type("f", "1-u") == "drawn"
    assert page.text("#problem") == "" and page.texts("mark, [aria-invalid]") == []


def test_an_error_in_another_field_points_there_and_can_be_cleared(page, show):
    assert show(f="u", pitch="1,2*pii") == "failed"
    assert page.texts("mark") == ["pii"]
    assert show(f="u", quality=50) == "failed"
    assert page.shows("[aria-invalid]#quality")
    assert page.click("#problem button") == "drawn"


def test_clipped_and_nan_pixels_are_counted_and_the_range_can_be_fitted(page, show):
    show(f="sqrt(9-r)")
    assert f"{(RADIUS < 8).sum()} pixels are clipped" in page.text("#notices")
    assert f"{(RADIUS > 9).sum()} pixels are NaN" in page.text("#notices")
    page.click("#notices button")
    assert "clipped" not in page.text("#notices")
    page.assert_shows(np.sqrt(np.maximum(9 - RADIUS, 0)) / 3)


@pytest.mark.parametrize(
    "values, column, row, expected",
    [
        ({}, 19, 12, "x 3 y -4 r 5 pixel 19,12"),
        ({"center": "fft", "pitch": "max(1,2)/w,4/h"}, 16, 6, "x -1 y 0.75 r 1.25 pixel 16,6"),
        ({"width": 1000, "window": "490,500,32,32"}, 5, 12, "x -5 y 12 r 13 pixel 495,512"),
    ],
)
def test_pointing_shows_x_y_r_and_the_value(page, show, values, column, row, expected):
    show(f="r", **values)
    assert page.point_at(column, row) == f"{expected} value {expected.split()[5]}"


@pytest.mark.parametrize("name", ["f", "table", "format", "pitch", "points"])
def test_markup_and_quotes_stay_text(page, show, name):
    text = f"r,{MARKUP},'\"\n0,1,2\n1,2,3" if name == "table" else f"'\"{MARKUP}"
    assert show(**{"f": "table(r)" if name == "table" else "u", name: text}) == "failed"
    assert page.value(name) == text
    assert MARKUP in page.text("#command")
    assert name in ("f", "points") or "<script>" in page.text("#problem")
    assert page.texts("body script, [onerror]") == []


def test_a_format_that_browsers_lack_has_a_stand_in_and_its_own_figures(page, show):
    show(f="r-5", format="npy", depth=64)
    page.assert_shows(RADIUS / RADIUS.max())
    assert "black is -5 and white is 17.627" in page.text("#stand-in")
    assert (page.text("#bytes"), page.text("#notices")) == ("8.32 kB", "")
    show(f="1-u", format="tga", range="-1,1")
    page.assert_shows(1 - RADIUS / 32)
    assert "same pixels" in page.text("#stand-in")


@pytest.mark.parametrize("scaling", [{"range": "auto"}, {"normalize": "peak"}, {"format": "fits"}])
def test_a_huge_image_shows_its_true_centre(page, show, scaling):
    assert show(width=20000, height=1, f="k=3; k*sqrt(r/w);", **scaling) == "drawn"
    page.assert_shows([np.sqrt(abs(np.arange(-512, 512)) / 10000)])
    assert "1024 × 1 pixels, from column 9,488" in page.text("#stand-in")


def test_there_is_a_control_for_every_parameter_and_each_suggestion_works(page, show, cpu_daemon):
    show(f="u")
    names = [p["name"] for p in cpu_daemon.get("/playground/reference.json").json()["parameters"]]
    unlisted = ("mask", "labels", "image", "cells")
    folded = [name for name in names if name not in unlisted and not page.shows(f"#{name}")]
    assert "samples" in folded and "width" not in folded
    ids = page.run("return [...document.querySelectorAll('[id]')].map(e => e.id)")
    assert len(ids) == len(set(ids))
    offers = (
        "return [...document.querySelectorAll('datalist > *')].map(o => [o.parentNode.id, o.value])"
    )
    points = {"points": "1,1;2,2"}
    svg = '<svg viewBox="0 0 9 9"><path d="M0 0H9V9H0Z"/><path fill="red" d="M2 2H7V7Z"/></svg>'
    sources = {"view": points, "pitch": points, "background": {"shape": svg}}
    for list_id, value in page.run(offers):
        name = list_id.removesuffix("-offers")
        floats = {"format": "npy"} if name == "depth" and int(value) > 16 else {}
        source = sources.get(name, {})
        cpu_daemon.render(json={"width": 4, "f": "u", name: value, **floats, **source}).ok()


def test_a_huge_image_with_channels_is_cut_out_too(page, show):
    assert show(width=20000, height=1, f="rgb(r, 2*r, 0)", normalize="peak") == "drawn"
    page.assert_shows([abs(np.arange(-512, 512)) / 20000])


def test_a_recipe_replaces_every_value(page, show):
    show(f="u", colors="turbo", dither="true")
    assert page.click("[value=aperture]") == "drawn"
    assert [page.value(name) for name in ("f", "colors", "dither")] == ["disc(7.5)", "", ""]
    page.type("width", "23")
    assert page.texts("#recipes :checked") == []


def test_a_function_is_looked_up_and_put_round_the_selection(page, show):
    show(f="r/4")
    page.run("f.select()")
    page.click("details:has(#search) summary")
    page.type("search", "AIRY")
    assert page.text("#glossary").startswith("jinc(v)")
    assert page.click("#glossary > :not([hidden]) button") == "drawn"
    assert page.value("f") == "jinc(r/4)"


def test_it_works_by_keyboard_alone(page, cpu_daemon):
    page.open(cpu_daemon.url + "/#width=32&f=1-")
    reached = []

    def tab_to(goal):
        while reached[-1:] != [goal]:
            assert len(reached) < 50
            page.press(Keys.TAB)
            reached.append(page.run("const e = document.activeElement; return e.id || e.innerText"))

    tab_to("f")
    page.press(Keys.END, "u")
    assert page.settle() == "drawn"
    tab_to("stage")
    page.press(3 * Keys.RIGHT, 4 * Keys.DOWN)
    assert page.text("#probe").split()[:6] == "x 3 y 4 r 5".split()
    tab_to("More parameters")
    assert {"copy", "download", "width", "format", "choose-source"} <= set(reached)


def test_it_fits_a_phone_and_follows_the_colour_scheme(page, show):
    brightness = {}
    for scheme in ("light", "dark"):
        page.emulate(320, 640, scheme)
        show(width=900, height=20, f="table(r)" + 30 * "+0", table="0,1\n9,0", points="9,9")
        assert (
            page.run("const e = document.documentElement; return e.scrollWidth - e.clientWidth")
            == 0
        )
        assert page.shows("#reduced")
        assert 250 < page.find("#picture").rect["width"] < 320
        brightness[scheme] = rgba(page.driver.get_screenshot_as_png())[..., :3].mean()
    assert brightness["dark"] < 64 and brightness["light"] > 192
