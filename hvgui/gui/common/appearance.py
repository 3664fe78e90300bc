"""The theme and the text size, for the chrome and for every figure."""

from string import Template

from PySide6.QtCore import QByteArray, QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from hvgui.base.files import resource
from hvgui.figure.style.colour import Colour, blend, hex_code
from hvgui.figure.style.theme import LIGHT, THEMES, Role, Theme
from hvgui.figure.text.fonts import FAMILY, font_file

TEXT_SCALES = (0.85, 1.0, 1.15, 1.3, 1.5)
_CHROME_TEXT_PIXELS = 13


def svg_pixmap(svg: str, width: float, height: float, pixel_ratio: float) -> QPixmap:
    pixmap = QPixmap(round(width * pixel_ratio), round(height * pixel_ratio))
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    pixmap.setDevicePixelRatio(pixel_ratio)
    return pixmap


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    accent = theme.text(Role.EXACT)
    button = blend(theme.chrome, theme.border, 0.35) if theme.dark else theme.paper
    palette = QPalette(QColor(*button), QColor(*theme.chrome))
    colours: dict[Colour, tuple[QPalette.ColorRole, ...]] = {
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.paper: (role.Base, role.ToolTipBase, role.HighlightedText),
        theme.quiet: (role.PlaceholderText,),
        theme.chrome: (role.AlternateBase,),
        theme.stroke(Role.MUTED): (role.Mid,),
        accent: (role.Highlight, role.Link, role.Accent),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(*colour))
    for each in colours[theme.ink]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(*theme.stroke(Role.MUTED)))
    return palette


class Appearance(QObject):
    changed = Signal()

    def __init__(self, settings: QSettings, parent: QObject) -> None:
        super().__init__(parent)
        self._settings = settings
        self._icons: dict[tuple[str, str], QIcon] = {}
        self.theme = THEMES.get(str(settings.value("theme")), LIGHT)
        self.text_scale = {str(scale): scale for scale in TEXT_SCALES}.get(
            str(settings.value("text_scale")), 1.0
        )
        for bold in (False, True):
            for italic in (False, True):
                QFontDatabase.addApplicationFont(str(font_file(bold, italic)))
        QApplication.setStyle("Fusion")  # the one style that obeys a palette everywhere
        self._apply()

    def set_theme(self, name: str) -> None:
        self.theme = THEMES[name]
        self._settings.setValue("theme", name)
        self._apply()

    def set_text_scale(self, scale: float) -> None:
        self.text_scale = scale
        self._settings.setValue("text_scale", str(scale))
        self._apply()

    def step_text_scale(self, steps: int) -> None:
        index = min(max(TEXT_SCALES.index(self.text_scale) + steps, 0), len(TEXT_SCALES) - 1)
        self.set_text_scale(TEXT_SCALES[index])

    @property
    def em(self) -> int:
        """The size of the chrome's text, in pixels."""
        return round(_CHROME_TEXT_PIXELS * self.text_scale)

    def icon(self, name: str, on_accent: bool = False) -> QIcon:
        colour = hex_code(self.theme.paper if on_accent else self.theme.ink)
        if (name, colour) not in self._icons:
            svg = resource("icons", f"{name}.svg").read_text("utf-8")
            picture = svg_pixmap(svg.replace("currentColor", colour), 24, height=24, pixel_ratio=3)
            self._icons[name, colour] = QIcon(picture)
        return self._icons[name, colour]

    def _apply(self) -> None:
        theme = self.theme
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        font = QFont(FAMILY)
        font.setPixelSize(self.em)
        colours = {
            name: getattr(theme, name)
            for name in ("paper", "chrome", "ink", "quiet", "border", "grid")
        }
        colours |= {"accent": theme.text(Role.EXACT), "alert": theme.stroke(Role.APPROXIMATE)}
        sheet = Template(resource("style.qss").read_text("utf-8"))
        values = {name: hex_code(value) for name, value in colours.items()}
        # Widgets under a style sheet would keep their old font and colours.
        application.setStyleSheet("")
        application.setFont(font)
        application.setPalette(_palette(theme))
        application.setStyleSheet(sheet.safe_substitute(values, icons=resource("icons").as_posix()))
        self.changed.emit()
