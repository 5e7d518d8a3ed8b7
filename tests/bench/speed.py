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
from vips import Vips
from workloads import JOBS, THE_FOUR, THE_SIX, Workload

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "api/support"))
from harness import Daemon  # noqa: E402

CORES = len(os.sched_getaffinity(0))


def decode(file: Any) -> Any:
    return cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_UNCHANGED)


def check_levels(levels: Any, workload: Workload, exact_levels: Any, slack: float = 1e-6) -> None:
    errors = np.abs(levels - exact_levels)
    if workload.wraps:
        errors = np.minimum(errors, workload.top - errors)
    if workload.suffix == ".jpeg":
        if not errors.mean() < 5:
            raise ValueError(f"{workload.parameters}: the mean pixel is off by {errors.mean()}")
    elif not errors.max() <= workload.tolerance + slack:
        raise ValueError(f"{workload.parameters}: a pixel is off by {errors.max()} levels")


def check_pixels(file: Any, workload: Workload, exact_levels: Any, slack: float = 1e-6) -> None:
    check_levels(decode(file), workload, exact_levels, slack)


@contextlib.contextmanager
def serving(program: Path, backend: str) -> Iterator[tuple[int, Client]]:
    """A new daemon's process id, and a connection to it. It reads every upload anew."""
    with Daemon(
        program, "--backend", backend, "--log", "json", env={"RADIALD_CACHE": "0"}
    ) as daemon:
        client = Client((daemon.host, daemon.port))
        with client.socket:
            client.get("/v1/render?width=16&f=r")
            yield daemon.pid, client


@dataclass
class Bench:
    program: Path
    timer: Path
    backend: str
    seconds: float

    def in_process_ms(self, backend: str, threads: int, queries: list[str]) -> list[float]:
        command = [str(self.timer), backend, str(threads), str(self.seconds), *queries]
        return [float(line.split()[0]) for line in subprocess.check_output(command).splitlines()]

    def save(self, tables: dict[str, Any], path: Path | None) -> report.Run:
        with serving(self.program, self.backend) as (_, client):
            device = json.loads(bytes(client.get("/readyz")))["device"]
        print(f"{device}, {self.backend} back end, {CORES} cores\n")
        run = {"device": device, "backend": self.backend, "cores": CORES, "tables": tables}
        if path:
            path.write_text(json.dumps(run))
        return run


@dataclass
class PeerBench(Bench):
    bare: Client
    vips: Vips | None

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
            with serving(self.program, self.backend) as (pid, client):
                rows |= {each.name: self.measure(each, width, pid, client) for each in group}
        queries = [workload.query(width) for workload in workloads]
        for row, ms in zip(rows.values(), self.in_process_ms(self.backend, CORES, queries)):
            row["render_ms"] = ms
        return rows

    def largest(self) -> report.Table:
        rows = {}
        for workload in THE_FOUR:
            target = "/v1/render?" + workload.query(16384)
            with serving(self.program, self.backend) as (pid, client):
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


def parse_options(parser: argparse.ArgumentParser, seconds: float) -> argparse.Namespace:
    build = HERE.parents[1] / "build" / "bench"
    parser.add_argument("--program", type=Path, default=build / "radiald")
    parser.add_argument("--timer", type=Path, default=build / "tests" / "time_render")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seconds", type=float, default=seconds, help="of each measurement")
    parser.add_argument("--json", type=Path, help="where to save the figures, for report.py")
    return parser.parse_args()


def main() -> None:
    options = parse_options(argparse.ArgumentParser(description=__doc__), seconds=0.5)
    try:
        vips = Vips()
    except OSError:
        vips = None
        print("libvips is not installed, so it is left out.\n")

    with bare_server() as bare:
        bench = PeerBench(
            options.program, options.timer, options.backend, options.seconds, bare, vips
        )
        tables = {str(width): bench.table(THE_SIX, width) for width in (256, 1024)}
        tables["4096"] = bench.table(THE_SIX + JOBS, 4096)
        tables["16384"] = bench.largest()
        if CORES >= 16:
            tables["scaling"] = bench.scaling()

    run = bench.save(tables, options.json)
    for width in ("256", "1024"):
        print(f"At {width}:\n\n{report.comparison([run], width)}")
    print(f"At 4096:\n\n{report.speed_tables([run])}")
    print(report.speed_verdicts(run))


if __name__ == "__main__":
    main()
