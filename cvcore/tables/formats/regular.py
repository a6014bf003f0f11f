"""Long text whose rows all have the same number of fields -> Grid, on all cores, by Arrow's parser.

The first rows are read in the ordinary way. Columns that they show to be plain numbers are parsed straight to
numbers; if a later cell is anything else, all is split again as text.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from cvcore.tables import limits
from cvcore.tables.formats.scans import contains, count_of, count_rows, has_escaped_quotes, has_leading_zeros
from cvcore.tables.formats.separators import split_rows
from cvcore.tables.grid import Grid, blanks, columns_from_rows
from cvcore.tables.layout.body import first_data_row
from cvcore.tables.options import ReadingOptions
from cvcore.tables.table import Reading
from cvcore.tables.types.cells import MISSING
from cvcore.tables.types.conventions import Conventions
from cvcore.tables.types.plain import plain_kind

_BLOCK_BYTES, _BLOCK_ROWS = 4 * limits.MEGABYTE, 5_000
"""A block holds many rows even of a wide table, or each column would come in tiny pieces."""


def read_regular(text: memoryview, lines: list[str], reading: Reading, options: ReadingOptions) -> Grid | None:
    """Return the grid, or None unless all rows of data have as many fields. `lines` are the text's first."""
    separator = str(reading.separator)
    rows = list(split_rows(lines, separator))
    width = len(rows[-1]) or max(map(len, rows))
    spaced_quotes = any(f'{separator} "' in line or line.startswith(' "') for line in lines)
    one_line_each = len(rows) == len(lines) and len({line[-1] for line in lines}) == 1
    if separator.startswith(" ") or width < 2 or spaced_quotes or not one_line_each:
        return None
    columns, widths = columns_from_rows(rows)
    gaps = Counter(cell for row in rows for cell in row if cell and cell in MISSING)
    parser = _Parser(text, lines, separator, max(gaps, key=gaps.__getitem__, default=""))
    top = Grid(columns, reading, widths)
    regular_from = max((number + 1 for number, row in enumerate(rows) if len(row) not in (0, width)), default=0)
    start = first_data_row(top, options.header_row)
    if regular_from <= start <= top.height / 2 and not (options.types or options.decimal):
        samples = [column[start:] for column in columns[:width]]
        conventions = Conventions.of(samples, separator)
        kinds = [plain_kind(sample, conventions.plain_mark, parser.missing) for sample in samples]
        if rest := parser.with_numbers(start, kinds):
            return replace(_joined(top, widths[:start], rest), top=top, conventions=conventions)
    rest = parser.split(regular_from, [pa.string()] * width)
    return _joined(top, widths[:regular_from], rest) if rest else None


@dataclass(frozen=True)
class _Parser:
    text: memoryview
    lines: list[str]
    separator: str
    missing: str
    """The usual word for a missing number."""

    def with_numbers(self, start: int, kinds: list[pa.DataType]) -> pa.Table | None:
        """Return `split` with numbers parsed, or None if there are none. Leading zeros keep whole numbers as text."""
        if pa.int64() in kinds and has_leading_zeros(self._below(start), self.separator):
            kinds = [pa.string() if kind == pa.int64() else kind for kind in kinds]
        return None if set(kinds) == {pa.string()} else self.split(start, kinds)

    def split(self, start: int, kinds: Sequence[pa.DataType]) -> pa.Table | None:
        """Return the rows from line `start` on, or None unless each is empty or has one field of each kind."""
        below = self._below(start)
        quoting = contains(below, '"')
        if quoting and has_escaped_quotes(below):
            return None
        limits.check_shape(count_rows(below), len(kinds))
        # Arrow has one list of missing words for all columns, and in text they may be labels.
        missing = "" if set(kinds) == {pa.string()} else self.missing
        schema = {str(place): kind for place, kind in enumerate(kinds)}
        block = min(max(_BLOCK_BYTES, _BLOCK_ROWS * len(self.lines[-1])), limits.MAX_BYTES)
        try:
            cells = csv.read_csv(
                pa.BufferReader(below),
                csv.ReadOptions(column_names=list(schema), block_size=block),
                csv.ParseOptions(
                    delimiter=self.separator, quote_char='"' if quoting else False, ignore_empty_lines=False
                ),
                csv.ConvertOptions(
                    check_utf8=False, column_types=schema, null_values=["", missing], strings_can_be_null=not missing
                ),
            )
        except pa.ArrowException:
            return None
        end = self.lines[0][-1]
        if quoting and len(cells) != count_of(end, below) + (below[-1] != ord(end)):
            return None  # a quote that is never closed would swallow the rows below
        if not missing:
            return cells
        cells = pa.table(list(map(_with_empty_as_null, cells.columns)), cells.column_names)
        return None if _has_empty_rows(cells) else cells

    def _below(self, start: int) -> memoryview:
        return self.text[len("".join(self.lines[:start]).encode()) :]


def _with_empty_as_null(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if column.type != pa.string() or not pc.any(empty := pc.equal(column, "")).as_py():
        return column
    return pc.if_else(empty, None, column)


def _has_empty_rows(cells: pa.Table) -> bool:
    """Return whether any row is all null. Only the text can tell whether it was empty or held missing values."""
    gaps_everywhere = all(column.null_count for column in cells.columns)
    return gaps_everywhere and pc.any(reduce(pc.and_, (column.is_null() for column in cells.columns))).as_py()


def _joined(top: Grid, widths: np.ndarray, rest: pa.Table) -> Grid:
    """Return the first `len(widths)` rows of `top`, then `rest`. Columns of numbers are null in the former."""
    start = len(widths)
    below = rest.columns + [pa.chunked_array([blanks(len(rest))])] * (len(top.columns) - rest.num_columns)
    limits.check_shape(len(rest), len(below))
    columns = [
        pa.chunked_array([*(a[:start].chunks if a.type == b.type else [pa.nulls(start, b.type)]), *b.chunks])
        for a, b in zip(top.columns, below, strict=True)
    ]
    return Grid(columns, top.reading, np.append(widths, np.full(len(rest), rest.num_columns, np.int32)))
