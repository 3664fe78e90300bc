"""Hiding curves and the headline, so that a class can predict them first."""

from dataclasses import dataclass, replace

from hvgui.figure import (
    Band,
    Bars,
    Contours,
    Curve,
    Figure,
    Handle,
    Image,
    Mark,
    Mosaic,
    Photo,
    Plot,
    Points,
    Region,
    Role,
    Rule,
    Surface,
    Text,
)
from hvgui.figure.text.markup import tint, to_plain, without_answers
from hvgui.scene.scene import EQUATION, HEADLINE

_QUESTION = tint(Role.MUTED, "What do you expect?")
_SCAFFOLDING = (Role.MUTED, Role.GRID)


@dataclass(frozen=True)
class Hideable:
    """A curve, with the marks of its role that would give it away: its shading, peak and labels."""

    key: str  # "plot/mark", as saved in scenes
    name: str
    role: Role


def _is_curve(mark: Mark) -> bool:
    drawn = isinstance(mark, Curve | Region | Bars | Band | Contours | Points)
    return drawn and (
        bool(mark.label) or not (mark.role in _SCAFFOLDING or isinstance(mark, Points))
    )


def hideables(figure: Figure) -> tuple[Hideable, ...]:
    """Return what can be hidden: in each plot, one curve for each role."""
    found: dict[tuple[str, Role], Hideable] = {}
    for plot in figure.plots:
        curves = sorted(
            filter(_is_curve, plot.marks),
            key=lambda mark: (not mark.label, not isinstance(mark, Curve)),
        )
        for mark in curves:
            name = (
                f"{to_plain(without_answers(plot.title or plot.y.label))}: "
                f"{to_plain(without_answers(mark.label)) or mark.key.replace('-', ' ')}"
            )
            found.setdefault(
                (plot.key, mark.role), Hideable(f"{plot.key}/{mark.key}", name, mark.role)
            )
    return tuple(found.values())


def _plot_without(plot: Plot, roles: set[Role]) -> Plot:
    marks: list[Mark] = []
    for mark in plot.marks:
        scenery = isinstance(mark, Handle | Image | Mosaic | Photo | Surface) or (
            isinstance(mark, Rule | Text) and mark.role is Role.TRUTH
        )
        if mark.role not in roles or scenery:
            marks.append(mark)
        elif mark.label:  # the legend still says what is to come
            marks.append(Curve(mark.key, (), (), role=mark.role, label=f"{mark.label}?"))
    return replace(plot, marks=marks)


def _with_questions(plot: Plot) -> Plot:
    """Return the plot with a question mark for each answer in its title, legend and labels."""
    marks: list[Mark] = []
    for mark in plot.marks:
        if isinstance(mark, Text):
            marks.append(replace(mark, text=without_answers(mark.text)))
        else:
            marks.append(replace(mark, label=without_answers(mark.label)))
    return replace(plot, title=without_answers(plot.title), marks=marks)


def without_hidden(figure: Figure, offered: tuple[Hideable, ...], hidden: frozenset[str]) -> Figure:
    """Return the figure without the curves, headline or equation whose keys are hidden.

    While a curve or the headline is hidden, so are the note and every `answer`, which would
    give it away.
    """
    if EQUATION in hidden:
        figure = replace(figure, equations=())
    if not hidden - {EQUATION}:
        return figure
    chosen = [item for item in offered if item.key in hidden]
    plots = [
        _plot_without(plot, {item.role for item in chosen if item.key.startswith(f"{plot.key}/")})
        for plot in figure.plots
    ]
    return replace(
        figure,
        plots=[_with_questions(plot) for plot in plots],
        headline=_QUESTION if HEADLINE in hidden else figure.headline,
        equations=tuple(map(without_answers, figure.equations)),
        note="",
        withheld_note=figure.note,
    )
