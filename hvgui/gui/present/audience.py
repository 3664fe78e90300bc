"""The audience's display: the stage and nothing else, painted afresh at the display's own size."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from hvgui.figure.page import Page
from hvgui.gui.present.stage.ink import InkLayer
from hvgui.gui.present.stage.look_ahead import keep_painted, magnified
from hvgui.gui.present.stage.widget import Stage
from hvgui.gui.view.page_view import PageView, PaintedPage
from hvgui.lecture.rendering import SlideRendering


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
        self._painted: list[PaintedPage] = []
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

    def paint_ahead(self, renderings: Sequence[SlideRendering]) -> None:
        """Have the figures of these slides painted, and no others."""
        if view := self._mirrors.get(self._stage.words):
            wanted = renderings if self.isVisible() else ()
            keep_painted(self._painted, wanted, view, self._magnification)

    @property
    def _magnification(self) -> float:
        return self.width() / max(self._stage.width(), 1)

    def _drop_mirror(self, source: PageView) -> None:
        if mirror := self._mirrors.pop(source, None):
            mirror.hide()
            mirror.deleteLater()

    def _arrange(self) -> None:
        if not self.isVisible():
            return
        stage = self._stage
        layout = stage.slide_layout
        if layout is None:
            return
        places: dict[PageView, QRect] = {stage.words: self.rect()}
        for figure, box in zip(stage.figures, layout.boxes, strict=False):
            places[figure] = magnified(box, self._magnification)
        for source, place in places.items():
            if source not in self._mirrors:
                self._mirrors[source] = Mirror(source, self)
                self._mirrors[source].painted_ahead = self._painted
                self._mirrors[source].stackUnder(self._ink)
            self._mirrors[source].setGeometry(place)
            self._mirrors[source].set_magnification(self._magnification)
            self._mirrors[source].set_paper(layout.canvas.theme.paper)
        for source, mirror in self._mirrors.items():
            mirror.setVisible(source in places)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for cover in (self._ink, self._still, self.shade):
            cover.setGeometry(self.rect())
        self._arrange()
