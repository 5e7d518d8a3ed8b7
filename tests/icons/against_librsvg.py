#!/usr/bin/python3
"""Compares the distances to real SVG files with librsvg's pictures at 16 times the size.

    tests/icons/fetch.sh && tests/icons/plots.py
    tests/icons/against_librsvg.py build/radiald [FILES_OF_EACH_SET]

It lists each file that is refused or differs, and saves the picture of one that differs in
build/icon-differences/, with the wrong pixels in red. A file whose background is in question is
compared with the first one that the refusal offers. It fails if a file of several colours gives a
solid square, or if 1% are refused for other causes than text, or if 1% differ.
"""

import io
import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
SIZE, MARGIN, ZOOM = 64, 8, 16
# In pixels of the field: the diagonal of one of the picture's, and librsvg's own flattening.
TOLERANCE = 2 / ZOOM


def picture_of(icon: Path) -> NDArray[np.uint8]:
    """As BGRA. Only the viewBox places the icon, and it cuts nothing off."""
    root = ElementTree.parse(icon).getroot()
    size = " ".join(root.get(name, "").removesuffix("px") for name in ("width", "height"))
    root.attrib.setdefault("viewBox", f"0 0 {size}")
    root.attrib.pop("preserveAspectRatio", None)
    inner, edge = str((SIZE - 2 * MARGIN) * ZOOM), str(MARGIN * ZOOM)
    root.attrib.update(x=edge, y=edge, width=inner, height=inner, overflow="visible")
    page = ElementTree.Element(root.tag, width=str(SIZE * ZOOM), height=str(SIZE * ZOOM))
    page.append(root)
    for element in root.iter():  # radiald passes over shadows and blurs
        element.attrib.pop("filter", None)
    png = subprocess.check_output(["rsvg-convert"], input=ElementTree.tostring(page))
    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED))


def distance_to(chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
    """From each pixel of the field to the nearest chosen one of the picture."""
    far = cv2.distanceTransform((~chosen).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(far[ZOOM // 2 :: ZOOM, ZOOM // 2 :: ZOOM], np.float64) / ZOOM


def wrong_pixels(
    field: NDArray[np.float64], picture: NDArray[np.uint8], background: str
) -> NDArray[np.bool_]:
    """The shape holds the opaque pixels of other colours, and none that show the background."""
    some, certain = picture[..., 3] > 0, picture[..., 3] == 255
    if background != "none":
        bgr = np.frombuffer(bytes.fromhex(background), np.uint8)[::-1].astype(int)
        unlike = np.abs(picture[..., :3] - bgr).max(2)
        some &= unlike > (5 if bgr.min() >= 250 else 0)
        # Where the colour changes fast, a pixel may hold a sliver of the background.
        change = cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(2)
        certain &= (unlike > 5) & (change <= 5)
    least = distance_to(some) - distance_to(~some)
    most = distance_to(certain) - distance_to(~certain)
    return (field < least - TOLERANCE) | (field > most + TOLERANCE)


def save_difference(icon: Path, picture: NDArray[np.uint8], wrong: NDArray[np.bool_]) -> None:
    alpha = picture[..., 3:] / 255
    shown = (picture[..., :3] * alpha + 200 * (1 - alpha)).astype(np.uint8)
    for row, column in np.argwhere(wrong) * ZOOM + ZOOM // 2:
        cv2.circle(shown, (int(column), int(row)), ZOOM // 4, (0, 0, 255), -1)
    folder = ROOT / "build/icon-differences"
    folder.mkdir(exist_ok=True)
    name = "-".join(icon.relative_to(ROOT / "build/icons").parts)
    cv2.imwrite(str(folder / f"{name}.png"), shown)


def judge(program: str, icon: Path, background: str = "auto") -> tuple[list[str], str]:
    """Returns what to count the file as, and a remark if it needs a look."""
    words = [f"width={SIZE}", f"margin={MARGIN}", f"shape=@{icon}", f"background={background}"]
    result = subprocess.run([program, "inspect", *words], capture_output=True, text=True)
    if offer := re.search(r"Add background=(\w+)", result.stderr):
        verdicts, remark = judge(program, icon, offer[1])
        return ["asked", *verdicts], remark
    if result.returncode != 0:
        return (["text"], "") if "<text>" in result.stderr else (["refused"], result.stderr.strip())
    used = json.loads(result.stdout)["source"]["background"]
    if used == "first":  # a gradient cannot be told from the figure by its colour
        return judge(program, icon, "none")

    npy = subprocess.check_output([program, "render", *words, "format=npy", "depth=64"])
    field, picture = np.load(io.BytesIO(npy)), picture_of(icon)
    inside = slice(MARGIN, -MARGIN)
    frame = picture[MARGIN * ZOOM : -MARGIN * ZOOM, MARGIN * ZOOM : -MARGIN * ZOOM]
    if background == "auto" and (field[inside, inside] < 0).all() and (frame != frame[0, 0]).any():
        return ["solid"], "a solid square"
    wrong = wrong_pixels(field, picture, used)
    if not wrong.any():
        return ["agree"], ""
    save_difference(icon, picture, wrong)
    return ["differ"], f"{wrong.sum()} pixels differ, with background={used}"


def main(program: str, count: str = "100") -> int:
    total: Counter[str] = Counter()
    for folder in sorted((ROOT / "build/icons").iterdir()):
        icons = sorted(folder.rglob("*.svg"))
        tally: Counter[str] = Counter()
        for icon in random.Random(1).sample(icons, min(int(count), len(icons))):
            verdicts, remark = judge(program, icon)
            tally.update(["files", *verdicts])
            if remark:
                print(f"  {icon.relative_to(ROOT)}: {remark}", flush=True)
        print(f"{folder.name}: {dict(tally)}", flush=True)
        total += tally
    print(f"in all: {dict(total)}")
    return int(total["solid"] > 0 or 100 * max(total["refused"], total["differ"]) >= total["files"])


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
