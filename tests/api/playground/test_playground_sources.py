"""Points, shapes and masks in the playground."""

import base64
import io
import json

import numpy as np
import pytest
from browser import Keys, rgba
from harness import wait_for
from numpy.testing import assert_array_equal
from PIL import Image

SQUARE = np.pad(np.ones((8, 10), bool), ((4, 8), (6, 14)))
SVG = """<?xml version="1.0"?>
<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8" onload="window.ran = true">
\t<title>it's é!</title><rect id="planted" x="2" y="2" width="4" height="4"/>
</svg>
"""
GEOJSON = json.dumps({"type": "Polygon", "coordinates": [[[0, 0], [4, 0], [0, 4], [0, 0]]]})


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


FILES = {
    "icon.svg": ("shape", SVG.encode(), "4 segments"),
    "land.geojson": ("shape", GEOJSON.encode(), "3 segments"),
    "radial.png": (
        "mask",
        saved(lambda f: Image.fromarray(SQUARE).save(f, "png")),
        "with 80 inside",
    ),
    "mask.npy": ("mask", saved(lambda f: np.save(f, SQUARE)), "30 × 20 pixels"),
    "stars.csv": ("points", b"id,x,y,flux\n1,4000,60,1\n2,900,-700,2\n3,10,5,3\n", "3 points"),
}


def nearest(points):
    rows, columns = np.ogrid[:32, :32]
    return np.min([np.hypot(columns - x, rows - y) for x, y in points], axis=0)


def assert_is_a_good_picture(page):
    assert len(np.unique(page.pixels().view(np.uint32))) > 20
    assert page.text("#notices") == ""


@pytest.mark.parametrize("name", FILES)
def test_a_dropped_source_is_drawn_at_once_and_can_be_taken_away(
    page, show, cpu_daemon, tmp_path, name
):
    kind, data, reading = FILES[name]
    (tmp_path / name).write_bytes(data)
    show(f="u", wrap=1, center="middle")
    assert page.drop(tmp_path / name) == "drawn"
    assert_is_a_good_picture(page)
    assert reading in page.text("#source-reading")
    assert page.texts("#planted") == [] and not page.run("return window.ran")

    expected = cpu_daemon.render(multipart={**page.linked(), kind: data}).ok()
    assert page.download(tmp_path) == page.run_copied("curl", tmp_path) == expected
    assert (tmp_path / name).read_bytes() == data
    # From a link there is no file, so the commands hold its contents.
    (tmp_path / name).unlink()
    assert page.open(page.copy("link")) == "drawn"
    assert page.run_copied("curl", tmp_path) == page.run_copied("python", tmp_path) == expected


@pytest.mark.parametrize(
    "text, reading",
    [
        ("M2 2H9V9Z", "3 segments"),
        ("40,60;200,90;120,410", "3 points. The view has x from -0.5 at the left to 511.5"),
        (
            "name,lat,lon\na,50,8\nb,54,10\n",
            "x from 7 at the left to 11, and y from 54 at the top to 50",
        ),
        ('[{"x": 0.5, "y": 0.25}, {"x": 0.1, "y": 0.9}]', "2 points"),
        ("# NUMBER X_IMAGE Y_IMAGE\n1 1000 50\n2 2000 70\n", "x from 1000 at the left to 2000"),
        ("row,col\n60,3000\n50,1000\n", "x from 1000 at the left to 3000"),
    ],
)
def test_a_pasted_source_is_drawn_at_once(page, show, text, reading):
    show(f="u", width=512)
    assert page.paste_on("#stage", text) == "drawn"
    assert_is_a_good_picture(page)
    assert reading in page.text("#source-reading")


def test_a_mask_of_labels_is_one_click_from_the_daemons_advice(page, show):
    labels = (SQUARE * np.arange(30)).astype(np.uint8)
    mask = base64.b64encode(saved(lambda f: Image.fromarray(labels).save(f, "png")))
    assert show(mask=mask, width=30, pitch="30/w", f="d<0") == "failed"
    assert page.choose("Set threshold=0") == "drawn"
    page.assert_shows(SQUARE)


def test_rows_that_could_be_a_table_or_points_are_asked_about(page, show):
    show(f="r/20")
    page.paste_on("#stage", "X,Y\n3,4\n20,25\n")
    assert "could be points" in page.text("#intake") and page.value("f") == "table(r)"
    assert page.click("#intake button:last-child") == "drawn"
    assert page.value("table") == "" and "2 points" in page.text("#source-reading")

    show(f="r/20")
    page.paste_on("#stage", "radius,gain\n3,4\n20,25\n")
    assert page.text("#intake") == ""
    page.paste_on("#stage", "r,star_x,star_y\n3,4,5\n20,25,9\n")
    assert "could be points" in page.text("#intake")
    page.paste_on("#stage", "400 30\n20 250\n")
    assert "could be a table" in page.text("#intake") and page.value("xy") == ""


def test_rows_complete_a_link_that_lacks_its_points_with_no_question(page, show):
    assert show(**{"f": "r/20", "omitted-points": "elsewhere"}) == "failed"
    assert page.paste_on("#stage", "3,4\n20,25\n") == "drawn" and page.text("#intake") == ""
    page.assert_shows(nearest([(3, 4), (20, 25)]) / 20)


def test_ones_own_formula_can_be_kept_and_stays_for_the_next_such_file(page, show, tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n3,4\n3,4\n")
    (tmp_path / "b.csv").write_text("x,y\n20,25\n9,9\n")
    show(f="r/20", center="middle")
    place = page.find("#stage").rect
    page.drop(tmp_path / "a.csv")
    assert page.find("#stage").rect["y"] == place["y"]
    assert page.click("#intake button") == "drawn"
    page.assert_shows(nearest([(3, 4)]) / 20)
    page.drop(tmp_path / "b.csv")
    page.assert_shows(nearest([(20, 25), (9, 9)]) / 20)


def test_each_sources_parameters_are_offered_only_with_it(page, show):
    offers = {
        "points": "view margin xy combine periodic",
        "shape": "view margin fill",
        "mask": "margin edge border channel threshold invert",
        "": "center",
    }
    script = "return arguments[0].filter(name => document.getElementById(name).checkVisibility())"
    names = sorted({"reach", *" ".join(offers.values()).split()})
    show(f="u")
    for kind, offered in offers.items():
        page.click(f"#kinds [value='{kind}']")
        wait_for(lambda: page.run(script, names) == sorted(offered.split()), offered)
        assert page.settle() == "drawn"
    show(points="3,4", f="r", combine="max")
    assert page.shows("#reach")


def test_a_recipe_draws_its_own_mask(page, show):
    show(f="u")
    page.click("[value=feather]")
    wait_for(lambda: "320 × 320" in page.text("#source-reading"), "the mask")
    assert page.find("[value=feather]").is_selected()


@pytest.mark.parametrize(
    "values, expected",
    [
        (
            {"points": "0,0;16,8", "combine": "sum", "f": "1"},
            "x 3 y 4 r 5 d 5 index 1 at 16,8 pixel 19,12 value 2",
        ),
        (
            {"points": "1,1;1,4", "periodic": "x", "view": "0,0,8,8", "pitch": 2},
            "x -9 y -1 r 9.05539 d 9.05539 index 1 at 1,4 pixel 31,15 value 9.05539",
        ),
        (
            {"shape": "M0 0H22V32H0Z", "pitch": 2},
            "x -5 y 0 r 5 d -5 nearest 22,12.5 pixel 19,12 value -5",
        ),
    ],
)
def test_the_read_out_gives_r_d_and_the_point(page, show, values, expected):
    show(**values)
    assert page.point_at(*json.loads(f"[{expected.split()[-3]}]")) == expected


def test_the_source_is_laid_over_the_picture_on_request(page, show):
    show(shape="M8 8H24V16H8Z", f="0", window="4,0,28,32")
    assert not page.shows("#overlay")
    page.click("#show-source")
    # Pixel 4,8 of the picture is the rectangle's corner.
    page.devtools("Input.dispatchMouseEvent", type="mouseMoved", x=0, y=0)
    screen = rgba(page.driver.get_screenshot_as_png())

    def blue(column, row):
        place = page.place(column, row)
        x, y = int(place["x"]), int(place["y"])
        return screen[y - 1 : y + 2, x - 1 : x + 2, 2].max()

    assert blue(3.5, 12) > 200 and blue(12, 15.5) > 200
    assert 40 < blue(12, 12) < 90 and blue(1, 12) == blue(12, 20) == 0
    assert_array_equal(page.pixels()[..., :3], 0)


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_points_are_added_dragged_and_removed(page, show, by):
    def listed():
        return [tuple(map(float, pair.split(","))) for pair in page.value("points").split(";")]

    show(points="3,4", f="r/20")
    page.drag((20, 10), by=by)
    wait_for(lambda: "index 0" in " ".join(page.text("#probe").split()), "the read-out")
    assert listed() == [(3, 4)]
    page.click("#add-points")
    page.drag((20, 10), by=by)
    wait_for(lambda: len(listed()) == 2, "the new point")
    page.settle()
    if by == "touch":
        page.drag((3, 4), by=by)
    page.drag((3, 4), (5, 12), (7, 20), (9, 25), by=by)
    assert np.allclose(listed(), [(9, 25), (20, 10)], atol=0.1)
    page.assert_shows(nearest(listed()) / 20)

    page.drag((20, 10), by=by)
    assert page.click("#remove-point") == "drawn" and len(listed()) == 1
    page.undo()
    page.undo()
    assert np.allclose(listed(), [(3, 4), (20, 10)], atol=0.1)


def test_points_are_edited_by_keyboard_and_keep_their_other_cells(page, show):
    header = "# a catalogue\nname;y;x;flux\n"
    show(points=header + '"a;b";4;3;0,5\nc;9,5;9;2\n', f="point.flux*r/20")
    page.find("#stage").send_keys("n", Keys.RIGHT, Keys.SHIFT, Keys.DOWN)
    assert page.value("points") == header + '"a;b";14;4;0,5\nc;9,5;9;2\n'
    page.press("n", Keys.RIGHT, Keys.ESCAPE, 5 * Keys.RIGHT, Keys.ENTER)
    assert page.value("points").endswith("c;9,5;10;2\nc;10;15;2\n")
    page.press("n", Keys.DELETE)
    assert page.value("points") == header + "c;9,5;10;2\nc;10;15;2\n"
    assert page.settle() == "drawn"
    page.assert_shows(nearest([(10, 9.5), (15, 10)]) / 10)


def test_a_fitted_view_holds_still_while_points_are_edited_down_to_none(page, show):
    show(points="[[100, 100], [124, 124]]", view="fit", margin=4, f="r/20")
    page.find("#stage").send_keys("n", Keys.SHIFT, Keys.RIGHT)
    assert (page.settle(), page.value("view")) == ("drawn", "100,100,124,124")
    page.assert_shows(nearest([(13.5, 3.5), (27.5, 27.5)]) / 20)
    page.press(Keys.DELETE, "n", Keys.DELETE)
    assert page.settle() == "drawn" and "0 points" in page.text("#source-reading")
    page.press(Keys.ENTER)
    assert page.settle() == "drawn" and "1 point." in page.text("#source-reading")


@pytest.mark.parametrize(
    "text",
    [
        "name,seen,x,y\r\nTYC 3105 2070 1,2024-01-05 12:30:00,13,4.0\r\nGaia DR3 4472,,9,9\r\n",
        '[{"id": 4472832130942575872, "y": 4.0, "x": "13"},\n {"x": 9, "y": 9, "id": 1}]',
    ],
)
def test_moving_a_star_changes_no_other_byte_of_its_catalogue(page, show, drop, text):
    show(f="r/20", points="1,1")
    assert drop("stars.txt", text) == "drawn" and "2 points" in page.text("#source-reading")
    page.find("#stage").send_keys("n", Keys.RIGHT)
    assert page.linked()["points"] == text.replace(",13,", ",14,").replace('"13"', '"14"')
    assert page.settle() == "drawn"
    page.assert_shows(nearest([(14, 4), (9, 9)]) / 20)


def test_points_can_be_started_from_none(page, show):
    show(points="3,4;9,9", f="r/20")
    assert page.choose("Start from no points") == "drawn"
    assert "0 points" in page.text("#source-reading")
    page.drag((20, 10))
    wait_for(lambda: "1 point." in page.text("#source-reading"), "the new point")
    assert np.allclose(
        [float(x) for x in page.value("points").split()[1].split(",")], [20, 10], atol=0.1
    )


def test_the_columns_of_points_are_chosen_from_a_list(page, show):
    assert show(points="a,b,c\n3,9,20\n", f="r/20") == "failed"
    wait_for(lambda: page.texts("#points-column-0"), "the columns")
    assert page.click("#points-column-0 [value='3']") == "drawn"
    page.assert_shows(nearest([(20, 3)]) / 20)


def test_a_multi_channel_field_can_be_seen_with_its_sharp_corners(page, show):
    assert show(width=16, shape="M4 4H12V12H4Z", f="msdf(4)") == "drawn"
    page.click("#show-as-read")
    wait_for(lambda: page.shows("#as-read"), "the drawing")
    url = page.run("return document.getElementById('as-read').toDataURL()")
    drawn = rgba(base64.b64decode(url.split(",")[1]))[..., 0] > 0
    assert_array_equal(drawn, np.pad(np.ones((512, 512), bool), 256))
