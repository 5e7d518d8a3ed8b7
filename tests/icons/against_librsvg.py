#!/usr/bin/python3
"""Compares the distances to real icons with librsvg's pictures at 16 times the size.

    tests/icons/fetch.sh && tests/icons/against_librsvg.py build/radiald [ICONS_OF_EACH_SET]

It lists each icon that is refused or differs, and saves the picture of one that differs in
build/icon-differences/, with the wrong pixels in red. Dashes are refused by design, so the few
icons that have them are counted apart.
"""

import io
import random
import subprocess
import sys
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
    """Only the viewBox places the icon, and it cuts nothing off."""
    root = ElementTree.parse(icon).getroot()
    size = " ".join(root.get(name, "").removesuffix("px") for name in ("width", "height"))
    root.attrib.setdefault("viewBox", f"0 0 {size}")
    inner, edge = str((SIZE - 2 * MARGIN) * ZOOM), str(MARGIN * ZOOM)
    root.attrib.update(x=edge, y=edge, width=inner, height=inner, overflow="visible")
    page = ElementTree.Element(root.tag, width=str(SIZE * ZOOM), height=str(SIZE * ZOOM))
    page.append(root)
    png = subprocess.check_output(["rsvg-convert"], input=ElementTree.tostring(page))
    return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)[..., 3])


def distance_to(chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
    """From each pixel of the field to the nearest chosen one of the picture."""
    far = cv2.distanceTransform((~chosen).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(far[ZOOM // 2 :: ZOOM, ZOOM // 2 :: ZOOM], np.float64) / ZOOM


def wrong_pixels(field: NDArray[np.float64], alpha: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The shape holds all of the picture's opaque pixels, and none of its empty ones."""
    some, opaque = alpha > 0, alpha == 255
    least = distance_to(some) - distance_to(~some)
    most = distance_to(opaque) - distance_to(~opaque)
    return (field < least - TOLERANCE) | (field > most + TOLERANCE)


def save_difference(name: str, alpha: NDArray[np.uint8], wrong: NDArray[np.bool_]) -> None:
    picture = np.dstack([255 - alpha] * 3)
    for row, column in np.argwhere(wrong) * ZOOM + ZOOM // 2:
        cv2.circle(picture, (int(column), int(row)), ZOOM // 4, (0, 0, 255), -1)
    folder = ROOT / "build/icon-differences"
    folder.mkdir(exist_ok=True)
    cv2.imwrite(str(folder / f"{name}.png"), picture)


def fault_of(program: str, icon: Path) -> str | None:
    words = [f"width={SIZE}", f"margin={MARGIN}", f"shape=@{icon}", "format=npy", "depth=64"]
    result = subprocess.run([program, "render", *words], capture_output=True)
    if result.returncode != 0:
        return result.stderr.decode().strip()
    alpha = picture_of(icon)
    wrong = wrong_pixels(np.load(io.BytesIO(result.stdout)), alpha)
    if not wrong.any():
        return None
    save_difference("-".join(icon.relative_to(ROOT / "build/icons").parts), alpha, wrong)
    return f"{wrong.sum()} pixels differ"


def main(program: str, count: str = "100") -> int:
    compared = failed = dashed = 0
    for folder in sorted((ROOT / "build/icons").iterdir()):
        icons = sorted(folder.rglob("*.svg"))
        for icon in random.Random(1).sample(icons, min(int(count), len(icons))):
            compared += 1
            if fault := fault_of(program, icon):
                failed += 1
                dashed += "stroke-dasharray" in fault
                print(f"{icon.relative_to(ROOT)}: {fault}", flush=True)
    print(f"{compared - failed} of {compared} icons agree, and {dashed} have dashes")
    return 0 if compared > failed == dashed else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)
