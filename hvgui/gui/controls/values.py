"""A control for each kind of value."""

from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from hvgui.base.errors import InputError
from hvgui.figure.text.markup import to_plain
from hvgui.gui.common.widgets import ComboBox, LineEdit, Slider, markup_label
from hvgui.model import kinds, resolved, with_values
from hvgui.model.parameters import value_of
from hvgui.state import Activity, PaneEditor


class Control(QWidget):
    """Shows one parameter, and sends the user's changes to the editor."""

    def __init__(self, name: str, editor: PaneEditor) -> None:
        super().__init__()
        self.name = name
        self.editor = editor
        self.parameter = editor.panel.parameter(name)
        self.inputs: list[QWidget] = []  # in tab order
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.column.setSpacing(1)
        self.setToolTip(f"{self.parameter.help}\nIn scripts: {name}")
        self.reset: QToolButton | None = None
        self.build()
        for widget in self.inputs:
            widget.setAccessibleName(to_plain(self.parameter.label))
            widget.setAccessibleDescription(self.parameter.help)

    @property
    def holds_typing(self) -> bool:
        """Whether it has text of the user's that is not in the scene."""
        return any(isinstance(widget, LineEdit) and widget.isModified() for widget in self.inputs)

    def drop_typing(self) -> None:
        """Forget a half-typed value, which must not carry over into another scene."""
        for widget in self.inputs:
            if isinstance(widget, LineEdit):
                widget.setModified(False)

    def build(self) -> None:
        """Make the widgets, and list in `inputs` those that take the focus."""
        raise NotImplementedError

    def show_params(self, params: Any) -> None:
        raise NotImplementedError

    def set_value(self, value: object) -> None:
        self.editor.set(**{self.name: value})

    def jump_to(self, value: object) -> None:
        """Set a value that makes this another scene, so that playback and training stop."""
        self.editor.change_params(
            lambda params: with_values(params, **{self.name: value}), jump=True
        )

    def differs(self, params: Any, preset: Any) -> bool:
        """Return whether it has a reset button, and another value than the preset's."""
        return self.reset is not None and value_of(params, self.name) != value_of(preset, self.name)

    def show_difference(self, params: Any, preset: Any) -> None:
        """Show the reset button, which is also the mark of a changed value."""
        if self.reset:
            self.reset.setVisible(self.differs(params, preset))

    def make_reset(self) -> QToolButton:
        """Make the reset button. It keeps its room while hidden, so nothing moves when it shows."""
        self.reset = QToolButton(self, autoRaise=True)
        self.reset.setText("↺")
        self.reset.setObjectName("reset")
        self.reset.setToolTip("Changed. Click to go back to the preset's value.")
        self.reset.setAccessibleName(f"Reset {to_plain(self.parameter.label)}")
        self.reset.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        self.reset.clicked.connect(self._go_back)
        self.reset.hide()
        return self.reset

    def add_with_reset(self, widget: QWidget) -> None:
        row = QHBoxLayout()
        row.setSpacing(2)
        row.addWidget(widget, 1)
        row.addWidget(self.make_reset())
        self.column.addLayout(row)
        self.inputs.append(widget)

    def _go_back(self) -> None:
        self.set_value(value_of(self.editor.preset_params, self.name))

    def add_labelled(self, *widgets: QWidget) -> None:
        self.column.addWidget(markup_label(self.parameter.label))
        for widget in widgets:
            self.column.addWidget(widget)
        self.inputs += widgets


class NumberControl(Control):
    def build(self) -> None:
        assert isinstance(self.parameter.kind, kinds.Number)
        self.kind = self.parameter.kind
        self.field = LineEdit()
        self.slider = Slider()
        self.field.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.field.typed.connect(self.set_value)
        self._fit_field()
        row = QHBoxLayout()
        row.addWidget(markup_label(self.parameter.label), 1)
        row.addWidget(self.field)
        self.column.addLayout(row)
        self.inputs.append(self.field)
        if isinstance(self.kind, kinds.Seed):
            self.slider.setParent(self)
            self.slider.hide()
            row.addWidget(self.make_reset())
        else:
            self.add_with_reset(self.slider)
            self.slider.moved.connect(lambda fraction: self.set_value(self.kind.at(fraction)))
            self.slider.nudged.connect(self._nudge)
            self.slider.held.connect(self._hold)

    def _hold(self, is_held: bool) -> None:
        self.editor.set_activity(Activity.DRAG, self.slider.let_go, is_held)

    def _fit_field(self) -> None:
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00001") + 10)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_field()

    def _nudge(self, direction: int) -> None:
        """Move by a hundredth of the slider, or by as much more as it takes to change the value."""
        value = resolved(self.editor.params, self.name)
        fractions = (self.kind.fraction(value) + direction * step / 100 for step in range(1, 101))
        values = (self.kind.at(min(max(fraction, 0), 1)) for fraction in fractions)
        self.set_value(next((other for other in values if other != value), value))

    def show_params(self, params: Any) -> None:
        try:
            if not self.slider.isSliderDown():  # a letter's range follows its value
                self.kind = self.parameter.slider(params)
            value = resolved(params, self.name)
        except InputError:  # nothing suits these data; solving will say why
            return
        text = str(value) if isinstance(value, int) else f"{value:.4g}"
        # An unset number shows pale, and emptying the field unsets it.
        self.field.setPlaceholderText(text if self.kind.optional else "")
        self.field.show_text("" if value_of(params, self.name) is None else text)
        self.slider.show_fraction(self.kind.fraction(value))


class ChoiceControl(Control):
    def build(self) -> None:
        assert isinstance(self.parameter.kind, kinds.Choice)
        self.menu = ComboBox()
        for value, label in self.parameter.kind.labels.items():
            self.menu.addItem(label, value)
        self.menu.activated.connect(lambda: self.set_value(self.menu.currentData()))
        self.add_labelled()
        self.add_with_reset(self.menu)

    def show_params(self, params: Any) -> None:
        self.menu.show_choice(value_of(params, self.name))


class FlagControl(Control):
    def build(self) -> None:
        self.box = QCheckBox(to_plain(self.parameter.label))
        self.box.clicked.connect(self.set_value)
        self.add_with_reset(self.box)

    def show_params(self, params: Any) -> None:
        self.box.setChecked(value_of(params, self.name))


class NumbersControl(Control):
    def build(self) -> None:
        self.field = LineEdit()
        self.field.setPlaceholderText("auto, or 1; 2.5; 4")
        self.field.typed.connect(self._read)
        self.add_labelled()
        self.add_with_reset(self.field)

    def _read(self, text: str) -> None:
        # Here "0,25" is a quarter, as in every other field; a comma and a space still separate.
        is_unset = text.strip().lower() in ("", "auto")
        self.set_value(text if is_unset else text.replace(", ", "; ") + ";")

    def show_params(self, params: Any) -> None:
        self.field.show_text(
            "; ".join(f"{value:.6g}" for value in value_of(params, self.name) or ())
        )


class RangeControl(Control):
    def build(self) -> None:
        self.field = LineEdit()
        self.field.typed.connect(self.set_value)
        row = QHBoxLayout()
        row.addWidget(markup_label(self.parameter.label), 1)
        row.addWidget(self.field, 1)
        row.addWidget(self.make_reset())
        self.column.addLayout(row)
        self.inputs.append(self.field)

    def show_params(self, params: Any) -> None:
        self.field.show_text(" to ".join(f"{end:.6g}" for end in value_of(params, self.name)))
