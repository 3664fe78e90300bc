"""Presenting: the slide, full screen, alone or on the presenter's screen, driven by a clicker."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QMargins, QObject, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QResizeEvent, QScreen
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from hvgui.base.errors import InputError
from hvgui.figure.frame import Canvas
from hvgui.gui.pane.live_figure import live_canvas
from hvgui.gui.present.audience import AudienceWindow, Shade
from hvgui.gui.present.console.guide import jump_menu, next_in_words, place_in_words
from hvgui.gui.present.console.widget import Console
from hvgui.gui.present.controls import ConsoleControls, ControlStrip, strip_shape
from hvgui.gui.present.displays import Displays
from hvgui.gui.present.keys import Command, KeyFilter, KeyList
from hvgui.gui.present.stage.ink import Tool
from hvgui.gui.present.stage.look_ahead import LookAhead
from hvgui.gui.present.stage.slide_figure import SlideFigure
from hvgui.gui.present.stage.widget import Stage
from hvgui.gui.services import Services
from hvgui.gui.view.page_view import centred_within
from hvgui.lecture import Slide, SlideState
from hvgui.lecture.words.layout import slide_em
from hvgui.model.failures import blaming
from hvgui.state import Change, LectureEditor, presenting

Controls = ControlStrip | ConsoleControls

_AFTER_THE_SLIDE_MS = 40  # the slide is painted first, and then all that is around it
_SLIDE_MARGINS = QMargins(6, 6, 6, 6)
_TOOLS = {"Pointer": Tool.POINTER, "Spotlight": Tool.SPOTLIGHT, "Pen": Tool.PEN}
_ARROWS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


def _application() -> QApplication:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    return application


class Presenter(QWidget):
    """The window that holds the live slide. With two displays, the audience's window mirrors it."""

    ended = Signal()

    def __init__(self, services: Services, lecture: LectureEditor) -> None:
        super().__init__()
        self._services = services
        self._store = services.store
        self._lecture = lecture
        self._controls: dict[SlideFigure, Controls] = {}
        self._is_on = False
        self.is_blank = False
        self.setWindowTitle("hvgui: presenting")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        commands = self._commands()
        self.console = Console(services, commands, self)
        self.stage = Stage(services, self)
        self.audience = AudienceWindow(self.stage)
        self.displays = Displays(self, self.audience)
        self.ahead = LookAhead(services.compute, self)
        self._shade = Shade(self)
        self.key_list = KeyList(self)
        self._keys = KeyFilter([self, self.audience], commands)
        self._later = QTimer(self, singleShot=True, interval=_AFTER_THE_SLIDE_MS)
        self._later.timeout.connect(self._show_surroundings)
        self.audience.installEventFilter(self)
        self.stage.figure_dropped.connect(self._drop_controls)
        self.stage.ink.tool_changed.connect(self._show_switches)
        self.ahead.arrived.connect(self._paint_ahead)
        self.ahead.arrived.connect(self._show_next)
        self.console.slide_room.resized.connect(self._refit)
        services.appearance.changed.connect(self.console.fit)
        services.appearance.changed.connect(self._refit)
        self._store.subscribe(self._follow)

    @property
    def has_console(self) -> bool:
        return self.displays.of_lecturer is not None

    @property
    def shade(self) -> Shade:
        return self.audience.shade if self.has_console else self._shade

    @property
    def is_settled(self) -> bool:
        """Whether the slide, all that is around it, and whatever may come next are ready."""
        return self.stage.is_settled and not self._later.isActive() and self.ahead.is_done

    def start(self, audience: QScreen | None, lecturer: QScreen | None = None) -> None:
        """Present on these displays. With none for the audience, rehearse."""
        if not self._is_on:
            self._is_on = True
            _application().installEventFilter(self._keys)
            _application().screenRemoved.connect(self.leave_screen)
            _application().screenAdded.connect(self._gain_screen)
            self.console.clocks.restart()
        self._rearrange(partial(self.displays.use, audience, lecturer))

    def leave_screen(self, gone: QScreen) -> None:
        self._rearrange(partial(self.displays.lose, gone))

    def _gain_screen(self, new: QScreen) -> None:
        self._rearrange(partial(self.displays.gain, new))

    def _rearrange(self, change_displays: Callable[[], None]) -> None:
        had_console = self.has_console
        change_displays()
        if self.has_console != had_console:  # the figures need controls of the other kind
            self.stage.drop_outdated_figures(everything=True)
        self._keys.fields_take_letters = self.has_console
        self.console.setVisible(self.has_console)
        self.console.fit()
        if not self.displays.are_two:
            self.audience.set_frozen(False)
        self._set_blank(self.is_blank)
        self._refit()
        self.setFocus()

    # The slide

    def _room_for(self, state: SlideState) -> QRect:
        if self.has_console:
            room = self.console.slide_room.geometry().marginsRemoved(_SLIDE_MARGINS)
            return centred_within(room, self.displays.slide_shape)
        _, strip = strip_shape(self.width(), self._services.appearance)
        return self.rect().adjusted(0, 0, 0, -strip if state.scenes else 0)

    def _canvas_for(self, state: SlideState) -> Canvas:
        room = self._room_for(state)
        width = max(room.width(), 64)
        height = max(room.height(), 36)
        ratio = self.devicePixelRatioF()
        if self.displays.are_two:  # 3-D views are drawn finely enough for the larger display
            ratio = max(ratio, self.audience.devicePixelRatioF() * self.audience.width() / width)
        return live_canvas(width, height, slide_em(width, height), ratio, self._services.appearance)

    def _refit(self) -> None:
        self._follow(Change(layout=True))

    def _follow(self, change: Change) -> None:
        if not (self._is_on and self.isVisible()):
            return
        if change.jumped:  # before the focus moves, which would enter a half-typed value
            for controls in self._controls.values():
                controls.drop_typing()
            self.setFocus()
        if change.lecture or change.layout or change.jumped:
            self._show_slide(change)
        else:
            for figure in self.stage.figures:
                if figure.editor.pane_id in change.panes:
                    figure.refresh()
            if (figure_in_hand := self.stage.active_figure) in self._controls:
                assert figure_in_hand is not None
                self._controls[figure_in_hand].refresh()
        if self._is_on and not any(each.editor.is_changing for each in self.stage.figures):
            self._later.start()

    def _show_slide(self, change: Change) -> None:
        try:
            state = presenting.state_on_show(self._store.document)
            canvas = self._canvas_for(state)
            self.stage.setGeometry(self._room_for(state))
            self.stage.show_state(state, canvas, self.ahead.find(state, canvas), change)
        except InputError:  # its dock says why
            self.close()
            return
        for figure, controls in self._controls.items():
            if figure is not self.stage.active_figure and not controls.isHidden():
                controls.stop_playing()
                controls.hide()

    # What is around the slide

    @property
    def controls(self) -> Controls | None:
        """Those of the figure that was last clicked. They are built when they are first wanted."""
        figure = self.stage.active_figure
        if figure and figure not in self._controls:
            try:
                with blaming(figure.editor.panel.file):
                    self._controls[figure] = self._new_controls(figure)
            except InputError as error:
                figure.message.problem(str(error))
                return None
        return self._controls[figure] if figure else None

    def _new_controls(self, figure: SlideFigure) -> Controls:
        controls: Controls
        if self.has_console:
            controls = ConsoleControls(figure, self._services, self.audience)
            self.console.sidebars.addWidget(controls)
            self.console.bars.addWidget(controls.bars)
        else:
            controls = ControlStrip(figure, self._services)
            controls.setParent(self)
            controls.stackUnder(self._shade)
        if figure.updater.latest:
            controls.show_results(figure.updater.latest)
        return controls

    def _drop_controls(self, figure: SlideFigure) -> None:
        if controls := self._controls.pop(figure, None):
            controls.dispose()

    def _show_surroundings(self) -> None:
        if controls := self.controls:
            if isinstance(controls, ControlStrip):
                controls.setGeometry(self.rect().adjusted(0, self.stage.height(), 0, 0))
            controls.refresh()
            controls.show()
        self.ahead.want([(state, self._canvas_for(state)) for state in self._states_near()])
        if self.has_console:
            document = self._store.document
            self.console.place.setText(place_in_words(document))
            self.console.coming.setText(next_in_words(document))
            slide = document.slide
            self.console.notes.show_notes(slide.notes if isinstance(slide, Slide) else "")
            self._show_next()
            self._show_switches()

    def _states_near(self) -> list[SlideState]:
        document = self._store.document
        return [presenting.state_at(document, there) for there in presenting.nearby(document)]

    def _paint_ahead(self) -> None:
        for window in (self.stage, self.audience):
            window.paint_ahead(self.ahead.renderings)

    def _show_next(self) -> None:
        if self.has_console and not self._later.isActive():
            state = presenting.next_state(self._store.document)
            ready = self.ahead.find(state, self._canvas_for(state)) if state else None
            self.console.show_next(ready)

    def _show_switches(self) -> None:
        switches = {name: self.stage.ink.tool is tool for name, tool in _TOOLS.items()}
        switches |= {"Freeze": self.audience.is_frozen, "Blank": self.is_blank}
        for name, is_on in switches.items():
            self.console.buttons[name].setChecked(is_on)
        for name in ("Freeze", "Swap"):
            self.console.buttons[name].setEnabled(self.displays.are_two)
        self.console.status.setText(self._status())

    def _status(self) -> str:
        """Return whatever the lecturer must not overlook."""
        if self.is_blank:
            return "The audience's screen is blank."
        if self.audience.is_frozen:
            return "The audience's picture is frozen."
        if self.stage.slide_layout and self.stage.slide_layout.warnings:
            return "Part of this slide cannot be shown."
        return ""

    # Commands

    def _commands(self) -> dict[str, Command]:
        def with_controls(command: Callable[[Controls], object]) -> Command:
            return lambda: command(controls) if (controls := self.controls) else None

        def run_trials(controls: Controls) -> None:
            if controls.editor.panel.experiment:
                controls.run_trials()

        return {
            "Next": partial(self._walk, 1),
            "Back": partial(self._walk, -1),
            "Go to": self._offer_jumps,
            **{name: partial(self._toggle_tool, tool) for name, tool in _TOOLS.items()},
            "Erase": lambda: self.stage.erase(),
            "Freeze": self._toggle_freeze,
            "Blank": lambda: self._set_blank(not self.is_blank),
            "Swap": lambda: self._rearrange(self.displays.swap),
            "Play": with_controls(lambda controls: controls.play()),
            "Reveal": with_controls(lambda controls: controls.editor.toggle_reveal()),
            "Pin": with_controls(lambda controls: controls.editor.toggle_pin()),
            "Trials": with_controls(run_trials),
            "Reload": self._lecture.back_to_saved,
            "Keys": lambda: self.key_list.toggle(),
            "Escape": self._escape,
            "End": self.close,
        }

    def _walk(self, direction: int) -> None:
        """Do the next thing, or undo the last. On a blank screen, only bring the picture back."""
        if self.is_blank:
            self._set_blank(False)
        else:
            self._lecture.walk(direction)

    def _offer_jumps(self) -> None:
        button = self.console.buttons["Go to"]
        below = button.mapToGlobal(button.rect().bottomLeft())
        corner = below if self.has_console else self.mapToGlobal(self.rect().center() / 3)
        jump_menu(self._store, self._lecture, self).popup(corner)

    def _toggle_tool(self, tool: Tool) -> None:
        self.stage.ink.toggle(tool)

    def _toggle_freeze(self) -> None:
        self.audience.set_frozen(self.displays.are_two and not self.audience.is_frozen)
        self._show_switches()

    def _set_blank(self, is_blank: bool) -> None:
        self.is_blank = is_blank
        for shade in (self._shade, self.audience.shade):
            shade.setVisible(is_blank and shade is self.shade)
        self._show_switches()

    def _escape(self) -> None:
        if not self.key_list.isHidden():
            self.key_list.hide()
        elif self.has_console and isinstance(QApplication.focusWidget(), QLineEdit):
            for controls in self._controls.values():
                controls.drop_typing()
            self.setFocus()
        elif self.stage.ink.tool:
            self.stage.ink.toggle(None)
        else:
            self.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Obey what no control wants: keys that explore, and the arrows that some clickers send."""
        figure = self.stage.active_figure
        if figure and figure.explore_by_key(event):
            return
        if Qt.Key(event.key()) in _ARROWS:
            self._walk(_ARROWS[Qt.Key(event.key())])
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.setFocus()  # a typed value is finished, so letters are commands again

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Treat the keys of the audience's window, and its closing, as this window's own."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            self.keyPressEvent(event)
        elif event.type() == QEvent.Type.Close:
            self.close()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        for widget in (self._shade, self.console):
            widget.setGeometry(self.rect())
        self._refit()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._is_on:
            return
        self._is_on = False  # first, so that it follows the store no further
        _application().removeEventFilter(self._keys)
        _application().screenRemoved.disconnect(self.leave_screen)
        _application().screenAdded.disconnect(self._gain_screen)
        self.hide()
        self.audience.hide()
        self.audience.set_frozen(False)
        self.key_list.hide()
        self._later.stop()
        self.ahead.want([])
        self._paint_ahead()
        self.stage.clear()
        self._set_blank(False)
        self.ended.emit()
