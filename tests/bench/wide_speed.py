#!/usr/bin/env python3
"""Times the wide set, checks its pixels, and compares its files with Pillow's and OpenCV's."""

import argparse
import functools
import io
import multiprocessing
from statistics import geometric_mean

import numpy as np

import peers
from measure import Client, median_ms
from report import Row, Target, size_ratio, verdicts, wide_table, writer_ratio
from speed import CORES, Bench, check_levels, decode, parse_options, serving
from wide_set import JPEGS, PNGS, WIDE_SET
from workloads import Workload

Kinds = dict[str, list[Row]]  # a kind's first request, and then its cousins

ROW_STEP = 13  # so many pixels would take numpy minutes, so only some rows of a picture are checked
COUSIN_SLACK = 1.2


def check_values(file: bytes, workload: Workload) -> None:
    exact = workload.places(np, 0)
    if workload.suffix == ".npy":
        values = np.load(io.BytesIO(file))
    else:
        values = np.frombuffer(file, ">f4", exact.size, offset=2880).reshape(exact.shape)
    if not np.allclose(values, exact, rtol=1e-6, atol=1e-12):
        raise ValueError(f"{workload.query(0)}: the values are wrong")


def judge(kind: str, index: int, file: bytes) -> Row:
    """Checks a file, and gives the size of Pillow's if it is a PNG."""
    workload = WIDE_SET[kind][index]
    if workload.suffix in (".npy", ".fits"):
        check_values(file, workload)
        return {}
    levels = decode(file)
    check_levels(levels[::ROW_STEP], workload, workload.places(np, 0, ROW_STEP) * workload.top)
    return {"pillow_bytes": peers.pillow_png_size(levels)} if workload.suffix == ".png" else {}


def measure(workload: Workload, client: Client, seconds: float) -> tuple[Row, bytes]:
    """OpenCV's JPEG writer is given the finished pixels."""
    get = functools.partial(client.get, "/v1/render?" + workload.query(0))
    file = bytes(get())
    row = {"fast_ms": median_ms(get, seconds), "fast_bytes": len(file)}
    if workload.suffix == ".jpeg":
        lossless = workload.query(0).replace("format=jpeg", "format=png")
        pixels = decode(client.get("/v1/render?" + lossless))
        row["writer_ms"] = median_ms(peers.opencv_jpeg_writer(pixels), seconds)
    return row, file


def measure_all(bench: Bench, kinds: list[str]) -> Kinds:
    """All is timed first. The rest then has every core."""
    keys = [(kind, index) for kind in kinds for index in range(len(WIDE_SET[kind]))]
    workloads = [WIDE_SET[kind][index] for kind, index in keys]
    with serving(bench.program, bench.backend) as (_, client):
        rows, files = zip(*(measure(workload, client, bench.seconds) for workload in workloads))
    in_process = bench.in_process_ms(bench.backend, CORES, [each.query(0) for each in workloads])
    with multiprocessing.get_context("spawn").Pool(CORES) as pool:
        judged = pool.starmap(judge, [(*key, file) for key, file in zip(keys, files)], chunksize=1)

    measured: Kinds = {kind: [] for kind in kinds}
    for (kind, _), row, ms, sizes in zip(keys, rows, in_process, judged):
        measured[kind].append(row | sizes | {"render_ms": ms})
    return measured


def targets(measured: Kinds, gpu: bool, part: slice, slack: float) -> list[Target]:
    """For that `part` of each kind's requests."""
    chosen = {kind: rows[part] for kind, rows in measured.items()}
    found: list[Target] = []
    if sizes := [size_ratio(row) for kind in PNGS for row in chosen.get(kind, [])]:
        mean, worst = (1.05, 1.4) if gpu else (1.3, 1.7)
        found.append(("PNG size over Pillow's, mean", geometric_mean(sizes), "at most", mean))
        found.append(("the same, the worst", max(sizes), "at most", worst))
    most_ms = {"gauss, 16 bits": 1.2, "PSF": 0.2, "frames": 3} if gpu else {}
    for kind, rows in chosen.items():
        if kind in JPEGS:
            gain = min(map(writer_ratio, rows))
            found.append((f"{kind}: speed over OpenCV's writer", gain, "at least", 5 if gpu else 1))
        if kind in most_ms:
            slowest = max(row["render_ms"] for row in rows)
            found.append((f"{kind}: ms in process", slowest, "at most", most_ms[kind]))
    return [
        (what, got, side, round(goal * slack if side == "at most" else goal / slack, 2))
        for what, got, side, goal in found
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the kinds that start so, such as JPEG")
    options = parse_options(parser, seconds=0.15)
    bench = Bench(options.program, options.timer, options.backend, options.seconds)
    starts = tuple(options.names or [""])
    measured = measure_all(bench, [kind for kind in WIDE_SET if kind.startswith(starts)])

    gpu = options.backend == "cuda"
    print(wide_table([bench.save({"wide": measured}, options.json)]))
    print(verdicts("the wide set", targets(measured, gpu, slice(1), 1)))
    print(verdicts("its cousins", targets(measured, gpu, slice(1, None), COUSIN_SLACK)))


if __name__ == "__main__":
    main()
