"""Asking about whatever quitting would lose: an export, the class's answers, or the lecture."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from hvgui.gui.common.questions import Answer, Then, ask
from hvgui.gui.lecture.file_actions import FileActions
from hvgui.gui.services import Services
from hvgui.state import LectureEditor, PaneState, pane_edits


class QuitGuard(QObject):
    """An answer tries to close the window again, which leads to the next question."""

    cleared = Signal()  # the last question is answered, and the window may close

    def __init__(
        self, services: Services, lecture: LectureEditor, files: FileActions, window: QWidget
    ) -> None:
        super().__init__(window)
        self._store = services.store
        self._exporter = services.exporter
        self._lecture = lecture
        self._files = files
        self._window = window

    def ask(self) -> bool:
        """Ask about the first thing that would be lost, and return whether there is one."""
        if self._exporter.running:
            self._ask_about_export()
        elif panes := pane_edits.panes_with_unkept_answers(self._store.document):
            self._ask_about_answers(panes[0])
        elif self._store.modified or self._files.saving:
            self._files.once_safe(self.cleared.emit)
        else:
            return False
        return True

    def _ask_about_export(self) -> None:
        def abandon() -> None:
            self._exporter.cancel()
            self._window.close()

        answers: dict[Answer, Then] = {
            "Finish, Then Quit": partial(self._exporter.once_finished, self._window.close),
            "Quit Without It": abandon,
        }
        ask(self._window, f"{self._exporter.running[0].name} is still being exported.", answers)

    def _ask_about_answers(self, pane: PaneState) -> None:
        def keep() -> None:
            self._store.apply(partial(pane_edits.activate, pane_id=pane.id))
            self._lecture.add()
            self._window.close()

        def discard() -> None:
            self._store.apply(partial(pane_edits.discard_answers, pane_id=pane.id))
            self._window.close()

        question = f"The class's answers in {pane.scene.panel.title} are not in the lecture."
        ask(self._window, question, {"Add Them as a Slide": keep, "Discard Them": discard})
