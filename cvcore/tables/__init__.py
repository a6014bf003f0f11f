"""Bytes -> Table: formats, layout and column types."""

from cvcore.tables.frames import table_from_frame
from cvcore.tables.reading import read_table
from cvcore.tables.table import Table

__all__ = ["Table", "read_table", "table_from_frame"]
