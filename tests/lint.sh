#!/usr/bin/env bash
# Runs every linter on the files given, or on the whole project, and reports all that they find.
#
#   tests/lint.sh [FILE...]
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

files=()
analyzer=()
if (($# > 0)); then
    names=$(realpath --canonicalize-existing --relative-to="$root" -- "$@")
else
    names=$(cd "$root" && find .ci cuda deploy docs include server tests -type f -not -path '*/node_modules/*')
    # Most of clang-tidy's time goes to the few functions with more paths than its analyzer can
    # follow. For the whole project it gives up on those after a tenth of its usual steps.
    analyzer=(--extra-arg={-Xclang,-analyzer-config,-Xclang,max-nodes=22500})
fi
mapfile -t files <<<"$names"
cd "$root"

# Debian's modules serve this interpreter, which may not be the first on PATH.
python=${PYTHON:-/usr/bin/python3}
failed=()

# lint NAME PATTERN COMMAND...: gives COMMAND the files that match PATTERN, if there are any.
lint() {
    local name=$1 pattern=$2 chosen
    shift 2
    mapfile -t chosen < <(printf '%s\n' "${files[@]}" | grep -P "$pattern" | sort)
    ((${#chosen[@]} > 0)) || return 0
    echo "$name: ${#chosen[@]} files"
    "$@" "${chosen[@]}" || failed+=("$name")
}

# at_version PATTERN PROGRAM COMMAND...: these tools change their minds between releases, so only
# the one in Debian 12 can fail the run. What another release finds is shown as advice.
at_version() {
    local version
    version=$("$2" --version) || return
    "${@:3}" && return
    [[ ! $version =~ $1 ]] && echo "Only advice, as this $2 does not match '$1'."
}

# A circle or a clash of tags runs through files that were not named, so these two read them all.
check_layers() {
    "$python" tests/lint/layers.py .
}

check_tags() {
    "$python" tests/lint/tags.py .
}

# tidy_each ARGUMENT...: one clang-tidy for each name on standard input, which stands for {}.
tidy_each() {
    xargs -P "$(nproc)" -I {} clang-tidy --quiet "${analyzer[@]}" {} "$@" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated/d'
}

tidy_c() {
    cmake -S . -B build/lint -G Ninja -DCMAKE_C_COMPILER=clang -DRADIALD_TESTS=ON \
        -DRADIALD_CUDA=OFF >/dev/null || return
    printf '%s\n' "$@" | tidy_each -p build/lint
}

tidy_cuda() {
    local nvcc runtime
    nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc) || {
        echo "skipped: no CUDA toolkit"
        return
    }
    # nvcc may be a wrapper outside the toolkit, so only it can say where the headers are.
    runtime=$("$nvcc" -M -x cu /dev/null | grep -o '[^ ]*/cuda_runtime\.h') || return
    printf '%s\n' "$@" | tidy_each -- -x c++ -std=c++17 -Wall -Wextra -Wno-unknown-pragmas \
        -Wno-missing-field-initializers -Iinclude -Iserver -Icuda -isystem tests/lint \
        -isystem "$(dirname "$runtime")" -include tests/lint/cuda_as_cpp.h
}

lint clang-format '\.(c|h|cu|cuh)$' at_version 'version 14' clang-format clang-format --dry-run --Werror
lint layers '^(cuda|include|server)/.*\.(c|h|cu|cuh)$' check_layers
lint tags '^(cuda|include|server)/.*\.(c|h|cu|cuh)$' check_tags
lint shellcheck '\.sh$|^\.ci/run$|^deploy/debian/' shellcheck
lint black '\.py$' at_version 'black, 23' black black --line-length 100 --check --diff --quiet
lint flake8 '\.py$' "$python" -m flake8
lint mypy '^(?!tests/api/|tests/deploy/)(?!.*/test_[^/]*$).*\.py$' "$python" -m mypy
lint 'eslint, tsc, redocly' '^(server/(http|playground)|tests/web)/.*\.(m?js|json|yaml)$|openapi\.c$|parameters\.inc$' tests/web/lint.sh
lint clang-tidy '\.c$' at_version 'version 14' clang-tidy tidy_c
lint 'clang-tidy (CUDA)' '\.cu$' at_version 'version 14' clang-tidy tidy_cuda

if ((${#failed[@]} > 0)); then
    printf 'Findings from %s\n' "${failed[@]}" >&2
    exit 1
fi
