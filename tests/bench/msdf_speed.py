#!/usr/bin/env python3
"""Times multi-channel fields: new icons under load, and a large glyph beside msdfgen's command."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from large_sources import Bench
from load import ICONS
from measure import median_ms
from report import Target, figure, verdicts
from speed import CORES, HERE

GLYPH_SIZE = 1024


def icon_rate(url: str, svg: str) -> float:
    words = ["wrk", f"--threads={min(CORES // 2, 4) or 1}", f"--connections={4 * CORES}"]
    words += ["--duration=3s", "--script", str(HERE / "load.lua")]
    words += [url, "--", "icon", svg, "width=64&margin=2&f=msdf(4)"]
    load = json.loads(subprocess.check_output(words, text=True).splitlines()[-1])
    if load["refused"] or load["lost"]:
        sys.exit(f"some icons failed: {load}")
    return float(load["requests"] / load["seconds"])


def glyph_targets(bench: Bench, msdfgen: str) -> list[Target]:
    """Each is the whole process, up to a PNG file."""
    from msdf_quality import FONTS, RANGE, glyphs_of  # Only this needs fontTools.

    targets = []
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "glyph.png")
        for glyph in glyphs_of(FONTS[0], "A") + glyphs_of(FONTS[1], "g"):
            words = [f"{name}={value}" for name, value in glyph.request(GLYPH_SIZE).items()]
            words = [str(bench.program), "render", *words, f"f=msdf({RANGE})", "-o", str(file)]
            ours = median_ms(lambda: subprocess.run([*words, "--backend", "cpu"], check=True), 1)
            peer = median_ms(lambda: glyph.by_msdfgen(msdfgen, GLYPH_SIZE, file), 1)
            name = f"{glyph.font.stem}'s {glyph.character} at {GLYPH_SIZE}"
            print(f"{name}: {figure(ours)} ms, and msdfgen {figure(peer)} ms")
            targets.append((f"{name}, times as fast as msdfgen", peer / ours, "at least", 10.0))
    return targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=HERE.parents[1] / "build/bench/radiald")
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--msdfgen", default=shutil.which("msdfgen"), help="1.13, of conda-forge")
    options = parser.parse_args()
    bench = Bench(options.program, options.backend, 1)
    with bench.daemon("--log", "json") as daemon:
        rates = {style: icon_rate(daemon.url, svg) for style, svg in ICONS.items()}
    targets: list[Target] = [
        (f"new {style} 64x64 icons a second", rate, "at least", bench.goal(5000, 800))
        for style, rate in rates.items()
    ]
    if options.msdfgen:
        targets += glyph_targets(bench, options.msdfgen)
    else:
        print("There is no msdfgen, so no glyph is timed.")
    print("\n" + verdicts(f"multi-channel fields, {options.backend}, {CORES} cores", targets))


if __name__ == "__main__":
    main()
