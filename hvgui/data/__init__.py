"""Reading users' files."""

from hvgui.data.read import read_table, table_from_array
from hvgui.data.table import Table

__all__ = ["Table", "read_table", "table_from_array"]
