"""The controls for the user's data, and for a table's columns."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSizePolicy

from hvgui.base.errors import InputError
from hvgui.data import Asset, Table
from hvgui.gui.controls.values import Control
from hvgui.gui.controls.widgets import Menu, plain_label
from hvgui.model import kinds


class DataControl(Control):
    open_requested = Signal()

    def build(self) -> None:
        self._name = plain_label(wrap=True)
        self._name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._open = QPushButton()
        self._remove = QPushButton("Remove")
        self._open.clicked.connect(self.open_requested)
        self._remove.clicked.connect(self._back_to_example)
        row = QHBoxLayout()
        row.addWidget(self._open, 1)
        row.addWidget(self._remove)
        self.column.addWidget(self._name)
        self.column.addLayout(row)
        self.inputs += [self._open, self._remove]

    def _back_to_example(self) -> None:
        self.session.jumped.emit()
        self.set_value(None)

    def show_params(self, params: Any) -> None:
        asset: Asset | None = getattr(params, self.name)
        self._name.setText(f"{asset.name}: {asset.summary}" if asset else "")
        self._open.setText("Open…" if asset else f"Open a {self.parameter.kind.name}…")
        self._name.setVisible(asset is not None)
        self._remove.setVisible(asset is not None)


class ColumnsControl(Control):
    def build(self) -> None:
        assert isinstance(self.parameter.kind, kinds.Columns)
        self.menus = [Menu() for _ in range(self.parameter.kind.most)]
        self._listed: tuple[str, ...] = ()
        for menu in self.menus:
            menu.activated.connect(self._choose)
        self.add_labelled(*self.menus)

    def _choose(self) -> None:
        names = [menu.currentData() for menu in self.menus if menu.currentData() is not None]
        self.session.jumped.emit()
        self.set_value(tuple(dict.fromkeys(names)))
        self.show_params(self.session.params)

    def show_params(self, params: Any) -> None:
        table: Table | None = params.data
        if table is None:
            return
        if table.columns != self._listed:
            self._listed = table.columns
            for index, menu in enumerate(self.menus):
                menu.clear()
                if index:
                    menu.addItem("(no more)", None)
                for name in table.columns:
                    menu.addItem(name, name)
        try:
            chosen = table.find_all(
                getattr(params, self.name) or table.first_columns(len(self.menus))
            )
        except InputError:  # solving will say what is wrong
            chosen = ()
        for index, menu in enumerate(self.menus):
            menu.setCurrentIndex(menu.findData(chosen[index]) if index < len(chosen) else 0)
