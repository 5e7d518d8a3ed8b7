"""MapLibre, in Chromium, shows a signed layer of a kept source through the shipped nginx.conf."""

import functools
import http.server
import io
import json
import os
import threading

import numpy as np
import pytest
from geodesy import box, polygons, signed, tile_places
from PIL import Image
from selenium import webdriver
from test_proxy import KEY, stack  # noqa: F401
from tools import CACHE, output

# MapLibre's world is 512 pixels wide at zoom 0, so this page is the four tiles of zoom 1.
PAGE = """<!doctype html><body style="margin: 0"><div id="map" style="width: 512px; height: 512px">
</div><script src="maplibre-gl.js"></script><script>
const map = new maplibregl.Map({container: "map", attributionControl: false, zoom: 0, style: {
  version: 8, sources: {coast: {type: "raster", tiles: [%s], tileSize: 256, maxzoom: 24}},
  layers: [{id: "coast", type: "raster", source: "coast"}]}});
window.shown = new Promise((done) => map.once("idle", done));
</script>"""
ISLAND = box(150, 20, 220, 60)


@pytest.fixture
def page_address(stack, tmp_path):  # noqa: F811
    """Serves a folder of pages, on another origin than the tiles."""
    (folder := tmp_path / "pages").mkdir()
    script = CACHE / "node_modules/maplibre-gl/dist/maplibre-gl.js"
    (folder / script.name).symlink_to(script)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def screenshot(address):
    options = webdriver.ChromeOptions()
    for flag in "headless", "no-sandbox", "enable-unsafe-swiftshader", "window-size=800,800":
        options.add_argument(f"--{flag}")
    service = webdriver.chrome.service.Service("/usr/bin/chromedriver")
    with webdriver.Chrome(service=service, options=options) as driver:
        driver.get(address)
        driver.execute_async_script("shown.then(() => arguments[0]())")
        return Image.open(io.BytesIO(driver.get_screenshot_as_png()))


def test_maplibre_shows_a_signed_layer(stack, page_address, program, tmp_path):  # noqa: F811
    (sources := tmp_path / "sources").mkdir()
    (sources / "land.json").write_text(json.dumps(polygons([ISLAND])))
    settings = {**KEY, "RADIALD_SOURCES": str(sources), "RADIALD_CORS": "*"}
    replicas = stack.start(**settings)
    words = ["shape=source:land.json", "tile={z}/{x}/{y}", "f=d/1000", "range=-3000,18000"]
    url = "http://127.0.0.1:8000" + output(program, "sign", *words, env=os.environ | settings)
    (tmp_path / "pages/index.html").write_text(PAGE % json.dumps(url))

    levels = np.asarray(screenshot(page_address).convert("L"))[:512:32, :512:32]
    kilometres = signed(tile_places(0, 0, 0, 512)[::32, ::32], ISLAND) / 1000
    assert abs(levels - 255 * (kilometres + 3000) / 21000).max() < 2
    assert sum(replica.metrics()["radiald_cache_hits_total"] for replica in replicas) >= 2
