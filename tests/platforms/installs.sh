#!/bin/sh
# Install a wheel that is built through the sdist, and then the last commit by its git address,
# and use each outside the checkout. It needs a screen: see desktop.sh.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"${PYTHON:-python3}" -m venv "$work/venv"
pip() { "$work/venv/bin/pip" --quiet --disable-pip-version-check "$@"; }

pip install build
"$work/venv/bin/python" -m build --outdir "$work" . >/dev/null
for source in "$work"/*.whl "git+file://$PWD@$(git rev-parse --abbrev-ref HEAD)"; do
    echo "Installing $source"
    pip install --no-compile "$source"
    python3 -m tests.platforms.smoke "$work/venv/bin/hvgui"
    pip uninstall --yes hvgui
done
