"""Figures, from description to page.

A panel describes a `Figure` of `Plot`s and marks, in data units. `compose` turns that into a page
of five kinds of plain shape, which the window and the exporter both draw as they are.
"""

from hvgui.figure.description.marks import (
    Band,
    Bars,
    Contours,
    Curve,
    Facets,
    Handle,
    Image,
    Mark,
    Mosaic,
    Photo,
    Points,
    Region,
    Rule,
    Segments,
    Surface,
    Text,
)
from hvgui.figure.description.plots import Axis, Figure, Grid, Plot
from hvgui.figure.layout.ticks import round_limits
from hvgui.figure.style.theme import Role, series
from hvgui.figure.text.markup import (
    abbreviated,
    answer,
    answer_number,
    exp_number,
    literal,
    number,
    scientific,
    tint,
)

__all__ = [
    "Axis",
    "Band",
    "Bars",
    "Contours",
    "Curve",
    "Facets",
    "Figure",
    "Grid",
    "Handle",
    "Image",
    "Mark",
    "Mosaic",
    "Photo",
    "Plot",
    "Points",
    "Region",
    "Role",
    "Rule",
    "Segments",
    "Surface",
    "Text",
    "abbreviated",
    "answer",
    "answer_number",
    "exp_number",
    "literal",
    "number",
    "round_limits",
    "scientific",
    "series",
    "tint",
]
