#!/usr/bin/env python3
"""Measures how well multi-channel fields keep their shapes: glyphs beside msdfgen, and icons.

Each 8-bit field is enlarged 8 times, as a shader would, and compared with the sign of `f=d` at that
size. msdfgen 1.13 is looked for on PATH (conda-forge has it), and the icons are those that
tests/icons/fetch.sh leaves in build/icons.
"""

import argparse
import io
import random
import shutil
import string
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.ttLib import TTFont
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/api/support"))

from enlarging import ZOOM, enlarged  # noqa: E402
from harness import Daemon  # noqa: E402
from report import Target, grid, verdicts  # noqa: E402

RANGE, SIZES, ICON_SIZE, WORST = 4, (24, 32, 48, 64), 64, 10
FONTS = [
    Path("/usr/share/fonts/truetype", name.format(kind))
    for name in ("dejavu/DejaVu{}.ttf", "liberation2/Liberation{}-Regular.ttf")
    for kind in ("Sans", "Serif")
]
ICON_SETS = {
    "filled": ("bootstrap-icons", "fortawesome", "mapbox-maki", "primer-octicons", "simple-icons"),
    "stroked": ("lucide", "iconoir"),
}

# On 48 x 48, with no part thinner than two texels.
PEN = '<path fill="none" stroke="#000" stroke-width="{}" stroke-linejoin="{}" '
PEN += 'stroke-linecap="{}" d="{}"/>'
OVERLAPS = [
    '<path d="M6 6H30V30H6ZM18.3 17.6H42V42H18.3Z"/>',
    '<circle cx="18" cy="22" r="12"/><circle cx="31" cy="27" r="11"/>',
    '<path d="M24 4L36 42L5 18H43L12 42Z"/>',
    '<rect x="5" y="21" width="38" height="5"/><circle cx="24" cy="14" r="9"/>',
    PEN.format(2.2, "miter", "butt", "M6 6L42 40M42 8L7 41M5 24.3H43"),
    PEN.format(3, "miter", "square", "M8 38L16 10L25 36L34 12L41 37"),
    PEN.format(4, "bevel", "butt", "M8 8H40L12 39H41"),
    PEN.format(2.5, "round", "round", "M8 40C70 0-22 0 40 40"),
]


class Glyph(NamedTuple):
    """Fitted to a square canvas, with half of the range free round it."""

    font: Path
    character: str
    path: str
    bounds: tuple[float, float, float, float]

    def frame(self, size: int) -> tuple[float, float, float]:
        """The canvas's left, bottom and side in the font's units."""
        left, bottom, right, top = self.bounds
        side = max(right - left, top - bottom) * size / (size - RANGE)
        return (left + right - side) / 2, (bottom + top - side) / 2, side

    def request(self, size: int) -> dict[str, Any]:
        left, bottom, side = self.frame(size)
        view = f"{left},{bottom + side},{left + side},{bottom}"
        return {"shape": self.path, "width": size, "height": size, "view": view}

    def by_msdfgen(self, program: str, size: int, file: Path) -> None:
        left, bottom, side = self.frame(size)
        words = [program, "msdf", "-font", self.font, ord(self.character), "-noemnormalize"]
        words += ["-dimensions", size, size, "-pxrange", RANGE, "-scale", size / side]
        words += ["-translate", -left, -bottom, "-o", file]
        subprocess.run(list(map(str, words)), check=True)


def glyphs_of(file: Path, characters: str = string.ascii_letters + string.digits) -> list[Glyph]:
    font = TTFont(file)
    shapes, names, glyphs = font.getGlyphSet(), font.getBestCmap(), []
    for character in characters:
        path, box = SVGPathPen(shapes), BoundsPen(shapes)
        shapes[names[ord(character)]].draw(path)
        shapes[names[ord(character)]].draw(box)
        glyphs.append(Glyph(file, character, path.getCommands(), box.bounds))
    return glyphs


def levels(file: bytes) -> Any:
    return np.asarray(Image.open(io.BytesIO(file)).convert("RGB")) / 255


def drawn(daemon: Daemon, request: dict[str, Any], formula: str = f"msdf({RANGE})") -> Any:
    return levels(daemon.render(multipart={**request, "f": formula}).ok())


def true_distances(daemon: Daemon, request: dict[str, Any]) -> Any:
    """In texels, at each sample of the enlargement."""
    sizes = {
        name: ZOOM * request[name] for name in ("width", "height", "margin") if name in request
    }
    reply = daemon.render(multipart={**request, **sizes, "f": f"d/{ZOOM}", "format": "npy"})
    return np.load(io.BytesIO(reply.ok()))


def wrong_samples(field: Any, truth: Any) -> Any:
    return (enlarged(field) > 0.5) != (truth < 0)


def errors(field: Any, truth: Any) -> tuple[float, float]:
    """The wrong area in square texels, and how far from the outline it reaches."""
    wrong = wrong_samples(field, truth)
    return wrong.sum() / ZOOM**2, abs(truth[wrong]).max(initial=0)


def compare_glyphs(daemon: Daemon, msdfgen: str, fonts: list[Path]) -> list[Target]:
    rows, areas, reaches = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "peer.png")
        for font in fonts:
            glyphs = glyphs_of(font)
            for size in SIZES:
                found = []
                for glyph in glyphs:
                    request = glyph.request(size)
                    truth = true_distances(daemon, request)
                    glyph.by_msdfgen(msdfgen, size, file)
                    fields = drawn(daemon, request), levels(file.read_bytes())
                    found.append([errors(field, truth) for field in fields])
                area, reach = np.sum(found, 0)[:, 0], np.max(found, 0)[:, 1]
                if area[1] > 5 * area[0]:
                    sys.exit(f"msdfgen's {font.stem} does not lie where ours does")
                areas.append(area[0] / area[1])
                reaches.append(reach[0] / reach[1])
                rows.append([f"{font.stem}, {size}", *(f"{v:.1f}" for v in area)])
                rows[-1] += [f"{v:.3f}" for v in reach]
    print(grid(["62 glyphs", "wrong area", "msdfgen's", "farthest", "msdfgen's"], rows), flush=True)
    return [
        ("wrong area over msdfgen's, the worst row", max(areas), "at most", 1),
        ("farthest wrong sample over msdfgen's, the worst row", max(reaches), "at most", 1.1),
    ]


def measure_overlaps(daemon: Daemon) -> Target:
    reaches = []
    for content in OVERLAPS:
        for degrees in range(0, 90, 7):
            group = f'<g transform="rotate({degrees} 24 24)">{content}</g>'
            request = {"shape": f'<svg viewBox="-8 -8 64 64">{group}</svg>', "width": 64}
            reaches.append(errors(drawn(daemon, request), true_distances(daemon, request))[1])
    return "farthest wrong sample of overlaps and strokes", max(reaches), "at most", 0.3


def survey_icons(daemon: Daemon, folder: Path, count: int, sheet: Path) -> None:
    """Saves the worst as a sheet, with wrong samples in red."""
    rows, pictures = [], []
    for style, sets in ICON_SETS.items():
        files = sorted(path for name in sets for path in folder.glob(f"{name}*/**/*.svg"))
        found = []
        for file in random.Random(1).sample(files, count // len(ICON_SETS)):
            request = {"shape": file.read_bytes(), "width": ICON_SIZE, "margin": RANGE // 2}
            truth, field = true_distances(daemon, request), drawn(daemon, request)
            plain = drawn(daemon, request, f"0.5-d/{RANGE}")
            found.append([*errors(field, truth), *errors(plain, truth)])
            picture = np.where(truth < 0, 255, 0).astype("u1")[..., None].repeat(3, 2)
            picture[wrong_samples(field, truth)] = 255, 0, 0
            pictures.append((found[-1][1], str(file.relative_to(folder)), picture))
            pictures = sorted(pictures, key=lambda each: each[:2], reverse=True)[:WORST]
        for name, (area, reach) in zip(("msdf", "plain"), np.array(found).T.reshape(2, 2, -1)):
            figures = area.mean(), np.median(reach), reach.max()
            rows.append([f"{len(found)} {style}, {name}", *(f"{v:.2f}" for v in figures)])
            rows[-1].append(str((reach > 0.3).sum()))
    heads = ["icons", "mean wrong area", "farthest: median", "greatest", "past 0.3"]
    print(grid(heads, rows))
    print(grid(["the worst", "farthest"], ([name, f"{reach:.2f}"] for reach, name, _ in pictures)))
    lines = [np.hstack([each[2] for each in pictures[half::2]]) for half in (0, 1)]
    Image.fromarray(np.vstack(lines)).save(sheet)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/bench/radiald")
    parser.add_argument("--msdfgen", default=shutil.which("msdfgen"))
    parser.add_argument("--fonts", type=Path, nargs="*", default=FONTS)
    parser.add_argument("--icons", type=Path, default=ROOT / "build/icons")
    parser.add_argument("--count", type=int, default=400, help="of icons")
    parser.add_argument("--sheet", type=Path, default=ROOT / "build/worst-icons.png")
    options = parser.parse_args()
    with Daemon(options.program, "--backend", "cpu") as daemon:
        targets = [measure_overlaps(daemon)]
        if options.msdfgen:
            targets += compare_glyphs(daemon, options.msdfgen, options.fonts)
        else:
            print("There is no msdfgen, so no glyphs are measured.\n")
        if options.icons.is_dir():
            survey_icons(daemon, options.icons, options.count, options.sheet)
        else:
            print(f"There is no {options.icons}, so no icons are measured.\n")
    print(verdicts(f"multi-channel fields, enlarged {ZOOM} times", targets))


if __name__ == "__main__":
    main()
