"""The slide as it is presented: its words, its live figures, and the ink over them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from hvgui.figure.frame import Canvas
from hvgui.figure.guesses import DrawnGuess
from hvgui.gui.present.stage.ink import Ink, InkLayer, Tool
from hvgui.gui.present.stage.look_ahead import keep_painted
from hvgui.gui.present.stage.slide_figure import SlideFigure
from hvgui.gui.services import Services
from hvgui.gui.view.items import rectangle
from hvgui.gui.view.page_view import PageView, PaintedPage
from hvgui.lecture import SlideState
from hvgui.lecture.rendering import SlideRendering, compared_with
from hvgui.lecture.words.layout import SlideLayout, lay_out_slide
from hvgui.state import Change, pane_edits
from hvgui.state.presenting import panes_on_show


class Stage(QWidget):
    """It keeps a figure for each pane that it has shown, and each slide's ink, until cleared."""

    arranged = Signal()  # its figures, or their places, have changed
    figure_dropped = Signal(object)

    def __init__(self, services: Services, parent: QWidget) -> None:
        super().__init__(parent)
        self._services = services
        self._store = services.store
        self._by_pane: dict[str, SlideFigure] = {}
        self._strokes = defaultdict[Hashable, list[list[QPointF]]](list)
        self._guesses = defaultdict[Hashable, list[DrawnGuess]](list)
        self._painted: list[PaintedPage] = []
        self._guessing: SlideFigure | None = None
        self._slide_key: Hashable = None
        self.figures: list[SlideFigure] = []  # on show, from left to right
        self.slide_layout: SlideLayout | None = None
        self.words = PageView(self)
        self.words.setAccessibleName("Slide")
        self.ink = Ink(self)
        self._sheet = InkLayer(self.ink, self)
        self._sheet.setCursor(Qt.CursorShape.CrossCursor)
        for widget in (self.words, self._sheet):
            widget.setMouseTracking(True)
            widget.installEventFilter(self)
        self.ink.tool_changed.connect(self._hand_over_mouse)

    @property
    def active_figure(self) -> SlideFigure | None:
        active = self._store.document.active
        return next((each for each in self.figures if each.editor.pane_id == active), None)

    @property
    def is_settled(self) -> bool:
        return all(figure.updater.is_settled and figure.page for figure in self.figures)

    def show_state(
        self, state: SlideState, canvas: Canvas, ready: SlideRendering | None, change: Change
    ) -> None:
        """Show what the document has on show. `ready` is its picture, if that was made ahead."""
        self.drop_outdated_figures()
        document = self._store.document
        pane_ids = panes_on_show(document)
        key = document.index if document.shows_slide else None, pane_ids
        is_new_slide = key != self._slide_key
        self._slide_key = key
        layout = ready.layout if ready else lay_out_slide(state.text, len(pane_ids), canvas)
        self.words.setGeometry(self.rect())
        self._sheet.setGeometry(self.rect())
        self.words.show_page(layout.page(state.hidden_lines))
        self.words.setAccessibleDescription(state.text.label)
        figures = list(map(self._figure, pane_ids, layout.canvases))
        for old in self.figures:
            if old not in figures:
                old.set_on_show(False)
                old.hide()
        self.figures = figures
        for side, figure in enumerate(figures):
            figure.updater.is_visible = False  # so that it asks for no picture until all is set
            figure.slide_canvas = layout.canvases[side]
            figure.setGeometry(rectangle(layout.boxes[side]).toRect())
            if is_new_slide:
                figure.guesses = self._guesses[key, side]
                figure.updater.forget()
        self.slide_layout = layout
        self.arranged.emit()
        self._bring_up_to_date(ready, is_new_slide, change)
        self.ink.show_strokes(self._strokes[key])
        self._sheet.raise_()

    def _bring_up_to_date(
        self, ready: SlideRendering | None, is_new_slide: bool, change: Change
    ) -> None:
        for side, figure in enumerate(self.figures):
            figure.fit_canvas()
            is_outdated = not figure.evaluation or figure.evaluation.scene != figure.editor.scene
            will_glide = change.stepped and figure.updater.glide_to_scene() is not None
            if ready and is_outdated and not will_glide:
                figure.updater.adopt(ready.figures[side])
            elif is_new_slide:
                figure.clear_page()  # the last slide's figure must not stand under these words
        self._share_axes()
        for figure in self.figures:
            if figure.editor.pane_id in change.jumped:
                figure.set_marker(None)
            figure.updater.is_visible = True
            figure.refresh(change.stepped)
            figure.show()

    def paint_ahead(self, renderings: Sequence[SlideRendering]) -> None:
        """Have the figures of these slides painted, and no others."""
        keep_painted(self._painted, renderings, self.words, magnification=1)

    def erase(self) -> None:
        self.ink.erase()
        for figure in self.figures:
            figure.guesses.clear()
            figure.show_guesses(figure.guesses)

    def drop_outdated_figures(self, everything: bool = False) -> None:
        """Delete the figures whose panes have closed, or whose panels have new code."""
        for pane_id, figure in list(self._by_pane.items()):
            if everything or not figure.editor.is_current:
                del self._by_pane[pane_id]
                self.figures = [each for each in self.figures if each is not figure]
                self._slide_key = None
                figure.stop()
                self.figure_dropped.emit(figure)
                figure.hide()
                figure.deleteLater()

    def clear(self) -> None:
        self.drop_outdated_figures(everything=True)
        self.ink.toggle(None)
        self._strokes.clear()
        self._guesses.clear()

    def _figure(self, pane_id: str, canvas: Canvas) -> SlideFigure:
        if pane_id not in self._by_pane:
            figure = SlideFigure(pane_id, self._services, canvas)
            figure.setParent(self)
            figure.painted_ahead = self._painted
            figure.installEventFilter(self)
            figure.pressed.connect(partial(self._activate, pane_id))
            figure.updater.rendered.connect(self._share_axes)
            self._by_pane[pane_id] = figure
        return self._by_pane[pane_id]

    def _activate(self, pane_id: str) -> None:
        self._store.apply(partial(pane_edits.activate, pane_id=pane_id))

    def _share_axes(self) -> None:
        """Put two figures of one panel on one scale. Axes hold still while either is moving."""
        if any(each.editor.is_changing or each.updater.is_gliding for each in self.figures):
            return
        evaluations = [figure.evaluation for figure in self.figures]
        for side, figure in enumerate(self.figures):
            figure.share_axes_with(compared_with(evaluations, side))

    def _hand_over_mouse(self) -> None:
        """Give the mouse to the pen. With any other tool, handles can still be dragged."""
        is_pen = self.ink.tool is Tool.PEN
        self._sheet.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not is_pen)
        for figure in self.figures:
            figure.let_go()

    def _draw(self, event: QMouseEvent) -> None:
        place = event.position()
        share = place / self.width()
        if event.type() == QEvent.Type.MouseMove and self._guessing in self.figures:
            assert self._guessing is not None
            self._guessing.extend_guess(place - self._guessing.pos())
        elif event.type() == QEvent.Type.MouseMove:
            self.ink.extend_stroke(share)
        else:
            taking = (each for each in self.figures if each.begin_guess(place - each.pos()))
            self._guessing = next(taking, None)
            if self._guessing is None:
                self.ink.begin_stroke(share)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.ink.point_at(None)
        elif isinstance(event, QMouseEvent) and isinstance(watched, QWidget):
            self.ink.point_at(watched.mapTo(self, event.position()) / self.width())
            if watched is self._sheet and event.buttons() & Qt.MouseButton.LeftButton:
                self._draw(event)
                return True
            # A figure would answer a passing pointer with a probe, which hides what it points at.
            is_passing = event.type() == QEvent.Type.MouseMove and not event.buttons()
            return is_passing and self.ink.tool is not None
        return False
