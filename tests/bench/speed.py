#!/usr/bin/env python3
"""Times the daemon beside its peers, after checking its pixels, and prints Markdown tables."""

import argparse
import contextlib
import functools
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator

import cv2
import numpy as np

import peers
import report
from measure import Client, bare_server, median_ms, peak_growth_mib
from optics import OPTICS
from vips import Vips
from wide_set import WIDE_SET
from workloads import JOBS, THE_FOUR, THE_SIX, Workload

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "api"))
from harness import Daemon  # noqa: E402

CORES = len(os.sched_getaffinity(0))


def decode(file: Any) -> Any:
    return cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_UNCHANGED)


def check_pixels(file: Any, workload: Workload, exact_levels: Any, slack: float = 1e-6) -> None:
    errors = np.abs(decode(file) - exact_levels)
    if workload.wraps:
        errors = np.minimum(errors, workload.top - errors)
    if workload.suffix == ".jpeg":
        if not errors.mean() < 3:
            sys.exit(f"{workload.name}: the mean pixel is off by {errors.mean()} levels")
    elif not errors.max() <= workload.tolerance + slack:
        sys.exit(f"{workload.name}: a pixel is off by {errors.max()} levels")


def check_fits(file: Any, workload: Workload, exact: Any) -> None:
    values = np.frombuffer(file, ">f4", exact.size, offset=2880).reshape(exact.shape)
    if not np.allclose(values, exact, rtol=1e-6, atol=0):
        sys.exit(f"{workload.name}: the values are wrong")


@dataclass
class Bench:
    program: Path
    timer: Path
    backend: str
    seconds: float
    bare: Client
    vips: Vips | None

    @contextlib.contextmanager
    def daemon(self) -> Iterator[tuple[int, Client]]:
        with Daemon(self.program, "--backend", self.backend, "--log", "json") as daemon:
            client = Client((daemon.host, daemon.port))
            with client.socket:
                client.get("/v1/render?width=16&f=r")
                yield daemon.pid, client

    def in_process_ms(self, backend: str, threads: int, queries: list[str]) -> list[float]:
        command = [str(self.timer), backend, str(threads), str(self.seconds), *queries]
        return [float(line.split()[0]) for line in subprocess.check_output(command).splitlines()]

    def contenders(
        self, workload: Workload, width: int, client: Client
    ) -> dict[str, Callable[[], Any]]:
        target = "/v1/render?" + workload.query(width)
        ways: dict[str, Callable[[], Any]] = {
            "fast": lambda: client.get(target),
            "peer": lambda: peers.with_opencv(workload, width, self.backend),
        }
        if workload in THE_SIX and width >= 1024:
            ways["small"] = lambda: client.get(target + "&encoder=small")
            ways["stb"] = lambda: client.get(target + "&encoder=stb")
            ways["pillow"] = lambda: peers.with_pillow(workload, width, self.backend)
            if self.vips and workload.name != "airy":  # it has no Bessel functions
                ways["vips"] = functools.partial(self.vips.png, workload, width)
        return ways

    def measure(self, workload: Workload, width: int, pid: int, client: Client) -> report.Row:
        exact_levels = workload.places(np, width) * workload.top
        row: report.Row = {}
        for name, make in self.contenders(workload, width, client).items():
            ours = name in ("fast", "small", "stb")
            files: list[Any] = []
            mib = peak_growth_mib(pid if ours else os.getpid(), lambda: files.append(make()))
            row[f"{name}_mib"], row[f"{name}_bytes"] = mib, len(files[0])
            check_pixels(files.pop(), workload, exact_levels, 1e-6 if ours else 1e-3)
            row[f"{name}_ms"] = median_ms(make, self.seconds)

        size = int(row["fast_bytes"])
        row["socket_ms"] = median_ms(lambda: self.bare.get(f"/{size}"), self.seconds / 4)
        if self.backend == "cuda":
            row["bus_ms"] = median_ms(peers.bus_copy(size), self.seconds / 4)
        return row

    def table(self, workloads: list[Workload], width: int) -> report.Table:
        """A large image gets a new daemon, whose memory then shows what that image takes."""
        rows: report.Table = {}
        for group in [[each] for each in workloads] if width == 4096 else [workloads]:
            with self.daemon() as (pid, client):
                rows |= {each.name: self.measure(each, width, pid, client) for each in group}
        queries = [workload.query(width) for workload in workloads]
        for row, ms in zip(rows.values(), self.in_process_ms(self.backend, CORES, queries)):
            row["render_ms"] = ms
        return rows

    def measure_wide(self, workload: Workload, client: Client) -> report.Row:
        """The peers are given the finished pixels, so only their writers count."""
        get = functools.partial(client.get, "/v1/render?" + workload.query(4096))
        file, exact = bytes(get()), workload.places(np, 4096)
        row = {"fast_ms": median_ms(get, self.seconds), "fast_bytes": len(file)}
        if workload.suffix == ".fits":
            check_fits(file, workload, exact)
            return row
        check_pixels(file, workload, exact * workload.top)
        levels = (exact * 255 + 0.5).astype("u1") if workload.suffix == ".jpeg" else decode(file)
        row["pillow_bytes"] = peers.pillow_size(levels, workload.suffix)
        row["writer_ms"] = median_ms(peers.opencv_writer(levels, workload.suffix), self.seconds)
        return row

    def wide_set(self) -> report.Table:
        with self.daemon() as (_, client):
            rows = {each.name: self.measure_wide(each, client) for each in WIDE_SET}
        queries = [workload.query(4096) for workload in WIDE_SET]
        for row, ms in zip(rows.values(), self.in_process_ms(self.backend, CORES, queries)):
            row["render_ms"] = ms
        return rows

    def largest(self) -> report.Table:
        rows = {}
        for workload in THE_FOUR:
            target = "/v1/render?" + workload.query(16384)
            with self.daemon() as (pid, client):
                rows[workload.name] = {
                    "fast_mib": peak_growth_mib(pid, lambda: client.get(target)),
                    "fast_bytes": len(client.get(target)),
                    "fast_ms": median_ms(lambda: client.get(target), self.seconds),
                }
        return rows

    def scaling(self) -> report.Table:
        queries = [workload.query(4096) for workload in THE_SIX]
        times = zip(self.in_process_ms("cpu", 1, queries), self.in_process_ms("cpu", 16, queries))
        return {w.name: {"one_ms": one, "all_ms": many} for w, (one, many) in zip(THE_SIX, times)}


def main() -> None:
    build = HERE.parents[1] / "build" / "bench"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=build / "radiald")
    parser.add_argument("--timer", type=Path, default=build / "tests" / "time_render")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seconds", type=float, default=0.5, help="of each measurement")
    parser.add_argument("--json", type=Path, help="where to save the figures, for plot.py")
    parser.add_argument("--wide", action="store_true", help="measure only the wide set")
    options = parser.parse_args()
    try:
        vips = Vips()
    except OSError:
        vips = None
        print("libvips is not installed, so it is left out.\n")

    with bare_server() as bare:
        bench = Bench(options.program, options.timer, options.backend, options.seconds, bare, vips)
        with bench.daemon() as (_, client):
            device = json.loads(bytes(client.get("/readyz")))["device"]
        tables = {"wide": bench.wide_set()}
        if options.wide:
            print(report.wide_markdown(tables["wide"], options.backend))
            return
        tables |= {str(width): bench.table(THE_SIX, width) for width in (256, 1024)}
        tables["4096"] = bench.table(THE_SIX + JOBS + OPTICS, 4096)
        tables["16384"] = bench.largest()
        if CORES >= 16:
            tables["scaling"] = bench.scaling()

    print(f"{device}, {options.backend} back end, {CORES} cores\n")
    print(report.markdown(tables, options.backend))
    if options.json:
        options.json.write_text(json.dumps({"device": device, "tables": tables}))


if __name__ == "__main__":
    main()
