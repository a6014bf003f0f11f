"""Delimited text -> Grid. Arrow splits a regular file; Python's csv module splits the rest."""

import io
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv

from cvcore.tables import limits
from cvcore.tables.grid import Grid, blanks, columns_from_rows
from cvcore.tables.separators import guess_separator, split_rows
from cvcore.tables.table import Reading

_SAMPLE_LINES = 300
_SAMPLE_LINE_LENGTH = 20_000
_BLOCK_BYTES = 2**20

Cells = tuple[list[pa.ChunkedArray], np.ndarray]


def read_delimited(text: bytes, encoding: str, separator: str | None) -> Grid:
    if re.search(rb"(\n|\r(?!\n))[ \r\n\x1a]+\Z", text[-100:]):
        text = text.rstrip(b" \r\n\x1a")  # blank lines at the end are not rows
    line_count = _count_lines(text)
    limits.check_shape(line_count if line_count <= limits.MAX_ROWS else _count_unquoted_lines(text), 1)
    top = _top_lines(text)
    if not separator and _is_quoted_whole(top):
        text = "\n".join("".join(row) for row in split_rows(lines_of(text), "\t")).encode()
        top, line_count = _top_lines(text), _count_lines(text)
    if declared := re.fullmatch(r'"?sep=([\t -~])"?[,;\s]*', top[0], re.IGNORECASE):
        separator = separator or declared[1].replace('"', ",")
    separator = separator or guess_separator([line[:_SAMPLE_LINE_LENGTH] for line in _top_lines(text.lstrip(b"\r\n"))])
    if separator.strip(" "):
        limits.check_shape(1, max(re.sub('"[^"]*"', "", line).count(separator) for line in top[:5]))
    columns, widths = _split_regular(text, top, separator, line_count) or columns_from_rows(
        split_rows(lines_of(text), separator)
    )
    return Grid(columns, Reading("text", separator=separator, encoding=encoding), widths)


def lines_of(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def _top_lines(text: bytes) -> list[str]:
    """Enough lines to see the layout: fewer when they are long."""
    top, size = [], 0
    for line in islice(lines_of(text), _SAMPLE_LINES):
        top.append(line)
        size += len(line)
        if size > _BLOCK_BYTES / 8 and len(top) >= 20:
            break
    return top


def _is_quoted_whole(top: list[str]) -> bool:
    """A spreadsheet that expected another separator saves each line as one cell, in quotes."""
    return len(top) > 1 and all(re.fullmatch(r'"(?=.*[,;])(?:[^"]|"")++"\s*', line) for line in top)


def _blocks(text: bytes) -> Iterator[np.ndarray]:
    codes = np.frombuffer(text, np.uint8)
    return (codes[start : start + _BLOCK_BYTES] for start in range(0, len(codes), _BLOCK_BYTES))


def _line_end(text: bytes) -> bytes:
    return b"\n" if b"\n" in text else b"\r"


def _count_lines(text: bytes) -> int:
    end = _line_end(text)
    return sum(int(np.count_nonzero(block == ord(end))) for block in _blocks(text)) + (not text.endswith(end))


def _count_unquoted_lines(text: bytes) -> int:
    """Rows, not counting line breaks inside quotes, up to a little past the limit."""
    end, rows, quotes = ord(_line_end(text)), 0, 0
    for block in _blocks(text):
        seen = quotes + np.cumsum(block == ord('"'), dtype=np.int32)
        rows, quotes = rows + int(np.count_nonzero((block == end) & (seen & 1 == 0))), seen[-1]
        if rows > limits.MAX_ROWS + limits.SPARE_ROWS:
            break
    return rows


def _split_regular(text: bytes, top: list[str], separator: str, line_count: int) -> Cells | None:
    """None unless every line below the first few is one row, all with the same number of fields."""
    rows = list(split_rows(top, separator))
    spaced_quotes = any(f'{separator} "' in line or line.startswith(' "') for line in top)
    if separator.startswith(" ") or spaced_quotes or len(rows) != len(top) or len(rows) == line_count:
        return None
    width = len(rows[-1]) or max(map(len, rows))
    limits.check_shape(line_count, width)
    start = max((number + 1 for number, row in enumerate(rows) if len(row) not in (0, width)), default=0)
    block_bytes = max(_BLOCK_BYTES, min(2000 * max(map(len, top)), 16 * _BLOCK_BYTES))
    try:
        table = csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)[len("".join(top[:start]).encode()) :]),
            csv.ReadOptions(column_names=[str(number) for number in range(width)], block_size=block_bytes),
            csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            csv.ConvertOptions(
                default_column_type=pa.string(), null_values=[""], strings_can_be_null=True, check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None
    if start + len(table) != line_count:
        return None
    above, widths = columns_from_rows(rows[:start])
    columns = table.columns
    if start:
        limits.check_shape(line_count, len(above))
        above += [pa.chunked_array([blanks(start)])] * (width - len(above))
        columns += [pa.chunked_array([blanks(len(table))])] * (len(above) - width)
        columns = [pa.chunked_array(a.chunks + b.chunks) for a, b in zip(above, columns, strict=True)]
    return columns, np.concatenate([widths, np.full(len(table), width, np.int32)])
