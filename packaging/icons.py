"""The icon, in the format that this system's desktop reads."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_SIDE = 256


def draw(svg: Path, folder: Path) -> Path:
    """Write hvgui.ico on Windows and hvgui.png elsewhere, and return its path."""
    image = QImage(_SIDE, _SIDE, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(svg)).render(painter)
    path = folder / ("hvgui.ico" if sys.platform == "win32" else "hvgui.png")
    Image.frombytes("RGBA", (_SIDE, _SIDE), bytes(image.constBits())).save(path)
    return path
