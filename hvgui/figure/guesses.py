"""A guess at a hidden curve, drawn by hand on a plot's axes. The truth is revealed over it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from hvgui.figure.description.marks import Contours, Curve, Points
from hvgui.figure.page import Key, Layer, Page
from hvgui.figure.shapes import Shape, Stroke
from hvgui.figure.style.colour import blend
from hvgui.figure.style.theme import Role
from hvgui.figure.text.typeset import typeset

_LAYER = ".guess"
_WIDTH = 0.42  # ems: wider than any curve, so that both show where they agree
_ROLE = Role.SERIES_0


@dataclass(frozen=True)
class DrawnGuess:
    """One stroke, in data units, so that it stays in place when the axes move."""

    plot: str
    points: tuple[tuple[float, float], ...]


def _layer(page: Page, plot: str, guesses: Sequence[DrawnGuess]) -> Layer:
    frame = page.frames[plot]
    theme = page.canvas.theme
    em = page.canvas.em
    colour = blend(theme.wash(_ROLE), theme.paper, 0.2)
    lines = [frame.to_page(*np.transpose(guess.points)) for guess in guesses]
    shapes: list[Shape] = [Stroke(line, colour, _WIDTH * em) for line in lines]
    label = typeset("our guess", 0.9 * em, theme.text(_ROLE), theme, bold=True)
    x, y = lines[0][np.argmin(lines[0][:, 1])].tolist()  # its highest point
    left = min(max(x + 0.5 * em, frame.box.left), frame.box.right - label.width)
    shapes.append(label.at(left, max(y - 0.3 * em - label.height, frame.box.top)))
    return Layer(shapes, clip=frame.box.grown(_WIDTH * em / 2))


def with_guesses(page: Page, guesses: Sequence[DrawnGuess]) -> Page:
    """Return the page with the guesses over each plot's pictures, and under its curves."""
    if not guesses:
        return page
    layers: dict[Key, Layer] = {}
    for (plot, name), layer in page.layers.items():
        own = [guess for guess in guesses if guess.plot == plot]
        is_curve = layer.source and isinstance(layer.source[0], Curve | Contours | Points)
        if own and (is_curve or name == ".axes") and (plot, _LAYER) not in layers:
            layers[plot, _LAYER] = _layer(page, plot, own)
        layers[plot, name] = layer
    return replace(page, layers=layers)
