#!/usr/bin/env python3
"""Compares our PNGs with Pillow's, over many kinds of picture with random sizes and colours."""

import argparse
import multiprocessing
import random
import re
from statistics import geometric_mean
from urllib.parse import quote

import peers
from report import figure, grid
from speed import CORES, decode, parse_options, serving

EACH = 8  # pictures of each formula
SMALL_BYTES = 20_000  # below this, what each block of a file costs is much of it
SIZES = "256x256 512x512 640x480 800x600 1000x1000 1272x1024 1920x1080 2048x2048".split()
LOOKS = [""] * 5 + ["&depth=16", "&colors=viridis", "&colors=magma", "&colors=navy,white"]
LOOKS += ["&colors=transparent,ffcc88"]

# {a,b} is a random number in that range, and a whole one if a and b are.
FORMULAS = {
    "smooth": ["exp(-(u/{0.05,1})^2)", "1-u", "jinc(r/{3.0,40})^2", "0.5+x/w*{0.2,0.7}+y/h/3"],
    "rings and beams": ["0.5+0.5*cos(r/{1.0,30})", "(2*jn({1,8},r/{3.0,12})*cos(3*theta))^2"],
    "phase masks": [
        "r^2/{2000,40000}&wrap=1",
        "r^2/{5000,90000}+x/{6.0,30}&wrap=1",
        "r/{5.0,60}&wrap=1",
        "{1,20}*theta&wrap=tau",
        "{1,9}*theta+x*{0.1,0.9}&wrap=tau",
        "u>1?0:{1.0,6}*zernike(2,2,u,theta)+{0.2,2}*zernike(3,-1,u,theta)&wrap=1",
    ],
    "gratings": [
        "0.5+0.5*cos(x*{0.02,0.9}+y*{0.01,0.5})",
        "x/{5.0,60}+y/{20.0,300}&wrap=1",
        "cos(x*{0.02,0.9}+y*{0.01,0.5})>0",
        "0.5+0.5*cos(x*{0.02,0.5})*cos(y*{0.02,0.5})",
    ],
    "stripes that fade or quicken": [
        "(0.5+0.5*cos(x*{0.05,1.2}))*exp(-(u/{0.4,1.5})^2)",
        "(0.5+0.5*cos(y*{0.05,1.2}))*exp(-(u/{0.4,1.5})^2)",
        "0.5+0.5*cos(x*{0.05,0.5}+y*{0.0,0.3})*exp(-(u/{0.2,0.7})^2)",
        "0.5+0.5*sin((x+w/2)^2/{1000,9000})*(0.5+y/h)",
    ],
    "hard edges": [
        "u<{0.2,0.95}&samples={1,4}",
        "cos(r^2/{300,5000})>0",
        "u<0.95?sin({16,72}*theta)>0:0.5&samples={1,4}",
        "k={4,50};mod(floor(x/k)+floor(y/k),2)",
    ],
    "distance fields": [
        "r/{60,200}&points=" + ";".join(["{0,600},{0,500}"] * 30),
        "0.5-d/{16,200}&shape=M20,20L200,40L120,90Q200,200,60,180Z",
    ],
}


def random_query(formula: str, chance: random.Random) -> str:
    def number(limits: re.Match[str]) -> str:
        if "." in limits[0]:
            return f"{chance.uniform(float(limits[1]), float(limits[2])):.3f}"
        return str(chance.randint(int(limits[1]), int(limits[2])))

    width, height = chance.choice(SIZES).split("x")
    f = quote(re.sub(r"\{(.+?),(.+?)\}", number, formula), safe="&=*/^(),")
    return f"width={width}&height={height}&f={f}{chance.choice(LOOKS)}"


def sizes(file: bytes) -> tuple[int, int]:
    """Ours, and Pillow's for the same pixels."""
    return len(file), peers.pillow_png_size(decode(file))


def summary(pairs: list[tuple[int, int]]) -> list[str]:
    large = [ours / pillows for ours, pillows in pairs if pillows >= SMALL_BYTES]
    small = [(ours - pillows) / 1000 for ours, pillows in pairs if pillows < SMALL_BYTES]
    return [
        figure(geometric_mean(ours / pillows for ours, pillows in pairs)),
        figure(max(large)) if large else "",
        f"{max(small):.1f}" if small else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    options = parse_options(parser, seconds=0)
    chance = random.Random(options.seed)
    measured = {}
    with multiprocessing.get_context("spawn").Pool(CORES) as pool:
        with serving(options.program, options.backend) as (_, client):
            for kind, formulas in FORMULAS.items():
                queries = [random_query(formula, chance) for formula in formulas * EACH]
                files = [bytes(client.get(f"/v1/render?{query}")) for query in queries]
                measured[kind] = pool.map(sizes, files, chunksize=1)
    measured["all"] = sum(measured.values(), [])
    heads = ["size over Pillow's", "mean", "worst from 20 kB up", "below that, most kB more"]
    print(grid(heads, ([kind, *summary(pairs)] for kind, pairs in measured.items())))


if __name__ == "__main__":
    main()
