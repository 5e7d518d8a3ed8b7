#!/usr/bin/env bash
# The slow checks of everything under deploy/. They need root, for chroots and network namespaces,
# and micromamba, for the tools that Debian lacks. Arguments go to pytest.
#
#   sudo tests/deploy/run.sh [-k proxy]
set -euo pipefail
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.."

if ((EUID != 0)) || ! command -v micromamba >/dev/null; then
    echo "These checks need root, and micromamba on PATH." >&2
    exit 2
fi
deploy/install-packages.sh buildah debootstrap debian-archive-keyring dnsmasq-base dpkg-dev \
    e2fsprogs file git iproute2 man-db openssl qemu-system-x86 systemd \
    chromium chromium-driver npm python3-{pytest,numpy,pil,yaml,selenium}

# The base system and the tools take minutes to fetch, so they are kept for the next run.
export DEPLOY_CACHE=${DEPLOY_CACHE:-/var/cache/radiald-checks}
if [[ ! -d $DEPLOY_CACHE/tools ]]; then
    micromamba create --yes --quiet --prefix "$DEPLOY_CACHE/tools" --override-channels \
        --channel conda-forge kubernetes-server kubernetes-client etcd docker-compose 'nginx>=1.27.3'
fi
if [[ ! -d $DEPLOY_CACHE/node_modules/maplibre-gl ]]; then
    npm install --silent --ignore-scripts --prefix "$DEPLOY_CACHE" maplibre-gl@4.7.1
fi
if [[ ! -d $DEPLOY_CACHE/debian ]]; then
    system=$(mktemp -d "$DEPLOY_CACHE/debian.XXXXXX")
    debootstrap --variant=minbase bookworm "$system" >/dev/null
    # As in a slim image: no package lists, manuals or translations.
    rm -rf "${system:?}"/{var/cache/apt/archives/*.deb,var/lib/apt/lists/*,usr/share/{doc,info,locale,man}/*}
    chmod 755 "$system"
    mv "$system" "$DEPLOY_CACHE/debian"
fi

exec "${PYTHON:-/usr/bin/python3}" -m pytest tests/deploy "$@"
