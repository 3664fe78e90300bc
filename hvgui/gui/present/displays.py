"""Putting the presenter's window, and the audience's, on their displays."""

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

_PROJECTOR = QSize(16, 9)


def _fill(window: QWidget, screen: QScreen) -> None:
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.setScreen(screen)
    window.setGeometry(screen.geometry())
    window.showFullScreen()


class Displays(QObject):
    """With both screens there are two windows. With only the lecturer's, it is a rehearsal."""

    def __init__(self, presenter: QWidget, audience: QWidget) -> None:
        super().__init__(presenter)
        self._presenter = presenter
        self._audience = audience
        self.of_audience: QScreen | None = None
        self.of_lecturer: QScreen | None = None

    @property
    def are_two(self) -> bool:
        return None not in (self.of_audience, self.of_lecturer)

    @property
    def slide_shape(self) -> QSize:
        return self.of_audience.size() if self.of_audience else _PROJECTOR

    def use(self, audience: QScreen | None, lecturer: QScreen | None) -> None:
        self.of_audience = audience
        self.of_lecturer = lecturer
        if audience and lecturer:
            _fill(self._audience, audience)
        else:
            self._audience.hide()
        if screen := lecturer or audience:
            _fill(self._presenter, screen)
            self._presenter.activateWindow()

    def swap(self) -> None:
        if self.are_two:
            self.use(audience=self.of_lecturer, lecturer=self.of_audience)

    def lose(self, gone: QScreen) -> None:
        """Go on without a display. The one that is left shows the slide, and never the notes."""
        left = [screen for screen in QGuiApplication.screens() if screen is not gone]
        if left and gone in (self.of_audience, self.of_lecturer):
            kept = [each for each in (self.of_audience, self.of_lecturer) if each in left]
            self.use(audience=(kept or left)[0], lecturer=None)

    def gain(self, new: QScreen) -> None:
        """Give a display that is plugged in to the audience, unless they have one of their own."""
        if not self.are_two:
            self.use(audience=new, lecturer=self.of_lecturer or self.of_audience)
