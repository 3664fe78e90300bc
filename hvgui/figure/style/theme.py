"""The only place where a role becomes a colour, a dash or a width."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Literal

import numpy as np

from hvgui.base.arrays import Pixels
from hvgui.figure.style.colour import Colour, blend, ramp, rgb, with_contrast


class Role(StrEnum):
    """What a mark stands for, which decides its colour and the dash of its lines.

    A panel names roles, never colours, so a role looks the same on every panel and suits every
    theme. For several like things, such as the components of a mixture, use `series(index)`.
    """

    EXACT = "exact"  # the sum or integral itself
    APPROXIMATE = "approximate"  # a maximum, a bound or a fit in its place
    REFINED = "refined"  # a better approximation
    RIVAL = "rival"  # another way to the same answer
    TRUTH = "truth"  # what is given or known
    MUTED = "muted"  # context
    GRID = "grid"  # scaffolding that carries no data
    SERIES_0 = "series0"
    SERIES_1 = "series1"
    SERIES_2 = "series2"
    SERIES_3 = "series3"
    SERIES_4 = "series4"
    SERIES_5 = "series5"
    SERIES_6 = "series6"
    SERIES_7 = "series7"
    SERIES_8 = "series8"
    SERIES_9 = "series9"
    SERIES_10 = "series10"
    SERIES_11 = "series11"


Weight = Literal["hair", "thin", "normal", "bold", "heavy"]
Dash = Literal[
    "solid", "dashed", "dotted", "dash-dot", "long-dash", "dash-dot-dot", "short-dash", "sparse-dot"
]
Symbol = Literal["circle", "square", "diamond", "up", "down", "star", "cross", "pentagon"]
Ramp = Literal["density", "grey", "signed", "depth"]

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
_ORANGE, _SKY, _GREEN, _YELLOW = map(rgb, ("E69F00", "56B4E9", "009E73", "F0E442"))
_BLUE, _VERMILION, _PURPLE, _GREY = map(rgb, ("0072B2", "D55E00", "CC79A7", "999999"))
# A label map needs more than eight. These differ from the rest in lightness as well as hue.
_LIME, _BROWN, _INDIGO, _WINE = map(rgb, ("A6D96A", "7F4A12", "332288", "882255"))
_SERIES = (
    _ORANGE,
    _SKY,
    _GREEN,
    _PURPLE,
    _VERMILION,
    _BLUE,
    _YELLOW,
    _GREY,
    _LIME,
    _BROWN,
    _INDIGO,
    _WINE,
)

SERIES_COUNT = len(_SERIES)
SERIES_SYMBOLS: tuple[Symbol, ...] = (
    "circle", "square", "diamond", "up", "down", "pentagon", "cross", "star",
)  # fmt: skip

# Lengths are in ems, so that lines and text keep their proportion at any size.
WIDTHS: dict[Weight, float] = {
    "hair": 0.05, "thin": 0.085, "normal": 0.135, "bold": 0.19, "heavy": 0.32,
}  # fmt: skip
DASHES: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (0.5, 0.3),
    "dotted": (0.14, 0.22),
    "dash-dot": (0.6, 0.2, 0.14, 0.2),
    "long-dash": (1.1, 0.25),
    "dash-dot-dot": (0.7, 0.18, 0.12, 0.18, 0.12, 0.18),
    "short-dash": (0.28, 0.14),
    "sparse-dot": (0.14, 0.55),
}
ROLE_DASHES: dict[Role, Dash] = {
    Role.APPROXIMATE: "dashed",
    Role.REFINED: "dash-dot",
    Role.RIVAL: "dotted",
}

# In black and white: a role's level of grey in lines, and in areas.
_GREYS: dict[Role, tuple[int, int]] = {
    Role.EXACT: (0, 60),
    Role.APPROXIMATE: (0, 190),
    Role.REFINED: (70, 130),
    Role.RIVAL: (70, 225),
    Role.TRUTH: (0, 0),
} | {
    Role(f"series{index}"): ((0, 115, 60)[index % 3], wash)
    for index, wash in enumerate((40, 205, 125, 235, 85, 165, 20, 145, 220, 65, 185, 105))
}

CURVE_CONTRAST = 3.0
TEXT_CONTRAST = 4.5


def series(index: int) -> Role:
    """Return the role of the index-th of several like things: components, objects, classes."""
    return Role(f"series{index % SERIES_COUNT}")


@dataclass(frozen=True)
class Theme:
    """The colours of a page, and of each role on it, and the kind of its type."""

    name: str
    paper: Colour  # behind plots
    chrome: Colour  # behind controls
    ink: Colour
    quiet: Colour  # secondary text
    border: Colour
    grid: Colour
    density: tuple[Colour, ...]  # the ramp for amounts, after the paper
    monochrome: bool = False
    serif: bool = False

    @property
    def dark(self) -> bool:
        return sum(self.paper) < 384

    def stroke(self, role: Role) -> Colour:
        """Return a role's colour for lines and markers."""
        return self.border if role is Role.GRID else _colour(self, role, CURVE_CONTRAST)

    def text(self, role: Role) -> Colour:
        """Return a role's colour for words, which need more contrast than lines."""
        if self.monochrome:
            return self.quiet if role is Role.MUTED else self.ink
        return self.quiet if role is Role.MUTED else _colour(self, role, TEXT_CONTRAST)

    def wash(self, role: Role) -> Colour:
        """Return a role's colour for areas, which need no help to be seen."""
        return _colour(self, role, 1.0)

    def ramp(self, name: Ramp) -> Pixels:
        """Return opaque RGBA colours (256, 4), from low to high."""
        return _ramp(self, name)


@cache
def _colour(theme: Theme, role: Role, contrast: float) -> Colour:
    if theme.monochrome and role not in (Role.MUTED, Role.GRID):
        stroke, wash = _GREYS[role]
        level = wash if contrast == 1 else stroke
        return level, level, level
    hues = {
        Role.EXACT: blend(_BLUE, _SKY, 0.6) if theme.dark else _BLUE,
        Role.APPROXIMATE: blend(_VERMILION, rgb("FFB38A"), 0.3) if theme.dark else _VERMILION,
        Role.REFINED: _GREEN,
        Role.RIVAL: _PURPLE,
        Role.TRUTH: theme.ink,
        Role.MUTED: blend(theme.quiet, theme.paper, 0.45 if theme.monochrome else 0.3),
        Role.GRID: theme.border,
    }
    hues |= {series(index): hue for index, hue in enumerate(_SERIES)}
    return with_contrast(hues[role], theme.paper, contrast)


@cache
def _ramp(theme: Theme, name: Ramp) -> Pixels:
    if name == "grey" or (name == "signed" and theme.monochrome):
        colours = np.repeat(np.arange(256, dtype=np.uint8)[:, None], 3, axis=1)
    elif name == "signed":
        ends = ("56B4E9", "FF9A57") if theme.dark else ("00558A", "963800")
        cold, hot = (
            ramp([theme.paper, blend(middle, theme.paper, 0.35), rgb(end)], 128)
            for middle, end in zip((_BLUE, _VERMILION), ends, strict=True)
        )
        colours = np.vstack([cold[::-1], hot])
    elif name == "depth":  # stays pale, so that what is drawn over it keeps its contrast
        colours = ramp([blend(theme.density[0], theme.density[1], 0.3), theme.paper])
    else:
        colours = ramp([theme.paper, *theme.density])
    return np.column_stack([colours, np.full(256, 255, np.uint8)])


LIGHT = Theme(
    "light",
    paper=rgb("FFFFFF"),
    chrome=rgb("F3F5F8"),
    ink=rgb("1B2030"),
    quiet=rgb("566074"),
    border=rgb("CCD2DC"),
    grid=rgb("EBEEF3"),
    density=(rgb("C3C6EC"), rgb("7C76C8"), rgb("3A2E88")),
)
DARK = Theme(
    "dark",
    paper=rgb("14171F"),
    chrome=rgb("1D212B"),
    ink=rgb("EEF1F6"),
    quiet=rgb("A7B0C0"),
    border=rgb("3C4354"),
    grid=rgb("242936"),
    density=(rgb("3B3780"), rgb("7B73CB"), rgb("CFC9F7")),
)
PRINT = Theme(
    "print",
    paper=rgb("FFFFFF"),
    chrome=rgb("F2F2F2"),
    ink=rgb("000000"),
    quiet=rgb("333333"),
    border=rgb("CCCCCC"),
    grid=rgb("EEEEEE"),
    density=(rgb("DDDDDD"), rgb("B4B4B4"), rgb("828282")),  # black lines must show on all of it
    monochrome=True,
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}  # of the window
