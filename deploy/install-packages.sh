#!/usr/bin/env bash
# Installs what is missing of the packages that the build needs, and of those named.
#
#   deploy/install-packages.sh [PACKAGE...]
set -euo pipefail
# The caller's standard output may be an image, and its input a table.
exec >&2 </dev/null

wanted=(gcc libc6-dev cmake ninja-build
    libmicrohttpd-dev libstb-dev libdeflate-dev libjansson-dev libxxhash-dev nettle-dev
    libexpat1-dev libisal-dev libjpeg-dev libtiff-dev "$@")
if PATH=$PATH:/usr/local/cuda/bin command -v nvcc >/dev/null; then
    wanted+=(g++)
fi

if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Assuming that this system has its own of: ${wanted[*]}"
    exit 0
fi

missing=()
installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
for package in "${wanted[@]}"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and there is no sudo. As root, run:"
        echo "  apt-get update && apt-get install ${missing[*]}"
        exit 1
    fi
    apt=(sudo "${apt[@]}")
fi

echo "Installing: ${missing[*]}"
# One unreachable source fails the update, though the others may hold all that is needed.
"${apt[@]}" update || true
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null
