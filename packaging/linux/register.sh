#!/bin/sh
# Put hvgui in your desktop's menu, and open .hvgui files with it. `--remove` undoes this.
# Run it again if you move this folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/hvgui.desktop
type=$data/mime/packages/hvgui.xml
icon=$data/icons/hicolor/256x256/apps/hvgui.png

if [ "${1-}" = --remove ]; then
    rm -f "$entry" "$type" "$icon"
else
    install -D -m 644 "$here/hvgui.xml" "$type"
    install -D -m 644 "$here/hvgui.png" "$icon"
    mkdir -p "$data/applications"
    { grep -v '^Exec=' "$here/hvgui.desktop"; printf 'Exec="%s/hvgui" %%f\n' "$here"; } >"$entry"
fi
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then update-desktop-database "$data/applications"; fi
