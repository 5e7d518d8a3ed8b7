#!/usr/bin/env python3
"""Draws the manual's pictures with radiald: each is the thumbnail of a playground recipe.

    docs/pictures/make.py [--program build/radiald] [--folder docs/pictures]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RECIPES = ROOT / "server/playground/recipes.json"


# The label image of docs/labels.md, and the pictures of that page's recipes.
CELLS = {"width": "256", "range": "0,255", "f": "(r<24)*(index+1)"}
CELLS["points"] = "70,80;105,95;180,70;150,170;190,205;60,190;125,135;205,115"
OF_CELLS = {
    "weights": {"f": "d>0 ? exp(-(r+second)^2/50) : 0.15", "colors": "magma"},
    "grown": {"f": "d<=15 ? label/9+0.08*(d<0) : 0", "colors": "turbo"},
    "class": {
        "only": "4",
        "f": "tanh(d/10)*(0.8+0.2*cos(d/2))",
        "range": "-1,1",
        "colors": "coolwarm",
    },
}


def draw(program: Path, values: dict[str, str], mask: bytes = b"", upload: str = "mask") -> bytes:
    words = [f"{name}={value}" for name, value in values.items() if value]
    words += [f"{upload}=@-"] if mask else []
    command = [str(program), "render", *words, "encoder=small", "--backend", "cpu"]
    return subprocess.run(command, input=mask, stdout=subprocess.PIPE, check=True).stdout


def run_recipes(program: Path, page: Path, folder: Path) -> None:
    """For a page whose recipes write the very pictures that it shows."""
    text = page.read_text(encoding="utf-8").split("## Recipes")[1]
    script = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL))
    script = script.replace("radiald render", '"$RADIALD" render --backend cpu')
    script = script.replace(".png\n", ".png encoder=small\n")
    with tempfile.TemporaryDirectory() as work:
        variables = {**os.environ, "RADIALD": str(program.resolve())}
        subprocess.run(["bash", "-e", "-c", script], cwd=work, env=variables, check=True)
        for name in re.findall(r'src="pictures/(.+?)"', text):
            shutil.copy(Path(work, name), folder)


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
    cells = draw(options.program, CELLS)
    for name, values in OF_CELLS.items():
        picture = draw(options.program, {"width": "160", **values}, cells, "labels")
        (options.folder / f"{name}.png").write_bytes(picture)
    run_recipes(options.program, ROOT / "docs/images.md", options.folder)


if __name__ == "__main__":
    main()
