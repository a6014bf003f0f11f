"""Delimited text -> Grid."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from statistics import median_high

import pyarrow as pa

from cvcore.tables import limits
from cvcore.tables.formats.regular import read_regular
from cvcore.tables.formats.scans import count_rows
from cvcore.tables.formats.separators import guess_separator, split_rows, with_gaps_marked
from cvcore.tables.grid import Grid, columns_from_rows
from cvcore.tables.layout.comments import long_comment_length
from cvcore.tables.options import SEPARATORS, ReadingOptions
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading
from cvcore.words import listed

_TOP_LINES, _FEWEST_TOP_LINES, _TOP_BYTES = 320, 50, 2**18
_SAMPLE_LINE_LENGTH = 20_000


def read_delimited(text: memoryview, encoding: str, options: ReadingOptions) -> Grid:
    if spare := re.search(rb"(\r\n|\n|\r(?!\n))([ \r\n\x1a]+)\Z", text[-1000:]):
        text = text[: -len(spare[2])]  # blank lines at the end are not rows
    top = _top_lines(text)
    if not options.separator and _is_quoted_whole(top):
        limits.check_shape(count_rows(text), 1)
        text = memoryview("\n".join("".join(row) for row in split_rows(lines_of(text), "\t")).encode())
        top = _top_lines(text)
    possible = _possible_separators(text, top)
    separator = options.separator or possible[0]
    _check_size(text, top, separator)
    reading = Reading("text", separator=separator, encoding=encoding)
    grid = read_regular(text, top, reading, options) if len("".join(top).encode()) < len(text) else None
    if grid is None:
        limits.check_shape(count_rows(text), 1)
        lines = with_gaps_marked(lines_of(text), separator) if separator.startswith(" ") else lines_of(text)
        columns, widths = columns_from_rows(split_rows(lines, separator))
        grid = Grid(columns, reading, widths)
    return replace(grid, remarks=(_question(possible, separator),)) if len(possible) > 1 else grid


def _check_size(text: memoryview, top: list[str], separator: str) -> None:
    """Refuse a text past the limits before it is split. Rows are counted only if a limit seems near."""
    unquoted = [re.sub('"[^"]*"', "", line) for line in top[:_FEWEST_TOP_LINES]]
    width = median_high(
        len(line.split(maxsplit=limits.MAX_COLUMNS)) if separator == " " else line.count(separator) + 1
        for line in unquoted
    )
    width = 1 if separator == "  " else width
    limits.check_shape(1, width)
    if len(top) * len(text) / sum(map(len, top)) > limits.most_rows(max(1, width)) / 2:
        limits.check_shape(count_rows(text), width)


def _question(possible: tuple[str, ...], chosen: str) -> Remark:
    names = [SEPARATORS[separator] for separator in possible]
    text = f"The columns may be separated by {listed(names, joiner='or')}, since every comma could be part of a number."
    return Remark(text, (), "separator", tuple(zip(map(str.capitalize, names), possible, strict=True)), chosen)


def lines_of(text: memoryview) -> Iterator[str]:
    return io.TextIOWrapper(pa.BufferReader(text), "utf-8", newline="")


def _top_lines(text: memoryview) -> list[str]:
    """Return enough of the first lines to see the layout: fewer when they are long."""
    lines, size = lines_of(text), 0
    top = list(islice(lines, long_comment_length(lines_of(text))))
    for count, line in enumerate(islice(lines, _TOP_LINES), 1):
        top.append(line)
        size += len(line)
        if size > _TOP_BYTES and count >= _FEWEST_TOP_LINES:
            break
    return top


def _is_quoted_whole(top: list[str]) -> bool:
    """Return whether each line is one quoted cell, as a spreadsheet that expected another separator saves it."""
    return len(top) > 1 and all(re.fullmatch(r'"(?=.*[,;])(?:[^"]|"")++"\s*', line) for line in top)


def _possible_separators(text: memoryview, top: list[str]) -> tuple[str, ...]:
    if declared := re.fullmatch(r'"?sep=([\t -~])"?[,;\s]*', top[0], re.IGNORECASE):
        return (declared[1].replace('"', ","),)
    if gap := re.match(rb"[\r\n]+", text):
        top = _top_lines(text[gap.end() :])
    return guess_separator([line[:_SAMPLE_LINE_LENGTH] for line in top])
