"""Reading users' files."""

from hvgui.data.photograph import Photograph
from hvgui.data.pictures import PICTURE_ENDINGS, photograph_from_array, read_photograph
from hvgui.data.read import TABLE_ENDINGS, read_table, table_from_array
from hvgui.data.table import Table

Asset = Table | Photograph

__all__ = [
    "PICTURE_ENDINGS",
    "TABLE_ENDINGS",
    "Asset",
    "Photograph",
    "Table",
    "photograph_from_array",
    "read_photograph",
    "read_table",
    "table_from_array",
]
