"""Columns whose types the format declares -> Grid."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables.grid import Grid
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading

_NUMERAL = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"


@dataclass(frozen=True)
class DeclaredColumn:
    name: str
    cells: pa.ChunkedArray
    is_category: bool = False
    is_text: bool = False
    """Whether the file could have stored numbers here, and says that these are not."""


def typed_grid(
    columns: Sequence[DeclaredColumn], reading: Reading, remarks: Iterable[Remark] = (), lines: np.ndarray | None = None
) -> Grid:
    """Return a grid of numbers, dates and text. Columns of lists or records are left out, with a note."""
    flat = [column for column in columns if not pa.types.is_nested(column.cells.type)]
    cells = [_plain(column.cells).cast(pa.string()) if column.is_category else _plain(column.cells) for column in flat]
    codes = [
        place
        for place, column in enumerate(flat)
        if not column.is_category and is_string(column.cells.type) and _are_codes(cells[place], column.is_text)
    ]
    notes = {
        "left out, since each cell holds a list or a record.": [
            column.name for column in columns if pa.types.is_nested(column.cells.type)
        ],
        "stored as text, so read as categories unless another type is chosen.": [flat[place].name for place in codes],
    }
    return Grid(
        cells,
        reading,
        names=[column.name for column in flat],
        categories=frozenset(place for place, column in enumerate(flat) if column.is_category).union(codes),
        lines=lines,
        remarks=(*remarks, *(Remark(text, tuple(names)) for text, names in notes.items() if names)),
    )


def is_string(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def _are_codes(text: pa.ChunkedArray, is_text: bool) -> bool:
    """Whether numerals must stay text: declared text holds nothing else, or parsing would merge 1.10 with 1.1."""
    if not pc.any(pc.match_substring_regex(text.drop_null()[:1000], _NUMERAL)).as_py():
        return False
    distinct = text.unique().drop_null()
    numerals = distinct.filter(pc.match_substring_regex(distinct, _NUMERAL))
    return (is_text and len(numerals) == len(distinct)) or len(numerals.cast(pa.float64()).unique()) < len(numerals)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return numbers and dates as they are, and anything else as text for the typing step to interpret."""
    kind = column.type
    if pa.types.is_floating(kind) or (pa.types.is_decimal(kind) and kind.scale > 0):
        numbers = (column.cast(pa.string()) if pa.types.is_decimal(kind) else column).cast(pa.float64())
        return pc.if_else(pc.is_nan(numbers), None, numbers)
    if pa.types.is_signed_integer(kind):
        return column.cast(pa.int64())
    if pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"))
    if pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
        return column
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # raw bytes, such as identifiers
        return pa.chunked_array([[None if cell is None else str(cell) for cell in column.to_pylist()]], "string")
