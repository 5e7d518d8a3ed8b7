"""Kept sources and maps in the playground."""

import json

import pytest
from browser import link_to
from harness import wait_for

ISLAND = json.dumps(
    {"type": "Polygon", "coordinates": [[[-40, -40], [40, -40], [40, 40], [-40, 40], [-40, -40]]]}
)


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
