#!/bin/sh
# On Debian and Ubuntu, install whichever of Qt's system libraries are missing.
# Any arguments name programs to install too, each from the package of the same name.
set -eu
command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || exit 0

installed() {
    # Newer releases add t64 to some names.
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" "$1t64" 2>/dev/null | grep -qx installed
}

missing=
for package in libegl1 libgl1 libx11-6 libdbus-1-3 libfontconfig1 libglib2.0-0 libxkbcommon0 \
    libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 \
    libxcb-randr0 libxcb-render0 libxcb-render-util0 libxcb-shape0 libxcb-shm0 libxcb-sync1 \
    libxcb-util1 libxcb-xfixes0 libxcb-xkb1 fonts-dejavu-core; do
    installed "$package" || missing="$missing $package"
done
for program in "$@"; do
    command -v "$program" >/dev/null || missing="$missing $program"
done
# Debian's own Python makes no virtual environment without this.
"${PYTHON:-python3}" -c 'import ensurepip' 2>/dev/null || missing="$missing python3-venv"
[ -n "$missing" ] || exit 0

echo "Installing:$missing"
[ "$(id -u)" = 0 ] && sudo= || sudo=sudo
$sudo apt-get update -qq || true  # one broken source need not stop the install
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
