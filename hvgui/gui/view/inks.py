"""Qt's pens, brushes and blank pictures, as the painting of shapes needs them."""

from functools import lru_cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPen

from hvgui.figure.style.colour import Colour


@lru_cache(maxsize=4096)
def brush(colour: Colour, opacity: float = 1.0) -> QBrush:
    return QBrush(QColor(*colour, round(255 * opacity)))


@lru_cache(maxsize=256)
def pen(colour: Colour, width: float) -> QPen:
    return QPen(brush(colour), width, c=Qt.PenCapStyle.SquareCap, j=Qt.PenJoinStyle.RoundJoin)


def clear_image(size: QSize) -> QImage:
    """Return a transparent picture, in the format that Qt blends fastest."""
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image
