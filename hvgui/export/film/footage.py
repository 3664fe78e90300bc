"""From the scenes of an animation to its pages, on which the axes and the layout hold still."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import IO

from hvgui.base.progress import Progress, Work, part_of
from hvgui.export.film.spool import FigureSpool
from hvgui.export.formats import text_warnings
from hvgui.export.style import PageStyle
from hvgui.figure import Axis, Figure
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page, compose
from hvgui.model.failures import blaming
from hvgui.scene import Scene, evaluate


def _plot_keys(figure: Figure) -> tuple[str, ...]:
    return tuple(plot.key for plot in figure.plots)


def _arranged_like(figure: Figure, before: Figure, after: Figure) -> Figure:
    """Return the figure, changed in the way that arranging changed another with the same plots."""
    if after == before:
        return figure
    return replace(
        after,
        plots=[figure.plot(key) for key in _plot_keys(after)],
        headline=figure.headline if after.headline == before.headline else "",
        equations=figure.equations if after.equations == before.equations else (),
        note=figure.note if after.note == before.note else "",
        pinned=figure.pinned if after.pinned == before.pinned else "",
    )


class Footage:
    """The frames of an animation. A *shot* is a run of frames that show one scene.

    The axes must cover every shot before the first is drawn. So `compute` solves each scene once,
    and its figure waits in the scratch file until `page` asks for it.
    """

    def __init__(
        self, scenes: Sequence[Scene], style: PageStyle, canvas: Canvas, scratch: IO[bytes]
    ) -> None:
        self.shots = [(scene, len(list(run))) for scene, run in groupby(scenes)]
        self.canvas = replace(canvas, steady=True)
        self.warnings: list[str] = []
        self._style = style
        self._panel_file = scenes[0].panel.file
        self._figures = FigureSpool(scratch)
        self._axes: dict[tuple[str, str, str], Axis] = {}
        self._arrangements: dict[tuple[str, ...], tuple[Figure, Figure]] = {}
        self._wordiest = 0
        self._latest: Page | None = None

    def compute(self) -> Work[None]:
        lengths = []
        for index, (scene, _) in enumerate(self.shots):
            work = part_of(evaluate(scene), "Computing frames", index, count=len(self.shots))
            figure = self._style.chosen_from((yield from work).figure)
            self._figures.append(figure)
            self._widen_axes(figure)
            lengths.append(len(figure.headline) + len(figure.note))
            yield Progress("Computing frames", (index + 1) / len(self.shots))
        self._wordiest = lengths.index(max(lengths))
        self.rewind()

    def rewind(self) -> None:
        """Lay out the shot with the most words, whose plots leave room for those of any other."""
        self._latest = None
        self.warnings += text_warnings(self.page(self._wordiest))

    def page(self, shot: int) -> Page:
        """Return the page of a shot, with its plots where they were on the page before."""
        with blaming(self._panel_file):
            figure = self._arranged(self._on_wide_axes(self._figures[shot]))
            self._latest = compose(figure, self.canvas, self._latest, hold=True)
        return self._latest

    def _widen_axes(self, figure: Figure) -> None:
        for plot in figure.plots:
            for side, axis in (("x", plot.x), ("y", plot.y)):
                key = plot.key, side, axis.label
                self._axes[key] = self._axes.get(key, axis).covering(axis)

    def _on_wide_axes(self, figure: Figure) -> Figure:
        plots = [
            replace(
                plot,
                x=self._axes[plot.key, "x", plot.x.label],
                y=self._axes[plot.key, "y", plot.y.label],
            )
            for plot in figure.plots
        ]
        return replace(figure, plots=plots)

    def _arranged(self, figure: Figure) -> Figure:
        """Arrange each set of plots only once, or they might change places between frames."""
        keys = _plot_keys(figure)
        if keys not in self._arrangements:
            arranged, warnings = self._style.arranged(figure, self.canvas)
            self._arrangements[keys] = figure, arranged
            self.warnings += warnings
        return _arranged_like(figure, *self._arrangements[keys])
