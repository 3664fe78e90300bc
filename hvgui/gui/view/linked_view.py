"""A figure in which a term of the equation and its marks light each other when pointed at."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from hvgui.figure.page import Page
from hvgui.figure.shapes import Box
from hvgui.figure.style.theme import Role
from hvgui.figure.terms import marks_with_role, role_of_mark_at, terms_on
from hvgui.gui.view.figure_view import FigureView
from hvgui.gui.view.items import rectangle

_VEIL_ALPHA = 200  # of the paper that is laid over the other marks
_WASH_ALPHA = 36


class LinkedView(FigureView):
    """A lit term is framed. If the term itself was chosen, all marks but its own fade too."""

    def __init__(self) -> None:
        super().__init__()
        self.terms: list[tuple[Role, Box]] = []
        self.lit_role: Role | None = None
        self.fades_other_marks = False

    def show_page(self, page: Page) -> bool:
        changed = super().show_page(page)
        self._repaint_lit()
        self.terms = terms_on(page)
        if not any(role is self.lit_role for role, _ in self.terms):
            self.lit_role = None
            self.fades_other_marks = False
        self._repaint_lit()
        return changed

    def _repaint_lit(self) -> None:
        if self.fades_other_marks:
            self.update_overlay(self.rect())
        for role, box in self.terms:
            if role is self.lit_role:
                self.update_overlay(rectangle(box.grown(2)).toAlignedRect())

    def _light(self, role: Role | None, fades_other_marks: bool = False) -> None:
        if (role, fades_other_marks) != (self.lit_role, self.fades_other_marks):
            self._repaint_lit()
            self.lit_role = role
            self.fades_other_marks = fades_other_marks
            self._repaint_lit()

    def light_next_term(self) -> None:
        """Light each term in turn, and after the last none."""
        roles = list(dict.fromkeys(role for role, _ in self.terms))
        if self.fades_other_marks and self.lit_role in roles:
            roles = roles[roles.index(self.lit_role) + 1 :]
        self._light(roles[0] if roles else None, fades_other_marks=bool(roles))

    def hover(self, place: QPointF) -> None:
        super().hover(place)
        pointed = [role for role, box in self.terms if box.contains(place.x(), place.y())]
        if pointed:
            self._light(pointed[-1], fades_other_marks=True)  # the innermost
        elif self.page and self.terms:
            roles = {role for role, _ in self.terms}
            self._light(role_of_mark_at(self.page, place.x(), place.y(), roles))

    def leaveEvent(self, event: QEvent) -> None:
        self._light(None)
        super().leaveEvent(event)

    def paint_over(self, painter: QPainter) -> None:
        if self.page and self.lit_role:
            self._paint_lit(painter, self.page, self.lit_role)
        super().paint_over(painter)

    def _paint_lit(self, painter: QPainter, page: Page, lit_role: Role) -> None:
        theme = page.canvas.theme
        if self.fades_other_marks:
            for frame in page.frames.values():
                painter.fillRect(rectangle(frame.box), QColor(*theme.paper, _VEIL_ALPHA))
            self.paint_layers(painter, marks_with_role(page, lit_role))
        colour = theme.stroke(lit_role)
        radius = 0.3 * page.canvas.em
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(*colour), 1.5, Qt.PenStyle.SolidLine))
        painter.setBrush(QColor(*colour, _WASH_ALPHA))
        for role, box in self.terms:
            if role is lit_role:
                painter.drawRoundedRect(rectangle(box), radius, radius)
