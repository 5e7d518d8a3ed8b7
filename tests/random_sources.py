"""Seeded random sources for random_requests.py: points, shapes and masks, with their options."""

import json
import math
from random import Random
from typing import Any, Callable

import numpy as np

import masks

Values = dict[str, str | bytes]

PUNCTUATION = [(",", "."), (";", ","), (";", "."), ("\t", "."), ("\t", ","), (" ", "."), ("|", ".")]
ENCODINGS = ["utf-8"] * 6 + ["utf-8-sig", "utf-16", "cp1252"]
DISTANCES = ["d", "d", "r", "0.5-d/8", "exp(-r/5)", "d<0", "hypot(x,y)+col/99", "x-2*y"]
PATH_ARITIES = dict(zip("LHVCSQTA", [2, 1, 1, 6, 4, 4, 2, 2]))
NPY_TYPES = "? u1 i1 <u2 >u2 <i2 <i4 >i4 <u4 <i8 <f2 <f4 >f4 <f8".split()
PNG_DEPTHS = {
    masks.GREY: [1, 2, 4, 8, 8, 16],
    masks.RGB: [8, 16],
    masks.PALETTE: [1, 2, 4, 8],
    masks.GREY_ALPHA: [8, 16],
    masks.RGBA: [8, 16],
}
PNG_CHANNELS = {masks.RGB: 3, masks.GREY_ALPHA: 2, masks.RGBA: 4}


def sometimes(rng: Random, chance: float, **choices: list[Any]) -> Values:
    """Each name, by that chance, with one of its values."""
    return {name: str(rng.choice(of)) for name, of in choices.items() if rng.random() < chance}


def number(rng: Random, low: float = 0, high: float = 40) -> float:
    return round(rng.uniform(low, high), rng.choice([0, 0, 1, 3, 3]))


def delimited(rng: Random, header: list[str] | None, rows: list[list[Any]]) -> bytes:
    """A table as a spreadsheet or a script might save it."""
    separator, mark = rng.choice(PUNCTUATION)
    style = rng.choice(["{:g}", "{:.4f}", "{:.6e}", "{!r}"])

    def cell(value: Any) -> str:
        return value if isinstance(value, str) else style.format(value).replace(".", mark)

    lines = [separator.join(map(cell, row)) for row in rows]
    if header:
        quoted = rng.random() < 0.3 or (separator == " " and " " in "".join(header))
        names = separator.join(f'"{name}"' if quoted else name for name in header)
        lines.insert(0, rng.choice(["", "", "", "# "]) + names)
    above: list[str] = rng.choice([[], [], [], ["# measured at 20 °C"], ["Run A", ""]])
    if rng.random() < 0.1:
        lines.insert(rng.randint(0, len(lines)), rng.choice(["", "# a remark", separator]))
    ending = rng.choice(["\n", "\n", "\r\n", "\r"])
    return (ending.join(above + lines) + ending).encode(rng.choice(ENCODINGS))


def as_json(rng: Random, header: list[str], rows: list[list[Any]]) -> str:
    records = [dict(zip(header, row)) for row in rows]
    return json.dumps(
        rng.choice([rows, records, records, [header, *rows]]), indent=rng.choice([None, 1])
    )


def points(rng: Random) -> Values:
    count = rng.choice([0, 1, 2, 5, 5, 30, 30, 400])
    rows: list[list[Any]] = [[number(rng, -5, 60), number(rng, -5, 60)] for _ in range(count)]
    header = list(rng.choice([("x", "y"), ("x", "y"), ("X [µm]", "Y [µm]"), ("x_px", "y_px")]))
    formulas = DISTANCES + ["index"]
    fields = sometimes(rng, 0.2, periodic=["x", "y", "both"], combine=["sum", "max", "min"])
    if "combine" in fields:
        fields |= sometimes(rng, 0.8, reach=[3, 12.5])
    else:
        formulas.append("second-r")
    form = rng.choice(["pairs", "bare", "json", "file", "file"])
    if form == "pairs":
        fields["points"] = rng.choice(["; ", ";", " "]).join(f"{x:g},{y:g}" for x, y in rows)
    elif form == "bare":
        fields["points"] = delimited(rng, None, rows)
    else:
        header += ["Flux (Jy)", "name"]
        rows = [[*row, number(rng), f"s{index}"] for index, row in enumerate(rows)]
        order = rng.sample(range(4), 4)
        header, *rows = ([row[column] for column in order] for row in [header, *rows])
        is_json = form == "json"
        fields["points"] = as_json(rng, header, rows) if is_json else delimited(rng, header, rows)
        fields |= sometimes(rng, 0.2, xy=[f"{order.index(1) + 1},{order.index(0) + 1}", "flux,y"])
        formulas += ["point.flux*exp(-r^2/8)", f"point.{order.index(2) + 1}+r"] * 2
    return fields | sometimes(rng, 0.85, f=formulas)


def path_data(rng: Random) -> str:
    def command(letter: str, arity: int) -> str:
        relative = rng.random() < 0.4
        values = [number(rng, -12, 12) if relative else number(rng) for _ in range(arity)]
        if letter == "A":
            radii = [number(rng, 1, 20), number(rng, 1, 20)]
            values = [*radii, number(rng, 0, 90), rng.randrange(2), rng.randrange(2), *values]
        return (letter.lower() if relative else letter) + gap.join(f"{v:g}" for v in values)

    gap = rng.choice([" ", ",", ", "])
    letters = rng.choice(["L", "LHV", "".join(PATH_ARITIES)])
    text = ""
    for _ in range(rng.choice([1, 1, 2, 3])):
        drawn = rng.choices(letters, k=rng.randint(2, 6))
        text += command("M", 2) + "".join(command(each, PATH_ARITIES[each]) for each in drawn)
        text += rng.choice(["Z", "z ", "\n"])
    return text


def ring(rng: Random) -> list[list[float]]:
    """A closed ring round a centre, which now and then crosses itself."""
    x, y, size = number(rng), number(rng), number(rng, 3, 20)
    angles = [rng.uniform(0, math.tau) for _ in range(rng.randint(3, 12))]
    if rng.random() < 0.8:
        angles.sort(reverse=rng.random() < 0.5)
    digits = rng.choice([0, 2, 6])
    places = [(size * rng.uniform(0.5, 1), angle) for angle in angles]
    corners = [
        [round(x + r * math.cos(a), digits), round(y + r * math.sin(a), digits)] for r, a in places
    ]
    return corners + corners[:1]


def svg_attributes(rng: Random) -> str:
    """Paint is opaque and of one colour, so that the figure is plainly all that is painted."""
    style = sometimes(rng, 0.2, fill=["none", "black", "#000", "currentColor"])
    style |= sometimes(rng, 0.2, **{"fill-rule": ["evenodd", "nonzero"]})
    style |= sometimes(rng, 0.02, display=["none"], visibility=["hidden"], opacity=[0])
    if rng.random() < 0.4:
        style["stroke"] = "black"
        strokes: dict[str, list[Any]] = {
            "stroke-width": [0.5, 2, "3px", "1mm", "4%"],
            "stroke-linecap": ["butt", "round", "square"],
            "stroke-linejoin": ["miter", "round", "bevel", "miter-clip"],
            "stroke-miterlimit": [1.5, 10],
        }
        style |= sometimes(rng, 0.5, **strokes)
    if rng.random() < 0.3:
        style = {"style": ";".join(f"{name}:{value!s}" for name, value in style.items())}
    moves = ["translate(3 -2)", "scale(.8,1.1)", "rotate(30 20 20)", "skewX(15) translate(1)"]
    style |= sometimes(rng, 0.25, transform=[*moves, "matrix(-1 0 .2 1 40 0)"])
    style |= sometimes(rng, 0.15, **{"class": ["line", "solid"]})
    return "".join(f' {name}="{value!s}"' for name, value in style.items())


def svg_element(rng: Random, depth: int) -> str:
    if depth > 0 and rng.random() < 0.25:
        children = "\n".join(svg_element(rng, depth - 1) for _ in range(rng.randint(1, 3)))
        return f"<g{svg_attributes(rng)}>{children}</g>"
    x, y, a, b = number(rng), number(rng), number(rng, 1, 15), number(rng, 1, 15)
    corners = " ".join(f"{x:g},{y:g}" for x, y in ring(rng)[1:])
    start = rng.choice(
        [
            f'path d="{path_data(rng)}"',
            f'rect x="{x}" y="{y}" width="{a}" height="{b}" rx="{rng.choice([0, 0, 2])}"',
            f'circle cx="{x}" cy="{y}" r="{a}"',
            f'ellipse cx="{x}" cy="{y}" rx="{a}" ry="{b}"',
            f'line x1="{x}" y1="{y}" x2="{a}" y2="{b}"',
            f'{rng.choice(["polygon", "polyline"])} points="{corners}"',
            f'use {rng.choice(["href", "xlink:href"])}="#mark" x="{x}" y="{y}"',
        ]
    )
    return f"<{start}{svg_attributes(rng)}/>"


def svg(rng: Random) -> bytes:
    frame = rng.choice(
        ['viewBox="0 0 40 40"', 'viewBox="-5,0,60,40"', 'width="2cm" height="50"', ""]
    )
    encoding = rng.choice(["UTF-8"] * 4 + ["ISO-8859-1", "UTF-16"])
    text = f"""<?xml version="1.0" encoding="{encoding}"?>
<!-- drawn at random -->
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {frame}>
<title>Café</title>
<style>.line {{ fill: none; stroke: #000 }} path.solid, rect.solid {{ fill: black }}</style>
<defs><path id="mark" d="M0 0h6l-3 5z"/></defs>
"""
    text += "\n".join(svg_element(rng, 2) for _ in range(rng.randint(1, 5)))
    return (text + "\n</svg>\n").encode(encoding)


def geometry(rng: Random) -> dict[str, Any]:
    makers: dict[str, Callable[[], Any]] = {
        "Point": lambda: ring(rng)[0] + rng.choice([[], [12.5]]),
        "LineString": lambda: ring(rng)[1:],
        "Polygon": lambda: [ring(rng) for _ in range(rng.choice([1, 1, 2]))],
    }
    [kind] = rng.choices(list(makers), [1, 1, 4])
    if rng.random() < 0.1:
        return {"type": "GeometryCollection", "geometries": [geometry(rng), geometry(rng)]}
    if rng.random() < 0.3:
        return {"type": f"Multi{kind}", "coordinates": [makers[kind]() for _ in range(3)]}
    return {"type": kind, "coordinates": makers[kind]()}


def geojson(rng: Random) -> str:
    features = [
        {"type": "Feature", "properties": {"name": 'Île "A"'}, "geometry": geometry(rng)}
        for _ in range(rng.randint(1, 4))
    ]
    if rng.random() < 0.15:
        return "\n".join(map(json.dumps, features))
    collection = {"type": "FeatureCollection", "features": features}
    whole = rng.choice([collection, collection, features, features[0], geometry(rng)])
    return json.dumps(whole, indent=rng.choice([None, 2]), sort_keys=rng.random() < 0.5)


def shape(rng: Random) -> Values:
    makers: list[Callable[[Random], str | bytes]] = [path_data, svg, svg, geojson]
    fields = sometimes(rng, 0.2, fill=["nonzero", "evenodd", "none"])
    return fields | {"shape": rng.choice(makers)(rng)} | sometimes(rng, 0.85, f=DISTANCES)


def png(rng: Random, coverage: Any) -> bytes:
    kind = rng.choice([masks.GREY, *PNG_DEPTHS])
    depth = rng.choice(PNG_DEPTHS[kind])
    top = 2**depth - 1
    samples = np.dstack([(coverage * top).round().astype(int)] * PNG_CHANNELS.get(kind, 1))
    chunks = rng.choice([b"", masks.chunk(b"tEXt", b"Software\0random")])
    if kind == masks.PALETTE:
        ramp = np.linspace(0, 255, top + 1).astype("u1")
        chunks += masks.chunk(b"PLTE", ramp.repeat(3).tobytes())
        chunks += rng.choice([b"", masks.chunk(b"tRNS", ramp.tobytes())])
    elif kind in (masks.GREY, masks.RGB) and rng.random() < 0.2:
        chunks += masks.chunk(b"tRNS", bytes(2 * samples.shape[2]))
    elif kind in (masks.GREY_ALPHA, masks.RGBA) and rng.random() < 0.4:
        samples[..., -1] = top
    return masks.png(samples, kind, depth, rng.random() < 0.25, chunks)


def npy(rng: Random, coverage: Any) -> bytes:
    kind = np.dtype(rng.choice(NPY_TYPES))
    top = np.iinfo(kind).max if kind.kind == "u" and kind.itemsize <= 2 else 1
    values = coverage if kind.kind == "f" else (coverage * top).round()
    array = values.astype(kind, order=rng.choice(["C", "F"]))
    return masks.npy(array, rng.choice([None, None, (2, 0), (3, 0)]))


def mask(rng: Random) -> Values:
    """Waves, with a hard or a soft edge."""
    y, x = np.ogrid[: rng.choice([1, 7, 33, 70]), : rng.choice([1, 9, 64, 65, 150])]
    waves = np.sin(x * rng.uniform(0.05, 1) + rng.random()) * np.cos(y * rng.uniform(0.05, 1))
    coverage = np.clip(0.5 + waves * rng.choice([0.6, 3, 1e9, 1e9]), 0, 1)
    fields: Values = {"mask": rng.choice([png, png, npy])(rng, coverage)}
    fields |= sometimes(rng, 0.2, border=["closed"], invert=["true"], threshold=[0, 0.3, 100])
    fields |= sometimes(rng, 0.1, channel=["alpha", "grey"], edge=["centers"])
    return fields | sometimes(rng, 0.85, f=DISTANCES)


def source_fields(rng: Random) -> Values:
    """A whole request. Most ask for doubles, which show the smallest change."""
    fields = rng.choice([points, points, shape, shape, shape, mask, mask])(rng)
    width, height = (rng.randint(12, rng.choice([60, 60, 200])) for _ in range(2))
    if "mask" not in fields or ("edge" not in fields and rng.random() < 0.4):
        fields |= {"width": str(width), "height": str(height)}
        fields |= sometimes(rng, 0.1, samples=[2, 3], window=["3,2,9,10"])
    if "mask" not in fields:
        fields |= sometimes(rng, 0.4, view=["fit", "fit", "0,0,40,40", "-10,50,50,-10"])
    if "mask" in fields or "view" in fields:
        fields |= sometimes(rng, 0.3, margin=[1, 4])
    fields |= sometimes(rng, 0.15, pitch=[0.25, "1,2"])
    if rng.random() < 0.7:
        return fields | {"format": "npy", "depth": "64"}
    fields |= sometimes(rng, 0.3, format=["jpeg", "bmp"], colors=["viridis"])
    return fields | {"range": "-9,9" if "window" in fields else rng.choice(["auto", "-9,9"])}
