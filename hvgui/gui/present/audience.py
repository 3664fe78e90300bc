"""The audience's display: the stage and nothing else, painted afresh at the display's own size."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from hvgui.figure.page import Page
from hvgui.gui.present.ink import InkLayer
from hvgui.gui.present.stage import Stage
from hvgui.gui.view.page_view import PageView


class Shade(QLabel):
    """What blanks a screen."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("shade")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.hide()


class Mirror(PageView):
    """Shows another view's page, probes and lit terms, but none of its messages or buttons."""

    def __init__(self, source: PageView, parent: QWidget) -> None:
        super().__init__(parent)
        self._source = source
        self._follow(source.page)
        source.page_shown.connect(self._follow)
        source.overlay_changed.connect(self.update_part)

    def _follow(self, page: Page | None) -> None:
        if page:
            self.show_page(page)
        else:
            self.clear_page()

    def paint_over(self, painter: QPainter) -> None:
        self._source.paint_over(painter)


class AudienceWindow(QWidget):
    def __init__(self, stage: Stage) -> None:
        super().__init__()
        self._stage = stage
        self._mirrors: dict[PageView, Mirror] = {}
        self._ink = InkLayer(stage.ink, self)
        self._still = QLabel(self, scaledContents=True)
        self._still.setAutoFillBackground(True)
        self._still.hide()
        self.shade = Shade(self)
        self.setWindowTitle("hvgui: the slide")
        self.setCursor(Qt.CursorShape.BlankCursor)
        stage.arranged.connect(self._arrange)
        stage.figure_dropped.connect(self._drop_mirror)

    @property
    def is_frozen(self) -> bool:
        return not self._still.isHidden()

    def set_frozen(self, is_frozen: bool) -> None:
        """Keep the present picture on show, whatever the stage does, or follow it again."""
        if is_frozen and not self.is_frozen:
            was_blank = not self.shade.isHidden()
            self.shade.hide()
            self._still.setPixmap(self.grab())
            self.shade.setVisible(was_blank)
        self._still.setVisible(is_frozen)

    def _drop_mirror(self, source: PageView) -> None:
        if mirror := self._mirrors.pop(source, None):
            mirror.hide()
            mirror.deleteLater()

    def _arrange(self) -> None:
        if not self.isVisible():
            return
        magnification = self.width() / max(self._stage.width(), 1)
        sources: list[PageView] = [self._stage.words, *self._stage.figures]
        for source in sources:
            if source not in self._mirrors:
                self._mirrors[source] = Mirror(source, self)
                self._mirrors[source].stackUnder(self._ink)
            mirror = self._mirrors[source]
            place = source.geometry()
            corner = place.topLeft() * magnification
            end = (place.bottomRight() + QPoint(1, 1)) * magnification
            mirror.setGeometry(QRect(corner, end - QPoint(1, 1)))
            mirror.set_magnification(magnification)
        self._mirrors[self._stage.words].setGeometry(self.rect())
        for source, mirror in self._mirrors.items():
            if self._stage.slide_layout:
                mirror.set_paper(self._stage.slide_layout.canvas.theme.paper)
            mirror.setVisible(source in sources)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for cover in (self._ink, self._still, self.shade):
            cover.setGeometry(self.rect())
        self._arrange()
