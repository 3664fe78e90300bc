"""All of a panel's controls: the main ones, its actions, and the rest under "More"."""

from functools import partial
from itertools import compress, pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QVBoxLayout, QWidget

from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.widgets import Expander
from hvgui.gui.controls.data import (
    AnswersControl,
    ColumnsControl,
    DataControl,
    LabelControl,
    WeightsControl,
)
from hvgui.gui.controls.formulas import FormulaControl
from hvgui.gui.controls.values import (
    ChoiceControl,
    Control,
    FlagControl,
    NumberControl,
    NumbersControl,
    RangeControl,
)
from hvgui.model import Action, kinds
from hvgui.model.parameters import letter_names, value_of
from hvgui.state import PaneEditor

# A step has no control here, nor a trigger: they belong to the playback and training bars.
_CONTROLS: dict[type[kinds.Kind], type[Control]] = {
    kinds.Number: NumberControl,
    kinds.Integer: NumberControl,
    kinds.Seed: NumberControl,
    kinds.Choice: ChoiceControl,
    kinds.Flag: FlagControl,
    kinds.Numbers: NumbersControl,
    kinds.Formula: FormulaControl,
    kinds.Range: RangeControl,
    kinds.TableData: DataControl,
    kinds.PhotographData: DataControl,
    kinds.PhotographOrFolder: DataControl,
    kinds.LearntData: WeightsControl,
    kinds.HeightsData: DataControl,
    kinds.Answers: AnswersControl,
    kinds.LabelColumn: LabelControl,
    kinds.Columns: ColumnsControl,
}


def control_for(name: str, editor: PaneEditor) -> Control:
    return _CONTROLS[type(editor.panel.parameter(name).kind)](name, editor)


class Form(QWidget):
    open_requested = Signal()
    folder_requested = Signal()
    preview_requested = Signal()
    trials_requested = Signal()
    letter_added = Signal(object, str)  # its control and its name

    def __init__(self, editor: PaneEditor, appearance: Appearance, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor = editor
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(9)
        self.controls = {
            name: control_for(name, editor)
            for name, parameter in editor.panel.parameters.items()
            if not isinstance(parameter.kind, kinds.Step | kinds.Trigger | kinds.Letters)
        }
        for control in self.controls.values():
            control.setParent(self)
            if isinstance(control, DataControl):
                control.open_requested.connect(self.open_requested)
                control.folder_requested.connect(self.folder_requested)
                control.preview_requested.connect(self.preview_requested)
        self._action_row = QWidget(self)
        self._action_grid = QGridLayout(self._action_row)
        self._action_grid.setContentsMargins(0, 0, 0, 0)
        self._offered: list[QPushButton] | None = None
        self.buttons = [
            QPushButton(action.label, self._action_row) for action in editor.panel.actions
        ]
        for button, action in zip(self.buttons, editor.panel.actions, strict=True):
            button.clicked.connect(partial(self._act, action))
        self.observe = QPushButton("Be the observer…", self)
        self.observe.setToolTip("Let the class answer a short block of flashed trials")
        self.observe.clicked.connect(self.trials_requested)
        self.more = Expander("More", appearance)
        self.more.setParent(self)
        self.more.toggled.connect(self.refresh)
        self._order: list[QWidget] | None = None
        self._shown_params = self._editor.params
        self.refresh()

    def _act(self, action: Action[object]) -> None:
        if action.opens:
            self._editor.open_elsewhere(action.opens, action.run)
        else:
            self._editor.change_params(action.run)

    def _applying(self, params: object) -> list[Control]:
        """Return the controls that apply, with the free letters' sliders after the last formula."""
        declared = self._editor.panel.parameters
        applying = [
            control
            for name, control in self.controls.items()
            if name in declared and control.parameter.when(params)
        ]
        letters = letter_names(params)
        for name in letters:
            if name not in self.controls:
                self.controls[name] = control_for(name, self._editor)
                self.controls[name].setParent(self)
                self.letter_added.emit(self.controls[name], name)
        places = [
            at
            for at, each in enumerate(applying, 1)
            if isinstance(each, FormulaControl | RangeControl)
        ]
        place = max(places, default=0)
        return [*applying[:place], *(self.controls[name] for name in letters), *applying[place:]]

    def _show_actions(self, offered: list[QPushButton]) -> None:
        """Show the buttons two to a row. One that is left over has a row to itself."""
        if offered == self._offered:
            return
        self._offered = offered
        for button in self.buttons:
            self._action_grid.removeWidget(button)
            button.setVisible(button in offered)
        for place, button in enumerate(offered):
            is_alone = place == len(offered) - 1 and place % 2 == 0
            self._action_grid.addWidget(button, place // 2, place % 2, 1, 2 if is_alone else 1)

    def _outdated(self, controls: list[Control]) -> list[Control]:
        """Return the controls to refresh. In a drag, those with the same value wait for its end."""
        if not self._editor.is_dragged:
            return controls
        params = self._editor.params
        return [
            control
            for control in controls
            if control.parameter.auto
            or control.isHidden()
            or value_of(params, control.name) is not value_of(self._shown_params, control.name)
        ]

    def refresh(self) -> None:
        params = self._editor.params
        applying = self._applying(params)
        main = [control for control in applying if control.parameter.is_main(params)]
        rest = [control for control in applying if control not in main]
        offered = [action.when(params) for action in self._editor.panel.actions]
        self._show_actions(list(compress(self.buttons, offered)))
        preset = self._editor.preset_params
        for control in self._outdated(applying if self.more.isChecked() else main):
            control.show_params(params)
            control.show_difference(params, preset)
        self._shown_params = params
        changed = sum(control.differs(params, preset) for control in rest)
        self.more.setText(f"More ({changed} changed)" if changed else "More")
        order: list[QWidget] = list(main)
        if any(offered):
            order.append(self._action_row)
        if self._editor.panel.experiment:
            order.append(self.observe)
        if rest:
            order.append(self.more)
        if self.more.isChecked():
            order += rest
        self._arrange(order)

    def _arrange(self, order: list[QWidget]) -> None:
        if order == self._order:
            return
        self._order = order
        for widget in (*self.controls.values(), self._action_row, self.observe, self.more):
            self._column.removeWidget(widget)
            if widget not in order:
                widget.hide()
        stops: list[QWidget] = []
        for widget in order:
            self._column.addWidget(widget)
            widget.show()
            if isinstance(widget, Control):
                stops += widget.inputs
                if widget.reset:
                    stops.append(widget.reset)
            elif widget is self._action_row:
                stops += self.buttons
            else:
                stops.append(widget)
        for first, second in pairwise(stops):
            QWidget.setTabOrder(first, second)
