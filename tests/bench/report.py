"""The speed benchmark's figures as Markdown, and how they stand against the targets."""

from statistics import geometric_mean
from typing import Iterable

from optics import COLOURS, ZERNIKE_MASK
from wide_set import JPEGS, PNGS
from workloads import JOBS, THE_FOUR, THE_SIX, Workload

Row = dict[str, float]
Table = dict[str, Row]  # by workload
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


def comparison(table: Table) -> str:
    names = [name for name in CONTENDERS if f"{name}_ms" in table["gauss"]]

    def cell(row: Row, name: str) -> str:
        if f"{name}_ms" not in row:
            return ""
        return f"{figure(row[f'{name}_ms'])} / {row[f'{name}_bytes'] / 1000:,.0f}"

    return grid(
        ["ms / kB", *(CONTENDERS[name] for name in names), "OpenCV's time over ours"],
        (
            [key, *(cell(row, name) for name in names), figure(row["peer_ms"] / row["fast_ms"])]
            for key, row in table.items()
        ),
    )


def floors(table: Table) -> str:
    heads = {
        "render_ms": "in process, ms",
        "bus_ms": "its floor: PCIe",
        "fast_ms": "over HTTP, ms",
        "socket_ms": "bare socket",
        "over_floor": "HTTP over its floor",
        "fast_mib": "our peak, MiB",
        "peer_mib": "the peer's",
    }
    rows = {
        key: row | {"over_floor": row["fast_ms"] / (row["socket_ms"] + row.get("bus_ms", 0))}
        for key, row in table.items()
    }
    keys = [key for key in heads if key in rows["gauss"]]
    return grid(
        ["", *(heads[key] for key in keys)],
        ([name, *(figure(row[key]) for key in keys)] for name, row in rows.items()),
    )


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
        *speed_ups(big, COLOURS, 50),
        *speed_ups(big, [ZERNIKE_MASK], 30),
        ("size over Pillow's", ratio(big, "fast_bytes", "pillow_bytes"), "at most", 1.15),
        ("size over OpenCV's, the worst of the four", largest, "at most", 1.05),
    ]


def cpu_targets(tables: dict[str, Table]) -> list[Target]:
    big = tables["4096"]
    return [
        ("speed-up", speed_up(big), "at least", 25),
        ("speed-up, spiral", speed_up(big, ["spiral"]), "at least", 12),
        ("speed-up, airy", speed_up(big, ["airy"]), "at least", 10),
        *speed_ups(big, JOBS + [ZERNIKE_MASK], 5),
        *speed_ups(big, COLOURS, 10),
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


def wide_targets(wide: Table, backend: str) -> list[Target]:
    gpu = backend == "cuda"
    sizes = [ratio(wide, "fast_bytes", "pillow_bytes", [workload.name]) for workload in PNGS]
    targets: list[Target] = [
        ("PNG size over Pillow's, mean", geometric_mean(sizes), "at most", 1.05 if gpu else 1.3),
        ("the same, the worst", max(sizes), "at most", 1.4 if gpu else 1.7),
    ]
    for name in (workload.name for workload in JPEGS):
        gain = ratio(wide, "writer_ms", "fast_ms", [name])
        targets.append((f"{name}: speed over OpenCV's writer", gain, "at least", 5 if gpu else 1))
    if gpu:
        for name, goal in (("gauss, 16 bits", 1.2), ("PSF", 0.2)):
            targets.append((f"{name}: ms in process", wide[name]["render_ms"], "at most", goal))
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


def wide_markdown(wide: Table, backend: str) -> str:
    def cells(row: Row) -> list[str]:
        ours = [row["render_ms"], row["fast_ms"], row["fast_bytes"] / 1000]
        if "writer_ms" not in row:
            return [*map(figure, ours), "", ""]
        return [*map(figure, [*ours, row["fast_bytes"] / row["pillow_bytes"], row["writer_ms"]])]

    heads = ["in process, ms", "over HTTP, ms", "kB", "over Pillow's", "OpenCV's writer alone, ms"]
    figures = grid(["the wide set", *heads], ([name, *cells(row)] for name, row in wide.items()))
    return "\n".join([figures, verdicts("the wide set", wide_targets(wide, backend))])


def markdown(tables: dict[str, Table], backend: str) -> str:
    targets = (gpu_targets if backend == "cuda" else cpu_targets)(tables) + common_targets(tables)
    parts = [f"At {w}:\n\n{comparison(tables[w])}" for w in ("256", "1024", "4096")]
    parts.append(floors(tables["4096"]))
    parts.append(verdicts("over HTTP at 4096, mean of the four, unless it says otherwise", targets))
    return "\n".join([*parts, wide_markdown(tables["wide"], backend)])
