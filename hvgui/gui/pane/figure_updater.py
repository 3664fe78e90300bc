"""Keeping one view's picture of a pane up to date, by way of the compute thread."""

from dataclasses import replace

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from hvgui.base.progress import Progress, Work, relay
from hvgui.figure.frame import Canvas
from hvgui.figure.page import compose
from hvgui.gui.common.compute import Compute, explain
from hvgui.jobs.worker import Done, Report
from hvgui.lecture.rendering import Rendering
from hvgui.model.failures import blaming
from hvgui.scene import Evaluation, Scene, evaluate
from hvgui.scene.changes import Glide
from hvgui.state import PaneEditor

_FRAME_MS = 16


class PageComposer:
    """Lays out one view's pages, each from the one before. It belongs to the compute thread.

    Its methods are generators, whose bodies run only there. A `recompose` can thus change the
    canvas of a long `render` that is under way.
    """

    def __init__(self, last: Rendering | None = None) -> None:
        self._last = last
        self._finished: Evaluation | None = None
        self._canvas: Canvas | None = None
        self._draft = False

    def render(
        self, scene: Scene, canvas: Canvas, draft: bool = False, rough: bool = False
    ) -> Work[Rendering]:
        self._canvas = canvas
        self._draft = draft

        def with_page(step: Progress) -> Progress:
            if step.partial is None:
                return step
            return replace(step, partial=self._compose(step.partial))

        known = self._finished
        if known and not known.rough and replace(known.scene, view=scene.view) == scene:
            self._finished = known.with_view(scene.view)
        else:
            self._finished = yield from relay(evaluate(scene, rough), with_page)
        return self._compose(self._finished)

    def recompose(self, canvas: Canvas, draft: bool) -> Work[Rendering | None]:
        yield from ()
        self._canvas = canvas
        self._draft = draft
        return self._compose(self._last.evaluation) if self._last else None

    def _compose(self, evaluation: Evaluation) -> Rendering:
        assert self._canvas is not None
        before = self._last.page if self._last else None
        with blaming(evaluation.scene.panel.file):
            page = compose(evaluation.figure, self._canvas, before, draft=self._draft)
        self._last = Rendering(evaluation, page)
        return self._last


class FigureUpdater(QObject):
    """Asks for whatever picture is due. While hidden it starts no work, and later catches up."""

    rendered = Signal(object)
    progressed = Signal(object)  # a Progress, or None when the work is over
    failed = Signal(str)

    def __init__(self, editor: PaneEditor, compute: Compute, parent: QObject) -> None:
        super().__init__(parent)
        self._editor = editor
        self._compute = compute
        self._composer = PageComposer()
        self._render_key = (id(self), "render")
        self._compose_key = (id(self), "compose")
        self.canvas: Canvas | None = None
        self.is_visible = False
        self.latest: Rendering | None = None
        self._asked_scene: Scene | None = None
        self._asked_canvas: Canvas | None = None
        self._asked_draft = False
        self._asked_rough = False
        self._glide: Glide | None = None
        self._glide_clock = QElapsedTimer()
        self._glide_timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._glide_timer.timeout.connect(self.refresh)

    @property
    def is_gliding(self) -> bool:
        return self._glide is not None

    @property
    def is_settled(self) -> bool:
        """Whether the picture is the finished one for the pane's scene."""
        busy = self._compute.busy(self._render_key) or self._compute.busy(self._compose_key)
        is_asked = self._asked_scene == self._editor.scene and not self._asked_rough
        return is_asked and not (busy or self.is_gliding)

    def glide_to_scene(self) -> Glide | None:
        """Return the way from the picture on show to the pane's scene, if anything can slide."""
        if self.latest is None:
            return None
        shown = self.latest.evaluation
        glide = Glide(shown.scene, self._editor.scene, shown.timeline.last if shown.timeline else 0)
        return glide if glide.seconds else None

    def glide(self) -> None:
        self._glide = self.glide_to_scene()
        if self._glide:
            self._glide_clock.start()
            self._glide_timer.start()
        else:
            self._glide_timer.stop()

    def _end_glide(self) -> None:
        self._glide = None
        self._glide_timer.stop()

    def _scene_due(self) -> Scene:
        """Return the pane's scene or, during a glide, the one on the way to it."""
        if glide := self._glide:
            time = (self._glide_clock.elapsed() + _FRAME_MS) / 1000 / glide.seconds
            if time >= 1 or glide.end != self._editor.scene or self._editor.is_changing:
                self._end_glide()
            elif self._asked_scene and self._compute.busy(self._render_key):
                return self._asked_scene  # a slow panel shows fewer frames, and never none
            else:
                return glide.at(time * time * (3 - 2 * time))  # it starts and stops gently
        return self._editor.scene

    def refresh(self) -> None:
        if not self.is_visible or self.canvas is None or not self._editor.is_current:
            self._end_glide()
            return
        scene = self._scene_due()
        draft = self._editor.is_changing or self.is_gliding
        is_dragged = self._editor.is_dragged or self.is_gliding
        if scene != self._asked_scene or (self._asked_rough and not is_dragged):
            may_sketch = self._asked_rough or not self._differs_only_in_view(scene)
            self._asked_scene = scene
            self._asked_rough = is_dragged and may_sketch and self._editor.panel.sketch is not None
            if is_dragged:
                self._compute.clear_the_way()
            work = self._composer.render(scene, self.canvas, draft, rough=self._asked_rough)
            self._compute.submit(self._render_key, work, self._receive, paced=True)
        elif self.canvas != self._asked_canvas or (self._asked_draft and not draft):
            layout = self._composer.recompose(self.canvas, draft)
            self._compute.submit(self._compose_key, layout, self._receive, paced=True)
        else:
            return
        self._asked_canvas = self.canvas
        self._asked_draft = draft

    def _differs_only_in_view(self, scene: Scene) -> bool:
        asked = self._asked_scene
        return asked is not None and replace(asked, view=scene.view) == scene

    def adopt(self, rendering: Rendering) -> None:
        """Show a picture that was computed ahead."""
        self.stop()
        self._composer = PageComposer(rendering)
        self._asked_scene = rendering.evaluation.scene
        self._asked_canvas = rendering.page.canvas
        self._asked_draft = False
        self._asked_rough = False
        self._receive(Done(rendering))

    def forget(self) -> None:
        """Start again from no picture."""
        self.stop()
        self._composer = PageComposer()
        self._asked_scene = None
        self.latest = None

    def stop(self) -> None:
        self._end_glide()
        self._compute.cancel(self._render_key)
        self._compute.cancel(self._compose_key)

    def _receive(self, report: Report) -> None:
        is_rendering = self._compute.busy(self._render_key)
        if isinstance(report, Exception):
            if not is_rendering:  # else the parameters at fault have been replaced already
                self.failed.emit(explain(report))
        else:
            rendering = report.result if isinstance(report, Done) else report.partial
            if rendering:
                self.latest = rendering
                self.rendered.emit(rendering)
        if isinstance(report, Progress):
            self.progressed.emit(report)
        elif not is_rendering:
            self.progressed.emit(None)
