"""One live figure on a slide, on whose axes the class's guess can be sketched."""

from dataclasses import replace

from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QMouseEvent

from hvgui.figure.frame import Canvas
from hvgui.figure.guesses import DrawnGuess, with_guesses
from hvgui.figure.page import Page
from hvgui.gui.pane.live_figure import LiveFigure
from hvgui.gui.services import Services
from hvgui.state import PaneEditor


class SlideFigure(LiveFigure):
    """The slide's layout gives it its canvas."""

    pressed = Signal()

    def __init__(self, pane_id: str, services: Services, canvas: Canvas) -> None:
        self.slide_canvas = canvas
        self.editor = PaneEditor(services.store, pane_id)
        super().__init__(self.editor, services.compute, services.appearance)
        self.editor.complain = self.message.problem
        self.guesses: list[DrawnGuess] = []
        self.setMinimumSize(0, 0)
        self.explorer.shows_badge = False  # a slide may well be meant to be zoomed

    def own_canvas(self) -> Canvas:
        return self.slide_canvas

    def show_page(self, page: Page) -> bool:
        return super().show_page(with_guesses(page, self.guesses))

    def show_guesses(self, guesses: list[DrawnGuess]) -> None:
        """Show these guesses. New ones are added to that same list."""
        self.guesses = guesses
        if self.updater.latest:
            self.show_page(self.updater.latest.page)

    def begin_guess(self, place: QPointF) -> bool:
        """Begin a stroke if the place is on the axes of a hidden curve. Return whether it is."""
        hiding = {key.partition("/")[0] for key in self.editor.scene.hidden if "/" in key}
        for plot, frame in self.page.frames.items() if self.page else ():
            reach = frame.box.grown(self.slide_canvas.em)
            if plot in hiding and reach.contains(place.x(), place.y()):
                self.guesses.append(DrawnGuess(plot, ()))
                self.extend_guess(place)
                return True
        return False

    def extend_guess(self, place: QPointF) -> None:
        if self.guesses and self.page and (frame := self.page.frames.get(self.guesses[-1].plot)):
            point = frame.to_data(place.x(), place.y())
            last = self.guesses[-1]
            self.guesses[-1] = replace(last, points=(*last.points, point))
            self.show_guesses(self.guesses)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit()
        super().mousePressEvent(event)
