#!/bin/bash
# Run a Windows program under Wine:  packaging/wine.sh build/wine/python/python.exe -m hvgui list
# With --install, make that Python instead. Every work-around for Wine 8 is here, not in hvgui.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=$root/build/wine
system=$home/prefix/drive_c/windows/system32

export WINEPREFIX=$home/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# No offers to fetch .NET or a browser, no debugger, and Microsoft's C library before Wine's.
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b'

need() { sh "$root/resources/install-system-libraries.sh" "$@"; }

add_packages() {
    python3 -m pip install --quiet --disable-pip-version-check --no-compile --upgrade \
        --platform win_amd64 --python-version 3.11 --only-binary=:all: --target "$@"
}

add_stand_ins() {
    local compiler=x86_64-w64-mingw32-gcc
    local classes='HKLM\Software\Microsoft\WindowsRuntime\ActivatableClassId'
    command -v $compiler >/dev/null || need gcc-mingw-w64-x86-64-win32
    $compiler -shared -o "$system/ui_settings.dll" "$root/packaging/wine_ui_settings.c"
    $compiler -shared -o "$system/bcryptprimitives.dll" "$root/packaging/wine_random.c"
    wine reg add "$classes\\Windows.UI.ViewManagement.UISettings" /f /v DllPath /d ui_settings.dll
}

install() {
    need wine
    cat "$root/pyproject.toml" "$0" | cmp -s - "$home/installed" && return
    if [ ! -e "$home/python/python.exe" ]; then
        command -v micromamba >/dev/null || {
            echo 'Install micromamba, which fetches the Python for Windows.' >&2
            exit 1
        }
        # Later Pythons need WMI, which Wine 8 lacks.
        micromamba create -yq -p "$home/python" --platform win-64 -c conda-forge python=3.11
    fi
    # Later Qts need Windows' ICU. pip judges markers by this system, so the packages that only
    # Windows needs are named. What only the tests need is kept apart, and out of the bundle.
    rm -rf "$home/python/Lib/site-packages" "$home/testing"
    add_packages "$home/python/Lib/site-packages" "$root[heic]" 'PySide6-Essentials<6.10' \
        pyinstaller pefile pywin32-ctypes colorama tzdata
    rm -r "$home/python/Lib/site-packages/hvgui"  # the checkout is what runs
    add_packages "$home/testing" pytest pytest-qt
    unset DISPLAY
    wine winecfg -v win10
    add_stand_ins
    wineserver --wait
    # numpy calls functions that Wine's own C library lacks.
    cp "$home/python/ucrtbase.dll" "$system"
    cat "$root/pyproject.toml" "$0" >"$home/installed"
}

if [ "$1" = --install ]; then
    install
else
    # conda keeps Python's own libraries here. A bundle must do without them.
    case $1 in *python*.exe | cmd) export WINEPATH="Z:$home/python;Z:$home/python/Library/bin" ;; esac
    : | wine "$@" 2>&1 | cat  # Python starts under Wine only if its streams are pipes
fi
