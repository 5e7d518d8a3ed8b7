#!/usr/bin/env bash
# Writes build/data/land-10m.json: Natural Earth's land, from npm's world-atlas, as GeoJSON.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.."
[[ ! -s build/data/land-10m.json ]] || exit 0

mkdir -p build/data
packages=$(mktemp -d)
trap 'rm -rf "$packages"' EXIT
npm install --silent --ignore-scripts --prefix "$packages" world-atlas@2.0.2 topojson-client@3.1.0
"$packages/node_modules/.bin/topo2geo" land="$packages/land.json" \
    <"$packages/node_modules/world-atlas/land-10m.json"
mv "$packages/land.json" build/data/land-10m.json
