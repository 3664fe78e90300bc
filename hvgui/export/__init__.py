"""Figures as files: PDF, SVG and PNG through matplotlib, and their numbers as CSV."""

from hvgui.export.formats import FORMATS, SIZES, Request, format_of, render

__all__ = ["FORMATS", "SIZES", "Request", "format_of", "render"]
