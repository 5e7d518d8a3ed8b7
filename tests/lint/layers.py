"""Fails on an include that points to a higher layer, or that closes a circle of modules.

    python3 tests/lint/layers.py ROOT

A module is the files that share a path but for the extension, such as x.c and x.h.
"""

import graphlib
import os
import re
import sys
from pathlib import Path
from typing import Iterator

# From low to high. A folder includes itself and those on earlier lines.
LAYERS = [
    ["include/radial"],
    ["server/base"],
    ["server/image"],
    ["server/cpu", "cuda"],
    ["server/table"],
    ["server/source"],
    ["server/formula"],
    ["server/render"],
    ["server/request"],
    ["server/queue"],
    ["server/playground"],
    ["server/http"],
    ["server/cli"],
    ["server", "server/generators"],
]
HEIGHT = {Path(folder): height for height, folders in enumerate(LAYERS) for folder in folders}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.+?)[">]')
ROOTS = ("include", "server", "cuda")
SUFFIXES = {".c", ".h", ".cu", ".cuh", ".inc"}


def sources(root: Path) -> list[Path]:
    paths = (path for top in ROOTS for path in (root / top).rglob("*"))
    return sorted(path.relative_to(root) for path in paths if path.suffix in SUFFIXES)


def includes(root: Path, source: Path) -> Iterator[tuple[int, Path]]:
    """The project's files that `source` includes, each with the number of its line."""
    for number, line in enumerate((root / source).read_text("utf-8").splitlines(), 1):
        if named := INCLUDE.match(line):
            places = [Path(folder, named[1]) for folder in (str(source.parent), *ROOTS)]
            for found in [place for place in places if (root / place).is_file()][:1]:
                yield number, Path(os.path.normpath(found))


def layer_of(path: Path) -> Path:
    return Path(*path.parent.parts[: 1 if path.parts[0] == "cuda" else 2])


def circles(uses: dict[Path, set[Path]]) -> Iterator[list[Path]]:
    """Takes an edge out of `uses` for each circle that it reports."""
    while True:
        try:
            graphlib.TopologicalSorter({user: sorted(uses[user]) for user in uses}).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            uses[circle[0]].remove(circle[1])
            yield circle


def findings(root: Path) -> Iterator[str]:
    uses: dict[Path, set[Path]] = {}
    for source in sources(root):
        own, module = layer_of(source), source.with_suffix("")
        if own not in HEIGHT:
            yield f"{source}: {own} has no place among the LAYERS"
            continue
        for line, header in includes(root, source):
            other = layer_of(header)
            if other != own and HEIGHT.get(other, len(LAYERS)) >= HEIGHT[own]:
                yield f"{source}:{line}: includes {header}, but {other} is not below {own}"
            elif header.with_suffix("") != module:
                uses.setdefault(module, set()).add(header.with_suffix(""))
    for circle in circles(uses):
        yield "a circle of modules: " + " -> ".join(map(str, circle))


if __name__ == "__main__":
    sys.exit("\n".join(findings(Path(sys.argv[1]))) or None)
