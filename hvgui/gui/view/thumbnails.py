"""Small pictures of scenes and slides, drawn one at a time on the compute thread."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QIcon

from hvgui.base.progress import Progress, Work, part_of
from hvgui.figure import Figure, Photo, Surface, Text
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page, compose
from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.compute import Compute
from hvgui.gui.view.page_view import to_pixmap
from hvgui.jobs.worker import Done, Report
from hvgui.lecture import SlideState
from hvgui.lecture.rendering import compose_slide, evaluate_scenes
from hvgui.scene import Scene, evaluate

_EMBLEM_BOLDNESS = 2.4

Subject = Scene | SlideState


def _as_emblem(figure: Figure) -> Figure:
    """Return the first photograph or surface, or else the main plot, without its words."""
    pictures = (
        plot
        for plot in figure.plots
        if any(isinstance(mark, Photo | Surface) for mark in plot.marks)
    )
    plot = next(pictures, figure.plot(figure.main_plot))
    marks = [replace(mark, label="") for mark in plot.marks if not isinstance(mark, Text)]
    x, y = (replace(axis, label="", ticks=()) for axis in (plot.x, plot.y))
    return Figure("", [replace(plot, title="", x=x, y=y, marks=marks)], rows=(plot.key,))


def _plots_only(figure: Figure) -> Figure:
    return replace(figure, headline="", equations=(), note="", pinned="")


def _small_page(subject: Subject, canvas: Canvas) -> Work[Page]:
    """Return a scene as an emblem of its panel, or a slide without its figures' sentences."""
    yield Progress("")
    if isinstance(subject, Scene):
        figure = (yield from part_of(evaluate(subject), "", index=0, count=1)).figure
        bold = replace(canvas, em=_EMBLEM_BOLDNESS * canvas.em)
        return compose(_as_emblem(figure), bold, draft=True)
    evaluations = yield from evaluate_scenes(subject)
    bare = [replace(each, figure=_plots_only(each.figure)) for each in evaluations]
    return compose_slide(subject, bare, canvas).page()


class Thumbnails(QObject):
    """The pictures for one list. Whatever cannot be drawn gets an empty icon."""

    changed = Signal()

    def __init__(
        self,
        compute: Compute,
        appearance: Appearance,
        size: QSize,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._compute = compute
        self._appearance = appearance
        self._size = size
        self._key = ("thumbnail", id(self))
        self.icons: dict[Subject, QIcon] = {}
        appearance.changed.connect(self._forget_all)

    def draw_next(self, wanted: Iterable[Subject]) -> None:
        """Start on the first of the subjects that has no picture, unless one is under way."""
        subject = next((subject for subject in wanted if subject not in self.icons), None)
        if subject is None or self._compute.busy(self._key):
            return
        width = self._size.width()
        height = self._size.height()
        canvas = Canvas(width, height, Canvas.natural_em(width, height), self._appearance.theme)
        work = _small_page(subject, canvas)
        self._compute.submit(self._key, work, partial(self._receive, subject))

    def keep_only(self, subjects: Collection[Subject]) -> None:
        self.icons = {subject: icon for subject, icon in self.icons.items() if subject in subjects}

    def stop(self) -> None:
        self._compute.cancel(self._key)

    def _forget_all(self) -> None:
        self.stop()
        self.icons = {}
        self.changed.emit()

    def _receive(self, subject: Subject, report: Report) -> None:
        if isinstance(report, Progress):
            return
        icon = QIcon()
        if isinstance(report, Done):
            picture = to_pixmap(report.result)
            icon.addPixmap(picture)
            icon.addPixmap(picture, QIcon.Mode.Selected)
        self.icons[subject] = icon
        self.changed.emit()
