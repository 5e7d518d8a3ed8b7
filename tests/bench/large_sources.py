#!/usr/bin/env python3
"""Measures what large and kept sources cost, and prints each figure beside its target."""

import argparse
import contextlib
import json
import os
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator

import numpy as np

import coast
import peers
from measure import Client, median_ms, peak_growth_mib
from report import Target, verdicts
from source_set import SIDE, SQUARE, csv, rough_ring, scattered
from speed import CORES, HERE, check_pixels
from workloads import THE_SIX

sys.path.append(str(HERE.parent / "api/support"))
from harness import Daemon, multipart_body  # noqa: E402

KEPT_COAST = f"shape=source:{coast.NAME}&{coast.WORLD}"


@dataclass
class Bench:
    program: Path
    backend: str
    seconds: float

    def daemon(self, *flags: str) -> Daemon:
        return Daemon(self.program, "--backend", self.backend, "--timeout", "600", *flags)

    @contextlib.contextmanager
    def serving(self, files: dict[str, bytes], *flags: str) -> Iterator[tuple[Daemon, Client]]:
        """A daemon that has these files as its sources, and a connection to it."""
        with tempfile.TemporaryDirectory() as folder:
            for name, contents in files.items():
                Path(folder, name).write_bytes(contents)
            with self.daemon("--sources", folder, *flags) as daemon:
                client = Client((daemon.host, daemon.port))
                with client.socket:
                    client.get("/v1/render?width=16&f=r")
                    yield daemon, client

    def drawing_ms(self, client: Client, query: str) -> float:
        """The median of the daemon's own times, which leave out reading and sending."""
        times: list[float] = []
        while sum(times) < 1000 * (max(self.seconds, 1) if len(times) < 5 else self.seconds):
            client.get(f"/v1/render?{query}")
            times.append(client.server_timing()["render"])
        return statistics.median(times)

    def goal(self, cuda: float, cpu: float) -> float:
        return cuda if self.backend == "cuda" else cpu


def spiral(bench: Bench) -> Iterator[Target]:
    (workload,) = [each for each in THE_SIX if each.name == "spiral"]
    target = f"/v1/render?{workload.query(SIDE)}"
    peers.with_opencv(workload, SIDE, bench.backend)  # CuPy compiles here
    with bench.serving({}) as (_, client):
        check_pixels(client.get(target), workload, workload.top * workload.places(np, SIDE))
        ratios = [
            median_ms(lambda: peers.with_opencv(workload, SIDE, bench.backend), 0)
            / median_ms(lambda: client.get(target), bench.seconds)
            for _ in range(3)
        ]
    yield "speed-up, spiral: the worst of three runs", min(ratios), "at least", bench.goal(100, 10)


def window(bench: Bench) -> Iterator[Target]:
    """Each window holds a random vertex, and has a formula of its own."""
    vertices = np.concatenate([ring for polygon in coast.polygons() for ring in polygon])
    chosen = np.random.default_rng(8).choice(vertices, 200)
    corners = np.clip((chosen * [1, -1] + [180, 90]) * 16384 / 360 - 128, 0, [16128, 7936])
    targets = [
        f"/v1/render?{KEPT_COAST}&width=16384&height=8192&window={x},{y},256,256&f=0.5-d/{64 + i}"
        for i, (x, y) in enumerate(corners.astype(int))
    ]
    times = []
    with bench.serving({coast.NAME: coast.file()}) as (_, client):
        cold = bytes(client.get(targets[0]))
        for target in targets:
            start = time.perf_counter()
            client.get(target)
            times.append(1000 * (time.perf_counter() - start))
        if client.get(targets[0]) != cold:
            sys.exit("A window of the kept coast differs from that of its first read.")
    median = statistics.median(times)
    yield "a 256x256 window of the kept coast, ms", median, "at most", bench.goal(1.5, 10)


def thumbnail(bench: Bench) -> Iterator[Target]:
    if bench.backend == "cuda":
        with bench.serving({coast.NAME: coast.file()}) as (_, client):
            ms = bench.drawing_ms(client, f"{KEPT_COAST}&width=256&height=128&f=0.5-d/16")
        yield "drawing the whole coast at 256x128, ms", ms, "at most", 5


def frames(bench: Bench) -> Iterator[Target]:
    """The cost of searching is what a job takes beyond the same job with a centre."""
    with bench.serving({"points": csv(scattered(100_000))}) as (_, client):

        def searching_ms(count: int) -> float:
            job = f"width=512&frames={count}&format=npy&f=r%2Bt"
            with_source = bench.drawing_ms(client, f"{job}&points=source:points&view=fit")
            return with_source - bench.drawing_ms(client, f"{job}&center=-0.3,-0.3")

        searches = searching_ms(20) / searching_ms(1)
    yield "searching for 20 frames, over one", searches, "at most", 1.5


def samples(bench: Bench) -> Iterator[Target]:
    sources = {"100,000 points": "points=source:points&view=fit", "the coast": KEPT_COAST}
    with bench.serving({"points": csv(scattered(100_000)), coast.NAME: coast.file()}) as (
        _,
        client,
    ):
        for name, source in sources.items():
            small, large = (
                bench.drawing_ms(client, f"{source}&{size}&format=npy")
                for size in ("width=64&samples=16", "width=1024")
            )
            yield f"`width=64&samples=16` over `width=1024`, {name}", small / large, "at most", 1.5


def layouts(bench: Bench) -> Iterator[Target]:
    points = scattered(100_000)
    files = {"scattered": csv(points), "line": csv(points[:, :1] * [1, 0.5] + [0, SIDE / 4])}
    cases = {"on a line": "line", "at `pitch=1,0.001`": "scattered&pitch=1,0.001"}
    with bench.serving(files) as (_, client):
        job = f"{SQUARE}&f=r/(r%2B20)&points=source:"
        usual = bench.drawing_ms(client, job + "scattered")
        for name, source in cases.items():
            ratio = bench.drawing_ms(client, job + source) / usual
            yield f"drawing 100,000 points {name}, over scattered ones", ratio, "at most", 3


def copies(bench: Bench) -> Iterator[Target]:
    route = np.random.default_rng(9).normal(size=(100, 2)).cumsum(axis=0).round(4).tolist()
    files = {
        str(count): json.dumps({"type": "MultiLineString", "coordinates": count * [route]}).encode()
        for count in (3000, 1)
    }
    with bench.serving(files) as (_, client):
        many, one = (bench.drawing_ms(client, f"width=1024&shape=source:{n}&f=r/99") for n in files)
    yield "drawing 3,000 copies of a route, over one", many / one, "at most", 1.2


def processor_seconds(daemon: Daemon) -> float:
    user, system = Path(f"/proc/{daemon.pid}/stat").read_text().rsplit(")")[-1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def tight_memory(bench: Bench) -> Iterator[Target]:
    """Each client has a file of its own, and sends it again after a 503."""
    points = csv(scattered(400_000))
    bodies = [multipart_body({"points": points + b"%d,0\n" % client}) for client in range(12)]

    def work(memory: str, clients: int) -> float:
        def send(body: tuple[bytes, str]) -> None:
            target = "/v1/render?width=64&view=fit&window=0,0,8,8&f=r"
            for _ in range(120):
                reply = daemon.request("POST", target, body[0], {"Content-Type": body[1]})
                if reply.status != 503:
                    break
                time.sleep(0.25)
            reply.ok()

        with bench.daemon("--cache", "0", "--workers", "12", "--memory", memory) as daemon:
            send(bodies[0])
            before = processor_seconds(daemon)
            with ThreadPoolExecutor(clients) as pool:
                list(pool.map(send, bodies))
            return processor_seconds(daemon) - before

    ratio = work("160M", 12) / work("4G", 1)
    yield "work for 12 clients under a tight `--memory`, over one by one", ratio, "at most", 1.3


def soak(bench: Bench) -> Iterator[Target]:
    """Four clients go round the sources three times, and must get the same replies each time."""
    memory_mib, cache_mib = 128, 16
    points = csv(scattered(20_000))
    flags = ["--memory", f"{memory_mib}M", "--cache", f"{cache_mib}M"]

    def ask(daemon: Daemon, index: int) -> int:
        return hash(daemon.render(f"width=64&view=fit&points=source:{index}&f=index/2e4").ok())

    with bench.serving({"0": points}, *flags) as (daemon, _):
        ask(daemon, 0)
        count = round(10 * (cache_mib << 20) / daemon.metrics()["radiald_cache_bytes"]) + 1
    files = {str(index): points + b"%d,-99\n" % (20 * index) for index in range(count)}
    replies: list[int] = []
    with bench.serving(files, *flags) as (daemon, _), ThreadPoolExecutor(4) as pool:
        growth = peak_growth_mib(
            daemon.pid,
            lambda: replies.extend(pool.map(lambda i: ask(daemon, i % count), range(3 * count))),
        )
        kept_mib = daemon.metrics()["radiald_cache_bytes"] / 2**20
    if replies != 3 * replies[:count]:
        sys.exit("A source gave another picture after it was evicted.")
    yield f"peak MiB over {count} sources, ten times the cache", growth, "at most", memory_mib
    yield "MiB in the cache afterwards", kept_mib, "at most", cache_mib


def archipelago(segments: int) -> tuple[bytes, int]:
    """Islands of 1,000 edges on a grid, as GeoJSON, and the side of their square."""
    rng, spacing = np.random.default_rng(10), 10_000
    shapes = [rough_ring(rng, 1000) for _ in range(16)]
    rings = [(0.45 * spacing / abs(ring).max() * np.r_[ring, ring[:1]]).round() for ring in shapes]
    across = int(np.ceil((segments / 1000) ** 0.5))
    template = "[[" + ",".join(1001 * ["[%d,%d]"]) + "]]"
    polygons = []
    for island in range(segments // 1000):
        ring = rings[island % len(rings)] + spacing * (np.array(divmod(island, across)) + 0.5)
        polygons.append(template % tuple(ring.astype(int).ravel().tolist()))
    text = '{"type":"MultiPolygon","coordinates":[%s]}' % ",".join(polygons)
    return text.encode(), spacing * across


def scale(bench: Bench) -> Iterator[Target]:
    def first_read(segments: int) -> tuple[float, float, float]:
        file, side = archipelago(segments)
        query = (
            f"shape=source:land&width={side // 10}&view=0,0,{side},{side}&window=0,0,256,256&f=d"
        )
        with bench.serving({"land": file}, "--memory", "16G") as (
            daemon,
            client,
        ):
            peak_mib = peak_growth_mib(daemon.pid, lambda: client.get(f"/v1/render?{query}"))
            read_ms = client.server_timing()["read"]
            if daemon.inspect(query).json()["source"]["count"] < 0.9 * segments:
                sys.exit(f"Most of {segments} segments should be in the outline.")
            return read_ms, peak_mib, daemon.metrics()["radiald_cache_bytes"] / 2**20

    names = "ms of reading", "peak MiB", "kept MiB"
    for name, one, ten in zip(names, first_read(10**6), first_read(10**7)):
        yield f"{name} for ten million segments ({ten:,.0f}), over one", ten / one, "at most", 12


def gpu_memory(bench: Bench) -> Iterator[Target]:
    """The figure is the whole GPU's, so nothing else may use it meanwhile."""
    if bench.backend != "cuda":
        return
    import cupy

    def used_mib() -> float:
        free, total = cupy.cuda.runtime.memGetInfo()
        return float(total - free) / 2**20

    cache_mib = 256
    with bench.serving({"points": csv(scattered(10**6))}, "--cache", f"{cache_mib}M") as (
        daemon,
        _,
    ):
        daemon.render("width=16&points=1,1").ok()
        idle = used_mib()
        query = "width=8192&view=fit&points=source:points&depth=16&f=r/40"
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: daemon.render(query).ok(), range(16)))
        burst, end = used_mib() - idle, time.monotonic() + 60
        while (growth := used_mib() - idle) > cache_mib and time.monotonic() < end:
            time.sleep(1)
    yield f"GPU MiB within a minute of a burst that took {burst:,.0f}", growth, "at most", cache_mib


TRIALS: dict[str, Callable[[Bench], Iterator[Target]]] = {
    trial.__name__: trial
    for trial in [
        spiral,
        window,
        thumbnail,
        frames,
        samples,
        layouts,
        copies,
        tight_memory,
        soak,
        scale,
        gpu_memory,
    ]
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build/bench/radiald")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seconds", type=float, default=0.3, help="of each measurement")
    parser.add_argument("--trials", nargs="+", choices=TRIALS, default=list(TRIALS))
    options = parser.parse_args()
    bench = Bench(options.program.resolve(), options.backend, options.seconds)
    targets = [target for name in options.trials for target in TRIALS[name](bench)]
    print(verdicts(f"{options.backend} back end, {CORES} cores", targets))


if __name__ == "__main__":
    main()
