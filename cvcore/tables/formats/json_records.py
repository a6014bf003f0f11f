"""JSON -> Grid: a list of records, one record to a line, or one object that holds the table."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.scans import count_of
from cvcore.tables.formats.typed import DeclaredColumn, typed_grid
from cvcore.tables.grid import Grid
from cvcore.tables.table import Reading

_PADDING = r"(?:\s++|(?://|#|```)[^\n]*+|/\*(?s:.*?)\*/)*+"
"""White space, and the comments and code fences that people leave around records."""
_BETWEEN = re.compile(rf"{_PADDING}(?:,{_PADDING})?")
_OPENING = re.compile(rf"{_PADDING}\[")
_START = rf'{_PADDING}(?:(?:\[{_PADDING})?\{{{_PADDING}(?:"(?:[^"\\\n]|\\.)*+"\s*:|\}})|\[\s*+(?:\[|\]\s*\Z))'
_RECORDS = 'Save a list of records, such as [{"age": 41}, {"age": 29}], or one record to a line.'


def is_json(text: memoryview) -> bool:
    return re.match(_START.encode(), text) is not None


def read_json(text: memoryview, encoding: str) -> Grid:
    if re.match(rb"\s*\{.*\}\r?\n\{", text[: limits.MEGABYTE]):
        limits.check_shape(count_of("\n", text), 1)
    lines: list[int] = []
    try:
        columns = [DeclaredColumn(name, _array(cells)) for name, cells in _columns(_records(str(text, "utf-8"), lines))]
    except json.JSONDecodeError as error:
        where = f"line {error.lineno:,}, character {error.colno:,}"
        raise InputError(f"The JSON is cut short or damaged at {where}. Correct it, or save it again.") from error
    except InputError:
        raise
    except (RecursionError, ValueError) as error:
        raise InputError(f"The JSON cannot be read as a table. {_RECORDS}") from error
    if not columns:
        raise InputError(f"The JSON holds no values. {_RECORDS}")
    on_own_lines = len(set(lines)) == len(columns[0].cells)
    return typed_grid(columns, Reading("json", encoding=encoding), lines=np.array(lines) if on_own_lines else None)


def _records(text: str, lines: list[int]) -> Iterable[Any]:
    values = _values(text, lines)
    first = list(islice(values, 2))
    is_one_object = len(first) == 1 and not _OPENING.match(text)
    return _table_inside(first[0]) if is_one_object else chain(first, values)


def _values(text: str, lines: list[int]) -> Iterator[Any]:
    """Yield the values in a list or in a row, and add to `lines` where each starts.

    They are parsed one at a time, so that a table past the limits is not loaded whole.
    """
    decode = json.JSONDecoder().raw_decode
    opening = _OPENING.match(text)
    end, start, line = opening.end() if opening else 0, 0, 0
    while (place := _past_gap(text, end)) < len(text) or opening:
        if opening and text.startswith("]", place) and _past_gap(text, place + 1) == len(text):
            return
        line, start = line + text.count("\n", start, place), place
        lines.append(line)
        value, end = decode(text, place)
        yield value


def _past_gap(text: str, place: int) -> int:
    gap = _BETWEEN.match(text, place)
    return gap.end() if gap else place


def _table_inside(whole: dict[str, Any]) -> Iterable[Any]:
    """Return the records of an object: its longest list of them, or its columns in the forms that pandas saves."""
    parts = list(whole.values())
    # A list further in must outnumber the keys, or it may be a part of one record.
    inner = [part for part in _flattened(whole).values() if isinstance(part, list) and len(part) > len(parts)]
    if lists := [part for part in parts + inner if isinstance(part, list) and part and isinstance(part[0], dict)]:
        return max(lists, key=len)
    if isinstance(whole.get("columns"), list) and isinstance(whole.get("data"), list):
        names = list(map(str, whole["columns"]))
        return (dict(zip(names, row, strict=True)) if isinstance(row, list) else row for row in whole["data"])
    if parts and all(isinstance(part, list) for part in parts):
        return (dict(zip(whole, row, strict=True)) for row in zip(*parts, strict=True))
    if parts and all(isinstance(part, dict) for part in parts):
        if not all(key.isdigit() for key in parts[0]):  # a record under each key
            return ({"": key, **record} for key, record in whole.items())
        rows = dict.fromkeys(chain.from_iterable(parts))
        return ({name: cells.get(row) for name, cells in whole.items()} for row in rows)
    return [whole]


def _columns(records: Iterable[Any]) -> Iterator[tuple[str, list[Any]]]:
    """Yield each key with its values, which are None where a record lacks it."""
    columns: dict[str, list[Any]] = {}
    n_rows = 0
    for n_rows, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise InputError(f"Item {n_rows:,} of the JSON is not a record of names and values. {_RECORDS}")
        flat = _flattened(record) if dict in map(type, record.values()) else record
        if not flat.keys() <= columns.keys():
            columns |= {name: [] for name in flat if name not in columns}
        limits.check_shape(n_rows, len(columns), spare_rows=0)
        for name, value in flat.items():
            cells = columns[name]
            if len(cells) < n_rows - 1:
                cells += [None] * (n_rows - 1 - len(cells))
            cells.append(value)
    for name in list(columns):
        cells = columns.pop(name)
        yield name, cells + [None] * (n_rows - len(cells))


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Return a record in which {"a": {"b": 1}} has become {"a.b": 1}."""
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def _array(cells: list[Any]) -> pa.ChunkedArray:
    kinds = set(map(type, cells)) - {type(None)}
    if list in kinds:
        return pa.chunked_array([pa.nulls(len(cells), pa.list_(pa.null()))])
    try:
        return pa.chunked_array([pa.array(cells)])
    except (pa.ArrowException, OverflowError):  # numbers mixed with words, or too long to hold
        return pa.chunked_array([[None if cell is None else str(cell) for cell in cells]], pa.string())
