"""One panel's live state: its parameters, and the pictures computed from them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from hvgui.base.errors import InputError
from hvgui.base.progress import Progress, Work, relay
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page, compose
from hvgui.gui.compute import Compute, explain
from hvgui.gui.worker import Done, Report
from hvgui.lecture import Outcome, Scene, evaluate
from hvgui.model import Panel, with_values


@dataclass(frozen=True)
class Shown:
    outcome: Outcome
    page: Page


class _Composer:
    """Turns outcomes into pages on the compute thread, for whatever the canvas is by then."""

    def __init__(self) -> None:
        self.canvas: Canvas | None = None
        self.draft = False
        self._last: Shown | None = None

    def _show(self, outcome: Outcome) -> Shown:
        assert self.canvas is not None
        page = compose(
            outcome.figure, self.canvas, self._last.page if self._last else None, draft=self.draft
        )
        self._last = Shown(outcome, page)
        return self._last

    def solve(self, scene: Scene) -> Work[Shown]:
        def shown(step: Progress) -> Progress:
            return step if step.partial is None else replace(step, partial=self._show(step.partial))

        return self._show((yield from relay(evaluate(scene), shown)))

    def recompose(self) -> Work[Shown | None]:
        yield from ()
        return self._show(self._last.outcome) if self._last else None


class Session(QObject):
    """Every change of parameters, from any source, goes through here."""

    params_changed = Signal()
    accepted = Signal()  # a change was taken, so any old complaint is out of date
    jumped = Signal()  # a preset, a table or a scene replaced the state
    shown_changed = Signal()
    progressed = Signal(object)  # a Progress, or None when the work is over
    failed = Signal(str)

    def __init__(self, panel: Panel[Any, Any], compute: Compute, parent: QObject) -> None:
        super().__init__(parent)
        self.panel, self.compute = panel, compute
        self.preset = panel.presets[0].name
        self.params = panel.preset(self.preset)
        self.shown: Shown | None = None
        self._composer = _Composer()
        self._holders: set[str] = set()
        self._visible, self._stale = False, True
        self._solve_key, self._compose_key = (panel.id, "solve"), (panel.id, "compose")

    @property
    def settled(self) -> bool:
        """Whether the picture is the finished one for the present parameters."""
        return not (
            self._stale
            or self.compute.busy(self._solve_key)
            or self.compute.busy(self._compose_key)
        )

    def change(self, how: Callable[[Any], Any]) -> bool:
        """Apply a function to the parameters. If it refuses, say why and keep them."""
        try:
            params = how(self.params)
        except InputError as error:
            self.failed.emit(str(error))
            self.params_changed.emit()  # the control goes back to the value that stands
            return False
        if params != self.params:
            self.params, self._stale = params, True
            self.accepted.emit()
            self.params_changed.emit()
            self._solve()
        return True

    def set(self, **values: object) -> None:
        self.change(lambda params: with_values(params, **values))

    def jump(self, how: Callable[[Any], Any]) -> bool:
        self.jumped.emit()
        return self.change(how)

    def load_preset(self, name: str) -> None:
        self.preset = name
        self.jump(lambda _: self.panel.preset(name))

    def show_scene(self, scene: Scene) -> None:
        matching = (
            preset.name
            for preset in self.panel.presets
            if self.panel.preset(preset.name) == scene.params
        )
        self.preset = next(matching, self.preset)
        self.jump(lambda _: scene.params)

    def hold(self, holder: str, held: bool) -> None:
        """While anything is being dragged or played, axes keep still."""
        (self._holders.add if held else self._holders.discard)(holder)
        was_draft, self._composer.draft = self._composer.draft, bool(self._holders)
        if was_draft and not self._holders:
            self._recompose()

    def set_canvas(self, canvas: Canvas) -> None:
        if canvas != self._composer.canvas:
            self._composer.canvas = canvas
            self._recompose()
            self._solve()

    def set_visible(self, visible: bool) -> None:
        """A hidden panel starts no work, and catches up when it is shown."""
        self._visible = visible
        if visible and self.shown and self.shown.page.canvas != self._composer.canvas:
            self._recompose()
        self._solve()

    def cancel(self) -> None:
        """Stop the work, and go back to the parameters of the picture on show."""
        self.compute.cancel(self._solve_key)
        self.progressed.emit(None)
        self._fall_back()

    def _fall_back(self) -> None:
        if self.shown:
            self.params = self.shown.outcome.scene.params
            self.params_changed.emit()

    def _solve(self) -> None:
        if self._stale and self._visible and self._composer.canvas:
            self._stale = False
            work = self._composer.solve(Scene(self.panel, self.params))
            self.compute.submit(self._solve_key, work, self._receive, paced=True)

    def _recompose(self) -> None:
        if self._visible and (self.shown or self.compute.busy(self._solve_key)):
            self.compute.submit(
                self._compose_key, self._composer.recompose(), self._receive, paced=True
            )

    def _receive(self, report: Report) -> None:
        solving = self.compute.busy(self._solve_key)
        if isinstance(report, Exception):
            if not solving:  # else the parameters at fault have been replaced already
                self.failed.emit(explain(report))
                self._fall_back()
        elif shown := report.result if isinstance(report, Done) else report.partial:
            self.shown = shown
            self.shown_changed.emit()
        if isinstance(report, Progress):
            self.progressed.emit(report)
        elif not solving:
            self.progressed.emit(None)
