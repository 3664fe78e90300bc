"""The current slide's build steps. Choosing one shows the slide as it stands after that step."""

from functools import partial
from html import escape

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.widgets import IconButton, plain_label
from hvgui.lecture import Slide
from hvgui.state import LectureEditor

_MOST_ROWS = 6


class StepList(QWidget):
    """It is hidden while the slide has no steps."""

    def __init__(self, lecture: LectureEditor, appearance: Appearance) -> None:
        super().__init__()
        self._lecture = lecture
        self._listed: Slide | None = None
        self.list = QListWidget()
        self.list.setAccessibleName("Steps")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._go_to)
        heading = QHBoxLayout()
        heading.setSpacing(0)
        heading.addWidget(plain_label("Steps"), 1)
        self.buttons: dict[str, IconButton] = {}
        for icon, name, job in (
            ("up", "Take this step earlier", partial(lecture.move_step, -1)),
            ("open", "Take this step later", partial(lecture.move_step, 1)),
            ("delete", "Delete this step", lecture.delete_step),
        ):
            self.buttons[name] = IconButton(icon, name, appearance, ems=1.2)
            self.buttons[name].clicked.connect(job)
            heading.addWidget(self.buttons[name])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(heading)
        column.addWidget(self.list)

    def refresh(self) -> None:
        slide = self._lecture.slide
        self.setVisible(isinstance(slide, Slide) and bool(slide.steps))
        if not isinstance(slide, Slide) or not slide.steps:
            return
        with QSignalBlocker(self.list):
            if slide is not self._listed:
                self._listed = slide
                self._fill(slide)
            self.list.setCurrentRow(self._lecture.step)
        for button in self.buttons.values():
            button.setEnabled(self._lecture.step > 0)

    def _fill(self, slide: Slide) -> None:
        self.list.clear()
        self.list.addItem("At the start")
        for number in range(1, len(slide.steps) + 1):
            sentence = slide.describe_step(number)
            self.list.addItem(f"{number}  {sentence}")
            self.list.item(number).setToolTip(f"<p>{escape(sentence)}</p>")
        rows = min(self.list.count(), _MOST_ROWS)
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0) + 2 * self.list.frameWidth())

    def _go_to(self, step: int) -> None:
        if self._lecture.index is not None and step >= 0:
            self._lecture.go_to(self._lecture.index, step)
