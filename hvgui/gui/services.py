"""What the window lends to every pane."""

from dataclasses import dataclass

from PySide6.QtCore import QSettings

from hvgui.gui.common.appearance import Appearance
from hvgui.gui.common.compute import Compute
from hvgui.gui.exporter import Exporter
from hvgui.state import Store


@dataclass(frozen=True)
class Services:
    store: Store
    compute: Compute
    appearance: Appearance
    exporter: Exporter
    settings: QSettings
