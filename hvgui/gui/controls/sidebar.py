"""A pane's preset, its controls and its readouts."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.widgets import ComboBox, IconButton, plain_label
from hvgui.gui.controls.form import Form
from hvgui.gui.controls.readouts import Readouts
from hvgui.state import PaneEditor

WIDTH_EMS = 20
_LEAST_HEIGHT_EMS = 10
_ROOM_FOR_FOOT_EMS = 30


class Sidebar(QWidget):
    """The controls scroll. The preset and the main readouts stay in view."""

    def __init__(self, editor: PaneEditor, appearance: Appearance) -> None:
        super().__init__()
        self._editor = editor
        self._appearance = appearance
        self.setAutoFillBackground(True)  # so that Qt need not paint all that lies behind it
        self.presets = ComboBox()
        self.presets.setAccessibleName("Preset")
        for preset in editor.panel.presets:
            self.presets.addItem(preset.title, preset.name)
        self.presets.activated.connect(lambda: editor.load_preset(self.presets.currentData()))
        self._place = plain_label()
        self.reset = IconButton("reset", "Reset to the preset", appearance)
        self.previous = IconButton("previous", "Previous preset", appearance)
        self.next = IconButton("closed", "Next preset", appearance)
        for button, steps in ((self.reset, 0), (self.previous, -1), (self.next, 1)):
            button.clicked.connect(partial(editor.turn_preset, steps))
        # Qt restyles all that changes parent, so the form's many widgets are built in their place.
        content = QWidget()
        self._lay_out(content)
        self.form = Form(editor, appearance, content)
        self._scrolled.addWidget(self.form)
        self._scrolled.addStretch()
        self.readouts = Readouts(editor.panel, appearance)
        self.readouts.more.toggled.connect(self._follow_readouts)
        self._foot.addWidget(self.readouts)
        self._show_preset()
        appearance.changed.connect(self._fit)
        self._fit()

    def _lay_out(self, content: QWidget) -> None:
        """Put the preset at the top, then the scrolling `content`, and then an empty foot."""
        heading = QHBoxLayout()
        heading.setSpacing(0)
        heading.addWidget(self._place, 1)
        for button in (self.reset, self.previous, self.next):
            heading.addWidget(button)
        top = QVBoxLayout()
        top.setContentsMargins(9, 4, 9, 0)
        top.setSpacing(2)
        top.addLayout(heading)
        top.addWidget(self.presets)
        self._scrolled = QVBoxLayout(content)
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setWidget(content)
        self.scroller.setFrameShape(QFrame.Shape.NoFrame)
        self.scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._foot = QVBoxLayout()
        self._foot.setContentsMargins(9, 0, 9, 6)
        outer = QVBoxLayout(self)
        outer.setContentsMargins(0, 0, 0, 0)
        outer.setSpacing(2)
        outer.addLayout(top)
        outer.addWidget(self.scroller, 1)
        outer.addLayout(self._foot)

    def refresh(self, jumped: bool) -> None:
        if jumped:
            for control in self.form.controls.values():
                control.drop_typing()
        if not self._editor.is_dragged:
            self._show_preset()
        self.form.refresh()

    def _show_preset(self) -> None:
        self.presets.show_choice(self._editor.preset)
        self._place.setText(f"Preset {self.presets.currentIndex() + 1} of {self.presets.count()}")

    def _place_readouts(self) -> None:
        """Keep the readouts at the foot. If there is no room there, they scroll with the rest."""
        is_cramped = self.height() < _ROOM_FOR_FOOT_EMS * self._appearance.em
        place = self._scrolled if is_cramped or self.readouts.more.isChecked() else self._foot
        if place.indexOf(self.readouts) < 0:
            place.addWidget(self.readouts)
            self.readouts.show()

    def _follow_readouts(self) -> None:
        self._place_readouts()
        self.readouts.more.setFocus()
        if self.readouts.more.isChecked() and (content := self.scroller.widget()):
            content.adjustSize()
            self.scroller.ensureWidgetVisible(self.readouts)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_readouts()

    def _fit(self) -> None:
        self.setFixedWidth(WIDTH_EMS * self._appearance.em)
        self.setMinimumHeight(_LEAST_HEIGHT_EMS * self._appearance.em)
