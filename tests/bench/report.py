#!/usr/bin/env python3
"""Prints Markdown tables from saved runs of speed.py and wide_speed.py."""

import argparse
import json
from pathlib import Path
from statistics import geometric_mean
from typing import Any, Callable, Iterable, Iterator

from workloads import JOBS, THE_FOUR, THE_SIX, Workload

Row = dict[str, float]
Table = dict[str, Row]  # by workload
Run = dict[str, Any]  # a "device", its "backend", "cores" and "tables"
Target = tuple[str, float, str, float]  # what, measured, "at least" or "at most", goal

FOUR = [workload.name for workload in THE_FOUR]
CONTENDERS = {
    "fast": "`fast`",
    "small": "`small`",
    "stb": "`stb`",
    "peer": "OpenCV",
    "pillow": "Pillow",
    "vips": "libvips",
}


def figure(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def grid(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def times(value: float) -> str:
    return f"{value:,.{0 if value >= 20 else 1}f}x"


def machine(run: Run) -> str:
    return run["device"] if run["backend"] == "cuda" else f"{run['cores']} cores"


def drawer(run: Run) -> str:
    return "CuPy" if run["backend"] == "cuda" else "numpy"


def by_machine(
    runs: list[Run], table: str, heads: list[str], cells: Callable[[Any], list[str]]
) -> str:
    """One grid, with a part for each run."""

    def lines() -> Iterator[list[str]]:
        for run in runs:
            yield [f"**{machine(run)}**"] + [""] * (len(heads) - 1)
            yield from ([name, *cells(row)] for name, row in run["tables"][table].items())

    return grid(heads, lines())


def comparison(runs: list[Run], width: str) -> str:
    gausses = [run["tables"][width]["gauss"] for run in runs]
    names = [name for name in CONTENDERS if any(f"{name}_ms" in row for row in gausses)]

    def cell(row: Row, name: str) -> str:
        if f"{name}_ms" not in row:
            return ""
        return f"{figure(row[f'{name}_ms'])} / {row[f'{name}_bytes'] / 1000:,.0f}"

    def cells(row: Row) -> list[str]:
        return [*(cell(row, name) for name in names), times(row["peer_ms"] / row["fast_ms"])]

    heads = ["ms / kB", *(CONTENDERS[name] for name in names), "OpenCV over `fast`"]
    return by_machine(runs, width, heads, cells)


def means(runs: list[Run]) -> str:
    widths = ["256", "1024", "4096", "16384"]

    def mean(table: Table, key: str) -> str:
        if key not in table["gauss"]:
            return ""
        return figure(geometric_mean(table[name][key] for name in FOUR))

    return grid(
        ["mean of the four, ms", *widths],
        (
            [name, *(mean(run["tables"][width], key) for width in widths)]
            for run in runs
            for name, key in ((machine(run), "fast_ms"), (f"{drawer(run)} + OpenCV", "peer_ms"))
        ),
    )


def floors(runs: list[Run]) -> str:
    heads = {
        "render_ms": "in process, ms",
        "bus_ms": "PCIe alone",
        "fast_ms": "over HTTP",
        "socket_ms": "socket alone",
        "fast_mib": "our peak, MiB",
        "peer_mib": "the peer's",
    }

    def cells(row: Row) -> list[str]:
        over_floors = times(row["fast_ms"] / (row["socket_ms"] + row.get("bus_ms", 0)))
        return [*(figure(row[key]) if key in row else "" for key in heads), over_floors]

    return by_machine(runs, "4096", ["", *heads.values(), "HTTP over both floors"], cells)


def speed_tables(runs: list[Run]) -> str:
    return "\n".join([comparison(runs, "4096"), means(runs), floors(runs)])


def size_ratio(row: Row) -> float:
    return row["fast_bytes"] / row["pillow_bytes"]


def writer_ratio(row: Row) -> float:
    return row["writer_ms"] / row["fast_ms"]


def wide_table(runs: list[Run]) -> str:
    def cells(rows: list[Row]) -> list[str]:
        def cell(value: Callable[[Row], float]) -> str:
            first, *cousins = (figure(value(row)) for row in rows)
            return f"{first} ({'; '.join(cousins)})"

        return [
            cell(lambda row: row["render_ms"]),
            cell(lambda row: row["fast_ms"]),
            cell(size_ratio) if "pillow_bytes" in rows[0] else "",
            cell(writer_ratio) if "writer_ms" in rows[0] else "",
        ]

    heads = ["in process, ms", "over HTTP, ms", "size over Pillow's", "OpenCV's writer over ours"]
    return by_machine(runs, "wide", ["a request (and its cousins)", *heads], cells)


def ratio(table: Table, over: str, under: str, names: list[str] = FOUR) -> float:
    return geometric_mean(table[name][over] / table[name][under] for name in names)


def speed_up(table: Table, names: list[str] = FOUR) -> float:
    return ratio(table, "peer_ms", "fast_ms", names)


def speed_ups(table: Table, workloads: list[Workload], goal: float) -> list[Target]:
    return [(f"speed-up, {w.name}", speed_up(table, [w.name]), "at least", goal) for w in workloads]


def gpu_targets(tables: dict[str, Table]) -> list[Target]:
    big = tables["4096"]
    slowest = max(big[workload.name]["render_ms"] for workload in THE_SIX)
    largest = max(ratio(big, "fast_bytes", "peer_bytes", [name]) for name in FOUR)
    return [
        ("speed-up in process", ratio(big, "peer_ms", "render_ms"), "at least", 150),
        ("slowest of the six in process, ms", slowest, "at most", 1.5),
        ("speed-up", speed_up(big), "at least", 70),
        ("speed-up, spiral", speed_up(big, ["spiral"]), "at least", 25),
        ("speed-up, airy", speed_up(big, ["airy"]), "at least", 25),
        ("speed-up at 1024", speed_up(tables["1024"]), "at least", 20),
        *speed_ups(big, JOBS, 20),
        ("size over Pillow's", ratio(big, "fast_bytes", "pillow_bytes"), "at most", 1.15),
        ("size over OpenCV's, the worst of the four", largest, "at most", 1.05),
    ]


def cpu_targets(tables: dict[str, Table]) -> list[Target]:
    big = tables["4096"]
    return [
        ("speed-up", speed_up(big), "at least", 25),
        ("speed-up, spiral", speed_up(big, ["spiral"]), "at least", 12),
        ("speed-up, airy", speed_up(big, ["airy"]), "at least", 10),
        *speed_ups(big, JOBS, 5),
        ("size over OpenCV's", ratio(big, "fast_bytes", "peer_bytes"), "at most", 1),
        *(
            (f"`small` at {w}: speed over Pillow's", ratio(tables[w], "pillow_ms", "small_ms"))
            + ("at least", 2)
            for w in ("1024", "4096")
        ),
    ]


def common_targets(tables: dict[str, Table]) -> list[Target]:
    big, largest = tables["4096"], tables["16384"]
    growth = [largest[name]["fast_ms"] / big[name]["fast_ms"] for name in FOUR]
    overhead = largest["gauss"]["fast_mib"] - largest["gauss"]["fast_bytes"] / 2**20
    targets: list[Target] = [
        (f"`small` at {w}: size over Pillow's", ratio(tables[w], "small_bytes", "pillow_bytes"))
        + ("at most", 0.95)
        for w in ("1024", "4096")
    ]
    targets.append(("time at 16384 over time at 4096", geometric_mean(growth), "at most", 18))
    targets.append(("the same, the worst of the four", max(growth), "at most", 18))
    targets.append(("peak MiB beyond the file, gauss at 16384", overhead, "at most", 100))
    if "scaling" in tables:
        scaling = ratio(tables["scaling"], "one_ms", "all_ms")
        targets.append(("CPU back end in process, 16 cores over one", scaling, "at least", 8))
    return targets


def verdicts(title: str, targets: list[Target]) -> str:
    return grid(
        [title, "measured", "target", "met"],
        (
            [what, figure(got), f"{side} {goal}"]
            + ["yes" if (got >= goal if side == "at least" else got <= goal) else "**no**"]
            for what, got, side, goal in targets
        ),
    )


def speed_verdicts(run: Run) -> str:
    own_targets = gpu_targets if run["backend"] == "cuda" else cpu_targets
    targets = own_targets(run["tables"]) + common_targets(run["tables"])
    return verdicts("over HTTP at 4096, mean of the four, unless it says otherwise", targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="files from their --json")
    runs = [json.loads(path.read_text()) for path in parser.parse_args().runs]
    for table, markdown in (("4096", speed_tables), ("wide", wide_table)):
        if chosen := [run for run in runs if table in run["tables"]]:
            print(markdown(chosen))


if __name__ == "__main__":
    main()
