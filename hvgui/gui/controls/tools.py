"""The menus that hide curves and sweep parameters, for any panel."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from hvgui.base.progress import Progress
from hvgui.figure.text.markup import to_plain
from hvgui.gui.common.compute import Compute, explain
from hvgui.gui.controls.oscillator import Oscillator
from hvgui.jobs.worker import Done, Report
from hvgui.model.readouts import declared_readouts
from hvgui.scene import Evaluation
from hvgui.scene.evaluation import telling_sweep
from hvgui.scene.scene import EQUATION, HEADLINE, sweepable
from hvgui.state import PaneEditor


def _menu_text(text: str) -> str:
    return text.replace("&", "&&")


class Tools(QObject):
    progressed = Signal(
        object
    )  # while a readout to sweep is sought: a Progress, or None at the end

    def __init__(self, editor: PaneEditor, compute: Compute, parent: QObject) -> None:
        super().__init__(parent)
        self._compute = compute
        self._key = (id(self), "sweep")
        self._editor = editor
        self.evaluation: Evaluation | None = None  # of the picture on show
        self.oscillator = Oscillator(editor, self)

    def offer_on(self, control: QWidget, name: str) -> None:
        """Give a numeric control the same choices on a right click."""

        def pop_up(place: QPoint) -> None:
            menu = QMenu(control)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Plot a readout against it", partial(self.sweep, name))
            menu.addAction("Play back and forth", partial(self.oscillator.start, name))
            self._add_endings(menu)
            menu.popup(control.mapToGlobal(place))

        if name in sweepable(self._editor.panel, self._editor.params):
            control.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            control.customContextMenuRequested.connect(pop_up)

    def list_curves(self, menu: QMenu) -> None:
        editor = self._editor
        curves = self.evaluation.hideables if self.evaluation else ()
        for key, name in (
            (HEADLINE, "The headline and readouts"),
            (EQUATION, "The equation"),
            *((item.key, item.name) for item in curves),
        ):
            action = menu.addAction(_menu_text(name), partial(editor.toggle_hidden, key))
            action.setCheckable(True)
            action.setChecked(key in editor.scene.hidden)
        menu.addSeparator()
        menu.addAction("Reveal all", partial(editor.change_scene, hidden=frozenset())).setEnabled(
            bool(editor.scene.hidden)
        )

    def list_parameters(self, menu: QMenu) -> None:
        editor = self._editor
        playing = QMenu("Play back and forth", menu)
        for name in sweepable(editor.panel, editor.params):
            if (parameter := editor.panel.parameter(name)).when(editor.params):
                label = _menu_text(to_plain(parameter.label))
                menu.addAction(f"Plot against {label}", partial(self.sweep, name))
                playing.addAction(label, partial(self.oscillator.start, name))
        menu.addSeparator()
        self._list_readouts(menu)
        menu.addMenu(playing)
        self._add_endings(menu)

    def sweep(self, name: str) -> None:
        """Plot, against a parameter, the readout that shows its effect best."""
        self._compute.submit(self._key, telling_sweep(self._editor.scene, name), self._receive)

    @property
    def is_searching(self) -> bool:
        return self._compute.busy(self._key)

    def stop_searching(self) -> None:
        self._compute.cancel(self._key)
        self.progressed.emit(None)

    def _receive(self, report: Report) -> None:
        self.progressed.emit(report if isinstance(report, Progress) else None)
        if isinstance(report, Done):
            self._editor.set_sweep(report.result)
        elif isinstance(report, Exception):
            self._editor.complain(explain(report))

    def _list_readouts(self, menu: QMenu) -> None:
        """Offer the readouts that change along the present sweep."""
        sweep = self._editor.scene.sweep
        if not (sweep and self.evaluation and self.evaluation.varying):
            return
        submenu = QMenu("Readout to plot", menu)
        menu.addMenu(submenu)
        declared = declared_readouts(self._editor.panel.result)
        for name in self.evaluation.varying:
            choose = partial(self._editor.set_sweep, replace(sweep, readout=name))
            action = submenu.addAction(_menu_text(to_plain(declared[name].label)), choose)
            action.setCheckable(True)
            action.setChecked(name == sweep.readout)

    def _add_endings(self, menu: QMenu) -> None:
        menu.addSeparator()
        menu.addAction("Stop playing", self.oscillator.stop).setEnabled(
            self.oscillator.name is not None
        )
        remove = menu.addAction("Remove the plot", partial(self._editor.set_sweep, None))
        remove.setEnabled(self._editor.scene.sweep is not None)
