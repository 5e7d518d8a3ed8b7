"""The playground loses no work: undo, reloads, links and dropped tables."""

import base64
import signal

import numpy as np
import pytest
from browser import RADIUS, Keys, link_to, rgba
from harness import wait_for
from numpy.testing import assert_array_equal

LONG_TABLE = "r,v\n" + "".join(f"{i / 100:.2f},{1 - i / 3000:.6f}\n" for i in range(3000))

# As the playground of commit 1b42e03 copied it.
RELEASED_LINK = (
    "#width=48&height=32&f=%CE%BB%20%3D%202%3B%0A0.1%20%2B%20table%28r%2F%CE%BB%29&center=w%2F3"
    "%2Ch%2F2&range=0%2C1.2&colors=%23f80%2C%20white%400.9&dither=true&table=n%09Radius%20%28%C"
    "2%B5m%29%09v%20%26%20w%0A1%090%091%0A2%094%090%2C75%0A3%0912%090%0A&columns=2%2C3&interp=p"
    "chip"
)
RELEASED_VALUES = {
    "width": "48",
    "height": "32",
    "f": "λ = 2;\n0.1 + table(r/λ)",
    "center": "w/3,h/2",
    "range": "0,1.2",
    "colors": "#f80, white@0.9",
    "dither": "true",
    "table": "n\tRadius (µm)\tv & w\n1\t0\t1\n2\t4\t0,75\n3\t12\t0\n",
    "columns": "2,3",
    "interp": "pchip",
}


def test_back_and_ctrl_z_undo_a_recipe_and_forward_redoes_it(page, cpu_daemon):
    page.open(link_to(cpu_daemon, f="0"))
    page.type("f", "u^2")
    page.click("[value=aperture]")
    assert page.travel(page.driver.back) == "drawn"
    assert (page.value("f"), page.value("format")) == ("u^2", "")
    page.assert_shows((RADIUS / 16) ** 2)
    page.travel(page.driver.forward)
    assert page.value("f") == "disc(7.5)"
    page.undo()
    assert page.value("f") == "u^2"

    # What was typed at a stretch is one step, and the first step is the last to undo.
    page.travel(page.find("#undo").click)
    assert page.value("f") == "0" and not page.find("#undo").is_enabled()
    page.press(Keys.CONTROL, "z")
    page.travel(lambda: page.press(Keys.CONTROL, Keys.SHIFT, "z"))
    assert page.value("f") == "u^2"


def test_undo_goes_back_further_than_the_browsers_history(page, cpu_daemon):
    page.open(link_to(cpu_daemon, width=1, f="0.5"))
    page.run(
        """return (async () => {
          for (let i = 1; i <= 53; i++) {
            f.value = `u/${i}`;
            f.dispatchEvent(new Event("input"));
            while (!location.hash.endsWith(`F${i}`)) await new Promise((go) => setTimeout(go, 20));
          }
        })()"""
    )
    assert page.linked()["f"] == "u/53"
    press = """return (async () => {
        const button = document.getElementById(arguments[0]);
        for (let i = 0; i < arguments[1]; i++) {
          const before = f.value;
          button.click();
          while (f.value === before) await new Promise((resolve) => setTimeout(resolve, 1));
        }
        return f.value;
    })()"""
    assert page.run(press, "undo", 53) == "0.5" and not page.find("#undo").is_enabled()
    assert page.run(press, "redo", 6) == "u/6"
    assert page.run(press, "undo", 5) == "u/1"
    assert page.reload() == "drawn"
    page.find("#undo").click()
    assert "Undo ends here" in page.text("#warning")


def test_undo_leaves_the_caret_where_the_change_was(page, show):
    show(f="u/2 + 0.25")
    page.run("f.focus(); f.setSelectionRange(3, 3)")
    page.press("00")
    page.undo()
    assert page.run("return [f.value, f.selectionStart]") == ["u/2 + 0.25", 3]


def test_a_drop_can_be_undone_and_a_wrong_file_changes_nothing(page, show, tmp_path):
    files = {
        "photo.gif": b"GIF89a\1\0\1\0",
        "notes.txt": b"Measure the lens\nat f/2 again\n",
        "empty.csv": b"",
    }
    page.emulate(1000, 600)
    show(f="u^2")
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
        page.run("scrollTo(0, 9999)")
        assert page.drop(tmp_path / name) == "drawn"
        assert name in page.text("#intake") and "The page takes rows" in page.text("#intake")
        assert page.is_in_view("#intake")
    assert page.linked() == {"width": "32", "f": "u^2"}

    (tmp_path / "bad.csv").write_text("r,v\n0,1\n1,#DIV/0!\n2,0\n")
    assert page.drop(tmp_path / "bad.csv") == "failed"
    assert page.texts("mark") == ["1,#DIV/0!"]
    assert page.undo() == "drawn"
    assert (page.value("f"), page.value("table")) == ("u^2", "")


def test_a_file_past_the_daemons_limit_is_not_taken(page, start_daemon, tmp_path):
    (tmp_path / "big.csv").write_text(LONG_TABLE)
    page.open(link_to(start_daemon("--max-body", "9000"), f="u"))
    page.find("#table-picker").send_keys(str(tmp_path / "big.csv"))
    assert "9,000 bytes" in wait_for(lambda: page.text("#intake"))
    assert page.value("f") == "u"


@pytest.mark.parametrize("way", ["drop", "paste"])
def test_a_long_table_outlasts_a_reload(page, show, tmp_path, way):
    (tmp_path / "long.csv").write_text(LONG_TABLE)
    show(f="u")
    page.drop(tmp_path / "long.csv") if way == "drop" else page.paste_on("#stage", LONG_TABLE)
    assert page.reload() == "drawn"
    assert page.value("table") == LONG_TABLE
    assert ("long.csv" in page.text("#command")) == (way == "drop")
    page.assert_shows(1 - RADIUS / 30)
    page.undo()
    assert (page.value("f"), page.value("table")) == ("u", "")


def test_a_link_that_lacks_its_upload_says_so_to_both_sides(page, show, start_daemon, tmp_path):
    (tmp_path / "long.csv").write_text(LONG_TABLE)
    show(f="table(r)/2", table="0,1\n1,0")
    page.drop(tmp_path / "long.csv")
    link = page.copy("link")
    assert len(link) < 200 and "leaves out the table" in page.text("#share-status")

    # Another port has a store of its own, as another browser would.
    assert page.open(f"{start_daemon().url}/#{link.split('#')[1]}") == "failed"
    assert "made without its table" in page.text("#problem")
    assert page.drop(tmp_path / "long.csv") == "drawn"
    page.assert_shows((1 - RADIUS / 30) / 2)


def test_edits_are_in_the_address_before_their_picture_is_drawn(page, start_daemon):
    daemon = start_daemon()
    page.open(link_to(daemon, f="u"))
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        page.find("#f").send_keys(Keys.END, "/2")
        assert page.driver.current_url.endswith("f=u%2F2")
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    assert page.reload() == "drawn"
    page.assert_shows(RADIUS / 32)
    assert page.find("#undo").is_enabled() and not page.find("#redo").is_enabled()


def test_more_edits_than_a_browser_lets_the_address_follow_still_reach_it(page, show):
    show(f="u")
    page.run(
        """for (let i = 1; i <= 300; i++) {
          f.value = `u/${i}`;
          f.dispatchEvent(new InputEvent("input", {inputType: "insertText"}));
        }"""
    )
    assert page.linked()["f"] == "u/300"
    page.undo()
    assert page.value("f") == "u"


def test_a_windows_1252_file_is_sent_as_it_is_and_its_columns_can_be_chosen(page, show, tmp_path):
    data = "Radius (µm);Intensität;Rückstand\r\n0;1;0\r\n16;0;0,5\r\n".encode("cp1252")
    (tmp_path / "alt.csv").write_bytes(data)
    show(f="u")
    assert page.drop(tmp_path / "alt.csv") == "drawn"
    page.assert_shows(1 - RADIUS / 16)
    assert base64.b64decode(page.linked()["base64-table"]) == data
    assert page.find("#table").get_property("readOnly")
    assert page.open(page.copy("link")) == "drawn"
    offered = wait_for(lambda: page.texts("#table-column-1 option"), "the columns")
    assert [label[:4] for label in offered] == ["auto", "1: R", "2: I", "3: R"]
    assert page.click("#table-column-1 [value='3']") == "drawn"
    page.assert_shows(np.minimum(RADIUS / 32, 0.5))
    assert page.run_copied("curl", tmp_path) == page.download(tmp_path)


def test_three_chosen_value_columns_are_the_colours(page, show):
    show(f="table(r)", table="r,a,b,c\n0,1,0.2,0\n99,1,0.2,0\n", columns="1,2", colors="magma")
    wait_for(lambda: page.texts("#table-column-1"), "the columns")
    page.click("#table-column-2 [value='3']")
    assert page.click("#table-column-3 [value='4']") == "drawn"
    assert page.pixels()[0, 0].tolist() == [255, 51, 0, 255]


@pytest.mark.parametrize("target", ["#table", "#stage", "#f"])
def test_rows_pasted_on_a_fresh_page_are_drawn(page, cpu_daemon, target):
    page.open(cpu_daemon.url)
    page.click("details:has(#table) summary")
    assert page.paste_on(target, "0\t900\n100\t700\n256\t20\n") == "drawn"
    assert (page.value("f"), page.text("#least"), page.text("#greatest")) == (
        "table(r)",
        "20",
        "900",
    )
    assert page.text("#notices") == ""


def test_a_new_table_is_fitted_to_the_canvas_and_its_colour_columns_are_drawn(page, show):
    show(f="u", colors="magma", wrap=1)
    assert page.paste_on("#stage", "r,blue,green,red\n0,0,9,200\n3000,0,9,0\n") == "drawn"
    page.assert_shows(1 - RADIUS / 16)
    assert page.pixels()[16, 16].tolist() == [255, 11, 0, 255]


def test_a_formula_that_ignores_the_table_offers_to_draw_it(page, show):
    assert show(f="u", table="0,1\n16,0") == "failed"
    assert page.texts("#problem button") == ["Draw the table", "Clear table"]
    assert page.click("#problem button") == "drawn"
    page.assert_shows(1 - RADIUS / 16)


def test_a_link_of_the_released_version_opens_whole(page, cpu_daemon):
    assert page.open(f"{cpu_daemon.url}/{RELEASED_LINK}") == "drawn"
    assert {name: page.value(name) for name in RELEASED_VALUES} == RELEASED_VALUES
    assert page.linked() == RELEASED_VALUES and not page.shows("#warning")
    assert_array_equal(page.pixels(), rgba(cpu_daemon.render(json=RELEASED_VALUES).ok()))


def test_a_typed_link_is_read_as_a_query_would_be_and_says_what_it_left_out(page, show):
    show(f="u")
    typed = "location.hash = 'Width=32&centre=16,16&f=0.25+r/40&dither=1&q=1'"
    assert page.travel(lambda: page.run(typed)) == "drawn"
    assert [page.value(name) for name in ("center", "f", "dither")] == ["16,16", "0.25+r/40", "1"]
    assert page.text("#warning").endswith("left out: q")
    page.undo()
    assert page.value("f") == "u"
