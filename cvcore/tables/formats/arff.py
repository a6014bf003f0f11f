"""Weka's ARFF -> Grid, dense or sparse."""

import re
from collections.abc import Iterator
from dataclasses import replace

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.delimited import lines_of
from cvcore.tables.formats.scans import count_of
from cvcore.tables.grid import Grid, columns_from_rows
from cvcore.tables.table import Reading
from cvcore.tables.types.conventions import Conventions
from cvcore.words import quoted

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_FIELD = re.compile(rf"(?:^|,)\s*+({_QUOTED}|[^,]*)")
_SPACED_FIELD = re.compile(rf"{_QUOTED}|\S+")
_SPARSE_FIELD = re.compile(rf"(\d{{1,9}})\s+({_QUOTED}|[^,}}]*)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


def is_arff(text: memoryview) -> bool:
    return re.match(rb"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", text, re.IGNORECASE) is not None


def read_arff(text: memoryview, encoding: str) -> Grid:
    lines = (line for line in map(str.strip, lines_of(text)) if line and not line.startswith("%"))
    names, kinds = _attributes(lines)
    limits.check_shape(count_of("\n", text) - len(names), len(names))
    # What a sparse row leaves out is zero, or a category's first label.
    zeros = [_fields(kind.strip("{}"))[0] if kind.startswith("{") else "0" for kind in kinds]
    columns, _ = columns_from_rows(_row(line, number, zeros) for number, line in enumerate(lines, 1))
    categories = frozenset(place for place, kind in enumerate(kinds) if kind.startswith("{"))
    months_first = any(re.match(r"(?i:date)\s+\W?M", kind) for kind in kinds)  # as in date "MM/dd/yyyy"
    conventions = replace(Conventions.of(columns, None), decimal=".", date_order="month" if months_first else None)
    return Grid(
        columns, Reading("arff", encoding=encoding), names=names, categories=categories, conventions=conventions
    )


def _attributes(lines: Iterator[str]) -> tuple[list[str], list[str]]:
    names: list[str] = []
    kinds: list[str] = []
    for line in lines:
        if line.lower().startswith("@data") and names:
            return names, kinds
        if attribute := _ATTRIBUTE.match(line):
            names.append(_unquoted(attribute[1]))
            kinds.append(attribute[2])
            limits.check_shape(0, len(names))
            if attribute[2].lower().startswith("relational"):
                raise InputError(f"The attribute {quoted(names[-1])} holds tables of its own. Save a flat table.")
    raise InputError("The ARFF file lacks its @attribute lines or its @data line. Download it or save it again.")


def _row(line: str, number: int, zeros: list[str]) -> list[str]:
    if line.startswith("{"):
        given = {int(place): _unquoted(cell) for place, cell in _SPARSE_FIELD.findall(line)}
        row = [given.pop(place, zero) for place, zero in enumerate(zeros)] + list(given.values())
    else:
        line = re.sub(r"\s%[^'\",]*$", "", line) if "%" in line else line
        row = _fields(line)
        if len(row) == len(zeros) + 1 and re.fullmatch(r"\s*(\{.*\})?", row[-1]):
            row.pop()  # a trailing comma, or the row's weight
        elif len(row) == 1:
            row = [_unquoted(cell) for cell in _SPACED_FIELD.findall(line)]
    if len(row) != len(zeros):
        raise InputError(
            f"Data row {number:,} has {len(row):,} values, but the file declares {len(zeros):,} attributes. "
            "Correct or delete that row."
        )
    return row


def _fields(line: str) -> list[str]:
    if "'" not in line and '"' not in line:
        return line.split(",")
    return [_unquoted(cell) for cell in _FIELD.findall(" " + line)]


def _unquoted(cell: str) -> str:
    if len(cell) < 2 or cell[0] not in "'\"" or cell[-1] != cell[0]:
        return cell
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), cell[1:-1])
