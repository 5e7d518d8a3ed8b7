#!/usr/bin/env python3
"""Plots time against size, with a panel for each run of speed.py."""

import argparse
import json
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from report import CONTENDERS, FOUR, Run, drawer

OURS = ("fast", "small", "stb")


def draw_panel(axes: Any, run: Run) -> None:
    table = run["tables"]["4096"]
    for name, label in CONTENDERS.items():
        if f"{name}_ms" not in table["gauss"]:
            continue
        ms = geometric_mean(table[key][f"{name}_ms"] for key in FOUR)
        kb = geometric_mean(table[key][f"{name}_bytes"] for key in FOUR) / 1000
        if name in OURS:
            label = f"encoder={name}"
        elif name != "vips":
            label = f"{drawer(run)} + {label}"
        colour = "#c2410c" if name in OURS else "#475569"
        axes.plot(ms, kb, "o", color=colour)
        axes.annotate(
            f"{label}\n{ms:,.{1 if ms < 100 else 0}f} ms",
            (ms, kb),
            xytext=(0, -25 if name in ("small", "peer") else 7),
            textcoords="offset points",
            ha="center",
            color=colour,
            fontsize=9,
        )
    axes.set(xscale="log", xlim=(0.3, 5000), ylim=(0, 2600), title=run["device"])
    axes.set_xlabel("ms at 4096x4096, mean of the four")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e2e8f0")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="files from speed.py --json")
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    figure = Figure(figsize=(5.2 * len(options.runs), 4.4), layout="constrained")
    panels = figure.subplots(1, len(options.runs), sharey=True, squeeze=False)[0]
    for axes, path in zip(panels, options.runs):
        draw_panel(axes, json.loads(path.read_text()))
    panels[0].set_ylabel("kB")
    figure.savefig(options.output, dpi=90)


if __name__ == "__main__":
    main()
