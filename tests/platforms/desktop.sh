#!/bin/sh
# Run a command on a screen of its own, with a window manager:  desktop.sh xdotool key a
set -eu
if [ "$1" != --inside ]; then
    exec xvfb-run --auto-servernum --server-args='-screen 0 1600x1000x24' sh "$0" --inside "$@"
fi
shift
unset WAYLAND_DISPLAY QT_QPA_PLATFORM
openbox >/dev/null 2>&1 &
manager=$!
trap 'kill $manager' EXIT
until xdotool get_desktop >/dev/null 2>&1; do sleep 0.1; done
"$@"
