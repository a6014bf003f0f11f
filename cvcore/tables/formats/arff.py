"""Weka's ARFF -> Grid, dense or sparse."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.delimited import lines_of
from cvcore.tables.formats.scans import count_of
from cvcore.tables.formats.typed import DeclaredColumn, typed_grid
from cvcore.tables.grid import Grid, columns_from_rows
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading
from cvcore.tables.types.conventions import Conventions
from cvcore.words import counted, quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_BEFORE_COMMENT = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_FIELD = re.compile(rf"(?:^|,)\s*+({_QUOTED}|[^,]*)")
_SPACED_FIELD = re.compile(rf"{_QUOTED}|\S+")
_SPARSE_FIELD = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)")
_WEIGHT = re.compile(r"[,\s]\s*+\{\s*+([\d.eE+-]++)\s*+\}$")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_DATE_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*")
_STRPTIME = {
    **{"yyyy": "%Y", "y": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"},
    **{"DDD": "%j", "D": "%j", "EEEE": "%A", "EEE": "%a", "E": "%a", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I"},
    **{"a": "%p", "mm": "%M", "m": "%M", "ss": "%S", "s": "%S", "SSS": "%f"},
}
"""The fields of Java's date patterns."""

Lines = Iterator[tuple[int, str]]


def is_arff(text: memoryview) -> bool:
    return re.match(rb"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", text, re.IGNORECASE) is not None


def read_arff(text: memoryview, encoding: str) -> Grid:
    lines = ((place, line) for place, line in enumerate(map(_without_comment, lines_of(text))) if line)
    names, kinds = _attributes(lines)
    limits.check_shape(count_of("\n", text) - len(names), len(names))
    # What a sparse row leaves out is zero, or a category's first label.
    zeros = [_fields(kind.strip("{}"))[0] if kind.startswith("{") else "0" for kind in kinds]
    places: list[int] = []
    weights: list[str] = []

    def rows() -> Iterator[list[str]]:
        for place, line in lines:
            if line.endswith("}") and (weight := _WEIGHT.search(line)):
                line = line[: weight.start()]
                weights.append(weight[1])
            places.append(place)
            yield _row(line, place + 1, zeros)

    columns, _ = columns_from_rows(rows())
    if not columns:
        return Grid([], Reading("arff"), names=names)
    declared = list(map(_declared, names, kinds, columns))
    note = Remark(f"Left out the weights that the file gives to {counted(len(weights), 'row')}: each row counts once.")
    grid = typed_grid(declared, Reading("arff", encoding=encoding), [note] if weights else [], np.array(places))
    months_first = any(re.match(r"(?i:date)\s+\W?M", kind) for kind in kinds)  # for dates that _dates cannot read
    conventions = Conventions.of(grid.columns, None)
    return replace(grid, conventions=replace(conventions, decimal=".", date_order="month" if months_first else None))


def _without_comment(line: str) -> str:
    return (found[0] if "%" in line and (found := _BEFORE_COMMENT.match(line)) else line).strip()


def _attributes(lines: Lines) -> tuple[list[str], list[str]]:
    names: list[str] = []
    kinds: list[str] = []
    for _, line in lines:
        if line.lower().startswith("@data") and names:
            return names, kinds
        if attribute := _ATTRIBUTE.match(line):
            names.append(_value(attribute[1]))
            kinds.append(attribute[2])
            limits.check_shape(0, len(names))
            if attribute[2].lower().startswith("relational"):
                raise InputError(f"The attribute {quoted(names[-1])} holds tables of its own. Save a flat table.")
    raise InputError("The ARFF file lacks its @attribute lines or its @data line. Download it or save it again.")


def _declared(name: str, kind: str, cells: pa.ChunkedArray) -> DeclaredColumn:
    """Return a column as the type that its attribute declares. Cells that do not fit are left to the typing step."""
    word = kind.split()[0].lower()
    with suppress(ValueError, KeyError, re.error):
        if word == "date" and (pattern := _value(kind[4:])):
            cells = _dates(cells, pattern)
        elif word in ("numeric", "real", "integer"):
            cells = _numbers(cells)
    return DeclaredColumn(name, cells, is_category=kind.startswith("{"), is_text=word == "string")


def _numbers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        return cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return cells.cast(pa.float64())


def _dates(cells: pa.ChunkedArray, pattern: str) -> pa.ChunkedArray:
    form = _DATE_FIELD.sub(lambda field: _STRPTIME[field[0]] if field[2] else field[1] or "'", pattern)
    dates = pd.to_datetime(cells.to_pandas(), format=form)
    if "%y" in form:  # as in Java, a two-digit year is at most 20 years ahead
        dates = dates.mask(dates.dt.year > pd.Timestamp.now().year + 20, dates - pd.DateOffset(years=100))
    return pa.chunked_array([dates])


def _row(line: str, number: int, zeros: list[str]) -> list[str]:
    if line.startswith("{"):
        given = {int(place): _value(cell) for place, cell in _SPARSE_FIELD.findall(line)}
        row = [given.pop(place, zero) for place, zero in enumerate(zeros)] + list(given.values())
    else:
        row = _fields(line)
        if len(row) == len(zeros) + 1 and line.endswith(","):
            row.pop()
        elif len(row) == 1:
            row = [_value(cell) for cell in _SPACED_FIELD.findall(line)]
    if len(row) != len(zeros):
        raise InputError(
            f"Line {number:,} has {len(row):,} values, but the file declares {len(zeros):,} attributes. "
            "Correct or delete that line."
        )
    return row


def _fields(line: str) -> list[str]:
    if not re.search(r"""['"?\s]""", line):
        return line.split(",")
    return [_value(cell) for cell in _FIELD.findall(" " + line)]


def _value(cell: str) -> str:
    """Return a cell without its quotes, or nothing for the bare ? that marks a missing value."""
    cell = cell.strip()
    if len(cell) < 2 or cell[0] not in "'\"" or cell[-1] != cell[0]:
        return "" if cell == "?" else cell
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), cell[1:-1])
