#!/bin/sh
# Run a command under Wayland. Weston is a window of an X screen, so xdotool can still type into it:
#   desktop.sh sh wayland.sh hvgui em
set -eu
XDG_RUNTIME_DIR=$(mktemp -d)
export XDG_RUNTIME_DIR
weston --backend=x11-backend.so --use-pixman --width=1500 --height=900 --socket=hvgui \
    --idle-time=0 --no-config --log="$XDG_RUNTIME_DIR/log" 2>/dev/null &
weston=$!
trap 'kill $weston; wait; rm -r "$XDG_RUNTIME_DIR"' EXIT
trap 'exit 1' HUP INT PIPE TERM
until [ -S "$XDG_RUNTIME_DIR/hvgui" ]; do
    kill -0 $weston || { cat "$XDG_RUNTIME_DIR/log"; exit 1; }
    sleep 0.1
done
WAYLAND_DISPLAY=hvgui QT_QPA_PLATFORM=wayland HVGUI_TEST_PLATFORM=wayland "$@"
