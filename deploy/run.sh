#!/usr/bin/env bash
# Installs the packages that are missing, builds build/radiald, and runs it with the arguments.
#
#   deploy/run.sh                                      serves on 127.0.0.1:8080
#   deploy/run.sh render width=512 'f=1-u' -o cone.png
set -euo pipefail
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

"$root/deploy/install-packages.sh"
{
    # Unlike -G, the variable gives way to a build directory that is already set up.
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$root/build"
    cmake --build "$root/build" --target radiald --parallel "$(nproc)"
} >&2 </dev/null

exec "$root/build/radiald" "$@"
