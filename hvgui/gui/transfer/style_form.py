"""The controls of an export's look. They remember their last settings, and keep named styles."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSettings, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QInputDialog, QLineEdit, QWidget

from hvgui.base.errors import InputError
from hvgui.base.numerals import parse_number
from hvgui.export.style import FONTS, SIZES, PageStyle
from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.widgets import ComboBox, IconButton

_PAPER = PageStyle(font="serif", font_size=8, bare=True)
_BUILT_IN = {
    "Slide": PageStyle(),
    "Paper, one column": replace(_PAPER, size="8.6x13cm"),
    "Paper, both columns": replace(_PAPER, size="17.4x8.5cm"),
}
_THEMES = {"light": "Light", "dark": "Dark", "print": "Black and white"}
_NAMED = "export/styles"


def optional_number(field: QLineEdit) -> float | None:
    """Return the number in a field, or None if it is empty."""
    try:
        return parse_number(field.text()) if field.text().strip() else None
    except InputError as error:
        raise InputError(f"{field.accessibleName()}: {error}") from None


def number_field(name: str, placeholder: str = "auto") -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(name)
    field.setToolTip(name)
    field.setMinimumWidth(40)
    return field


def in_a_row(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget)
    return row


def _stored(settings: QSettings, key: str) -> dict[str, PageStyle]:
    """Return the styles that are kept under a key, without any that have been damaged."""
    styles = {}
    with suppress(ValueError, AttributeError):
        for name, options in json.loads(str(settings.value(key, "{}"))).items():
            with suppress(InputError, TypeError):
                styles[name] = PageStyle(**options)
    return styles


def _store(settings: QSettings, key: str, styles: dict[str, PageStyle]) -> None:
    settings.setValue(key, json.dumps({name: style.options for name, style in styles.items()}))


class StyleForm(QWidget):
    """Its last settings are kept under `memory`, which is one for each dialog."""

    changed = Signal()

    def __init__(self, settings: QSettings, memory: str, appearance: Appearance) -> None:
        super().__init__()
        self._settings = settings
        self._memory = memory
        self.styles = ComboBox()
        self.styles.setPlaceholderText("Changed")
        self.keep = IconButton("save", "Keep these settings as a named style", appearance)
        self.forget = IconButton("delete", "Delete this style", appearance)
        self.size_field = ComboBox()
        self.size_field.setEditable(True)
        self.size_field.setInsertPolicy(ComboBox.InsertPolicy.NoInsert)
        self.size_field.addItems([*SIZES, "8.6x6cm", "17.4x8.5cm", "1280x720px"])
        self.size_field.setToolTip("A name, or any size in cm, mm, in, pt or px")
        self.dpi = number_field("Dots per inch", "auto dpi")
        self.font_menu = ComboBox()
        self.font_size = number_field("Points, of the tick labels", "auto pt")
        self.theme = ComboBox()
        self.bare = QCheckBox("Plots only")
        self.bare.setToolTip("No headline, equation, footnote or caption")
        self.transparent = QCheckBox("Transparent")
        for font in FONTS:
            self.font_menu.addItem(font.capitalize(), font)
        for name, title in _THEMES.items():
            self.theme.addItem(title, name)
        self._lay_out()
        self._list_styles()
        self.show_style(_stored(settings, memory).get("last", PageStyle()))
        self.styles.activated.connect(lambda: self.show_style(self.styles.currentData()))
        self.keep.clicked.connect(self._ask_for_name)
        self.forget.clicked.connect(self._forget_style)
        for signal in (
            self.size_field.currentTextChanged,
            self.dpi.textChanged,
            self.font_size.textChanged,
            self.font_menu.currentIndexChanged,
            self.theme.currentIndexChanged,
            self.bare.toggled,
            self.transparent.toggled,
        ):
            signal.connect(self._note_change)

    def _lay_out(self) -> None:
        self.form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for name, first, *others in (
            ("Style", self.styles, self.keep, self.forget),
            ("Size", self.size_field, self.dpi),
            ("Type", self.font_menu, self.font_size),
            ("Theme", self.theme),
        ):
            first.setAccessibleName(name)
            row = in_a_row(first, *others)
            row.setStretch(0, 8)
            row.setStretch(1, 5 if len(others) == 1 else 0)
            form.addRow(name, row)
        form.addRow("", in_a_row(self.bare, self.transparent))

    @property
    def page_style(self) -> PageStyle:
        """Raises InputError if something that was typed cannot be used."""
        return PageStyle(
            size=self.size_field.currentText().strip(),
            dpi=optional_number(self.dpi),
            font=self.font_menu.currentData(),
            font_size=optional_number(self.font_size),
            theme=self.theme.currentData(),
            bare=self.bare.isChecked(),
            transparent=self.transparent.isChecked(),
        )

    def show_style(self, style: PageStyle) -> None:
        with QSignalBlocker(self):
            self.size_field.setEditText(style.size)
            for field, value in ((self.dpi, style.dpi), (self.font_size, style.font_size)):
                field.setText("" if value is None else f"{value:g}")
            self.font_menu.show_choice(style.font)
            self.theme.show_choice(style.theme)
            self.bare.setChecked(bool(style.bare))
            self.transparent.setChecked(bool(style.transparent))
        self._note_change()

    def remember(self) -> None:
        _store(self._settings, self._memory, {"last": self.page_style})

    def keep_as(self, name: str) -> None:
        with suppress(InputError):  # the dialog says what is wrong
            if name := " ".join(name.split()):
                named = _stored(self._settings, _NAMED) | {name: self.page_style}
                _store(self._settings, _NAMED, named)
        self._list_styles()
        self._note_change()

    def _list_styles(self) -> None:
        self.styles.clear()
        for name, style in (_BUILT_IN | _stored(self._settings, _NAMED)).items():
            self.styles.addItem(name, style)

    def _ask_for_name(self) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Keep this style")
        dialog.setLabelText("Its name:")
        dialog.textValueSelected.connect(self.keep_as)
        dialog.open()

    def _forget_style(self) -> None:
        named = _stored(self._settings, _NAMED)
        named.pop(self.styles.currentText(), None)
        _store(self._settings, _NAMED, named)
        self._list_styles()
        self._note_change()

    def _note_change(self, *_: Any) -> None:
        """Show the name of the style that the settings now are, if any."""
        alike = []
        with suppress(InputError):
            places = range(self.styles.count())
            alike = [place for place in places if self.styles.itemData(place) == self.page_style]
        if self.styles.currentIndex() not in alike or self.styles.currentText() in _BUILT_IN:
            self.styles.setCurrentIndex(alike[-1] if alike else -1)
        self.forget.setEnabled(self.styles.currentText() in _stored(self._settings, _NAMED))
        self.changed.emit()
