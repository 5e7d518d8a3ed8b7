"""Times ordinary drawings whose parts bury each other, and two that are past the limits.

    python3 tests/bench/dense_drawings.py [--program build/radiald] [--only WORD]

Each is sent once, over HTTP, to a new daemon with the CPU back end and `--memory 1G`.
"""

import argparse
import json
import os
import re
import sys
import time
from pathlib import Path
from typing import Any, Callable, Iterable

import numpy as np

from costly_uploads import SVG, multiplied_circles, scribble
from measure import memory_mib

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "api/support"))
from harness import Daemon  # noqa: E402

TARGET_S = 3
PEN = 'fill="none" stroke="#000" stroke-linejoin="round" stroke-linecap="round" stroke-width='


def group(attributes: str, elements: Iterable[str]) -> str:
    return SVG.format(f"<g {attributes}>{''.join(elements)}</g>")


def numbers(points: Any) -> str:
    return " ".join(f"{value:.2f}" for value in np.ravel(points))


def walk(seed: int, steps: int, length: float, swerve: float) -> Any:
    rng = np.random.default_rng(seed)
    heading = rng.uniform(0, 7) + np.cumsum(rng.normal(0, swerve, steps))
    return np.cumsum(length * np.c_[np.cos(heading), np.sin(heading)], axis=0)


def cloud(count: int, spread: float) -> Any:
    return np.random.default_rng(1).normal(500, spread, (count, 2))


def discs(radius: float, attributes: str = "") -> str:
    circle = '<circle cx="{:.2f}" cy="{:.2f}" r="{}"/>'.format
    return group(attributes, (circle(x, y, radius) for x, y in cloud(10_000, 120)))


def discs_in_one_path() -> str:
    return "".join(f"M{numbers(at)}a12 12 0 0 0 24 0a12 12 0 0 0-24 0" for at in cloud(10_000, 80))


def track() -> str:
    jitter = np.random.default_rng(2).normal(0, 0.3, (20_000, 2))
    return group(
        f'{PEN}"20"', [f'<path d="M{numbers(500 + walk(1, 20_000, 0.4, 0.2) + jitter)}"/>']
    )


def roads() -> str:
    starts = np.random.default_rng(3).uniform(0, 1000, (3000, 2))
    lines = (at + walk(seed, 60, 4, 0.3) for seed, at in enumerate(starts))
    return group(f'{PEN}"3"', (f'<path d="M{numbers(line)}"/>' for line in lines))


def patches() -> str:
    """Blobs of eight Bézier curves, which cover the canvas several times."""
    rng = np.random.default_rng(4)
    angles = np.arange(25) * np.pi / 12
    ring = np.c_[np.cos(angles), np.sin(angles)]
    blobs = (at + ring * rng.uniform(7, 14, (25, 1)) for at in rng.uniform(50, 950, (14_000, 2)))
    return group("", (f'<path d="M{numbers(blob[0])}C{numbers(blob[1:])}Z"/>' for blob in blobs))


def wide_stroke() -> str:
    angles = np.arange(1000) * np.pi / 500
    radii = np.random.default_rng(5).uniform(90, 110, (1000, 1))
    corners = numbers(500 + radii * np.c_[np.cos(angles), np.sin(angles)])
    return group(f'{PEN}"600"', [f'<polygon points="{corners}"/>'])


def blocks() -> str:
    corners = (f"M{x * 3.3:.1f} {y * 3.3:.1f}" for x in range(300) for y in range(300))
    return group("", (f'<path d="{corner}h2v2h-2z"/>' for corner in corners))


def routes(copies: int) -> str:
    route = {"type": "LineString", "coordinates": walk(6, 500, 1, 0.3).round(2).tolist()}
    return json.dumps(copies * [route], separators=(",", ":"))


# The canvas's width, and what makes the shape.
DRAWINGS: dict[str, tuple[int, Callable[[], str]]] = {
    "10,000 discs of radius 4": (1000, lambda: discs(4)),
    "10,000 discs of radius 30": (1000, lambda: discs(30)),
    "10,000 discs with white rims": (1000, lambda: discs(6, 'stroke="#fff"')),
    "10,000 discs in one path": (1000, discs_in_one_path),
    "a track of 20,000 points, 20 wide": (1000, track),
    "3,000 stroked roads": (1000, roads),
    "14,000 traced patches": (1000, patches),
    "a polygon of 1,000 vertices, narrower than its stroke": (1000, wide_stroke),
    "90,000 blocks on 5 pixels": (5, blocks),
    "90,000 blocks on 1000 pixels": (1000, blocks),
    "one route": (1000, lambda: routes(1)),
    "3,000 copies of that route": (1000, lambda: routes(3000)),
    "past the limit on segments": (1000, lambda: multiplied_circles(17).decode()),
    "past the limit on crossings": (1000, lambda: scribble(20_000)),
}


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(program: Path, width: int, shape: str) -> str:
    fields = {"shape": shape.encode()} | ({"background": b"white"} if "#fff" in shape else {})
    with Daemon(program, "--backend", "cpu", "--memory", "1G") as daemon:
        start = time.monotonic()
        reply = daemon.render(f"width={width}&f=0.5-d/16", multipart=fields)
        seconds = time.monotonic() - start
        read_ms = re.findall(r"read;dur=([\d.]+)", reply.headers.get("Server-Timing", ""))
        return (
            f"{reply.status} | {seconds:.2f} | {float(read_ms[0]) / 1000 if read_ms else 0:.2f} | "
            f"{cpu_seconds(daemon.pid):.2f} | {memory_mib(daemon.pid, 'VmHWM'):.0f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build" / "radiald")
    parser.add_argument("--only", default="", help="a part of the drawings' names")
    options = parser.parse_args()
    print(f"| drawing | MB | status | s (target {TARGET_S}) | reading, s | CPU, s | peak MiB |")
    print("|---|---|---|---|---|---|---|")
    for name, (width, make) in DRAWINGS.items():
        if options.only in name:
            shape = make()
            figures = measure(options.program.resolve(), width, shape)
            print(f"| {name} | {len(shape) / 1e6:.1f} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
