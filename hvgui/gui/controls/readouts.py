"""The readouts, as a small table under the controls."""

import math
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QSizePolicy

from hvgui.figure.text.markup import to_plain
from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.widgets import Expander, markup_label
from hvgui.model import Panel
from hvgui.model.readouts import declared_readouts
from hvgui.scene import Evaluation
from hvgui.scene.scene import HEADLINE

_MAIN_READOUTS = 3
_LONGEST_BESIDE = 18  # characters in a line of a value, which leave its label room
_WIDTH_STEP = 3  # digits
_TOP_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
_NO_LIMIT = 2**24 - 1  # Qt's greatest size for a widget


class ValueLabel(QLabel):
    """A readout's value. A short one has a fixed size, in steps.

    Otherwise each new number would have Qt lay out the whole window again.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(_TOP_RIGHT)

    def show_text(self, text: str) -> None:
        """Show the text. A long one wraps, and never widens the table."""
        self.setText(text)
        is_long = max(map(len, text.split("\n"))) > _LONGEST_BESIDE
        if is_long != self.wordWrap():
            policy = QSizePolicy.Policy
            self.setSizePolicy(policy.Ignored if is_long else policy.Preferred, policy.Preferred)
            self.setWordWrap(is_long)
        self._fit()

    def _fit(self) -> None:
        if self.wordWrap():
            self.setMinimumSize(0, 0)
            self.setMaximumSize(_NO_LIMIT, _NO_LIMIT)
            return
        metrics = self.fontMetrics()
        needed = metrics.size(0, self.text())
        step = metrics.horizontalAdvance("0" * _WIDTH_STEP)
        self.setFixedSize(step * math.ceil((needed.width() + 1) / step), needed.height())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()


class Readouts(QFrame):
    """The first few readouts that have a value, or all of them on request.

    They hide with the headline, and pale in a draft.
    """

    def __init__(self, panel: Panel[Any, Any], appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("readouts")
        self._declared = declared_readouts(panel.result)
        self._evaluation: Evaluation | None = None
        self._shown: list[str] = []
        self.rows: dict[str, tuple[QLabel, ValueLabel]] = {}
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 8, 0, 0)
        grid.setColumnStretch(0, 1)
        grid.setVerticalSpacing(4)
        for row, (name, readout) in enumerate(self._declared.items()):
            label, value = self.rows[name] = markup_label(readout.label), ValueLabel()
            label.setObjectName("caption")
            label.setWordWrap(True)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            value.setAccessibleName(to_plain(readout.label))
            for widget in (label, value):
                widget.setToolTip(f"{readout.help}\nIn scripts: {name}")
                widget.hide()
            grid.addWidget(label, 2 * row, 0)
            grid.addWidget(value, 2 * row, 1, _TOP_RIGHT)
        self.more = Expander("More readouts", appearance)
        self.more.hide()
        self.more.toggled.connect(self._show_rows)
        grid.addWidget(self.more, 2 * len(self.rows), 0, 1, 2)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._show_rows()

    def _show_rows(self) -> None:
        evaluation = self._evaluation
        if evaluation is None:
            return
        with_values = []
        if HEADLINE not in evaluation.scene.hidden:
            with_values = [name for name, value in evaluation.readouts.items() if value is not None]
        shown = with_values if self.more.isChecked() else with_values[:_MAIN_READOUTS]
        for name in shown:
            self._show_value(name, evaluation)
        if shown != self._shown:
            self._shown = shown
            for name, row in self.rows.items():
                for widget in row:
                    widget.setVisible(name in shown)
        self.more.setVisible(len(with_values) > _MAIN_READOUTS)

    def _show_value(self, name: str, evaluation: Evaluation) -> None:
        """Show a value beside its label or, if it is long, in a row of its own."""
        readout = self._declared[name]
        text = readout.text(evaluation.readouts[name])
        if name in evaluation.pinned_readouts:
            pinned = readout.text(evaluation.pinned_readouts[name])
            if pinned != text:
                text = f"{text}\n(pinned {pinned})"
        label = self.rows[name][1]
        label.setEnabled(not evaluation.rough)
        if text == label.text():
            return
        was_long = label.wordWrap()
        label.show_text(text)
        if label.wordWrap() != was_long:
            row = 2 * list(self.rows).index(name)
            self._grid.removeWidget(label)
            if was_long:
                self._grid.addWidget(label, row, 1, _TOP_RIGHT)
            else:
                self._grid.addWidget(label, row + 1, 0, 1, 2)
