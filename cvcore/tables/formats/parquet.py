"""Parquet -> Grid."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.grid import Grid
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading


def read_parquet(content: bytes) -> Grid:
    try:
        return _grid(content)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError("The Parquet file is cut short or damaged. Download it or save it again.") from error


def _grid(content: bytes) -> Grid:
    file = pq.ParquetFile(pa.BufferReader(content))
    about = file.metadata
    limits.check_shape(about.num_rows, about.num_columns, spare_rows=0)
    _check_unpacked(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
    nested = tuple(field.name for field in file.schema_arrow if pa.types.is_nested(field.type))
    # pandas saves an unnamed index under a name of this form.
    fields = [f for f in file.schema_arrow if f.name not in nested and not f.name.startswith("__index_level_")]
    names = list(dict.fromkeys(field.name for field in fields))
    # Repeated text stays packed until its full size is known.
    table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=names).read(names)
    table.validate(full=True)
    _check_unpacked(sum(_unpacked_size(chunk) for column in table.columns for chunk in column.chunks))
    declared = {field.name for field in fields if pa.types.is_dictionary(field.type)}
    return Grid(
        [_plain(column) for column in table.columns],
        Reading("parquet"),
        names=table.column_names,
        categories=frozenset(place for place, name in enumerate(table.column_names) if name in declared),
        remarks=(Remark("left out, since each cell holds a list or a record.", nested),) if nested else (),
    )


def _check_unpacked(size: int) -> None:
    limits.check_bytes(size, limits.MAX_UNPACKED_BYTES, "Unpacked, the file")


def _unpacked_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return chunk.nbytes
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers and dates as they are; anything else as text, for the typing step to interpret."""
    kind = column.type
    if pa.types.is_floating(kind):
        return pc.if_else(pc.is_nan(column), None, column.cast(pa.float64()))
    if pa.types.is_signed_integer(kind):
        return column.cast(pa.int64())
    if pa.types.is_timestamp(kind):
        return column
    if pa.types.is_duration(kind):
        return pa.chunked_array([column.to_pandas().dt.total_seconds()])
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # raw bytes, such as identifiers
        return pa.chunked_array([[None if cell is None else str(cell) for cell in column.to_pylist()]], "string")
