#!/usr/bin/env bash
# Fetches public sets of SVG icons, logos, flags and emoji from npm into build/icons/, for
# against_librsvg.py. None is run.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.."

# A package, and its folder of icons.
sets=(
    "bootstrap-icons icons"
    "lucide-static icons"
    "@tabler/icons icons"
    "@mapbox/maki icons"
    "@fortawesome/fontawesome-free svgs"
    "@primer/octicons build/svg"
    "heroicons 24"
    "iconoir icons"
    "ionicons dist/svg"
    "simple-icons icons"
    "super-tiny-icons images/svg"
    "devicon icons"
    "circle-flags flags"
    "flag-icons flags"
    "cryptocurrency-icons svg"
    "openmoji color/svg"
    "@twemoji/svg"
)

mkdir -p build/icons
cd build/icons
for set in "${sets[@]}"; do
    read -r package folder <<<"$set"
    archive=$(npm pack --silent --ignore-scripts "$package")
    mkdir -p "${archive%.tgz}"
    tar -xzf "$archive" -C "${archive%.tgz}" --strip-components=1 --wildcards "package/${folder:+$folder/}*.svg"
    rm "$archive"
    echo "${archive%.tgz}: $(find "${archive%.tgz}" -name '*.svg' | wc -l) icons"
done
