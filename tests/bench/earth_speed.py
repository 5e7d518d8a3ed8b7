#!/usr/bin/env python3
"""Times map tiles of a kept coast beside a k-d tree, the whole world, and the hard places."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from scipy.spatial import cKDTree

import coast
from large_sources import Bench
from measure import Client, median_ms, peak_growth_mib
from report import Target, figure, grid, verdicts
from source_set import rough_ring
from speed import CORES, HERE, decode

SIDE, ZOOMS, TILES_PER_ZOOM, MEAN_RADIUS = 256, 13, 8, 6371008.8
COAST = "shape=source:coast.json&antimeridian=crossed"
WORLD = "crs=EPSG:4326&view=-180,90,180,-90"
SHADE = "f=r/(r%2B50000)"
FLAGS = "--memory", "4G", "--log", "json"
Tile = tuple[int, int, int]


def area_of(ring: Any) -> float:
    x, y = (ring - ring[0]).T
    return float(abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2)


def on_sphere(lon: Any, lat: Any) -> Any:
    lon, lat = np.broadcast_arrays(np.radians(lon), np.radians(lat))
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1)


def tile_at(zoom: int, lon: float, lat: float) -> Tile:
    shares = (lon + 180) / 360, (1 - np.arcsinh(np.tan(np.radians(lat))) / np.pi) / 2
    x, y = (int(np.clip(share * 2**zoom, 0, 2**zoom - 1)) for share in shares)
    return zoom, x, y


def peer_tile(tree: Any, tile: Tile) -> Any:
    """Metres to the nearest vertex, on a sphere and with no sign, as levels."""
    zoom, x, y = tile
    steps = (np.arange(SIDE) + 0.5) / SIDE
    lat = np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * (y + steps) / 2**zoom))))
    places = on_sphere(360 * (x + steps) / 2**zoom - 180, lat[:, None])
    metres = 2 * MEAN_RADIUS * np.arcsin(tree.query(places, workers=-1)[0] / 2)
    return np.rint(255 * metres / (metres + 50000)).astype("u1")


def tile_target(source: str, tile: Tile) -> str:
    return f"/v1/render?{source}&tile={'/'.join(map(str, tile))}&{SHADE}"


def make_sources() -> dict[str, bytes]:
    """Beside the coast: random points, and an island with half as many vertices, in some sizes."""
    rng = np.random.default_rng(1)
    files = {"coast.json": coast.file()}
    for count in 1000, 100_000, 1_000_000:
        lat = np.degrees(np.arcsin(rng.uniform(-1, 1, count)))
        places = np.c_[rng.uniform(-180, 180, count), lat]
        files[f"{count}.csv"] = b"%.5f,%.5f\n" * count % tuple(places.ravel())
        ring = (0.1 * rough_ring(rng, count // 2) + [-5.7, -16]).round(9).tolist()
        files[f"{count}.json"] = json.dumps({"type": "Polygon", "coordinates": [ring]}).encode()
    return files


def kept_ms(client: Client, target: str, seconds: float) -> float:
    client.get(target)
    return median_ms(lambda: client.get(target), seconds)


def rate_of(url: str, targets: list[str]) -> float:
    """With wrk, which gives each request a formula of its own."""
    words = ["wrk", f"--threads={min(CORES // 2, 4) or 1}", f"--connections={4 * CORES}"]
    words += ["--duration=4s", "--timeout=30s", "--script", str(HERE / "load.lua")]
    words += [url, "--", "listed", " ".join(targets)]
    load = json.loads(subprocess.check_output(words, text=True).splitlines()[-1])
    if load["refused"] or load["lost"]:
        sys.exit(f"some tiles failed: {load}")
    return float(load["requests"] / load["seconds"])


def coast_targets(bench: Bench, url: str, client: Client) -> list[Target]:
    # Rounding has left some islets with no area, and those are no land.
    rings = [ring for polygon in coast.polygons() for ring in polygon]
    vertices = np.concatenate([ring for ring in rings if area_of(ring) > 1e-12])
    chosen = np.random.default_rng(2).choice(vertices, ZOOMS * TILES_PER_ZOOM)
    tiles = [tile_at(i % ZOOMS, *vertex) for i, vertex in enumerate(chosen)]
    targets = [tile_target(COAST, tile) for tile in tiles]

    tree = cKDTree(on_sphere(*vertices.T))
    start = time.perf_counter()
    files = [cv2.imencode(".png", peer_tile(tree, tile))[1] for tile in tiles]
    peer_rate = len(tiles) / (time.perf_counter() - start)
    for target, file in zip(targets, files):
        # An edge is never farther than its ends, and seldom much nearer.
        nearer = decode(file).astype(int) - decode(bytes(client.get(target)))
        if np.mean(nearer < -1) > 1e-3 or np.median(nearer) > 20:
            sys.exit(f"{target} differs from the peer's")

    rate = rate_of(url, targets)
    slowest = max(median_ms(lambda: client.get(target), 0) for target in targets)
    world = kept_ms(client, f"/v1/render?{COAST}&{WORLD}&width=8640&format=tiff", 0)
    print(f"{figure(rate)} tiles a second, and the peer {figure(peer_rate)}\n")
    return [
        ("tiles a second", rate, "at least", bench.goal(5000, round(8 * peer_rate))),
        ("the slowest tile, ms", slowest, "at most", bench.goal(10, 100)),
        ("the world at 8640x4320, ms", world, "at most", bench.goal(300, 10_000)),
    ]


HARD_PLACES = {
    "the middle of the Pacific": tile_target(COAST, tile_at(6, -123.4, -48.9)),
    "round the north pole": f"/v1/render?{COAST}&crs=EPSG:4326&view=-180,90,180,85"
    f"&width={SIDE}&height={SIDE}&{SHADE}",
    "opposite an island of 50,000 vertices": "/v1/render?shape=source:100000.json"
    f"&crs=EPSG:4326&view=169.3,21,179.3,11&width={SIDE}&{SHADE}",
    "a million points, zoom 0": tile_target("points=source:1000000.csv", (0, 0, 0)),
    "a million points, zoom 8": tile_target("points=source:1000000.csv", (8, 99, 99)),
    "their sum within 50 km, zoom 2": tile_target("points=source:1000000.csv", (2, 1, 1))
    + "&combine=sum&reach=5e4",
    "a sum of 1,000 within half the Earth": tile_target("points=source:1000.csv", (0, 0, 0))
    + "&combine=sum&reach=2e7",
}

# A request, and one with ten times as much of something.
GROWTH = {
    "points": [f"points=source:{count}.csv&{WORLD}&width=1024" for count in (100000, 1000000)],
    "vertices": [f"shape=source:{count}.json&{WORLD}&width=1024" for count in (100000, 1000000)],
    "pixels": [f"points=source:1000.csv&{WORLD}&width={width}" for width in (1400, 4427)],
}


def first_request(bench: Bench, files: dict[str, bytes], query: str) -> tuple[float, float]:
    """The ms and MiB that it takes in a new daemon, with the reading."""
    with bench.serving(files, *FLAGS) as (daemon, client):
        client.get("/v1/render?points=0,0&tile=0/0/0&range=0,1")
        start = time.perf_counter()
        mib = peak_growth_mib(daemon.pid, lambda: client.get(f"/v1/render?{query}"))
        return 1000 * (time.perf_counter() - start), max(mib, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build/bench/radiald")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seconds", type=float, default=0.3, help="of each measurement")
    options = parser.parse_args()
    bench, files = Bench(options.program, options.backend, options.seconds), make_sources()
    with bench.serving(files, *FLAGS) as (daemon, client):
        device = json.loads(bytes(client.get("/readyz")))["device"]
        print(f"{device}, {options.backend} back end, {CORES} cores\n")
        targets = coast_targets(bench, daemon.url, client)
        times = {name: kept_ms(client, url, bench.seconds) for name, url in HARD_PLACES.items()}
    rows = ([name, figure(ms)] for name, ms in times.items())
    print(grid(["256x256, from a kept source", "ms"], rows), flush=True)
    for what, queries in GROWTH.items():
        small, large = (first_request(bench, files, query) for query in queries)
        print(f"{queries[1]}: {figure(large[0])} ms and {figure(large[1])} MiB at first")
        for kind, tenth, whole in zip(("time", "memory"), small, large):
            targets.append((f"{kind} for ten times the {what}", whole / tenth, "at most", 12))
    print("\n" + verdicts("on the Earth", targets))


if __name__ == "__main__":
    main()
