"""The playground, in a real browser."""

import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, urlencode

import numpy as np
import pytest
from browser import Keys, Page, rgba, start_chromium
from harness import PATIENCE_S, environment, wait_for
from numpy.testing import assert_allclose, assert_array_equal

PLAYGROUND = Path(__file__).resolve().parents[2] / "server/playground"
RECIPES = json.loads((PLAYGROUND / "recipes.json").read_text(encoding="utf-8"))
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
RADIUS = np.hypot(*np.ogrid[-16:16, -16:16])


@pytest.fixture(scope="session")
def chromium():
    with start_chromium() as driver:
        yield driver


@pytest.fixture
def page(chromium):
    page = Page(chromium)
    page.emulate()
    yield page
    assert page.faults() == []


@pytest.fixture
def show(page, cpu_daemon):
    """Opens a link to these parameters."""

    def show(**values):
        return page.open(f"{cpu_daemon.url}/#{urlencode({'width': 32, **values}, quote_via=quote)}")

    return show


def assert_shows(page, values):
    assert_allclose(page.pixels()[..., 0], 255 * np.clip(values, 0, 1), atol=0.501)


def run_copied(page, way, folder, **variables):
    """Runs what Copy gives, and returns the one file that it makes."""
    if way == "python":
        pytest.importorskip("requests")
    before = set(folder.iterdir())
    subprocess.run(
        ["sh" if way == "curl" else sys.executable, "-c", page.copy(way)],
        cwd=folder,
        env=environment({"no_proxy": "*", **variables}),
        check=True,
        timeout=PATIENCE_S,
    )
    [made] = set(folder.iterdir()) - before
    file = made.read_bytes()
    made.unlink()
    return file


def test_it_opens_on_a_picture_with_its_figures(page, cpu_daemon):
    assert page.open(cpu_daemon.url) == "drawn"
    file = cpu_daemon.render(json=RECIPES[0]["values"]).ok()
    assert_array_equal(page.pixels(), rgba(file))
    assert page.text("#bytes") == f"{len(file) / 1000:.3g} kB"
    assert page.text("#time").endswith(" ms") and page.text("#backend") == "cpu"
    assert page.text("#notices") == page.text("#stand-in") == ""


def test_typing_changes_the_pixels_the_figures_and_the_plot(page, show):
    show(f="0")
    assert_shows(page, 0 * RADIUS)
    assert page.type("f", "0.25 + r/40") == "drawn"
    assert_shows(page, 0.25 + RADIUS / 40)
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


@pytest.mark.parametrize("old", ["1", "1+"])
def test_a_late_reply_never_replaces_a_newer_one(page, show, old):
    assert show(f="0") == "drawn"
    wait_for(lambda: page.texts("#recipes :last-child img[src]"), "the thumbnails")
    # The old edit's requests cannot be aborted, and its last reply is held back.
    page.run(
        """const real = window.fetch;
        window.fetch = async (path, options) => {
          const reply = await real(path, {...options, signal: null});
          if (reply.ok && path.endsWith("inspect")) return reply;
          window.fetch = real;
          const blob = await reply.clone().blob(), json = await reply.json().catch(() => null);
          await new Promise(resolve => window.release = resolve);
          return Object.assign(reply, {blob: async () => blob, json: async () => json});
        };
        const decode = Image.prototype.decode;
        Image.prototype.decode = function () { return window.decoding = decode.call(this); };"""
    )
    page.run("f.value = arguments[0]; f.dispatchEvent(new Event('input'))", old)
    wait_for(lambda: page.run("return 'release' in window"), "the old reply")
    page.type("f", "u")
    page.run(
        """const turn = () => new Promise(resolve => setTimeout(resolve));
        release();
        return turn().then(() => decoding).then(turn);"""
    )
    assert_shows(page, RADIUS / 16)
    assert (page.text("#problem"), page.text("#least")) == ("", "0")


def test_an_error_is_marked_at_its_column_and_the_last_picture_stays(page, show, cpu_daemon):
    show(f="u")
    formula = " λ=2;\nλ × coss(r)"
    assert page.paste("f", formula) == "failed"
    advice = cpu_daemon.render(json={"width": 32, "f": formula}).json()["detail"]
    assert page.text("#problem") == advice
    parts = page.run("return [...underlay.childNodes].map(node => node.textContent)")
    assert parts[:3] == [" λ=2;\nλ × ", "coss", "(r)"] and page.texts("mark") == ["coss"]
    assert_shows(page, RADIUS / 16)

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
    assert_shows(page, np.sqrt(np.maximum(9 - RADIUS, 0)) / 3)


@pytest.mark.parametrize(
    "values, column, row, expected",
    [
        ({}, 19, 12, "x 3 y -4 r 5 pixel 19,12"),
        ({"center": "fft", "pitch": "max(1,2)/w,4/h"}, 16, 6, "x -1 y 0.75 r 1.25 pixel 16,6"),
        ({"width": 1000, "window": "490,500,32,32"}, 5, 12, "x -5 y 12 r 13 pixel 495,512"),
    ],
)
def test_pointing_shows_x_y_and_r(page, show, values, column, row, expected):
    show(f="u", **values)
    assert page.point_at(column, row) == expected.split()


def test_a_dropped_table_is_drawn_and_uploaded_by_the_copied_commands(page, show, tmp_path):
    path = tmp_path / 'it\'s "the"; lens,2 $HOME.csv'
    path.write_text("Radius (µm);Wert\r\n0;1\r\n8;0,75\r\n16;0\r\n", encoding="utf-16")
    show(f="u")
    assert page.drop(path) == "drawn"
    assert_shows(page, np.interp(RADIUS, [0, 8, 16], [1, 0.75, 0]))
    assert page.value("table").startswith("Radius (µm);Wert\n")
    for way in ("curl", "python"):
        assert_array_equal(rgba(run_copied(page, way, tmp_path)), page.pixels())
    assert page.click("#remove-table") == "drawn"


def test_a_chosen_table_that_is_bad_or_too_large_says_why(page, show, tmp_path):
    (tmp_path / "bad.csv").write_text("r,v\n0,1\n1,#DIV/0!\n2,0\n")
    (tmp_path / "big.csv").write_bytes(b"0" * (4 * 2**20 + 1))
    show(f="u")
    page.find("#table-picker").send_keys(str(tmp_path / "bad.csv"))
    assert wait_for(lambda: page.texts("mark")) == ["1,#DIV/0!"]
    page.drop(tmp_path / "big.csv")
    assert "4,194,304 bytes" in page.text("#problem")


AWKWARD_TABLE = f"# it's $(touch x) `touch y` \\\nEND\nr,{MARKUP},\"it's\"\n0,1,0\n20,0,1\n"


@pytest.mark.parametrize(
    "values",
    [
        {"f": "λ = 3;\n!(r>9 && r<12) * (0.5 + 0.5*cos(r/λ))", "colors": "#f80, white@0.9"},
        {"f": "(1 + table(r))/2;", "table": AWKWARD_TABLE, "columns": "r,it's", "format": "npy"},
    ],
)
def test_the_copied_commands_the_link_and_the_download_give_the_same_bytes(
    page, show, cpu_daemon, tmp_path, values
):
    expected = cpu_daemon.render(json={"width": 32, **values}).ok()
    assert show(**values) == "drawn"
    assert page.open(page.copy("link")) == "drawn"
    assert {name: page.value(name) for name in values} == values
    assert page.download(tmp_path, f"radial-32x32.{values.get('format', 'png')}") == expected
    assert run_copied(page, "curl", tmp_path) == expected
    assert run_copied(page, "python", tmp_path) == expected


def test_a_typed_link_is_read_as_a_query_would_be_and_says_what_it_left_out(page, cpu_daemon):
    assert page.open(cpu_daemon.url + "/#Width=32&centre=16,16&f=0.25+r/40&dither=1&q=1") == "drawn"
    assert [page.value(name) for name in ("center", "f", "dither")] == ["16,16", "0.25+r/40", "1"]
    assert page.text("#ignored").endswith("left out: q")


@pytest.mark.parametrize("name", ["f", "table", "format", "pitch"])
def test_markup_and_quotes_stay_text(page, show, name):
    text = f"r,{MARKUP},'\"\n0,1,2\n1,2,3" if name == "table" else f"'\"{MARKUP}"
    assert show(**{"f": "table(r)" if name == "table" else "u", name: text}) == "failed"
    assert page.value(name) == text
    assert MARKUP in page.text("#command")
    assert name == "f" or "<script>" in page.text("#problem")
    assert page.texts("body script, [onerror]") == []


def test_a_token_is_asked_for_and_kept_out_of_what_is_copied(page, start_daemon, tmp_path):
    token = "s3cret'\"<script>"
    daemon = start_daemon(env={"RADIALD_TOKEN": token})
    assert page.open(daemon.url + "/#width=32&f=u") == "failed"
    assert page.type("token", "wrong") == "failed"
    assert page.type("token", token) == "drawn"
    assert_shows(page, RADIUS / 16)
    for way in ("link", "curl", "python"):
        assert "s3cret" not in page.copy(way)
    for way in ("curl", "python"):
        assert_array_equal(
            rgba(run_copied(page, way, tmp_path, RADIALD_TOKEN=token)), page.pixels()
        )

    daemon.stop()
    assert page.type("f", "1") == "failed"
    assert "does not answer" in page.text("#problem")


def test_a_format_that_browsers_lack_has_a_stand_in_and_its_own_figures(page, show):
    show(f="r-5", format="npy", depth=64)
    assert_shows(page, RADIUS / RADIUS.max())
    assert "black is -5 and white is 17.627" in page.text("#stand-in")
    assert (page.text("#bytes"), page.text("#notices")) == ("8.32 kB", "")
    show(f="1-u", format="tga", range="-1,1")
    assert_shows(page, 1 - RADIUS / 32)
    assert "same pixels" in page.text("#stand-in")


@pytest.mark.parametrize("scaling", [{"range": "auto"}, {"normalize": "peak"}, {"format": "fits"}])
def test_a_huge_image_shows_its_true_centre(page, show, scaling):
    assert show(width=20000, height=1, f="k=3; k*sqrt(r/w);", **scaling) == "drawn"
    assert_shows(page, [np.sqrt(abs(np.arange(-512, 512)) / 10000)])
    assert "1024 × 1 pixels, from column 9,488" in page.text("#stand-in")


def test_there_is_a_control_for_every_parameter_and_each_suggestion_works(page, show, cpu_daemon):
    show(f="u")
    names = [p["name"] for p in cpu_daemon.get("/playground/reference.json").json()["parameters"]]
    folded = [name for name in names if not page.shows(f"#{name}")]
    assert "samples" in folded and "width" not in folded
    offers = (
        "return [...document.querySelectorAll('datalist > *')].map(o => [o.parentNode.id, o.value])"
    )
    for list_id, value in page.run(offers):
        name = list_id.removesuffix("-offers")
        floats = {"format": "npy"} if name == "depth" and int(value) > 16 else {}
        source = {"points": "1,1"} if name == "view" else {}
        cpu_daemon.render(json={"width": 4, "f": "u", name: value, **floats, **source}).ok()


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
    page.press(3 * Keys.TAB, Keys.END, "u")
    assert page.settle() == "drawn"
    page.press(Keys.TAB, 3 * Keys.RIGHT, 4 * Keys.DOWN)
    assert page.text("#probe").split()[:6] == "x 3 y 4 r 5".split()
    reached = []
    for _ in range(17):
        page.press(Keys.TAB)
        reached.append(page.run("const e = document.activeElement; return e.id || e.textContent"))
    assert {"copy", "download", "width", "format", "More parameters"} <= set(reached)


def test_it_fits_a_phone_and_follows_the_colour_scheme(page, show):
    brightness = {}
    for scheme in ("light", "dark"):
        page.emulate(320, 640, scheme)
        show(width=900, height=20, f="table(r)" + 30 * "+0", table="0,1\n9,0", samples=2)
        assert (
            page.run("const e = document.documentElement; return e.scrollWidth - e.clientWidth")
            == 0
        )
        assert page.shows("#reduced")
        assert 250 < page.find("#picture").rect["width"] < 320
        brightness[scheme] = rgba(page.driver.get_screenshot_as_png())[..., :3].mean()
    assert brightness["dark"] < 64 and brightness["light"] > 192
