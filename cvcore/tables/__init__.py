"""Bytes -> Table: formats, layout and column types."""

from cvcore.tables.cases import as_read
from cvcore.tables.frames import table_from_frame
from cvcore.tables.options import DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, SEPARATORS, TYPES, checked_options
from cvcore.tables.overview import column_overview
from cvcore.tables.reading import as_table, read_table
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading, Table

__all__ = [
    "DATE_ORDERS",
    "DECIMAL_MARKS",
    "ENCODINGS",
    "SEPARATORS",
    "TYPES",
    "Reading",
    "Remark",
    "Table",
    "as_read",
    "as_table",
    "checked_options",
    "column_overview",
    "read_table",
    "table_from_frame",
]
