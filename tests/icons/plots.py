#!/usr/bin/python3
"""Has matplotlib, Graphviz and cairo write SVG files into build/icons/, for against_librsvg.py.

It needs the Debian packages python3-matplotlib, graphviz and librsvg2-bin. rsvg-convert and
`dot -Tsvg:cairo` both write through cairo.
"""

import subprocess
from pathlib import Path
from typing import Any, Callable

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure

ICONS = Path(__file__).resolve().parents[2] / "build/icons"
RANDOM = np.random.default_rng(1)
X = np.linspace(0, 9, 40)
WAVES = np.sin(X)[:, None] * np.cos(X)

PLOTS: dict[str, Callable[[Any], object]] = {
    "lines": lambda axes: [axes.plot(X, np.sin(X), "--o", X, np.cos(X), ":"), axes.set_xlim(2, 7)],
    "legend": lambda axes: [axes.plot(X, X**2, "-.", label="$x^2$"), axes.legend(), axes.grid()],
    "scatter": lambda axes: axes.scatter(*RANDOM.normal(size=(2, 300)), edgecolors="white"),
    "bars": lambda axes: axes.bar(["a", "b", "c"], [3, 1, 2], yerr=0.3, capsize=5),
    "hatches": lambda axes: axes.bar([1, 2], [3, 1], hatch="//"),
    "histogram": lambda axes: axes.hist(RANDOM.normal(size=500), 20),
    "band": lambda axes: axes.fill_between(X, np.sin(X), np.sin(X) + 1, alpha=0.3),
    "contours": lambda axes: axes.contour(WAVES, colors="black"),
    "filled-contours": lambda axes: axes.contourf(WAVES),
    "pie": lambda axes: axes.pie([4, 2, 1], wedgeprops={"edgecolor": "white", "linewidth": 3}),
    "boxes": lambda axes: axes.boxplot(RANDOM.normal(size=(90, 3))),
    "arrows": lambda axes: axes.quiver(WAVES[::4, ::4], WAVES.T[::4, ::4]),
}

GRAPHS = {
    "chain": "a -> b -> c; a -> c [style=dashed]; c -> d [style=dotted, arrowhead=odot]",
    "filled": "node [style=filled, fillcolor=white, shape=box]; a -> {b c}; b [fillcolor=gold]",
    "clusters": "subgraph cluster_a {style=filled; color=lightgrey; a -> b} b -> c -> a",
    "gradient": 'node [style=filled, fillcolor="red:blue"]; a -> b [penwidth=4]',
    "transparent": "bgcolor=transparent; rankdir=LR; node [shape=doublecircle]; a -> a -> b",
}


def place(tool: str, name: str) -> Path:
    (ICONS / tool).mkdir(parents=True, exist_ok=True)
    return ICONS / tool / f"{name}.svg"


def main() -> None:
    rcParams["svg.hashsalt"] = "radiald"
    for name, plot in PLOTS.items():
        figure = Figure((4, 3))
        plot(figure.subplots())
        figure.savefig(place("matplotlib", name))
        figure.savefig(place("matplotlib", f"{name}-transparent"), transparent=True)
    for name, graph in GRAPHS.items():
        for path, option, more in [
            (place("graphviz", name), "-Tsvg", ""),
            (place("graphviz", f"{name}-unlabelled"), "-Tsvg", 'node [label=""];'),
            (place("cairo", f"dot-{name}"), "-Tsvg:cairo", ""),
        ]:
            source = f"digraph {{{more} {graph}}}".encode()
            path.write_bytes(subprocess.check_output(["dot", option], input=source))
    for tool in "matplotlib", "graphviz":
        for path in sorted((ICONS / tool).iterdir()):
            converted = subprocess.check_output(["rsvg-convert", "-f", "svg", path])
            place("cairo", f"{tool}-{path.stem}").write_bytes(converted)


if __name__ == "__main__":
    main()
