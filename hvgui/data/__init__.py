"""Reading users' files."""

from hvgui.data.arrays import table_from_array
from hvgui.data.dialect import Ambiguous, Dialect
from hvgui.data.folders import Folder
from hvgui.data.heights import heights_from_array, read_heights
from hvgui.data.learnt import Learnt
from hvgui.data.photograph import Photograph
from hvgui.data.pictures import PICTURE_ENDINGS, photograph_from_array, read_photograph
from hvgui.data.read import TABLE_ENDINGS, read_table
from hvgui.data.source import Pasted, Source
from hvgui.data.table import Table

Asset = Table | Photograph | Folder | Learnt

__all__ = [
    "PICTURE_ENDINGS",
    "TABLE_ENDINGS",
    "Ambiguous",
    "Asset",
    "Dialect",
    "Folder",
    "Learnt",
    "Pasted",
    "Photograph",
    "Source",
    "Table",
    "heights_from_array",
    "photograph_from_array",
    "read_heights",
    "read_photograph",
    "read_table",
    "table_from_array",
]
