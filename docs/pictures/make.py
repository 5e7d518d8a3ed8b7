#!/usr/bin/env python3
"""Draws the manual's pictures with radiald: each is the thumbnail of a playground recipe.

    docs/pictures/make.py [--program build/radiald] [--folder docs/pictures]
"""

import argparse
import io
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RECIPES = ROOT / "server/playground/recipes.json"
RASTERS = ("mask", "labels", "image")


def draw(program: Path, values: dict[str, str]) -> bytes:
    words = [f"{name}={value}" for name, value in values.items() if value]
    command = [str(program), "render", *words, "--backend", "cpu"]
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def draw_enlarged(program: Path, icon: dict[str, str], path: Path) -> None:
    """The icon of docs/msdf.md, from a plain field and from a multi-channel one."""
    halves = []
    for formula in "0.5-d/4", "msdf(4)":
        field = Image.open(io.BytesIO(draw(program, {**icon, "f": formula}))).convert("RGB")
        median = np.median(np.asarray(field.resize((320, 320), Image.Resampling.BILINEAR)), 2)
        halves.append(((median - 127.5) * 4 * 10 + 127.5).clip(0, 255).astype("u1"))
    Image.fromarray(np.hstack(halves)).save(path, optimize=True)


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
        if recipe["name"] == "enlarged":
            draw_enlarged(options.program, recipe["values"], path)
        print(f"{path.stat().st_size:7} {path.name}")


if __name__ == "__main__":
    main()
