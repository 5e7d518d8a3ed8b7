"""What a request's pixels must be, worked out with numpy and scipy, and the judge of a reply.

    check(daemon, width=64, f="exp(-r^2/99)", depth=16)

Parameters are written as in a request. Python parses the formula, so `c ? a : b`, `&&`, `||` and
`!` must be spelt `if(c,a,b)`, `and`, `or` and `(v==0)`. A table is a list of (radius, value).
"""

import ast
import functools
import operator
import re

import numpy as np
from PIL import ImageColor
from scipy import interpolate, special

import readers

# How near to a rounding step, in levels, a value must lie for either neighbour to be right.
STEP_SLACK = 1e-6
NAMED_CENTRES = {None: "floor(w/2),floor(h/2)", "middle": "(w-1)/2,(h-1)/2", "fft": "0,0"}


def round_away(v):
    return np.where(np.abs(v - np.trunc(v)) == 0.5, np.trunc(v) + np.sign(v), np.rint(v))


def smoothstep(a, b, v):
    p = np.clip((v - a) / (b - a), 0, 1)
    return p * p * (3 - 2 * p)


def zernike(n, m, rho, angle):
    radial = rho ** abs(m) * special.eval_jacobi(int(n - abs(m)) // 2, 0, abs(m), 2 * rho**2 - 1)
    return radial * (np.sin(-m * angle) if m < 0 else np.cos(m * angle))


EXACT_FUNCTIONS = {
    "abs": np.abs,
    "sign": np.sign,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": round_away,
    "fract": lambda v: v - np.floor(v),
    "mod": np.mod,
    "min": lambda *values: functools.reduce(np.minimum, values),
    "max": lambda *values: functools.reduce(np.maximum, values),
    "clamp": lambda v, low, high: np.minimum(np.maximum(v, low), high),
    "clip": lambda v, low, high: np.minimum(np.maximum(v, low), high),
    "saturate": lambda v: np.clip(v, 0, 1),
    "radians": np.radians,
    "degrees": np.degrees,
    "step": lambda edge, v: np.where(v < edge, 0.0, 1.0),
    "if_": lambda c, a, b: np.where(c != 0, a, b),
}
FUNCTIONS = {
    **EXACT_FUNCTIONS,
    **{n: getattr(np, n) for n in "cbrt exp log log2 log10 hypot sin cos tan sinc".split()},
    **{n: getattr(np, n) for n in ("sinh", "cosh", "tanh")},
    **{"a" + n: getattr(np, "arc" + n) for n in ("sin", "cos", "tan", "tan2")},
    **{n: getattr(special, n) for n in ("erf", "erfc", "gamma", "j0", "j1")},
    "atan": lambda *sides: np.arctan2(*sides) if len(sides) == 2 else np.arctan(*sides),
    "ln": np.log,
    "length": np.hypot,
    "square": np.square,
    "sech": lambda v: 1 / np.cosh(v),
    "laguerre": lambda p, a, v: special.eval_genlaguerre(int(p), a, v),
    "zernike": zernike,
    "lerp": lambda a, b, p: a * (1 - p) + b * p,
    "pow": np.power,
    "jn": special.jv,
    "jinc": lambda v: np.where(v == 0, 1, 2 * special.j1(v) / v),
    "mix": lambda a, b, p: a * (1 - p) + b * p,
    "smoothstep": smoothstep,
    "srgb": lambda v: np.where(v <= 0.0031308, 12.92 * v, 1.055 * np.power(v, 1 / 2.4) - 0.055),
}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
}


class Formula:
    """Evaluates a formula over arrays. `exact` stays true while every step has one right result."""

    def __init__(self, text, functions=FUNCTIONS):
        python = re.sub(r"\b(if|lambda)\b", r"\1_", str(text).replace("^", "**"))
        *self.definitions, self.result = ast.parse(python).body
        self.functions = functions
        self.exact = True

    def __call__(self, **names):
        self.names = {
            "pi": np.pi,
            "tau": 2 * np.pi,
            "e": np.e,
            "inf": np.inf,
            "nan": np.nan,
            **names,
        }
        self.built_in_r = names.get("r")
        for definition in self.definitions:
            self.names[definition.targets[0].id] = self.value(definition.value)
        return self.value(self.result.value)

    def value(self, node):
        return np.asarray(self.untyped_value(node), dtype=np.float64)

    def untyped_value(self, node):
        match node:
            case ast.Constant(number):
                return number
            case ast.Name("theta") if "theta" not in self.names:
                self.exact = False
                return np.arctan2(self.names["y"], self.names["x"])
            case ast.Name(name):
                return self.names[name]
            case ast.Tuple(items):
                return [self.value(item) for item in items]
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](self.value(operand))
            case ast.BinOp(base, ast.Pow(), exponent) | ast.Call(ast.Name("pow"), [base, exponent]):
                return self.power(self.value(base), self.value(exponent))
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](self.value(left), self.value(right))
            case ast.BoolOp(op, operands):
                return functools.reduce(OPERATORS[type(op)], map(self.value, operands))
            case ast.Compare(first, ops, others):
                sides = [self.value(side) for side in (first, *others)]
                links = [OPERATORS[type(op)](a, b) for op, a, b in zip(ops, sides, sides[1:])]
                return functools.reduce(np.logical_and, links)
            case ast.Call(ast.Name(name), arguments):
                self.exact &= name in EXACT_FUNCTIONS
                return self.functions[name](*map(self.value, arguments))
        raise ValueError(ast.dump(node))

    def power(self, base, exponent):
        if exponent.ndim == 0 and exponent == 2:
            return self.names["r squared"] if base is self.built_in_r else base * base
        self.exact = False  # the order of more multiplications is the program's to choose
        return np.power(base, exponent)


def colour_stops(text):
    """Positions, and straight RGB or RGBA from 0 to 1."""
    colours, positions = [], []
    for stop in text.split(","):
        name, _, position = stop.partition("@")
        name = {"transparent": "0000"}.get(name, name)
        colours.append(ImageColor.getrgb(name if name in ImageColor.colormap else "#" + name))
        positions.append(float(position) if position else None)
    positions[0] = positions[0] or 0
    positions[-1] = 1 if positions[-1] is None else positions[-1]
    given = [i for i, position in enumerate(positions) if position is not None]
    spread = np.interp(range(len(colours)), given, [positions[i] for i in given])
    channels = max(map(len, colours))
    return spread, np.array([(*colour, 255)[:channels] for colour in colours]) / 255


def blend(p, positions, colours):
    """CSS's premultiplied blend, as straight colour."""
    alpha = colours[:, 3] if colours.shape[1] == 4 else np.ones(len(colours))
    blended_alpha = np.interp(p, positions, alpha)
    distance = np.where(alpha > 0, np.abs(p[..., None] - positions), np.inf)
    nearest_visible = colours[distance.argmin(axis=-1)]
    channels = [
        np.where(
            blended_alpha > 0,
            np.interp(p, positions, colours[:, i] * alpha) / blended_alpha,
            nearest_visible[..., i],
        )
        for i in range(3)
    ]
    return np.stack([*channels, blended_alpha], axis=-1)[..., : colours.shape[1]]


class Oracle:
    """`values` has the axes frame, row and column, and is what a float format would store."""

    @np.errstate(all="ignore")
    def __init__(self, **parameters):
        self.parameters = parameters
        self.get = get = parameters.get
        self.size = int(get("width")), int(get("height", get("width")))
        self.constants = {"w": self.size[0], "h": self.size[1], "half": min(self.size) / 2}
        self.centre = self.constant(NAMED_CENTRES.get(get("center"), get("center")))
        far = [np.abs(self.offsets(i, [0, n // 2, n - 1])).max() for i, n in enumerate(self.size)]
        self.constants["corner"] = np.sqrt(far[0] ** 2 + far[1] ** 2)
        self.pitch = np.broadcast_to(self.constant(get("pitch", 1)), 2)
        self.formula = Formula(get("f", "table(r)"), {**FUNCTIONS, "table": self.table})

        x, y, w, h = map(int, get("window", "0,0,%d,%d" % self.size).split(","))
        dx, dy = self.offsets(0, [range(x, x + w)]), self.offsets(1, range(y, y + h))[:, None]
        frames = self.constants["frames"] = int(get("frames", 1))
        self.values = np.stack([self.frame(dx, dy, i / frames) for i in range(frames)])
        self.exact = self.formula.exact and get("samples", 1) == 1 and get("normalize") != "sum"

    def constant(self, text):
        return Formula(text)(**self.constants)

    def offsets(self, axis, indices):
        """From the centre to those columns (axis 0) or rows (axis 1)."""
        indices, size = np.asarray(indices, dtype=float), self.size[axis]
        if self.get("center") == "fft":
            return np.where(indices < size / 2, indices, indices - size)
        return indices - self.centre[axis]

    def table(self, v):
        radii, values = np.array(sorted(self.get("table")), dtype=float).T
        if self.get("interp") == "pchip":
            return interpolate.PchipInterpolator(radii, values)(np.clip(v, radii[0], radii[-1]))
        return np.interp(v, radii, values)

    def point(self, dx, dy, t):
        x, y = dx * self.pitch[0], dy * self.pitch[1]
        names = {"x": x, "y": y, "t": t, "r squared": x * x + y * y, "r": np.sqrt(x * x + y * y)}
        names["u"] = np.sqrt(dx * dx + dy * dy) / self.constants["half"]
        return np.broadcast_to(self.formula(**self.constants, **names), names["r"].shape)

    def point_without_hole(self, dx, dy, t):
        value = self.point(dx, dy, t)
        hole = np.isnan(value) & (dx == 0) & (dy == 0)
        return np.where(hole, self.point(1e-5, 0.0, t), value) if hole.any() else value

    def frame(self, dx, dy, t):
        n = self.get("samples", 1)
        offsets = (2 * np.arange(n) + 1 - n) / (2 * n)
        value = sum(self.point_without_hole(dx + i, dy + j, t) for j in offsets for i in offsets)
        value = value / (n * n)
        if self.get("normalize") is None:
            return value
        finite = value[np.isfinite(value)]
        return value / (finite.sum() if self.get("normalize") == "sum" else np.abs(finite).max())

    def range(self):
        if self.get("range") != "auto":
            return self.constant(self.get("range", "0,1"))
        finite = self.values[np.isfinite(self.values)]
        return (finite.min(), finite.max()) if finite.size else (0, 0)

    def place(self):
        """Each pixel's p, from 0 to 1."""
        if self.get("wrap"):
            turns = self.values / self.constant(self.get("wrap"))
            return np.nan_to_num(turns - np.floor(turns))
        low, high = self.range()
        if low == high:
            return np.zeros_like(self.values)
        return np.nan_to_num(np.clip((self.values - low) / (high - low), 0, 1))

    @np.errstate(all="ignore")
    def judge(self, pixels, tolerance=0.0):
        """`pixels` is as readers.decode() gives it. Floats may also miss by `tolerance`."""
        if self.get("format") in readers.FLOAT_FORMATS:
            self.judge_floats(pixels, tolerance)
        else:
            self.judge_levels(pixels if "frames" in self.parameters else pixels[None])

    def judge_floats(self, pixels, tolerance):
        depth = self.get("depth", 32)
        assert (pixels.dtype.kind, pixels.dtype.itemsize) == ("f", depth // 8)
        values = self.values if "frames" in self.parameters else self.values[0]
        if self.get("wrap"):
            values = np.mod(values, self.constant(self.get("wrap")))
        assert pixels.shape == values.shape
        expected = values.astype(pixels.dtype)
        slack = 0 if self.exact else {32: 2.0**-23, 64: 2.0**-47}[depth] * np.abs(values)
        right = (pixels == expected) | (np.isnan(pixels) & np.isnan(expected))
        right |= np.isfinite(expected) & (np.abs(pixels - values) <= slack + tolerance)
        self.require(right, pixels, values)

    def judge_levels(self, pixels):
        depth = self.get("depth", 8)
        assert pixels.dtype == np.dtype(f"u{depth // 8}")
        period = 2**depth
        if self.get("colors"):
            level = blend(self.place(), *colour_stops(self.get("colors"))) * (period - 1)
        elif self.get("wrap"):
            period = self.get("levels", period)
            level = self.place() * period
        else:
            level = self.place() * (period - 1)
        assert pixels.shape == level.shape

        slack = 0 if self.exact and not self.get("colors") else STEP_SLACK
        if self.get("dither"):
            ends = np.floor(level - slack), np.floor(level), np.ceil(level), np.ceil(level + slack)
        else:
            ends = np.floor(level + 0.5 - slack), np.floor(level + 0.5 + slack)
        wraps = self.get("wrap") and not self.get("colors")
        right = np.logical_or.reduce([pixels == (end % period if wraps else end) for end in ends])
        self.require(right, pixels, level)

    def require(self, right, pixels, expected):
        if not right.all():
            at = tuple(np.argwhere(~right)[0])
            raise AssertionError(
                f"{(~right).sum()} of {right.size} samples are wrong. At {at} is {pixels[at]!r} "
                f"for {expected[at]!r}, in {str(self.parameters)[:600]}"
            )


def fields(parameters):
    """The parameters as a multipart form takes them."""
    if not isinstance(parameters.get("table"), list):
        return parameters
    rows = "".join(f"{float(r)!r},{float(v)!r}\n" for r, v in parameters["table"])
    return {**parameters, "table": rows.encode()}


def fetch(daemon, **parameters):
    """The file."""
    return daemon.render(multipart=fields(parameters)).ok()


def draw(daemon, **parameters):
    """The decoded pixels."""
    body = fetch(daemon, **parameters)
    return readers.decode(body, parameters.get("format", "png"), "frames" in parameters)


def check(daemon, tolerance=0.0, **parameters):
    """The decoded pixels, which must be right."""
    pixels = draw(daemon, **parameters)
    Oracle(**parameters).judge(pixels, tolerance)
    return pixels
