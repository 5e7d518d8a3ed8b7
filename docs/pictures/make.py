#!/usr/bin/env python3
"""Draws the manual's pictures with radiald: each is the thumbnail of a playground recipe.

    docs/pictures/make.py [--program build/radiald] [--folder docs/pictures]
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RECIPES = ROOT / "server/playground/recipes.json"
RASTERS = ("mask", "labels", "image")


def draw(program: Path, values: dict[str, str]) -> bytes:
    words = [f"{name}={value}" for name, value in values.items() if value]
    command = [str(program), "render", *words, "--backend", "cpu"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--program", type=Path, default=ROOT / "build/radiald")
    parser.add_argument("--folder", type=Path, default=HERE)
    options = parser.parse_args()
    for recipe in json.loads(RECIPES.read_text(encoding="utf-8")):
        path = options.folder / f"{recipe['name']}.png"
        values = {**recipe["values"], **recipe["thumbnail"], "encoder": "small"}
        with tempfile.TemporaryDirectory() as inputs:
            for name in recipe.keys() & RASTERS:
                Path(inputs, name).write_bytes(draw(options.program, recipe[name]))
                values[name] = f"@{inputs}/{name}"
            path.write_bytes(draw(options.program, values))
        print(f"{path.stat().st_size:7} {path.name}")


if __name__ == "__main__":
    main()
