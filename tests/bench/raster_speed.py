#!/usr/bin/env python3
"""Times label images and smooth edges beside a plain mask of the same file."""

import argparse
import io
from pathlib import Path
from typing import Any, Callable

import cv2
import numpy as np

from report import Row, Target, verdicts
from source_set import SIDE, blob_file, cell_file
from source_speed import Bench, print_rows
from speed import HERE

DISTANCE, WEIGHTS = "f=0.5-d/256", "edge=centers&f=(d>0)*exp(-(r%2Bsecond)^2/50)"


def label_file(labels_at: Callable[[Any, Any], Any]) -> bytes:
    """2048x2048, as a 16-bit PNG if the labels fit one."""
    labels = labels_at(*np.meshgrid(np.arange(2048), np.arange(2048)))
    if labels.max() < 65536:
        return bytes(cv2.imencode(".png", labels.astype("u2"))[1])
    file = io.BytesIO()
    np.save(file, labels.astype("u4"))
    return file.getvalue()


def rings(x: Any, y: Any) -> Any:
    radius = np.hypot(x - 1000, y - 1000).astype(int)
    return (radius % 4 == 0) * (1 + radius // 4)


def soft_file() -> bytes:
    coarse = np.random.default_rng(1).normal(size=(24, 24))
    levels = 100 * (cv2.resize(coarse, (SIDE, SIDE), interpolation=cv2.INTER_CUBIC) - 0.3) + 0.5
    return bytes(cv2.imencode(".png", (255 * levels.clip(0, 1)).astype("u1"))[1])


LABELS: dict[str, Callable[[], bytes]] = {
    "2,000 cells": cell_file,
    "one object": lambda: label_file(lambda x, y: np.hypot(x - 1000, y - 1000) < 300),
    "117,000 objects": lambda: label_file(
        lambda x, y: (x % 6 < 4) * (y % 6 < 4) * (1 + x // 6 + y // 6 * 400)
    ),
    "noise": lambda: label_file(
        lambda x, y: np.random.default_rng(6).integers(2, size=x.shape) * (1 + (x * y) % 250)
    ),
    "thin rings": lambda: label_file(rings),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build/bench/radiald")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seconds", type=float, default=0.5, help="of each measurement")
    options = parser.parse_args()
    bench = Bench(options.program, options.backend, options.seconds, np)

    def time_ms(query: str, upload: str, file: bytes) -> float:
        return bench.ours(query, {upload: file}, lambda _: None)["fast_ms"]

    def of_labels(file: bytes) -> Row:
        row = {"mask": time_ms(f"threshold=0&{DISTANCE}", "mask", file)}
        return row | {
            "own": time_ms(DISTANCE, "labels", file),
            "weights": time_ms(WEIGHTS, "labels", file),
        }

    def of_mask(file: bytes) -> Row:
        return {
            "mask": time_ms(DISTANCE, "mask", file),
            "own": time_ms(f"edge=smooth&{DISTANCE}", "mask", file),
        }

    labels = print_rows(
        "labels, ms",
        {"mask": "d as a mask", "own": "d", "weights": "U-Net's weights"},
        ((name, of_labels(make())) for name, make in LABELS.items()),
    )
    smooth = print_rows(
        "masks, ms",
        {"mask": "edge=pixels", "own": "edge=smooth"},
        (
            (name, of_mask(file))
            for name, file in [("blobs", blob_file()), ("soft blobs", soft_file())]
        ),
    )
    targets: list[Target] = [
        (f"{what}, {name}", row["own"] / row["mask"], "at most", most)
        for what, rows, most in [("labels", labels, 2), ("smooth", smooth, 3)]
        for name, row in rows.items()
    ]
    print(verdicts("time over a mask's, with the upload", targets))


if __name__ == "__main__":
    main()
