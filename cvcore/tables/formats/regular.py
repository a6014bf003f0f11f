"""Long text whose rows all have the same number of fields -> Grid, on all cores, by Polars' parser.

The first rows are read in the ordinary way. Columns that they show to be plain numbers are parsed straight to
numbers; if a later cell is anything else, all is split again as text.
"""

import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
import pyarrow as pa

from cvcore.tables import limits
from cvcore.tables.formats.scans import count_of, has_escaped_quotes, has_leading_zeros
from cvcore.tables.formats.separators import split_rows
from cvcore.tables.grid import Grid, blanks, columns_from_rows
from cvcore.tables.layout.body import first_data_row
from cvcore.tables.options import Options
from cvcore.tables.table import Reading
from cvcore.tables.types.cells import MISSING
from cvcore.tables.types.conventions import Conventions
from cvcore.tables.types.plain import plain_kind

_MOST_CHUNKED_COLUMNS = 100
"""Past this, handling each column in many pieces costs more than joining them."""
_KINDS = {pa.string(): pl.String, pa.int64(): pl.Int64, pa.float64(): pl.Float64}


def read_regular(text: memoryview, lines: list[str], reading: Reading, options: Options) -> Grid | None:
    """None if the text is not regular. `lines` are its first."""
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
        """Whole numbers stay text in a file that has leading zeros, which parsing would lose."""
        if set(kinds) == {pa.string()}:
            return None
        if pa.int64() not in kinds:
            return self.split(start, kinds)
        below = self._below(start)
        if not has_leading_zeros(below[: limits.MEGABYTE], self.separator):
            if (cells := self._parse(start, kinds)) is None:
                return None
            with ThreadPoolExecutor(1) as pool:  # each takes one core
                zeros, table = pool.submit(has_leading_zeros, below, self.separator), _as_arrow(cells)
            if not zeros.result():
                return table
        return self.with_numbers(start, [pa.string() if kind == pa.int64() else kind for kind in kinds])

    def split(self, start: int, kinds: Sequence[pa.DataType]) -> pa.Table | None:
        """The rows from line `start` on, or None unless each is empty or has one field of each kind."""
        cells = self._parse(start, kinds)
        return None if cells is None else _as_arrow(cells)

    def _parse(self, start: int, kinds: Sequence[pa.DataType]) -> pl.DataFrame | None:
        source, end = self._bytes(), self.lines[0][-1]
        quoting = b'"' in source
        if (quoting and has_escaped_quotes(self.text)) or (end == "\r" and b"\n" in source):
            return None
        words = {str(place): "" if kind == pa.string() else self.missing for place, kind in enumerate(kinds)}
        try:
            cells = pl.read_csv(
                source,
                has_header=False,
                separator=self.separator,
                eol_char=end,
                quote_char='"' if quoting else None,
                skip_lines=start,
                n_rows=limits.most_rows(len(kinds)) + 1,
                schema={str(place): _KINDS[kind] for place, kind in enumerate(kinds)},
                null_values=words if quoting or self.missing else None,
            )
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            return None
        limits.check_shape(*cells.shape)
        if quoting and start + len(cells) != count_of(end, self.text) + (self.text[-1] != ord(end)):
            return None  # a quote that is never closed would swallow the rows below
        doubtful = self._has_short_rows(start, cells, quoting) or (any(words.values()) and _has_empty_rows(cells))
        return None if doubtful else cells

    def _bytes(self) -> bytes:
        """Polars takes no view, and a copy is needed only if the text was trimmed."""
        whole = self.text.obj
        return whole if isinstance(whole, bytes) and len(whole) == len(self.text) else bytes(self.text)

    def _below(self, start: int) -> memoryview:
        return self.text[len("".join(self.lines[:start]).encode()) :]

    def _has_short_rows(self, start: int, cells: pl.DataFrame, quoting: bool) -> bool:
        """Polars fills them in without a word, but the text then has too few separators."""
        if not cells[:, -1].has_nulls():
            return False
        below, gaps = self._below(start), cells.width - 1
        inside = (column.str.count_matches(self.separator, literal=True).sum() for column in cells.select(pl.col(str)))
        lacking = gaps * len(cells) - count_of(self.separator, below)
        lacking += sum(map(int, inside)) if quoting else 0
        return lacking > 0 and lacking != gaps * len(re.findall(rb"\n(?=\r?\n)", below))


def _as_arrow(cells: pl.DataFrame) -> pa.Table:
    table = (cells.rechunk() if cells.width > _MOST_CHUNKED_COLUMNS else cells).to_arrow()
    columns = [column.cast(pa.string()) if column.type == pa.large_string() else column for column in table.columns]
    return pa.table(columns, table.column_names)


def _has_empty_rows(cells: pl.DataFrame) -> bool:
    """Only the text can tell a row of missing values from an empty one."""
    gaps_everywhere = all(column.has_nulls() for column in cells)
    return gaps_everywhere and cells.select(pl.all_horizontal(pl.all().is_null()).any()).item()


def _joined(top: Grid, widths: np.ndarray, rest: pa.Table) -> Grid:
    """The rows of `top` that have these widths, then `rest`. Columns of numbers are empty in the former."""
    start = len(widths)
    below = rest.columns + [pa.chunked_array([blanks(len(rest))])] * (len(top.columns) - rest.num_columns)
    limits.check_shape(len(rest), len(below))
    columns = [
        pa.chunked_array([*(a[:start].chunks if a.type == b.type else [pa.nulls(start, b.type)]), *b.chunks])
        for a, b in zip(top.columns, below, strict=True)
    ]
    return Grid(columns, top.reading, np.append(widths, np.full(len(rest), rest.num_columns, np.int32)))
