#!/usr/bin/env bash
# Lints and type-checks the playground's script, and validates the OpenAPI description.
# It checks all of them, whatever files are named.
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.."

if ! node -e 'process.exit(parseInt(process.versions.node) < 18 ? 1 : 0)' 2>/dev/null; then
    echo "skipped: these need Node.js 18 or later"
    exit 0
fi
# npm writes its own lock file last, so that one is newer after a whole installation.
if [[ ! tests/web/node_modules/.package-lock.json -nt tests/web/package-lock.json ]]; then
    npm ci --prefix tests/web --ignore-scripts --no-audit --no-fund --loglevel error
fi

PATH=$PWD/tests/web/node_modules/.bin:$PATH
export REDOCLY_TELEMETRY=off REDOCLY_SUPPRESS_UPDATE_NOTICE=true
status=0
eslint --config tests/web/eslint.config.mjs --max-warnings 0 server/playground || status=1
tsc --project tests/web || status=1
cmake -S . -B build/lint -G Ninja -DCMAKE_C_COMPILER=clang -DRADIALD_TESTS=ON -DRADIALD_CUDA=OFF >/dev/null
cmake --build build/lint --target openapi.json >/dev/null
redocly lint --config tests/web/redocly.yaml --format stylish build/lint/openapi.json || status=1
exit "$status"
