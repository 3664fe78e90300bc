"""Computing the pictures that the clicker may ask for next, so that they appear at once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QRect, Signal

from hvgui.base.progress import Progress, part_of
from hvgui.figure.frame import Canvas
from hvgui.figure.shapes import Box
from hvgui.gui.common.compute import Compute
from hvgui.gui.view.page_view import PageView, PaintedPage
from hvgui.jobs.worker import Done, Report
from hvgui.lecture import SlideState
from hvgui.lecture.rendering import SlideRendering, render_slide

Request = tuple[SlideState, Canvas]


def _whole(request: Request) -> Request:
    """Return the request with all its lines, since one rendering serves for any number of them."""
    state, canvas = request
    return replace(state, hidden_lines=0), canvas


def magnified(box: Box, magnification: float) -> QRect:
    """Return the pixels that a box of a slide takes on a display."""
    left, top, right, bottom = (round(magnification * side) for side in box)
    return QRect(left, top, right - left, bottom - top)


def keep_painted(
    painted: list[PaintedPage],
    renderings: Sequence[SlideRendering],
    view: PageView,
    magnification: float,
) -> None:
    """Make the list hold the figures of these slides, painted for the view's display."""
    old = {id(each.page): each for each in painted if each.magnification == magnification}
    painted.clear()
    for rendering in renderings:
        for box, figure in zip(rendering.layout.boxes, rendering.figures, strict=True):
            size = magnified(box, magnification).size()
            found = old.get(id(figure.page))
            painted.append(found or view.paint_ahead(figure.page, size, magnification))


class LookAhead(QObject):
    arrived = Signal()

    def __init__(self, compute: Compute, parent: QObject) -> None:
        super().__init__(parent)
        self._compute = compute
        self._wanted: list[Request] = []
        self._under_way: Request | None = None
        self._ready: dict[Request, SlideRendering | None] = {}  # None for one that failed

    @property
    def is_done(self) -> bool:
        return all(request in self._ready for request in self._wanted)

    @property
    def renderings(self) -> list[SlideRendering]:
        return [rendering for rendering in self._ready.values() if rendering]

    def find(self, state: SlideState, canvas: Canvas) -> SlideRendering | None:
        rendering = self._ready.get(_whole((state, canvas)))
        return replace(rendering, state=state) if rendering else None

    def want(self, requests: Sequence[Request]) -> None:
        """Keep these, most wanted first, and forget all others."""
        self._wanted = list(map(_whole, requests))
        self._ready = {key: found for key, found in self._ready.items() if key in self._wanted}
        self._start_next()

    def _start_next(self) -> None:
        request = next((each for each in self._wanted if each not in self._ready), None)
        if request == self._under_way:
            return
        self._compute.cancel("ahead")
        self._under_way = request
        if request:
            work = part_of(render_slide(*request), "", index=0, count=1)
            self._compute.submit("ahead", work, partial(self._receive, request))

    def _receive(self, request: Request, report: Report) -> None:
        if isinstance(report, Progress):
            return
        # A failure will speak for itself when its slide is shown.
        self._ready[request] = report.result if isinstance(report, Done) else None
        self._start_next()
        self.arrived.emit()
