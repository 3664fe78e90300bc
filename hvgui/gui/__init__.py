"""The window. Nothing outside this package imports Qt, and importing this file does not yet."""

from hvgui.gui.startup import launch

__all__ = ["launch"]
