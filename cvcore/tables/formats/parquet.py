"""Parquet -> Grid, with the index, categories, periods and intervals that pandas records beside the columns."""

import base64
import re
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.typed import DeclaredColumn, typed_grid
from cvcore.tables.grid import Grid
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")


def read_parquet(content: bytes) -> Grid:
    try:
        return _grid(content)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError("The Parquet file is cut short or damaged. Download it or save it again.") from error


def _grid(content: bytes) -> Grid:
    file = pq.ParquetFile(pa.BufferReader(content))
    about, schema = file.metadata, file.schema_arrow
    limits.check_shape(about.num_rows, about.num_columns, spare_rows=0)
    _check_unpacked(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
    pandas = schema.pandas_metadata or {}
    entries = {entry.get("field_name", entry["name"]): entry for entry in pandas.get("columns", [])}
    dtypes = {name: str(entry["numpy_type"]) for name, entry in entries.items()}
    categories = _dictionaries(about) | {name for name in entries if entries[name]["pandas_type"] == "categorical"}
    nested = {
        field.name: pa.chunked_array([], _storage_type(field.type))
        for field in schema
        if pa.types.is_nested(_storage_type(field.type)) and not dtypes.get(field.name, "").startswith("interval[")
    }
    table = read_packed(content, [field for field in schema if field.name not in nested])
    columns = [
        _declared(name, _storage(cells), dtypes.get(name, ""), name in categories)
        for name, cells in [*zip(table.column_names, table.columns, strict=True), *nested.items()]
    ]
    levels = pandas.get("index_columns", [])
    index, remarks = _index(levels, columns, about.num_rows)
    return typed_grid([*index, *(c for c in columns if c.name not in levels)], Reading("parquet"), remarks)


def _dictionaries(about: pq.FileMetaData) -> set[str]:
    """Return the columns that were categories when they were saved. Arrow restores only those of text."""
    saved = (about.metadata or {}).get(b"ARROW:schema")
    fields = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(saved))) if saved else []
    return {field.name for field in fields if pa.types.is_dictionary(field.type)}


def read_packed(content: bytes, fields: list[pa.Field]) -> pa.Table:
    """Return these columns, with text as dictionaries, unless they would be too large when unpacked."""
    # Repeated text stays packed until its full size is known. In nanoseconds, the year 9999 would overflow.
    packed = [field.name for field in fields if not pa.types.is_nested(_storage_type(field.type))]
    file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=packed, coerce_int96_timestamp_unit="us")
    table = file.read(list(dict.fromkeys(field.name for field in fields)))
    table.validate(full=True)
    _check_unpacked(sum(_unpacked_size(chunk) for column in table.columns for chunk in column.chunks))
    return table


def _check_unpacked(size: int) -> None:
    limits.check_bytes(size, limits.MAX_UNPACKED_BYTES, "Unpacked, the file")


def _unpacked_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return chunk.nbytes
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0


def _storage_type(kind: pa.DataType) -> pa.DataType:
    return kind.storage_type if isinstance(kind, pa.BaseExtensionType) else kind


def _storage(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not isinstance(cells.type, pa.BaseExtensionType):
        return cells
    return pa.chunked_array([chunk.storage for chunk in cells.chunks], cells.type.storage_type)


def _declared(name: str, cells: pa.ChunkedArray, dtype: str, is_category: bool) -> DeclaredColumn:
    """Return a column, with a period as its start and an interval as a label. `dtype` is its type in pandas."""
    if dtype.startswith("period[") and pa.types.is_integer(cells.type):
        ordinals = cells.fill_null(pd.NaT.value).to_numpy()
        cells = pa.chunked_array(
            [pd.PeriodIndex.from_ordinals(ordinals, freq=pd.PeriodDtype(dtype).freq).to_timestamp()]
        )
    elif dtype.startswith("interval["):
        left, right = (end.to_pandas() for end in cells.flatten())
        intervals = pd.Series(pd.arrays.IntervalArray.from_arrays(left, right, pd.IntervalDtype(dtype).closed))
        cells, is_category = pa.chunked_array([pa.array(intervals.astype("str"), pa.string())]), True
    elif is_category and pa.types.is_timestamp(cells.type):
        is_category = False  # dates that were packed to save room
    return DeclaredColumn(name, cells, is_category, is_text=True)


def _index(levels: list[Any], columns: list[DeclaredColumn], n_rows: int) -> tuple[list[DeclaredColumn], list[Remark]]:
    """Return a pandas index as columns, which go first, as they do in a CSV file."""
    index, remarks = [], []
    by_name = {column.name: column for column in columns}
    for level in levels:
        if isinstance(level, dict):  # a range, of which only the ends are stored
            numbers = range(level["start"], level["stop"], level["step"])
            if level["name"] is not None and len(numbers) == n_rows:
                index.append(DeclaredColumn(str(level["name"]), pa.chunked_array([np.array(numbers, np.int64)])))
        elif (column := by_name.get(level)) is None:
            continue
        elif not _UNNAMED_INDEX.fullmatch(level):
            index.append(column)
        elif len(levels) == 1 and pa.types.is_integer(column.cells.type) and len(column.cells.unique()) == n_rows:
            remarks.append(Remark("Left out the row numbers that pandas saved as an unnamed index."))
        else:
            index.append(DeclaredColumn("", column.cells, column.is_category))
    return index, remarks
