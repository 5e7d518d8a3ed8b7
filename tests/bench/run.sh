#!/usr/bin/env bash
# Installs the packages that are missing, builds, and runs the speed, load and stress benchmarks.
#
#   tests/bench/run.sh [cpu|cuda]
#
# It saves figures as build/*.json. From those of several machines, report.py makes joint tables,
# and plot.py the plot of docs/performance.md.
#
# The peer on a GPU needs CuPy, which Debian lacks: name an interpreter that has it in PYTHON.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.."
backend=${1:-cpu}
python=${PYTHON:-/usr/bin/python3}

deploy/install-packages.sh libcmocka-dev libpng-dev zlib1g-dev wrk libvips-tools \
    python3-{numpy,scipy,pil,opencv,matplotlib,fonttools} fonts-{dejavu-core,liberation2}
command -v npm >/dev/null || deploy/install-packages.sh nodejs npm
tests/bench/fetch.sh
cmake -S . -B build/bench -G Ninja -DRADIALD_TESTS=ON >&2
ninja -C build/bench radiald time_render >&2

"$python" tests/bench/speed.py --backend "$backend" --json "build/speed-$backend.json"
"$python" tests/bench/wide_speed.py --backend "$backend" --json "build/wide-$backend.json"
"$python" tests/bench/size_survey.py --backend "$backend"
"$python" tests/bench/source_speed.py --backend "$backend"
"$python" tests/bench/raster_speed.py --backend "$backend"
"$python" tests/bench/large_sources.py --backend "$backend"
"$python" tests/bench/earth_speed.py --backend "$backend"
"$python" tests/bench/msdf_speed.py --backend "$backend"
"$python" tests/bench/msdf_quality.py
"$python" tests/bench/load.py --backend "$backend" --program build/bench/radiald
"$python" tests/bench/dense_drawings.py --program build/bench/radiald
"$python" tests/bench/stress.py --program build/bench/radiald
