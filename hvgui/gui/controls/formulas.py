"""The control for a formula: a field, with the formula typeset beneath it or else its fault."""

import html
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QSizePolicy, QWidget

from hvgui.figure.shapes import Box
from hvgui.figure.style.theme import DARK, LIGHT
from hvgui.figure.text.typeset import typeset_equation
from hvgui.formula.parser import MOST_CHARACTERS, parse
from hvgui.formula.printing import to_latex, to_text
from hvgui.formula.tokens import FormulaError
from hvgui.formula.tree import Tree
from hvgui.gui.controls.values import Control
from hvgui.gui.view.items import WordsItem
from hvgui.model import resolved

_PAUSE_MS = 350  # in typing, after which a formula is tried
_CONTEXT = 12  # characters shown on each side of a fault
_ECHO_EMS = 1.15
_NOT_IN_USE = "This is not in use. Mend it, or the other settings, and press Enter."


class Echo(QWidget):
    """A formula as it has been understood."""

    def __init__(self) -> None:
        super().__init__()
        self.latex: str | None = ""
        self._text = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_tree(self, tree: Tree) -> None:
        if (text := to_text(tree)) != self._text:
            self._text = text
            self.latex = to_latex(tree)
            self.setToolTip(html.escape(text).join(("<p>", "</p>")))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        lines = 2.7 if self.latex and r"\frac" in self.latex else 1.6
        return QSize(100, round(lines * self.fontMetrics().height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        line = Box(4, 0, self.width() - 4, self.height())
        with QPainter(self) as painter:
            if not self.latex:
                shown = self.fontMetrics().elidedText(
                    self._text, Qt.TextElideMode.ElideRight, self.width()
                )
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)
                return
            theme = DARK if self.palette().window().color().lightness() < 128 else LIGHT
            size = _ECHO_EMS * self.font().pixelSize()
            for words in typeset_equation(self.latex, size, theme, line):
                WordsItem(words, line.grown(4)).paint(painter, self.devicePixelRatioF())


def _fault_html(text: str, error: FormulaError) -> str:
    """Return the text round a fault, with the fault marked, and then the advice."""
    before = text[max(error.start - _CONTEXT, 0) : error.start]
    marked = text[error.start : min(error.end, error.start + _CONTEXT)] or "…"
    after = text[error.end : error.end + _CONTEXT]
    place = f"{html.escape(before)}<b><u>{html.escape(marked)}</u></b>{html.escape(after)}"
    return f"{place}<br>{html.escape(str(error))}" if text.strip() else html.escape(str(error))


class FormulaControl(Control):
    """What is typed is tried at each pause. It stays in the field even if it cannot be used."""

    def build(self) -> None:
        self.field = QLineEdit()
        self.field.setAcceptDrops(False)  # a dropped file is for the window
        self.field.setMaxLength(2 * MOST_CHARACTERS)  # so that too much is refused, and not cut
        self.echo = Echo()
        self.fault = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.fault.setObjectName("problem")
        self.fault.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._is_typed = False  # the field holds the user's text, which may differ from the scene's
        self._was_tried = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._try)
        self.field.textEdited.connect(self._follow_typing)
        self.field.returnPressed.connect(self._try)
        self.field.editingFinished.connect(self._finish)
        self.add_labelled()
        self.add_with_reset(self.field)
        self.column.addWidget(self.echo)
        self.column.addWidget(self.fault)
        self.fault.hide()

    @property
    def holds_typing(self) -> bool:
        return self._is_typed and self.field.text() != resolved(self.editor.params, self.name)

    def drop_typing(self) -> None:
        self._pause.stop()
        self._is_typed = False

    def _go_back(self) -> None:
        self.drop_typing()
        super()._go_back()
        self.show_params(self.editor.params)

    def _show_fault(self, words: str) -> None:
        self.fault.setText(words)
        self.fault.setVisible(bool(words))

    def _read(self) -> FormulaError | None:
        """Echo the field's text if it is a formula, and else return its fault."""
        try:
            text = self.parameter.kind.check(self.field.text())
        except FormulaError as error:
            return error
        if text is not None:
            self.echo.show_tree(parse(text))
        return None

    def _follow_typing(self) -> None:
        self._is_typed = True
        self._was_tried = False
        self._pause.start()
        if self._read() is None:
            self._show_fault("")

    def _finish(self) -> None:
        if self._pause.isActive():
            self._try()

    def _try(self) -> None:
        self._pause.stop()
        if not self._is_typed:
            return
        if error := self._read():
            self._show_fault(_fault_html(self.field.text(), error))
        else:
            self._was_tried = True
            self.set_value(self.field.text())

    def show_params(self, params: Any) -> None:
        text = resolved(params, self.name)
        if not self._is_typed:
            if text != self.field.text():
                self.field.setText(text)
                self.field.setCursorPosition(0)
            self.echo.show_tree(parse(text))
            self._show_fault("")
        elif self._was_tried:  # a formula that cannot be solved is taken back
            is_in_use = self.field.text().strip() in (text, "")
            self._show_fault("" if is_in_use else _NOT_IN_USE)
