"""Choosing an export's plots, and giving each its own labels and limits."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from hvgui.figure import Figure
from hvgui.figure.description.view import LABEL_PARTS, LETTERS, AxisView, View, can_zoom
from hvgui.figure.text.markup import to_plain
from hvgui.gui.transfer.style_form import in_a_row, number_field
from hvgui.scene.exploring import with_typed_label, with_typed_limits

_MOST_ROWS = 4
_KEY = Qt.ItemDataRole.UserRole


class PlotForm(QWidget):
    """The fields belong to the plot that is current in the list. `figure` is the panel's own."""

    changed = Signal()

    def __init__(self, figure: Figure, shown: Figure, view: View) -> None:
        super().__init__()
        self._figure = figure
        self._view = view
        self._labels: dict[tuple[str, str], str] = {}  # what has been typed, by plot and part
        self._limits: dict[tuple[str, str], str] = {}
        self.list = QListWidget()
        self.list.setAccessibleName("Plots")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for plot in map(figure.plot, (each.key for each in shown.plots)):
            item = QListWidgetItem(to_plain(plot.title or plot.y.label) or plot.key, self.list)
            item.setData(_KEY, plot.key)
            item.setCheckState(Qt.CheckState.Checked)
        rows = min(self.list.count(), _MOST_ROWS)
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0) + 2 * self.list.frameWidth())
        self.labels = {part: QLineEdit() for part in LABEL_PARTS}
        self.limits = {each: number_field(f"Limits of {each}", "low:high") for each in LETTERS}
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(self.list)
        form.addRow("Title", self.labels["title"])
        for letter in LETTERS:
            row = in_a_row(self.labels[letter], self.limits[letter])
            row.setStretch(0, 8)
            row.setStretch(1, 5)
            form.addRow(f"{letter} axis", row)
        for part, field in self.labels.items():
            field.setAccessibleName(f"Own words for the {part}")
            field.setToolTip("Your own words, with $maths$. A space gives none at all.")
        for field in (*self.labels.values(), *self.limits.values()):
            field.textEdited.connect(self._take_typing)
        self.list.itemChanged.connect(self.changed)
        self.list.currentRowChanged.connect(self._show_plot)
        self.list.setCurrentRow(0)

    @property
    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(row) for row in range(self.list.count())]

    @property
    def chosen(self) -> str | None:
        """The plots as `--plot` takes them, or None if they are all ticked, or none is."""
        ticked = [item for item in self._items if item.checkState() == Qt.CheckState.Checked]
        keys = ",".join(item.data(_KEY) for item in ticked)
        return keys if 0 < len(ticked) < self.list.count() else None

    @property
    def view(self) -> View:
        """The scene's view, with what has been typed. Raises InputError if that cannot be used."""
        view = self._view
        for (key, part), text in self._labels.items():
            if text:
                view = with_typed_label(view, self._figure, f"{key}.{part}={text.strip()}")
            else:
                view = view.with_label(key, part, None)
        for (key, letter), text in self._limits.items():
            if text.strip():
                view = with_typed_limits(view, self._figure, f"{key}.{letter}={text}")
            else:
                view = view.with_axis(self._figure, AxisView(key, "x" if letter == "x" else "y"))
        return view

    def choose_only(self, key: str) -> None:
        for item in self._items:
            is_chosen = item.data(_KEY) == key
            item.setCheckState(Qt.CheckState.Checked if is_chosen else Qt.CheckState.Unchecked)
            if is_chosen:
                self.list.setCurrentItem(item)

    def _show_plot(self) -> None:
        plot = self._figure.plot(self.list.currentItem().data(_KEY))
        own = {(label.plot, label.part): label.text or " " for label in self._view.labels}
        usual = {"title": plot.title, "x": plot.x.label, "y": plot.y.label}
        for part, field in self.labels.items():
            field.setText((own | self._labels).get((plot.key, part), ""))
            field.setPlaceholderText(to_plain(usual[part]))
            field.setEnabled(plot.axes or part == "title")
        for letter, field in self.limits.items():
            choice = self._view.of_axis(self._figure, plot, letter)
            standing = "{:g}:{:g}".format(*choice.limits) if choice and choice.limits else ""
            field.setText(self._limits.get((plot.key, letter), standing))
            field.setEnabled(can_zoom(plot))

    def _take_typing(self, text: str) -> None:
        key = self.list.currentItem().data(_KEY)
        for part, field in self.labels.items():
            if field is self.sender():
                self._labels[key, part] = text
        for letter, field in self.limits.items():
            if field is self.sender():
                self._limits[key, letter] = text
        self.changed.emit()
