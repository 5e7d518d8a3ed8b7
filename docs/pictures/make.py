#!/usr/bin/env python3
"""Draws the manual's pictures with radiald: each is the thumbnail of a playground recipe.

    docs/pictures/make.py [--program build/radiald] [--folder docs/pictures]
"""

import argparse
import json
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RECIPES = ROOT / "server/playground/recipes.json"


def draw(program: Path, values: dict[str, str], mask: bytes = b"") -> bytes:
    words = [f"{name}={value}" for name, value in values.items() if value]
    words += ["mask=@-"] if mask else []
    command = [str(program), "render", *words, "encoder=small", "--backend", "cpu"]
    return subprocess.run(command, input=mask, stdout=subprocess.PIPE, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--program", type=Path, default=ROOT / "build/radiald")
    parser.add_argument("--folder", type=Path, default=HERE)
    options = parser.parse_args()
    for recipe in json.loads(RECIPES.read_text(encoding="utf-8")):
        path = options.folder / f"{recipe['name']}.png"
        mask = draw(options.program, recipe["mask"]) if "mask" in recipe else b""
        path.write_bytes(draw(options.program, {**recipe["values"], **recipe["thumbnail"]}, mask))
        print(f"{path.stat().st_size:7} {path.name}")


if __name__ == "__main__":
    main()
