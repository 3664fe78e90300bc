"""Scenes as files: pictures and handouts through matplotlib, numbers as CSV, and animations."""

from hvgui.export.formats import FORMATS, SIZES, Request, render
from hvgui.export.orders import MOVIES, Order, deliver, fulfil

__all__ = ["FORMATS", "MOVIES", "SIZES", "Order", "Request", "deliver", "fulfil", "render"]
