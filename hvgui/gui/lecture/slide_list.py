"""The lecture's slides as a list of pictures, which are drawn only as they come into view."""

from dataclasses import replace

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QDropEvent, QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QWidget

from hvgui.base.numerals import counted
from hvgui.gui.lecture.slide_rows import PICTURE, SlideRow, SlideRowPainter
from hvgui.gui.services import Services
from hvgui.gui.view.thumbnails import Thumbnails
from hvgui.lecture import Slide, SlideState
from hvgui.lecture.slides import readable_slides
from hvgui.state import LectureEditor
from hvgui.state.lecture_edits import section_of
from hvgui.state.presenting import differs_from_slide
from hvgui.state.slide_edits import can_record_step

_FINENESS = 3  # pixels drawn for each one shown


def _pictured(slide: Slide) -> SlideState:
    """Return what a slide's picture shows: its figures or, if it has none, its words."""
    return SlideState(slide.scenes) if slide.scenes else SlideState((), slide.text)


class ChangedButtons(QWidget):
    """What can be done with a slide that differs from its panes."""

    def __init__(self, lecture: LectureEditor, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("changed")
        self.buttons: dict[str, QPushButton] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 0, 5, 4)
        row.setSpacing(3)
        for name, tip, job in (
            ("Update", "Put what is on view into the slide (Ctrl+U)", lecture.update),
            ("Add as step", "Let the clicker make this change (Ctrl+J)", lecture.record_step),
            ("Reload", "Go back to the slide as saved (Ctrl+Shift+R)", lecture.back_to_saved),
        ):
            button = self.buttons[name] = QPushButton(name)
            button.setToolTip(tip)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(job)
            row.addWidget(button)
        self.hide()


class SlideList(QListWidget):
    def __init__(self, services: Services, lecture: LectureEditor) -> None:
        super().__init__()
        self._store = services.store
        self._lecture = lecture
        self._painter = SlideRowPainter(services.appearance, self)
        self.thumbnails = Thumbnails(
            services.compute, services.appearance, PICTURE * _FINENESS, parent=self
        )
        self.changed = ChangedButtons(lecture, self.viewport())
        self.setItemDelegate(self._painter)
        self.setAccessibleName("Slides")
        self.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self._later = QTimer(self, singleShot=True, interval=30)
        self._later.timeout.connect(self._draw_next)
        self.currentRowChanged.connect(self._go_to)
        self.itemClicked.connect(self._return_to_slide)
        self.verticalScrollBar().valueChanged.connect(lambda: self._later.start())
        self.thumbnails.changed.connect(self.refresh)

    @property
    def rows(self) -> list[SlideRow]:
        return self._painter.rows

    @property
    def chosen(self) -> list[int]:
        """The indices of the selected slides."""
        return sorted(index.row() for index in self.selectedIndexes())

    def refresh(self) -> None:
        slides = self._lecture.slides
        index = self._lecture.index
        self.thumbnails.keep_only(set(map(_pictured, readable_slides(slides))))
        self._painter.rows = list(map(self._row, range(len(slides))))
        with QSignalBlocker(self):
            is_new_list = self.count() != len(slides)
            while self.count() > len(slides):
                self.takeItem(self.count() - 1)
            self.addItems([""] * (len(slides) - self.count()))
            for number, row in enumerate(self.rows):
                self.item(number).setText(f"{number + 1}  {row.title}")
            self.doItemsLayout()
            if is_new_list or self.currentRow() != index:
                only = QItemSelectionModel.SelectionFlag.ClearAndSelect
                self.setCurrentRow(-1 if index is None else index, only)
        self.mark_change()
        self._later.start()

    def mark_change(self) -> None:
        """Mark the current slide if it differs from the panes, and put the buttons beside it."""
        document = self._store.document
        is_changed = differs_from_slide(document)
        index = document.index
        self.changed.setVisible(is_changed)
        if index is None or index >= len(self.rows):
            return
        if is_changed != self.rows[index].is_changed:
            row = self._row(index)
            if is_changed:
                row = replace(row, is_changed=True, remark=f"{index + 1} · changed")
            self.rows[index] = row
            self.doItemsLayout()
            self.scrollToItem(self.item(index))
        if is_changed:
            self.changed.buttons["Add as step"].setVisible(can_record_step(document))
            self._place_buttons()

    def _row(self, index: int) -> SlideRow:
        slides = self._lecture.slides
        slide = slides[index]
        if not isinstance(slide, Slide):
            return SlideRow(f"⚠ {slide.title or 'Unreadable slide'}", remark=str(index + 1))
        earlier = (each for each in reversed(slides[:index]) if isinstance(each, Slide))
        begins_section = slide.section != next((each.section for each in earlier), "")
        steps = f" · {counted(len(slide.steps), 'step')}" if slide.steps else ""
        return SlideRow(
            slide.title or "Untitled",
            self.thumbnails.icons.get(_pictured(slide)),
            heading=(slide.section or "No section") if begins_section else "",
            remark=f"{index + 1}{steps}",
        )

    def _place_buttons(self) -> None:
        if self.currentItem():
            rect = self.visualItemRect(self.currentItem())
            rect.setTop(rect.bottom() - self._painter.buttons_height + 1)
            self.changed.setGeometry(rect)

    def _go_to(self, row: int) -> None:
        # A list with no current row takes the first on gaining focus, which is no choice.
        if self._lecture.index not in (None, row):
            self._lecture.go_to(row)

    def _return_to_slide(self, _item: QListWidgetItem) -> None:
        if not self._store.document.shows_slide:
            self._lecture.return_to_slide()

    def _draw_next(self) -> None:
        if self.isVisible():
            self.thumbnails.draw_next(
                _pictured(slide)
                for row, slide in enumerate(self._lecture.slides[: self.count()])
                if isinstance(slide, Slide)
                and self.visualItemRect(self.item(row)).intersects(self.viewport().rect())
            )

    def dropEvent(self, event: QDropEvent) -> None:
        """Move the chosen slides. They join the section of the slide that they are dropped on."""
        event.setDropAction(Qt.DropAction.IgnoreAction)  # an edit moves them, not Qt
        event.accept()
        row = self.indexAt(event.position().toPoint()).row()
        if row < 0:
            self._lecture.move(self.count(), self.chosen)
            return
        rect = self.visualItemRect(self.item(row))
        rect.setTop(rect.top() + self._painter.heading_height(self.rows[row]))
        gap = row + 1 if event.position().y() > rect.center().y() else row
        self._lecture.move(gap, self.chosen, section_of(self._lecture.slides[row]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):  # a Mac has only the second
            self._lecture.delete(self.chosen)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_buttons()

    def showEvent(self, event: QShowEvent) -> None:
        self._later.start()
