#!/bin/sh
# Runs nginx with the nginx.conf beside this script, and keeps all its files in FOLDER.
#
#   deploy/proxy.sh FOLDER [NGINX-OPTION...]
set -eu
folder=$(realpath "$1")
shift

# nginx cannot read the environment, and its own refusals need the replicas' CORS setting.
origin=$(printf %s "${RADIALD_CORS:-}" | tr '[:upper:]' '[:lower:]')
case $origin in *[!][a-z0-9:/._*-]*)
    echo "RADIALD_CORS must be * or one origin, such as https://example.com." >&2
    exit 2
    ;;
esac
echo "default \"${origin%/}\";" >"$folder/cors-origin.conf"
cat "$(dirname "$0")/nginx.conf" >"$folder/running.conf"

# The cache starts empty, since the version, the token or the signing key may have changed.
rm -rf "$folder/cache"
exec nginx -p "$folder" -e stderr -c "$folder/running.conf" "$@"
