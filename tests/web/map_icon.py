#!/usr/bin/env python3
"""Has MapLibre draw the map icon's recipe in Chromium, and holds the result against shapely.

    tests/web/map_icon.py [--program build/radiald]

It fetches MapLibre from npm, and leaves what was drawn in build/map_icon/drawn.png.
"""

import argparse
import functools
import http.server
import io
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from selenium import webdriver
from shapely.geometry import Point, Polygon

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "build/map_icon"
MAPLIBRE = "maplibre-gl@6.23.1"
RATIOS = (1, 2)
# Sizes on the map are in CSS pixels, which the screen shows ZOOM times as large.
SIDE, HALO, ZOOM = 64, 3, 4
COLOURS = {"icon": (200, 0, 0), "halo": (255, 255, 255), "background": (0, 90, 160)}

DRAW = """
const [ratio, halo, colours, done] = arguments;
const rgb = (name) => `rgb(${colours[name]})`;
import("./package/dist/maplibre-gl.mjs").then(async ({ Map }) => {
  const paint = { "background-color": rgb("background") };
  const style = { version: 8, sources: {}, layers: [{ id: "sea", type: "background", paint }] };
  const map = new Map({ container: "map", style, zoom: 2, attributionControl: false });
  await map.once("load");
  const image = await map.loadImage(`pin@${ratio}x.png`);
  map.addImage("pin", image.data, { sdf: true, pixelRatio: ratio });
  map.addLayer({
    id: "pins",
    type: "symbol",
    source: { type: "geojson", data: { type: "Point", coordinates: [0, 0] } },
    layout: { "icon-image": "pin" },
    paint: { "icon-color": rgb("icon"), "icon-halo-color": rgb("halo"), "icon-halo-width": halo },
  });
  await map.once("idle");
}).then(done, (error) => done(String(error)));
"""


def make_files(program: Path) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    pack = ["npm", "pack", "--silent", "--ignore-scripts", MAPLIBRE]
    archive = subprocess.check_output(pack, cwd=FOLDER, text=True).strip()
    subprocess.run(["tar", "-xzf", archive], cwd=FOLDER, check=True)
    page = f'<body style="margin:0"><div id="map" style="width:{SIDE}px;height:{SIDE}px"></div>'
    (FOLDER / "index.html").write_text(page)
    recipes = json.loads((ROOT / "server/playground/recipes.json").read_text(encoding="utf-8"))
    [values] = [recipe["values"] for recipe in recipes if recipe["name"] == "icon"]
    for ratio in RATIOS:
        scaled = {name: ratio * int(values[name]) for name in ("width", "margin")}
        f = values["f"].replace("R=1", f"R={ratio}")
        words = [f"{name}={value}" for name, value in {**values, **scaled, "f": f}.items()]
        output = FOLDER / f"pin@{ratio}x.png"
        subprocess.run([program, "render", *words, "--backend", "cpu", "-o", output], check=True)


def true_distances() -> np.ndarray[Any, Any]:
    """From each pixel of the screen to the pin, whose 24 units take 48 of the 64 CSS pixels."""
    tip = Polygon([(12, 24), (4.8, 14.4), (19.2, 14.4)])
    pin = Point(12, 9).buffer(9, 64).union(tip).difference(Point(12, 9).buffer(3.5, 64))
    outline, centres = pin.boundary, ((np.arange(SIDE * ZOOM) + 0.5) / ZOOM - 8) / 2
    rows = [[Point(x, y) for x in centres] for y in centres]
    return 2 * np.array(
        [[outline.distance(p) * (1 - 2 * pin.contains(p)) for p in r] for r in rows]
    )


def draw(url: str) -> list[Image.Image]:
    options = webdriver.ChromeOptions()
    flags = ["--headless", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"]
    flags += [f"--force-device-scale-factor={ZOOM}", "--window-size=200,300"]
    for flag in flags + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    service = webdriver.chrome.service.Service(shutil.which("chromedriver") or "chromedriver")
    pictures = []
    with webdriver.Chrome(service=service, options=options) as driver:
        driver.set_script_timeout(120)
        for ratio in RATIOS:
            driver.get(url)
            if failure := driver.execute_async_script(DRAW, ratio, HALO, COLOURS):
                sys.exit(failure)
            screen = Image.open(io.BytesIO(driver.get_screenshot_as_png())).convert("RGB")
            pictures.append(screen.crop((0, 0, SIDE * ZOOM, SIDE * ZOOM)))
    return pictures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--program", type=Path, default=ROOT / "build/radiald")
    make_files(parser.parse_args().program)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=FOLDER)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        pictures = draw(f"http://127.0.0.1:{server.server_port}/")
    Image.fromarray(np.hstack(pictures)).save(FOLDER / "drawn.png")

    # Half a CSS pixel on each side of an edge is left to MapLibre's antialiasing.
    d = true_distances()
    zones = {"icon": d < -0.5, "halo": (0.5 < d) & (d < HALO - 0.5), "background": d > HALO + 0.5}
    total = 0
    for ratio, picture in zip(RATIOS, pictures):
        for name, zone in zones.items():
            wrong = (abs(np.asarray(picture, int)[zone] - COLOURS[name]).max(axis=1) > 16).sum()
            print(f"pixel ratio {ratio}, {name}: {wrong} of {zone.sum()} pixels are wrong")
            total += wrong
    sys.exit(int(total > 0))


if __name__ == "__main__":
    main()
