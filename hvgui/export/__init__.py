"""Scenes as files: pictures and handouts through matplotlib, numbers as CSV, and animations."""

from hvgui.export.formats import FORMATS, SIZES, FigureExport, render
from hvgui.export.tasks import MOVIES, ExportTask, export_files

__all__ = ["FORMATS", "MOVIES", "SIZES", "ExportTask", "FigureExport", "export_files", "render"]
