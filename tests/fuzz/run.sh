#!/usr/bin/env bash
# Builds the fuzzers and runs each for SECONDS (2 unless given), from its seeds and a fixed seed.
#
#   tests/fuzz/run.sh [SECONDS [TARGET...]]
#
# A target NAME is fuzz_NAME.c, with seeds/NAME/ and dictionaries/NAME.dict if they exist. A failing
# input is saved in build/fuzz/findings/; give its path to build/fuzz/fuzz_NAME to run it again.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.."

seconds=${1:-2}
targets=("${@:2}")
if ((${#targets[@]} == 0)); then
    mapfile -t targets < <(basename -s .c tests/fuzz/fuzz_*.c | sed 's/^fuzz_//')
fi
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: tests/fuzz/run.sh [SECONDS [TARGET...]]" >&2
    exit 2
fi

build=build/fuzz
cmake -S . -B $build -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS_RELEASE=-O1 \
    -DRADIALD_CUDA=OFF -DRADIALD_TESTS=ON -DRADIALD_FUZZ=ON \
    -DRADIALD_SANITIZE=address,undefined >/dev/null
ninja -C $build -j "$(nproc)" --quiet "${targets[@]/#/fuzz_}"

fuzz() {
    local target=$1 corpus=$build/corpus/$1 log=$build/$1.log
    local seeds=tests/fuzz/seeds/$1 dictionary=tests/fuzz/dictionaries/$1.dict
    rm -rf "$corpus"
    mkdir -p "$corpus" $build/findings
    # Inputs reach past the longest formula.
    local options=(-seed=1 -max_total_time="$seconds" -max_len=4200 -timeout=60
        -artifact_prefix="$build/findings/$target-" "$corpus")
    [[ ! -d $seeds ]] || options+=("$seeds")
    [[ ! -f $dictionary ]] || options+=("-dict=$dictionary")

    if "$build/fuzz_$target" "${options[@]}" 2>"$log"; then
        echo "$target: $(tail -n 1 "$log")"
    else
        tail -n 60 "$log" >&2
        echo "$target: FAILED" >&2
        return 1
    fi
}

export -f fuzz
export build seconds
printf '%s\n' "${targets[@]}" | xargs -P "$(nproc)" -I {} bash -c 'fuzz {}'
