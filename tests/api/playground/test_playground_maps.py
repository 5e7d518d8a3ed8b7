"""Kept sources and maps in the playground."""

import json

import numpy as np
import pytest
from browser import Keys, link_to, rgba
from harness import wait_for
from numpy.testing import assert_array_equal

ISLAND = json.dumps(
    {"type": "Polygon", "coordinates": [[[-40, -40], [40, -40], [40, 40], [-40, 40], [-40, -40]]]}
)
EQUATOR_M_PER_DEGREE = 6378137 * np.pi / 180


@pytest.fixture
def keeper(start_daemon, tmp_path):
    (folder := tmp_path / "sources").mkdir()
    (folder / "island.json").write_text(ISLAND)
    (folder / "stars.csv").write_text("id,x,y\n1,3,4\n2,20,25\n")
    return start_daemon("--sources", str(folder))


def test_a_kept_source_is_picked_from_a_list(page, keeper, tmp_path):
    page.open(link_to(keeper, f="u"))
    wait_for(lambda: page.shows("#kept"), "the list")
    assert page.click("#kept [value='stars.csv']") == "drawn"
    assert "2 points" in page.text("#source-reading") and not page.shows("#point-tools")
    assert page.click("#kept [value='island.json']") == "drawn"
    assert page.linked()["shape"] == "source:island.json"
    assert page.run_copied("curl", tmp_path) == page.download(tmp_path)


def test_a_map_pans_and_zooms_reads_out_metres_and_is_copied_as_a_layer(page, keeper):
    def settled_tile():
        page.settle()
        wait_for(lambda: page.run("return tiles.ariaBusy === 'false'"), "the tiles")
        return page.value("tile")

    def pointer(kind, x, y, **others):
        page.devtools("Input.dispatchMouseEvent", type=kind, x=left + x, y=top + y, **others)

    def touch(kind, *xs):
        points = [{"x": left + x, "y": top, "id": i} for i, x in enumerate(xs)]
        page.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=points)

    page.emulate(420, 900)
    page.open(link_to(keeper, f="u"))
    wait_for(lambda: page.shows("#kept"), "the list")
    page.click("#kept [value='island.json']")
    page.click("#as-map")
    assert settled_tile() == "3/4/4" and page.texts("#tiles .failed") == []
    page.run("stage.scrollIntoView()")
    box = page.run("return tiles.getBoundingClientRect()")
    left, top = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    # The centre is on the equator, at 0. Nine steps of 32 pixels go past the coast at 40 east.
    page.find("#stage").send_keys(9 * Keys.RIGHT)
    assert settled_tile() == "3/5/4"
    wait_for(lambda: page.text("#probe").startswith("lon 50.7"), "the read-out")
    _, lon, _, lat, _, metres, _ = page.text("#probe").split()
    assert abs(float(lat)) < 0.1
    assert float(metres) == pytest.approx((float(lon) - 40) * EQUATOR_M_PER_DEGREE, rel=1e-3)

    pointer("mousePressed", -100, 0, button="left")
    pointer("mouseMoved", 100, 40, button="left")
    pointer("mouseReleased", 100, 40, button="left")
    assert settled_tile() == "3/4/3"
    pointer("mouseWheel", 0, 0, deltaX=0, deltaY=120)
    wait_for(lambda: settled_tile() == "2/2/1", "the wheel")
    touch("touchStart", -30, 30)
    touch("touchMove", -60, 60)
    touch("touchEnd")
    wait_for(lambda: settled_tile() == "3/4/3", "the pinch")

    layer = page.copy("layer")
    assert layer.endswith("&tile={z}/{x}/{y}") and "shape=source:island.json" in layer
    tile = keeper.get(layer.removeprefix(keeper.url).format(z=3, x=4, y=3)).ok()
    assert_array_equal(rgba(tile), page.pixels())
    assert page.click("#as-map") == "drawn" and page.shows("#picture")
