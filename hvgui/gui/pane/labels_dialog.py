"""Typing one's own title and axis labels for a plot."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from hvgui.base.errors import InputError
from hvgui.figure import Plot
from hvgui.figure.description.view import View
from hvgui.figure.text.markup import to_plain
from hvgui.gui.common.widgets import plain_label


class LabelsDialog(QDialog):
    """`plot` is the panel's own. An empty field keeps its words."""

    def __init__(
        self, plot: Plot, view: View, take: Callable[[View], None], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._key = plot.key
        self._view = view
        self._take = take
        self.setWindowTitle("Labels")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        own = {label.part: label.text or " " for label in view.labels if label.plot == plot.key}
        usual = {"title": plot.title} | (
            {"x": plot.x.label, "y": plot.y.label} if plot.axes else {}
        )
        self.fields: dict[str, QLineEdit] = {}
        form = QFormLayout(self)
        for part, markup in usual.items():
            self.fields[part] = QLineEdit(own.get(part, ""), placeholderText=to_plain(markup))
            self.fields[part].setMinimumWidth(24 * self.fontMetrics().height())
            form.addRow("Title" if part == "title" else f"{part} axis", self.fields[part])
        self.remark = plain_label(
            "Write $maths$ between dollar signs. A space gives no label.", True
        )
        buttons = QDialogButtonBox.StandardButton
        box = QDialogButtonBox(buttons.Ok | buttons.Cancel)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        form.addRow(self.remark)
        form.addRow(box)

    def accept(self) -> None:
        view = self._view
        try:
            for part, field in self.fields.items():
                view = view.with_label(
                    self._key, part, field.text().strip() if field.text() else None
                )
        except InputError as error:
            self.remark.setText(str(error))
            return
        self._take(view)
        super().accept()
