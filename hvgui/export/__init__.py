"""Scenes as files: pictures and handouts through matplotlib, numbers as CSV, and animations."""

from hvgui.export.formats import FORMATS, FigureExport, render
from hvgui.export.style import SIZES, PageStyle
from hvgui.export.tasks import MOVIES, ExportTask, export_files

__all__ = [
    "FORMATS",
    "MOVIES",
    "SIZES",
    "ExportTask",
    "FigureExport",
    "PageStyle",
    "export_files",
    "render",
]
