"""A file's cells before anything is known about their layout or types."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables import limits
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading
from cvcore.tables.types.cells import PADDING
from cvcore.tables.types.conventions import Conventions

_BATCH_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[pa.ChunkedArray]
    """Text, null where a cell is empty; or typed values, where the format has types or they are plain."""
    reading: Reading
    widths: np.ndarray | None = None
    """How many fields each row of a text file has."""
    names: list[str] | None = None
    """Given by formats that keep the names apart from the rows."""
    categories: frozenset[int] = frozenset()
    """The columns that the file declares to be categories. Their labels are kept as they are written."""
    lines: np.ndarray | None = None
    """The line that each row is on, counted from 0, where other lines lie above or between the rows."""
    remarks: tuple[Remark, ...] = ()
    top: "Grid | None" = None
    """The first rows as they were written, if columns of a text file were parsed straight to numbers."""
    conventions: Conventions | None = None
    """The decimal mark and date order that those rows show."""

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def rows(self, start: int, stop: int) -> list[list[str]]:
        """Return a few rows as text without padding."""
        stop = min(stop, self.height)
        if start >= stop:
            return []
        chunks = [chunk for column in self.columns for chunk in column[start:stop].chunks]
        cells = pc.utf8_trim(pa.concat_arrays([c.cast(pa.string()) for c in chunks]), PADDING).fill_null("")
        return cells.to_numpy(zero_copy_only=False).reshape(len(self.columns), -1).T.tolist()


def columns_from_rows(rows: Iterable[Sequence[str]]) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """Return text columns from rows of any lengths, and those lengths. Python holds one batch at a time."""
    remaining = iter(rows)
    chunks: list[list[pa.Array]] = []
    widths: list[int] = []
    while batch := list(islice(remaining, max(50, _BATCH_CELLS // len(chunks)) if chunks else 50)):
        earlier = len(widths)
        widths.extend(map(len, batch))
        width = max(len(chunks), *widths[earlier:])
        limits.check_shape(len(widths), width)
        chunks.extend([blanks(earlier)] for _ in range(width - len(chunks)))
        for column, cells in zip_longest(chunks, zip_longest(*batch)):
            column.append(blanks(len(batch)) if cells is None else pa.array([c or None for c in cells], "string"))
    return [pa.chunked_array([pa.concat_arrays(column)]) for column in chunks], np.array(widths, np.int32)


def blanks(count: int) -> pa.Array:
    return pa.nulls(count, pa.string())
