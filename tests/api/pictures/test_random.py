"""Seeded random requests: the oracle, the CPU and the GPU agree, with symmetry and without."""

import random

import numpy as np
import pytest

from oracle import Oracle, check, draw

EXACT_SHAPES = (
    "({}+{}) ({}-{}) ({}*{}) ({}/{}) (-{}) ({})^2 sqrt({}) abs({}) mod({},{}) floor({}) ceil({}) "
    "round({}) trunc({}) fract({}) sign({}) min({},{}) max({},{},{}) clamp({},{},{}) step({},{}) "
    "({}<{}) ({}>={}) ({}=={}) ({}<{}<={}) if({}<{},{},{})"
).split()
# None of these magnifies the last bits of its arguments by much.
SMOOTH_SHAPES = (
    "({}+{})/2 ({}-{})/2 ({}*{}) sin(3*{}) cos(2*{}) tanh({}) exp(-({})^2) atan({}) erf({}) "
    "log(2+({})^2) hypot({},{})/2 sinc({}) mix({},{},0.3) smoothstep(-1,1,{}) ({})^3/4 "
    "j0(5*{}) jinc(4*{}) (2+sin({}))^0.3 min({},{})"
).split()


def expression(rng, shapes, leaves, depth):
    if depth == 0 or rng.random() < 0.1:
        return rng.choice(leaves)
    shape = rng.choice(shapes)
    return shape.format(
        *(expression(rng, shapes, leaves, depth - 1) for _ in range(shape.count("{}")))
    )


def exact_formula(rng, radial, shapes=EXACT_SHAPES):
    leaves = ["r", "r", "u", "r^2", "t", "half", "3", f"{rng.uniform(0.1, 9):.3f}"]
    leaves += [] if radial else ["x", "y", "x", "y"]
    shared = expression(rng, shapes, leaves, 2)
    return f"a={shared}; fract({expression(rng, shapes, leaves + ['a', 'a'], 4)}/7+r/29+a)"


def smooth_formula(rng, radial):
    leaves = ["sin(r/3)", "cos(r/17)", "exp(-u)", "1/(1+r^2/99)", "t", "0.7"]
    leaves += [] if radial else ["sin(x/5)", "cos(y/7)", "sin(2*theta)"]
    return f"0.5+0.3*{expression(rng, SMOOTH_SHAPES, leaves, 3)}+0.1*cos(r/5)"


def canvas(rng):
    """Half of the centres are on a pixel or half pixel, where the image is mirrored."""
    large = rng.random() < 0.1
    width, height = (rng.randint(400, 800) if large else rng.randint(1, 70) for _ in range(2))
    request = dict(width=width, height=height)
    on_grid = f"{rng.randint(-4, 2 * width + 4) / 2},{rng.randint(-4, 2 * height + 4) / 2}"
    anywhere = f"{rng.uniform(-9, width + 9)},{rng.uniform(-9, height + 9)}"
    x, y = rng.randrange(width), rng.randrange(height)
    choices = {
        "center": ["middle", "fft", on_grid, on_grid, anywhere, None],
        "pitch": [0.1, 8, "0.7,1.3", None, None],
        "window": [f"{x},{y},{rng.randint(1, width - x)},{rng.randint(1, height - y)}", None, None],
        "frames": [None] if large else [2, 3, None, None, None],
    }
    for name, values in choices.items():
        if (value := rng.choice(values)) is not None:
            request[name] = value
    return request


def shading(rng):
    return rng.choice(
        [
            dict(depth=8),
            dict(depth=16),
            dict(depth=rng.choice([8, 16]), range="0.9,0.05", encoder="small"),
            dict(depth=rng.choice([8, 16]), wrap=0.37, levels=rng.randint(2, 256)),
            dict(depth=rng.choice([8, 16]), colors="navy,f80@0.3,ffffff40"),
            dict(depth=rng.choice([8, 16]), colors="black,teal,gold", dither="true"),
            dict(depth=rng.choice([32, 64]), format=rng.choice(["npy", "fits"])),
        ]
    )


def small_samples(rng, request):
    return dict(samples=rng.choice([1, 1, 2, 3]) if request["width"] < 100 else 1)


@pytest.mark.parametrize("seed", range(8))
def test_exact_formulas_give_exactly_the_oracles_pixels(daemon, seed):
    rng = random.Random(seed)
    for i in range(12):
        request = dict(canvas(rng), **shading(rng), f=exact_formula(rng, radial=i % 3 > 0))
        oracle = Oracle(**request)
        assert oracle.exact
        oracle.judge(draw(daemon, **request))


@pytest.mark.parametrize("seed", range(8))
def test_smooth_formulas_differ_from_the_oracle_only_on_a_rounding_step(daemon, seed):
    rng = random.Random(100 + seed)
    for i in range(10):
        request = dict(canvas(rng), **shading(rng), f=smooth_formula(rng, radial=i % 3 > 0))
        check(daemon, 1e-11, **request, **small_samples(rng, request))


@pytest.mark.parametrize("seed", range(4))
def test_symmetry_changes_no_pixel(daemon, seed):
    rng = random.Random(200 + seed)
    for i in range(12):
        request = dict(canvas(rng), **shading(rng))
        f = (exact_formula if i % 2 else smooth_formula)(rng, radial=True)
        mirrored, plain = draw(daemon, f=f, **request), draw(daemon, f=f + "+0*x", **request)
        assert np.array_equal(mirrored, plain, equal_nan=True), (f, request)


@pytest.mark.parametrize("seed", range(8))
def test_the_back_ends_agree_to_the_bit_on_exact_formulas(cpu_daemon, cuda_daemon, seed):
    rng = random.Random(300 + seed)
    shapes = EXACT_SHAPES + ["({})^3", "({})^-2", "({}/40)^13", "({}/40)^64"]
    for i in range(20):
        request = dict(canvas(rng), **shading(rng), f=exact_formula(rng, i % 3 > 0, shapes))
        request.update(small_samples(rng, request))
        on_cpu, on_gpu = draw(cpu_daemon, **request), draw(cuda_daemon, **request)
        assert np.array_equal(on_cpu, on_gpu, equal_nan=True), request
