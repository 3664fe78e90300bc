"""Turning a figure's zooms, pans and menu into edits of its scene's view."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton

from hvgui.base.errors import InputError
from hvgui.figure import Figure, Plot
from hvgui.figure.description.view import (
    LETTERS,
    AxisView,
    Letter,
    View,
    can_change_scale,
    can_zoom,
)
from hvgui.figure.frame import Frame
from hvgui.figure.shapes import Box
from hvgui.figure.text.markup import to_plain
from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.widgets import IconButton
from hvgui.gui.pane.figure_updater import FigureUpdater
from hvgui.gui.pane.labels_dialog import LabelsDialog
from hvgui.gui.pane.limits_dialog import LimitsDialog
from hvgui.gui.view.explorable_view import ExplorableView
from hvgui.scene.exploring import fitted_heights, with_limits, with_scale
from hvgui.state import PaneEditor

_BADGE_MARGIN = 6


def _plot_name(plot: Plot) -> str:
    return to_plain(plot.title or plot.y.label) or plot.key


class Explorer(QObject):
    """It also keeps two buttons on the figure: one enlarges a plot, and one goes home."""

    copy_requested = Signal(str)  # of a plot
    export_requested = Signal(str)

    def __init__(
        self,
        view: ExplorableView,
        editor: PaneEditor,
        updater: FigureUpdater,
        appearance: Appearance,
    ) -> None:
        super().__init__(view)
        self._view = view
        self._editor = editor
        self._updater = updater
        self.can_export = False
        self.shows_badge = True
        self.badge = QPushButton("Default view", view)
        self.badge.setObjectName("badge")
        self.badge.setToolTip("You have changed the view. Click, or press Home, to go back.")
        self.badge.clicked.connect(self.go_home)
        self.corner = IconButton(
            "enlarge", "Enlarge this plot, or go back (Z)", appearance, ems=1.2
        )
        self.corner.setParent(view)
        self.corner.clicked.connect(lambda: self.toggle_enlarged(view.current_plot))
        for button in (self.badge, self.corner):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            button.setCursor(Qt.CursorShape.ArrowCursor)
            button.hide()
        view.box_chosen.connect(self._show_box)
        view.enlarge_toggled.connect(self.toggle_enlarged)
        view.limits_requested.connect(self.ask_for_limits)
        view.menu_requested.connect(self._pop_up)
        view.home_requested.connect(self.go_home)
        view.next_plot_requested.connect(self._go_to_next_plot)
        view.plot_pointed.connect(self._place_corner)
        view.left.connect(self.corner.hide)
        updater.rendered.connect(self._place_buttons)

    @property
    def _figure(self) -> Figure:
        """The panel's own figure, before any view."""
        assert self._updater.latest is not None
        return self._updater.latest.evaluation.default_figure

    def go_home(self) -> None:
        self._view.let_go()
        self._view.set_marker(None)
        self._editor.set_view(View(labels=self._editor.scene.view.labels))

    def toggle_enlarged(self, key: str) -> None:
        is_enlarged = self._editor.scene.view.enlarged == key
        self._enlarge("" if is_enlarged else key)

    def ask_for_limits(self, key: str, letter: Letter = "x") -> None:
        def take(choices: list[AxisView]) -> None:
            view = self._editor.scene.view
            for choice in choices:
                view = view.with_axis(self._figure, choice)
            self._editor.set_view(view)

        page = self._view.page
        if page and key in page.frames:
            LimitsDialog(page.figure.plot(key), page.frames[key], take, self._view).start(letter)

    def ask_for_labels(self, key: str) -> None:
        plot = self._figure.plot(key)
        LabelsDialog(plot, self._editor.scene.view, self._editor.set_view, self._view).open()

    def _enlarge(self, key: str) -> None:
        self._view.let_go()
        self._editor.set_view(replace(self._editor.scene.view, enlarged=key))

    def _go_to_next_plot(self) -> None:
        """Make the next plot the current one. If only one is on show, show the next instead."""
        keys = [plot.key for plot in self._figure.plots]
        following = keys[(keys.index(self._view.current_plot) + 1) % len(keys)]
        if self._view.page and following not in self._view.page.frames:
            self._enlarge(following)
        self._view.point_at(following)
        self._view.hinted.emit(f"Keys now act on: {_plot_name(self._figure.plot(following))}")

    def _change(self, change: Callable[[View, Figure], View]) -> None:
        try:
            self._editor.set_view(change(self._editor.scene.view, self._figure))
        except InputError as error:
            self._editor.complain(error.on_screen)

    def _show_box(self, key: str, frame: Frame, box: Box, letters: str) -> None:
        view = self._editor.scene.view
        with suppress(InputError):  # a zoom stops quietly at the furthest that it can go
            for letter, (low, high) in zip(LETTERS, frame.limits_of(box), strict=True):
                if letter in letters:
                    view = with_limits(view, self._figure, key, letter, (low, high))
                    axis = replace(getattr(frame, letter), low=low, high=high)
                    frame = replace(frame, x=axis) if letter == "x" else replace(frame, y=axis)
            self._view.expect_frame(key, frame)
            self._editor.set_view(view)

    def _fit(self, key: str) -> None:
        def fitted(view: View, figure: Figure) -> View:
            assert self._updater.latest is not None
            limits = fitted_heights(self._updater.latest.page.figure, key)
            return with_limits(view, figure, key, "y", limits)

        self._change(fitted)

    def _pop_up(self, key: str, place: QPoint) -> None:
        menu = self.menu_for(key)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self._view.mapToGlobal(place))

    def menu_for(self, key: str) -> QMenu:
        page = self._view.page
        assert page is not None
        plot = page.figure.plot(key)
        menu = QMenu(self._view)
        menu.addAction("&Limits…", partial(self.ask_for_limits, key)).setEnabled(can_zoom(plot))
        menu.addAction("La&bels…", partial(self.ask_for_labels, key))
        for letter in LETTERS:
            is_log = getattr(plot, letter).log
            other_scale = partial(with_scale, key=key, letter=letter, log=not is_log)
            action = menu.addAction(f"Logarithmic &{letter}", partial(self._change, other_scale))
            action.setCheckable(True)
            action.setChecked(is_log)
            action.setEnabled(can_change_scale(plot, letter))
        fit = menu.addAction("&Fit the Height to the Curves", partial(self._fit, key))
        fit.setEnabled(plot.axes and not plot.equal)
        menu.addSeparator()
        if len(page.frames) > 1:
            menu.addAction("&Enlarge This Plot\tZ", partial(self._enlarge, key))
        for other in self._figure.plots:
            if other.key not in page.frames:
                name = _plot_name(other).replace("&", "&&")
                menu.addAction(f"Show: {name}", partial(self._enlarge, other.key))
        menu.addAction("&Default View\tHome", self.go_home)
        if self.can_export:
            menu.addSeparator()
            menu.addAction("&Copy This Plot", partial(self.copy_requested.emit, key))
            menu.addAction("Ex&port This Plot…", partial(self.export_requested.emit, key))
        return menu

    def _place_buttons(self) -> None:
        view = self._editor.scene.view if self._editor.is_current else View()
        is_changed = bool(view.axes or view.enlarged)
        self.badge.setVisible(is_changed and self.shows_badge)
        if not self.badge.isHidden():
            self.badge.adjustSize()
            corner = self._view.rect().bottomRight() - QPoint(_BADGE_MARGIN, _BADGE_MARGIN)
            self.badge.move(corner - self.badge.rect().bottomRight())
        if not self.corner.isHidden():
            self._place_corner()

    def _place_corner(self) -> None:
        page = self._view.page
        if page is None or self._updater.latest is None or len(self._figure.plots) < 2:
            self.corner.hide()
            return
        cell = page.frames[self._view.current_plot].cell
        self.corner.resize(self.corner.sizeHint())
        self.corner.move(round(cell.right) - self.corner.width(), round(cell.top))
        self.corner.show()
