"""Painting set text: Qt draws its spans, and each sign of a formula is drawn once and stamped."""

from functools import cache, lru_cache
from typing import Any

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFont, QFontDatabase, QImage, QPainter, QPainterPath, QTransform

from hvgui.figure.shapes import Glyph, Outline, Span, Words
from hvgui.figure.style.colour import Colour
from hvgui.figure.text.fonts import FAMILY, SERIF_FAMILY, font_file
from hvgui.gui.view.inks import brush, clear_image, pen

_FONT_PIXELS = 64  # Qt's font sizes are whole numbers, so text is scaled from this one
_PHASES = 4  # a sign is placed to a quarter of a pixel


@cache
def _font(bold: bool, italic: bool, serif: bool) -> QFont:
    if serif:  # only exports use it, so it is not loaded at launch
        QFontDatabase.addApplicationFont(str(font_file(bold, italic, serif)))
    font = QFont([SERIF_FAMILY, FAMILY] if serif else [FAMILY])
    font.setPixelSize(_FONT_PIXELS)
    font.setBold(bold)
    font.setItalic(italic)
    font.setKerning(False)  # as the page was measured
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)  # a projector shows fringes
    return font


@lru_cache(maxsize=1024)
def _path(outline: Outline) -> QPainterPath:
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    steps: dict[str, Any] = {"M": path.moveTo, "L": path.lineTo, "Q": path.quadTo}
    for letter, coordinates in outline.steps:
        steps[letter](*coordinates)
    return path


@lru_cache(maxsize=2048)
def _stamp(
    outline: Outline, size: float, colour: Colour, phase: tuple[int, int], upright: bool
) -> tuple[QImage, int, int]:
    """Return the picture of a sign, and its corner's place from the sign's origin, in pixels."""
    placing = QTransform.fromTranslate(phase[0] / _PHASES, phase[1] / _PHASES)
    placing.rotate(-90 if upright else 0)
    placing.scale(size, size)
    path = placing.map(_path(outline))
    bounds = path.boundingRect().toAlignedRect().adjusted(-1, -1, 1, 1)
    image = clear_image(bounds.size())
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(-bounds.topLeft())
        painter.fillPath(path, brush(colour))
    return image, bounds.left(), bounds.top()


def _draw_glyphs(painter: QPainter, glyphs: tuple[Glyph, ...], upright: bool, ratio: float) -> None:
    """Stamp the signs, with a painter whose unit is one pixel."""
    for outline, along, down, size, colour in glyphs:
        x, y = (down, -along) if upright else (along, down)
        column, x_phase = divmod(round(x * ratio * _PHASES), _PHASES)
        row, y_phase = divmod(round(y * ratio * _PHASES), _PHASES)
        image, left, top = _stamp(outline, size * ratio, colour, (x_phase, y_phase), upright)
        painter.drawImage(column + left, row + top, image)


def _draw_span(painter: QPainter, span: Span, origin: QTransform) -> None:
    scale = span.size / _FONT_PIXELS
    painter.setTransform(QTransform.fromScale(scale, scale) * origin)
    painter.setFont(_font(span.bold, span.italic, span.serif))
    painter.setPen(pen(span.colour, 1))
    left = span.x / scale
    if span.right_to_left:
        left -= painter.fontMetrics().horizontalAdvance(span.directed_text)
    painter.drawText(QPointF(left, span.y / scale), span.directed_text)


def draw_words(painter: QPainter, words: Words, ratio: float) -> None:
    """Draw the words from a whole pixel, so that they look the same wherever they move."""
    page = painter.transform()
    top = words.box.bottom if words.upright else words.box.top
    corner = round(words.box.left * ratio) / ratio, round(top * ratio) / ratio
    origin = QTransform.fromTranslate(*corner) * page
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # stamps need no smoothing
    if words.glyphs:
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio) * origin)
        _draw_glyphs(painter, words.glyphs, words.upright, ratio)
    if words.upright:
        origin.rotate(-90)
    for span in words.spans:
        _draw_span(painter, span, origin)
    painter.setTransform(page)
