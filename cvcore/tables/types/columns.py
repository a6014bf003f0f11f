"""The one typing step: the columns of cells from any format become numbers, dates, booleans or text."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from cvcore.tables.options import ReadingOptions
from cvcore.tables.remarks import Remark
from cvcore.tables.types.column_reader import ColumnReader
from cvcore.tables.types.conventions import Conventions
from cvcore.tables.types.rules import Rule

_THREADS_FROM_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class TypedColumns:
    """Typed columns, by name."""

    values: dict[str, Any]
    rules: dict[str, Rule]
    """What was decided, in the form that reads new rows in the same way."""
    utc_offsets: dict[str, np.ndarray]
    """For times written with more than one offset from UTC: each row's, in seconds."""
    remarks: list[Remark]


def type_columns(
    columns: Mapping[str, pa.ChunkedArray],
    rows: np.ndarray,
    options: ReadingOptions,
    conventions: Conventions,
    categories: frozenset[str] = frozenset(),
) -> TypedColumns:
    """Return the columns typed. `rows` places the cells in the file, and `categories` are declared by it."""
    column_readers = [
        ColumnReader(name, rows, options.for_column(name), conventions, name in categories) for name in columns
    ]

    def run(reader: ColumnReader) -> Any:
        values = reader.values(columns[reader.name])
        # Arrow lends its memory read-only.
        return np.require(values, requirements="W") if isinstance(values, np.ndarray) else values

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        values = list((pool.map if len(rows) >= _THREADS_FROM_ROWS else map)(run, column_readers))
    return TypedColumns(
        dict(zip(columns, values, strict=True)),
        {reader.name: Rule(**reader.decided) for reader in column_readers},
        {reader.name: reader.utc_offsets for reader in column_readers if reader.utc_offsets is not None},
        [replace(remark, columns=(reader.name,)) for reader in column_readers for remark in reader.remarks],
    )
