"""A figure view that follows a pane, with its messages and progress over its headline."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QVBoxLayout

from hvgui.figure.frame import Canvas
from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.compute import Compute
from hvgui.gui.common.notices import Message, ProgressStrip
from hvgui.gui.pane.explorer import Explorer
from hvgui.gui.pane.figure_updater import FigureUpdater
from hvgui.gui.view.explorable_view import ExplorableView
from hvgui.lecture.rendering import Rendering, sharing_axes
from hvgui.model import Gesture, move_handle
from hvgui.model.kinds import Purpose
from hvgui.scene import Evaluation
from hvgui.scene.sweeps import SWEEP_PLOT
from hvgui.state import Activity, PaneEditor

_ROOM_FOR_ALL_PLOTS = 760, 480  # pixels


def live_canvas(width: int, height: int, em: float, ratio: float, appearance: Appearance) -> Canvas:
    """Return the canvas for a view of that size, in a pane or on a slide."""
    return Canvas(
        width,
        height,
        em=em * appearance.text_scale,
        theme=appearance.theme,
        pixel_ratio=ratio,
        live=True,
        steady=True,
    )


class LiveFigure(ExplorableView):
    """Shows a pane's scene, and turns gestures into edits."""

    def __init__(self, editor: PaneEditor, compute: Compute, appearance: Appearance) -> None:
        super().__init__()
        self._editor = editor
        self._compute = compute
        self._appearance = appearance
        self._scene = editor.scene  # as of the last refresh
        self._dragged_to: Any = None  # a drag may run ahead of its picture
        self._has_neighbour = False
        self._compared_with: Evaluation | None = None
        self.updater = FigureUpdater(editor, compute, parent=self)
        self.message = Message(appearance)
        self.progress = ProgressStrip(self._cancel)
        self.overlay = QVBoxLayout(self)
        self.overlay.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.overlay.setContentsMargins(8, 2, 8, 2)
        self.overlay.addWidget(self.message)
        self.overlay.addWidget(self.progress)

        self.gestured.connect(self._edit)
        self.held.connect(self._hold)
        self.resized.connect(self.fit_canvas)
        self.painted.connect(compute.painted)
        self.updater.rendered.connect(self._show)
        self.updater.progressed.connect(self.progress.show_progress)
        self.updater.failed.connect(self._fail)
        self.explorer = Explorer(self, editor, self.updater, appearance)
        appearance.changed.connect(self.fit_canvas)
        self.fit_canvas()

    @property
    def evaluation(self) -> Evaluation | None:
        """That of the picture on show."""
        return self.updater.latest.evaluation if self.updater.latest else None

    def refresh(self, stepped: bool = False) -> None:
        """Follow the pane. If a build step has changed it, glide there."""
        if self._editor.scene != self._scene:
            self._scene = self._editor.scene
            self.message.hide()  # the change was taken, so any complaint is out of date
            if stepped:
                self.updater.glide()
        self.updater.refresh()

    def set_on_show(self, is_shown: bool) -> None:
        self.updater.is_visible = is_shown
        self.updater.refresh()

    def stop(self) -> None:
        """End its jobs and any drag, for good."""
        self.set_on_show(False)
        self.updater.stop()
        self.let_go()

    def set_has_neighbour(self, has_neighbour: bool) -> None:
        """Say whether another pane shares the room. If so, a small one shows only its main plot."""
        if has_neighbour != self._has_neighbour:
            self._has_neighbour = has_neighbour
            self.fit_canvas()

    def share_axes_with(self, other: Evaluation | None) -> None:
        if other is not self._compared_with:
            self._compared_with = other
            self.fit_canvas()

    def own_canvas(self) -> Canvas:
        width = self.width()
        height = self.height()
        least_width, least_height = _ROOM_FOR_ALL_PLOTS
        is_cramped = self._has_neighbour and (width < least_width or height < least_height)
        em = Canvas.lone_plot_em(width, height) if is_cramped else Canvas.natural_em(width, height)
        canvas = live_canvas(width, height, em, self.devicePixelRatioF(), self._appearance)
        return replace(canvas, main_plot_only=is_cramped)

    def fit_canvas(self) -> None:
        if self.page is None:
            self.set_paper(self._appearance.theme.paper)
        self.updater.canvas = sharing_axes(self.own_canvas(), self._compared_with)
        self.updater.refresh()

    def _hold(self, is_held: bool) -> None:
        self._editor.set_activity(Activity.DRAG, self.let_go, is_held)

    def _is_present(self, params: Any) -> bool:
        """Whether these are the pane's parameters, apart from what playback and training move."""
        now = self._editor.params
        return params is not None and all(
            getattr(params, name) == getattr(now, name)
            for name, parameter in self._editor.panel.parameters.items()
            if parameter.kind.purpose not in (Purpose.STEP, Purpose.WEIGHTS)
        )

    def _edit(self, gesture: Gesture) -> None:
        """Obey a gesture, unless the picture is outdated: what it points at may be gone."""
        shown = self.evaluation.scene.params if self.evaluation else None
        if not (self._is_present(self._dragged_to) or self._is_present(shown)):
            return
        meaning = move_handle if gesture.plot == SWEEP_PLOT else self._editor.panel.edit
        self._editor.change_params(lambda params: meaning(params, gesture))
        self._dragged_to = self._editor.params if gesture.kind == "drag" else None

    def _fall_back(self) -> None:
        """Return to the scene on show or, if there is none yet, to the opening one."""
        if self.evaluation:
            self._editor.fall_back_to(self.evaluation.scene)
        elif self._editor.panel.file is None:  # an author will mend the code, and keep the values
            self._editor.start_afresh()

    def _fail(self, reason: str) -> None:
        self._fall_back()
        self._editor.complain(reason)

    def _cancel(self) -> None:
        self._fall_back()
        self.updater.stop()
        self.progress.hide()
        self.message.news("Stopped. The picture shows what was finished.")

    def _show(self, rendering: Rendering) -> None:
        if not self.show_page(rendering.page):
            self._compute.painted()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self.fit_canvas()
        return super().event(event)
