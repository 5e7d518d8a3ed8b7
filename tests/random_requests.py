"""Seeded random requests for compare.py, good and bad: every parameter and way of sending."""

import base64
import json
from random import Random
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from harness import as_bytes, multipart_body
from random_sources import Values, as_json, delimited, source_fields

Fields = list[tuple[str, str | bytes]]

UPLOADS = ("table", "points", "shape", "mask")
INPUTS = "r r r u u x y theta t".split()
CONSTANTS = "w h half corner pi tau e 0 1 2 3 0.5 0.1 7.25 1e-3 40".split()
FUNCTIONS = {
    1: "sin cos tan asin acos atan sinh cosh tanh exp log log2 log10 sqrt abs floor ceil round "
    "trunc cbrt gamma srgb ln fract sign erf erfc sinc jinc j0 j1".split(),
    2: "atan2 hypot min max mod pow step".split(),
    3: "clamp mix smoothstep if".split(),
}
OPERATORS = "+ - * / + - * / ^ < <= > >= == != && ||".split()
PROFILES = ["1-u", "exp(-(u/0.6)^2)", "0.5+0.5*cos(r/3+2*theta)", "sin(r)/r", "r<half/2", "jn(3,r)"]
COLOURS = (
    "viridis magma inferno plasma turbo twilight black,f80@0.7,white red,blue #123,ff8800@0.2,navy "
    "transparent,ff880080@0.6,white"
).split()
NAMES = (
    "width height f center pitch range depth encoder format quality samples normalize wrap levels "
    "colors dither table columns interp frames fps window view margin xy fill edge "
    "centre colours widht cmap dpi _"
).split()
BAD_VALUES = ["", " ", *"0 -1 2.5 1,000 1e99 70000 nan auto none x 1,2,3 é 1/0 png true 16".split()]
STRAY_TEXT = [*"()+*,;=.?:%^[\"' \t\n\0ré×−1e", "sin", "**", "2r", "\xa0", "NaN", "\ufeff"]


class Request(NamedTuple):
    method: str
    target: str
    body: bytes | None = None
    headers: dict[str, str] | None = None


def expression(rng: Random, depth: int, names: list[str]) -> str:
    if depth == 0:
        return rng.choice(rng.choice([names, names, CONSTANTS]))
    a, b, c = (expression(rng, rng.randrange(depth), names) for _ in range(3))
    arity = rng.choice([1, 1, 1, 2, 3])
    call = f"{rng.choice(FUNCTIONS[arity])}({','.join([a, b, c][:arity])})"
    operation = f"({a}{rng.choice(OPERATORS)}{b})"
    return rng.choice([call, call, operation, operation, f"-{a}", f"({a}<{b} ? {c} : {a})"])


def formula(rng: Random) -> str:
    names = rng.choice([INPUTS, ["r", "u"]])
    first, last = expression(rng, 3, names), expression(rng, 3, names + ["q"])
    return rng.choice([rng.choice(PROFILES), first, f"q = {first}; q/9 + {last}"])


def table(rng: Random) -> Values:
    count, step = rng.choice([1, 2, 2, 2, 3, 4]), rng.choice([0.5, 1, 7])
    rows: list[list[Any]] = [
        [step * row, *(round(rng.random(), 4) for _ in range(3))][:count]
        for row in range(rng.randint(2, 60))
    ]
    header = rng.choice([["radius", "gain", "error", "b"], ["r (µm)", "value", "sd", "n"]])[:count]
    if rng.random() < 0.2:
        rows.append(["Total", 12, 3, 4][:count])
    if rng.random() < 0.1:
        header, *rows = (row[::-1] for row in [header, *rows])
    fields: Values = {
        "table": as_json(rng, header, rows)
        if rng.random() < 0.2
        else delimited(rng, rng.choice([header, None]), rows)
    }
    if rng.random() < (0.9 if count > 2 else 0.2):
        fields["columns"] = rng.choice(["1,2", "1,2", "1,3", "2", "radius,gain", "1,2,3,4"])
    if rng.random() < 0.5:
        fields["interp"] = rng.choice(["linear", "pchip"])
    if rng.random() < 0.6:
        fields["f"] = rng.choice(["table(r)", "1/table(30*u)", "table(abs(x))*cos(theta)"])
    return fields


def centre_fields(rng: Random) -> Values:
    width, height = (rng.randint(1, rng.choice([8, 80, 80, 700])) for _ in range(2))
    kind = rng.choice("png png png png jpeg jpg tga bmp npy tiff tif fits".split())
    floats = kind in ("npy", "tiff", "tif", "fits")
    fields: Values = {"width": str(width), "height": str(height), "format": kind}
    fields.update(table(rng) if rng.random() < 0.35 else {"f": formula(rng)})

    def maybe(chance: float, name: str, *values: object) -> bool:
        if rng.random() < chance:
            fields[name] = str(rng.choice(values))
        return name in fields

    maybe(0.4, "center", "middle", "fft", "0,0", "w/3,h/2+0.25", "-20.5,1e3")
    maybe(0.3, "pitch", 0.25, 8, "1/w,1/h", "1,2")
    maybe(0.25, "samples", 1, 2, 3, 8 if width * height < 9999 else 2)
    if kind in ("png", "npy", "fits") and maybe(0.2, "frames", 2, 3, 5) and kind == "png":
        maybe(0.5, "fps", 1, 24, 100)
    if kind == "png" or floats:
        maybe(0.4, "depth", *([32, 64] if floats else [8, 16]))
    maybe(0.4 * (kind == "png"), "encoder", "fast", "small", "stb")
    maybe(0.5 * kind.startswith("jp"), "quality", 1, 50, 91, 100)
    if not maybe(0.15, "window", f"{width // 3},{height // 4},{-(-width // 2)},{-(-height // 2)}"):
        maybe(0.2, "normalize", "sum", "peak", "none")
    wrapped = maybe(0.15, "wrap", "2*pi", 0.3)
    if not floats:
        maybe(0.5 * (not wrapped), "range", "auto", "auto", "-1,1", "1,0", "0,half")
        if not maybe(0.35, "colors", *COLOURS) and wrapped:
            maybe(0.5, "levels", 2, 210)
        maybe(0.2, "dither", "true", "false", 1)
    return fields


def with_typo(rng: Random, value: str | bytes) -> bytes:
    text = as_bytes(value)
    at = rng.randint(0, len(text))
    return text[:at] + rng.choice(["", *STRAY_TEXT]).encode() + text[at + rng.randrange(3) :]


def add_mistake(rng: Random, fields: Fields) -> None:
    contents = [index for index, (name, _) in enumerate(fields) if name in ("f", *UPLOADS)]
    name, value = fields.pop(rng.choice(rng.choice([contents, list(range(len(fields)))])))
    extra = rng.choice(NAMES), rng.choice(BAD_VALUES)
    typo = name, with_typo(rng, value)
    fields += rng.choice(
        [
            [],
            [typo],
            [typo],
            [typo],
            [(name, extra[1])],
            [(name, value), extra],
            [(name, value)] * 2,
        ]
    )


def json_string(name: str, value: str | bytes) -> str:
    if name.lower() == "mask":
        return base64.b64encode(as_bytes(value)).decode()
    return as_bytes(value).decode(errors="replace")


def json_value(name: str, value: str | bytes) -> object:
    """A number, a boolean, an array or an object where the text can be one."""
    text = json_string(name, value)
    rows = "[[" + "],[".join(text.splitlines()) + "]]"
    for candidate in [text, rows] if name in UPLOADS else [text, f"[{text}]"]:
        try:
            return json.loads(candidate)
        except ValueError:
            pass
    return text


def encode(path: str, fields: Fields, way: str, query: Fields = []) -> Request:
    """`fields` go by `way`, and `query` in the URL."""
    if way == "typed":
        return Request("GET", f"{path}?" + urlencode(query + fields, safe="+,()*/^;=<>?:"))
    if way in ("GET", "HEAD"):
        return Request(way, f"{path}?" + urlencode(query + fields, quote_via=quote))
    if way == "form":
        body, media_type = urlencode(fields).encode(), "application/x-www-form-urlencoded"
    elif way == "multipart":
        parts = [(name, as_bytes(text) if name in UPLOADS else text) for name, text in fields]
        body, media_type = multipart_body(parts)
    else:
        convert = json_value if way == "json" else json_string
        members = {name: convert(name, text) for name, text in fields}
        body, media_type = json.dumps(members).encode(), "application/json"
    target = f"{path}?{urlencode(query)}" if query else path
    return Request("POST", target, body, {"Content-Type": media_type})


def random_request(seed: str) -> Request:
    rng = Random(seed)
    fields = list(rng.choice([centre_fields, source_fields, source_fields])(rng).items())
    if rng.random() < 0.3:
        add_mistake(rng, fields)
    rng.shuffle(fields)
    fields = [(name.upper() if rng.random() < 0.02 else name, text) for name, text in fields]
    path = rng.choices(["/v1/render", "/v1/inspect", "/v1/rendr"], [80, 19, 1])[0]
    ways = {"GET": 5, "typed": 4, "HEAD": 1, "form": 4, "multipart": 4, "json": 4, "strings": 2}
    if any(isinstance(value, bytes) or len(value) > 2000 for _, value in fields):
        ways = {"multipart": 6, "form": 1, "json": 1, "strings": 1}
    [way] = rng.choices(list(ways), list(ways.values()))
    split = rng.choice([0, 0, 1, 2])
    fields.sort(key=lambda field: len(field[1]) > 2000)  # too long for the query
    request = encode(path, fields[split:], way, fields[:split])
    if request.body is not None and rng.random() < 0.05:
        return request._replace(body=with_typo(rng, request.body))
    if request.body is not None and rng.random() < 0.02:
        return request._replace(headers={"Content-Type": "text/plain"})
    return request
