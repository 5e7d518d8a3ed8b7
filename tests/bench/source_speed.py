#!/usr/bin/env python3
"""Times distance fields, colour formulas and optics beside their peers, and the hard layouts."""

import argparse
import json
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterator

import cv2
import numpy as np

from hard_layouts import HARD_LAYOUTS, Layout
from measure import median_ms, peak_growth_mib
from report import Row, Table, Target, figure, grid, verdicts
from source_set import CONTESTS, SIDE, Contest, blob_file, blobs, to_zeros
from speed import CORES, HERE, decode, serving

sys.path.append(str(HERE.parent / "api/support"))
from harness import multipart_body  # noqa: E402

OURS = {"fast_ms": "over HTTP, ms", "read_ms": "reading", "render_ms": "drawing", "kB": "file, kB"}
GROWTH = {"time": "time over a tenth's", "memory": "memory over a tenth's"}


def check_against_peer(contest: Contest, ours: Any, theirs: Any) -> None:
    errors = cv2.absdiff(ours, theirs)
    if contest.wraps:
        errors = np.minimum(errors, 255 - errors)
    if not (share := np.mean(errors > contest.tolerance)) < contest.strays:
        sys.exit(f"{contest.name}: {share:.2%} of the pixels differ from the peer's")


def check_against_brute_force(name: str, layout: Layout, levels: Any) -> None:
    for row, column in np.random.default_rng(7).integers(levels.shape, size=(8, 2)):
        r = layout.distance(column, row)
        if not abs(levels[row, column] - 255 * r / (r + 20)) < 0.51:
            sys.exit(f"{name}: the pixel at {column},{row} is wrong")


@dataclass
class Bench:
    program: Path
    backend: str
    seconds: float
    xp: Any

    def ours(self, query: str, upload: dict[str, bytes], check: Callable[[Any], None]) -> Row:
        """In a new daemon, whose memory then shows what the request takes."""
        target, body = "/v1/render?" + query, multipart_body(upload)
        phases: list[dict[str, float]] = []
        with serving(self.program, self.backend) as (pid, client):

            def send() -> memoryview:
                file = client.post(target, *body) if upload else client.get(target)
                phases.append(client.server_timing())
                return file

            row = {"mib": peak_growth_mib(pid, send), "fast_ms": median_ms(send, self.seconds)}
            file = bytes(send())
        check(decode(file))
        for phase in ("read", "render"):
            row[f"{phase}_ms"] = statistics.median(each.get(phase, 0) for each in phases[1:])
        return row | {"kB": len(file) / 1000}

    def contest(self, contest: Contest) -> Row:
        def draw() -> Any:
            levels = contest.draw(self.xp)
            return levels if self.xp is np else levels.get()

        theirs = draw()  # CuPy compiles here
        row = self.ours(
            contest.query, contest.upload(), lambda ours: check_against_peer(contest, ours, theirs)
        )
        return row | {"peer_ms": median_ms(lambda: cv2.imencode(".png", draw()), self.seconds)}

    def transform(self) -> Target:
        """Ours also copies the mask to the device, and writes a file that takes next to nothing."""
        inside = blobs(SIDE)
        sides = self.xp.asarray(inside), self.xp.asarray(~inside)

        def both_sides() -> None:
            for pixels in sides:
                to_zeros(self.xp, pixels)
            self.xp.cuda.Device().synchronize()

        both_sides()
        ours = self.ours(
            "f=d<0",
            {"mask": blob_file()},
            lambda levels: np.testing.assert_array_equal(levels > 0, inside),
        )["render_ms"]
        theirs = round(median_ms(both_sides, self.seconds), 2)
        return "the signed transform against CuPy's two, ms", ours, "at most", theirs

    def layout(self, name: str, layout: Layout) -> Row:
        query = "&".join(filter(None, [layout.query, "f=r/(r%2B20)"]))
        return self.ours(
            query, layout.upload, lambda levels: check_against_brute_force(name, layout, levels)
        )

    def hard_layout(self, name: str) -> Row:
        make, count = HARD_LAYOUTS[name]
        tenth, row = (self.layout(name, make(each)) for each in (count // 10, count))
        time = row["fast_ms"] / tenth["fast_ms"]
        memory = row["mib"] / max(tenth["mib"], 1)  # a small request may take no new page
        return row | {"count": count, "time": time, "memory": memory}


def print_rows(title: str, heads: dict[str, str], rows: Iterator[tuple[str, Row]]) -> Table:
    """Each as soon as it is measured."""
    print(grid([title, *heads.values()], []), end="")
    table = {}
    for name, row in rows:
        print(f"| {name} | {' | '.join(figure(row[key]) for key in heads)} |", flush=True)
        table[name] = row
    print()
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build/bench/radiald")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--seconds", type=float, default=0.5, help="of each measurement")
    parser.add_argument("names", nargs="*", help="only the rows that start so, such as mask")
    options = parser.parse_args()
    xp = __import__("cupy") if options.backend == "cuda" else np
    bench = Bench(options.program, options.backend, options.seconds, xp)
    starts = tuple(options.names or [""])

    with serving(options.program, options.backend) as (_, client):
        device = json.loads(bytes(client.get("/readyz")))["device"]
    print(f"{device}, {options.backend} back end, {CORES} cores\n")
    contests = [contest for contest in CONTESTS if contest.name.startswith(starts)]
    rows = print_rows(
        "beside the peer",
        OURS | {"peer_ms": "the peer, ms"},
        ((contest.name, bench.contest(contest)) for contest in contests),
    )
    targets: list[Target] = [
        (f"speed-up, {contest.name}", row["peer_ms"] / row["fast_ms"])
        + ("at least", contest.goals[options.backend])
        for contest, row in zip(contests, rows.values())
    ]
    if "mask" in rows and options.backend == "cuda":
        targets.append(bench.transform())

    rows = print_rows(
        "hard layouts",
        {"count": "count", **OURS, "mib": "our peak, MiB", **GROWTH},
        ((name, bench.hard_layout(name)) for name in HARD_LAYOUTS if name.startswith(starts)),
    )
    for key in GROWTH if rows else ():
        growth = max(row[key] for row in rows.values())
        targets.append((f"{key} for ten times the count, the worst", growth, "at most", 12))
    print(verdicts("over HTTP, upload included", targets))


if __name__ == "__main__":
    main()
