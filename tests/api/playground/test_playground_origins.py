"""What the page guessed for a file goes with that file, and what the user chose stays."""

import json

import numpy as np
import pytest
from browser import RADIUS, Keys
from harness import wait_for

ICON = '<svg viewBox="0 0 24 24"><rect x="6" y="6" width="12" height="12"/></svg>'
EUROPE = "name,lat,lon\nParis,48.9,2.4\nRome,41.9,12.5\n"
AMERICA = "name,lat,lon\nLima,-12,-77\nBoston,42.4,-71.1\n"


def square_distance(side, half):
    x, y = (abs(axis + 0.5 - side / 2) - half for axis in np.ogrid[:side, :side])
    return np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)


def test_a_tables_radius_is_not_taken_for_red_and_its_percentages_are_drawn_whole(page, show, drop):
    show(f="u")
    assert drop("colour.csv", "radius,R,G,B\n0,1,0.2,0\n16,0,0.2,1\n") == "drawn"
    page.assert_shows(1 - RADIUS / 16)
    assert page.pixels()[16, 16].tolist() == [255, 51, 0, 255]
    assert drop("percent.csv", "r,v\n0,100%\n8,88%\n16,40%\n") == "drawn"
    page.assert_shows(np.interp(RADIUS, [0, 8, 16], [1, 0.88, 0.4]))


@pytest.mark.parametrize(
    "first, second", [(EUROPE, AMERICA), ("r,v\n0,900\n3000,0\n", "r,v\n0,1\n16,0\n")]
)
def test_a_second_file_is_drawn_as_on_a_fresh_page(page, show, drop, first, second):
    show(f="u")
    drop("second.csv", second)
    fresh = page.linked()
    show(f="u")
    drop("first.csv", first)
    assert page.linked().keys() & {"view", "pitch"}
    page.reload()
    assert drop("second.csv", second) == "drawn"
    assert page.linked() == fresh


def test_a_recipes_settings_can_be_kept_even_after_a_refused_file(page, show, drop):
    show(f="u")
    page.click("[value=icon]")
    assert drop("words.svg", '<svg viewBox="0 0 9 9"><text>a</text></svg>') == "failed"
    assert drop("icon.svg", ICON) == "drawn"
    assert page.choose("Keep my formula and settings") == "drawn"
    assert page.values("width", "margin", "colors") == ["64", "8", ""]
    alpha = 255 * np.clip(0.75 - square_distance(64, 12) / 8, 0, 1)
    assert abs(page.pixels()[..., 3] - alpha).max() < 0.501


def test_the_starters_colours_stay_with_its_formula_and_go_with_it(page, show, drop):
    show(f="u")
    page.click("[value=rings]")
    drop("icon.svg", ICON)
    page.find("#f").send_keys(Keys.END, "/2")
    assert (page.settle(), page.values("range", "colors")) == ("drawn", ["-1,1", "coolwarm"])
    assert page.type("f", "0.75-d/8") == "drawn"
    assert page.values("range", "colors") == ["", ""]
    # The page's margin follows the user's width.
    assert page.paste("width", "64") == "drawn" and page.value("margin") == "6"
    page.assert_shows(0.75 - square_distance(64, 13) / 8)


def test_a_recipes_formula_outlasts_an_emptied_table(page, show):
    show(f="u")
    page.click("[value=gain]")
    page.paste("width", "32")
    page.paste("height", "32")
    page.type("table", "")
    assert page.paste("table", "0\t1\n0.1\t0.5\n") == "drawn"
    assert page.values("f", "interp") == ["1/table(r)", "pchip"]
    assert page.text("#greatest") == "2"


def test_stars_that_lie_on_the_users_canvas_keep_their_pixels(page, show, drop):
    show(f="u")
    page.click("[value=rings]")
    page.paste("width", "1024")
    assert drop("stars.csv", "x,y,flux\n900,700,1\n950,780,2\n") == "drawn"
    assert page.values("width", "view", "margin") == ["1024", "", ""]
    brightness = page.pixels()[..., :3].sum(axis=2)
    assert np.argwhere(brightness == brightness.max()).tolist() == [[700, 900], [780, 950]]


def test_a_view_that_is_held_for_an_edit_goes_with_the_file(page, show, drop):
    show(f="u")
    drop("a.csv", "id,x,y\n1,100,100\n2,126,126\n")
    page.find("#stage").send_keys("n", Keys.RIGHT)
    assert page.values("view", "margin") == ["100,100,126,126", "3"]
    assert drop("b.csv", "id,x,y\n1,5,5\n2,20,9\n") == "drawn"
    assert page.values("view", "margin") == ["", ""]


def test_a_cleared_guess_stays_cleared_and_a_cleared_file_brings_the_formula_back(page, show, drop):
    show(f="u^2", colors="turbo")
    drop("icon.svg", ICON)
    assert page.value("colors") == "turbo" and "margin=3" in page.texts("#settings .guess button")
    page.click("#clear-margin")
    page.paste("width", "40")
    assert page.value("margin") == ""
    assert page.click("#clear-shape") == "drawn"
    assert page.linked() == {"width": "40", "f": "u^2", "colors": "turbo"}


def test_a_slow_recipe_gives_way_to_a_later_click(page, cpu_daemon):
    page.open(f"{cpu_daemon.url}/#width=32&f=u")
    page.run(
        """for (const name of ["feather", "aperture"])
             document.querySelector(`[value=${name}]`).click()"""
    )
    assert page.settle() == "drawn" and page.value("f") == "disc(7.5)"


def test_a_second_dropped_file_is_offered(page, show, tmp_path):
    (tmp_path / "a.csv").write_text("r,v\n0,1\n20,0\n")
    (tmp_path / "b.csv").write_text("id,x,y\n1,16,16\n")
    show(f="u")
    page.drop(tmp_path / "a.csv", tmp_path / "b.csv")
    wait_for(lambda: "one at a time" in page.text("#intake"), "the offer")
    assert page.choose("Take b.csv") == "drawn" and "1 point" in page.text("#source-reading")
    page.assert_shows(1 - RADIUS / 20)


FLAG = """<svg viewBox="0 0 3 2"><path fill="blue" d="M0 0H3V2H0Z"/>
    <path fill="gold" d="M1 0H2V2H1Z"/><path fill="red" d="M2 0H3V2H2Z"/></svg>"""
FIJI = json.dumps(
    {"type": "Polygon", "coordinates": [[[177, -19], [-178, -19], [-178, -16], [177, -19]]]}
)


@pytest.mark.parametrize(
    "text, name, value", [(FLAG, "background", "none"), (FIJI, "antimeridian", "crossed")]
)
def test_a_refusal_offers_its_choices_and_the_answer_goes_with_the_file(
    page, show, drop, text, name, value
):
    show(f="u")
    assert drop("first.txt", text) == "failed" and len(page.texts("#problem button")) == 2
    assert page.choose(f"Set {name}={value}") == "drawn" and page.value(name) == value
    assert drop("next.txt", "M0 0H9V9Z") == "drawn" and page.value(name) == ""
