#!/usr/bin/env bash
# Builds the Dockerfile without a container engine or an image registry, then starts and uses it.
# Needs root on Debian, with buildah, debootstrap, iproute2 and chromium.
#
# Usage: scripts/check_image.sh [FOLDER]
# FOLDER keeps the base image between runs. SSL_CERT_FILE, PIP_INDEX_URL and ROCVIZ_DATA_MIRROR
# are passed on to the build.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($#)); then
  work=$(realpath "$1")
  mkdir -p "$work"
else
  work=$(mktemp -d)
  trap 'rm -rf --one-file-system "$work"' EXIT
fi

# A store of its own leaves the machine's images alone.
export BUILDAH_ISOLATION=chroot CONTAINERS_STORAGE_CONF=$work/storage.conf
cat >"$CONTAINERS_STORAGE_CONF" <<END
[storage]
driver = "vfs"
graphroot = "$work/images"
runroot = "$work/run"
END

base=localhost/rocviz-base
if ! buildah inspect --type image $base >/dev/null 2>&1; then
  echo "Making the base image"
  container=$(buildah from scratch)
  root=$(buildah mount "$container")
  debootstrap --variant=minbase --include=ca-certificates,python3-venv,python-is-python3 \
    bookworm "$root" >"$work/debootstrap.log"
  buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  buildah commit --quiet --rm --format docker "$container" $base
fi

options=(--build-arg "BASE_IMAGE=$base")
if [[ -n ${SSL_CERT_FILE:-} ]]; then
  options+=(--volume "$SSL_CERT_FILE:/etc/ssl/certs/ca-certificates.crt:ro")
fi
if [[ -n ${PIP_INDEX_URL:-} ]]; then
  options+=(--build-arg "PIP_INDEX_URL=$PIP_INDEX_URL")
fi
if [[ -d ${ROCVIZ_DATA_MIRROR:-} ]]; then
  options+=(--volume "$(realpath "$ROCVIZ_DATA_MIRROR"):/mnt:ro" --build-arg ROCVIZ_DATA_MIRROR=/mnt)
elif [[ -n ${ROCVIZ_DATA_MIRROR:-} ]]; then
  options+=(--build-arg "ROCVIZ_DATA_MIRROR=$ROCVIZ_DATA_MIRROR")
fi
# The OCI format has no place for a health check.
buildah build --pull-never --format docker "${options[@]}" --tag localhost/rocviz .
buildah rmi --prune >/dev/null

# In a network of its own, with loopback alone: the image must need no other.
unshare --net sh -c 'ip link set lo up && .venv/bin/python -m scripts.use_image localhost/rocviz'
