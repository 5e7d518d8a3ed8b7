#!/usr/bin/env python3
"""Puts a daemon under load on loopback, with wrk, and prints the figures as a Markdown table."""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import cv2
import numpy as np

import peers
from load_cancel import HEAVY_QUERIES, JOBS, seconds_until_free
from load_overload import Picture, crowd
from measure import median_ms, memory_mib
from speed import CORES, check_pixels
from workloads import THE_FOUR, Workload, radius

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "api/support"))
from harness import Daemon  # noqa: E402

GAUSS = THE_FOUR[0]
CONE = Workload("cone", "f=1-u", lambda xp, x, y, w: xp.maximum(1 - radius(xp, x, y) / (w / 2), 0))
SOAK_REQUESTS = 200_000

# One of each style of icon set: a filled map pin with a hole, and a camera of round strokes.
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" {}</svg>'
ICONS = {
    "filled": SVG.format(
        '><path d="M12 1.5a8 8 0 0 0-8 8c0 4.6 4.9 10.1 7.2 12.6a1.1 1.1 0 0 0 1.6 0'
        "c2.3-2.5 7.2-8 7.2-12.6a8 8 0 0 0-8-8zm0 4.80%sa3.2 3.2 0 1 1 0 6.4 3.2 3.2 0 0 1 0-6.4z"
        '"/>'
    ),
    "stroked": SVG.format(
        'fill="none" stroke="#000" stroke-width="2" stroke-linecap="round" stroke-linejoin="round">'
        '<rect x="2" y="7" width="20" height="14" rx="2.5"/><path d="M7.5 7l2-3.5h5l2 3.5"/>'
        '<circle cx="12" cy="14" r="3.50%s"/><path d="M18 10.5h.5"/>'
    ),
}


@dataclass
class Row:
    trial: str
    measured: str
    target: str
    met: bool | None  # None where this back end has no target


@dataclass
class Load:
    """What wrk saw. Refused is a status from 400 on; lost is no reply."""

    requests: int
    seconds: float
    refused: int
    lost: int
    p99_ms: float

    def rate(self) -> float:
        if self.refused or self.lost or not self.requests:
            sys.exit(f"Not every request got its image: {self}")
        return self.requests / self.seconds


@dataclass
class Bench:
    program: Path
    backend: str
    wrk: str
    seconds: int

    def daemon(self, *flags: str) -> Daemon:
        return Daemon(self.program, "--backend", self.backend, "--log", "json", *flags)

    def start_wrk(
        self, daemon: Daemon, connections: int, seconds: int, *words: str
    ) -> subprocess.Popen[str]:
        threads = min(max(1, CORES // 4), connections)
        command = [self.wrk, f"-t{threads}", f"-c{connections}", f"-d{seconds}s", "--timeout=60s"]
        command += ["-s", str(HERE / "load.lua"), daemon.url, "--", *words]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    def load(self, daemon: Daemon, connections: int, seconds: int, *words: str) -> Load:
        return result_of(self.start_wrk(daemon, connections, seconds, *words))


def result_of(wrk: subprocess.Popen[str]) -> Load:
    return Load(**json.loads(wrk.communicate()[0].splitlines()[-1]))


def check(file: bytes | bytearray, picture: Picture) -> None:
    workload, width = picture
    check_pixels(file, workload, workload.top * workload.places(np, width))


def peer_rate_of_one_core(seconds: int) -> float:
    cv2.setNumThreads(1)
    start, count = time.monotonic(), 0
    while time.monotonic() < start + seconds:
        peers.with_opencv(GAUSS, 256, "cpu")
        count += 1
    return count / (time.monotonic() - start)


def gauss_rate(bench: Bench, width: int, *flags: str) -> float:
    with bench.daemon(*flags) as daemon:
        check(daemon.render(GAUSS.query(width)).ok(), (GAUSS, width))
        bench.load(daemon, 64, 1, "gauss", str(width))
        return bench.load(daemon, 64, bench.seconds, "gauss", str(width)).rate()


def small(bench: Bench) -> Row:
    trial, rate = "256x256 gauss, a new formula each request", gauss_rate(bench, 256)
    if bench.backend == "cuda":
        unlogged = gauss_rate(bench, 256, "--log", "off")
        measured = f"{rate:,.0f} requests/s; {unlogged:,.0f} with the log off"
        return Row(trial, measured, "100,000 with the log off", unlogged >= 100_000)
    with ProcessPoolExecutor(CORES) as pool:
        peer = sum(pool.map(peer_rate_of_one_core, [bench.seconds] * CORES))
    measured = f"{rate:,.0f} requests/s, {rate / peer:.1f}x numpy + OpenCV ({peer:,.0f}/s)"
    return Row(trial, measured, "8x", rate >= 8 * peer)


def medium(bench: Bench) -> Row:
    rate = gauss_rate(bench, 1024)
    met = rate >= 5000 if bench.backend == "cuda" else None
    return Row("1024x1024 gauss", f"{rate:,.0f} requests/s", "5,000 with a GPU", met)


def icons(bench: Bench) -> Row:
    with bench.daemon() as daemon:
        rates = {
            style: bench.load(daemon, 16, bench.seconds, "icon", svg).rate()
            for style, svg in ICONS.items()
        }
    measured = "; ".join(f"{style}, {rate:,.0f} requests/s" for style, rate in rates.items())
    trial = "64x64 distance field of an SVG icon, a new one each request"
    return Row(trial, measured, "1,000", min(rates.values()) >= 1000)


def command(bench: Bench) -> Row:
    def draw(backend: str) -> bytes:
        words = ["render", "width=512", "f=1-u", "--backend", backend]
        return subprocess.run([bench.program, *words], stdout=subprocess.PIPE, check=True).stdout

    check_pixels(draw("auto"), CONE, CONE.top * CONE.places(np, 512))
    auto_ms = median_ms(lambda: draw("auto"), 0.5)
    measured = f"{auto_ms:.1f} ms"
    if bench.backend == "cuda":
        measured += f"; {median_ms(lambda: draw('cuda'), 0.5):.0f} ms with `--backend cuda`"
    trial = "`radiald render width=512 f=1-u`, the whole process"
    return Row(trial, measured, "20 ms", auto_ms <= 20)


def overload(bench: Bench) -> Row:
    with bench.daemon("--memory", "256M", "--timeout", "5") as daemon:
        workers = int(re.findall(r"(\d+) workers", daemon.log_text())[0])
        clients = 10 * (workers + int(daemon.metrics()["radiald_queue_capacity"]))
        daemon.render("width=16&f=r").ok()
        idle = memory_mib(daemon.pid, "VmRSS")
        outcome = crowd((daemon.host, daemon.port), clients, 2 * bench.seconds)
        growth = memory_mib(daemon.pid, "VmHWM") - idle
    for (picture, _), file in outcome.files.items():
        check(file, picture)
    counts = ", ".join(f"{n:,} x {status}" for status, n in sorted(outcome.statuses.items()))
    return Row(
        f"{clients:,} clients, mixed sizes, some never reading, `--memory 256M`",
        f"{counts}; every image right; peak {growth:.0f} MiB above idle",
        "only 200, 503 and 504; 320 MiB",
        {"200"} <= set(outcome.statuses) <= {"200", "503", "504"} and growth <= 256 + 64,
    )


def fairness(bench: Bench) -> Row:
    with bench.daemon() as daemon:
        saturating = bench.start_wrk(daemon, 4 * CORES, bench.seconds + 2, "gauss", "8192")
        time.sleep(1)
        little = bench.load(daemon, 4, bench.seconds, "gauss", "256")
        big = result_of(saturating)
    return Row(
        "256x256 while 8192x8192 saturates",
        f"p99 {little.p99_ms:.1f} ms at {little.rate():,.0f}/s, beside {big.rate():,.1f} big/s",
        "p99 under 50 ms",
        little.p99_ms < 50,
    )


def cancel(bench: Bench) -> Row:
    flags = ["--workers", str(JOBS), "--max-work", str(1 << 60)]
    worst = 0.0
    for hang_up, timeout in [(False, "0.5"), (True, "600")]:
        with bench.daemon(*flags, "--timeout", timeout) as daemon:
            worst = max(worst, *(seconds_until_free(daemon, q, hang_up) for q in HEAVY_QUERIES))
    return Row(
        f"{JOBS} heavy jobs time out, or their clients hang up",
        f"free again after {1000 * worst:.0f} ms at worst",
        "500 ms",
        worst <= 0.5,
    )


def soak(bench: Bench) -> Row:
    def footprint() -> tuple[float, int]:
        daemon.wait_for_gauges(connections=1, memory_used_bytes=0)
        time.sleep(0.1)  # for the connection that asked to be closed
        return memory_mib(daemon.pid, "VmRSS"), len(os.listdir(f"/proc/{daemon.pid}/fd"))

    with bench.daemon() as daemon:
        bench.load(daemon, 32, 2, "mixed")
        memory, descriptors = footprint()
        requests = refused = 0
        while requests < SOAK_REQUESTS:
            load = bench.load(daemon, 32, 1, "mixed")
            if load.lost or not 0.45 < load.refused / load.requests < 0.55:
                sys.exit(f"Half of the requests should have been refused, and none lost: {load}")
            requests, refused = requests + load.requests, refused + load.refused
        memory_after, descriptors_after = footprint()
    return Row(
        f"{requests:,} mixed requests after a warm-up, {refused:,} of them bad",
        f"{memory:.1f} to {memory_after:.1f} MiB; {descriptors} to {descriptors_after} descriptors",
        "flat, to 4 MiB",
        memory_after - memory <= 4 and descriptors_after <= descriptors,
    )


TRIALS: dict[str, Callable[[Bench], Row]] = {
    trial.__name__: trial
    for trial in [small, medium, icons, command, overload, fairness, cancel, soak]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build" / "radiald")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--wrk", default="wrk", help="the path of wrk")
    parser.add_argument("--seconds", type=int, default=3, help="of each measurement")
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=list(TRIALS))
    options = parser.parse_args()
    bench = Bench(options.program.resolve(), options.backend, options.wrk, options.seconds)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    with bench.daemon() as daemon:
        device = daemon.get("/readyz").json()["device"]
    print(f"{device}, {bench.backend} back end, {CORES} cores shared with the clients, log on\n")
    print("| trial | measured | target | met |\n|---|---|---|---|")
    for name in options.trials:
        row = TRIALS[name](bench)
        met = {True: "yes", False: "no", None: ""}[row.met]
        print(f"| {row.trial} | {row.measured} | {row.target} | {met} |", flush=True)


if __name__ == "__main__":
    main()
