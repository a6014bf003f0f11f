"""Finds the rows among and below the data that are not data: gaps, repeated headers, comments and notes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables.grid import Grid
from cvcore.tables.layout.comments import MARK, may_be_comment
from cvcore.tables.layout.totals import TOTAL
from cvcore.tables.types.cells import MISSING, MISSING_VALUE, PADDING, as_mask, looks_like_value

_FOOTNOTE = re.compile(
    r"[*©]|```|\+?-{3}|\(?\d+ (rows?|records?)\b"
    r"|(sources?|notes?|generated|exported|printed|copyright|end of)\b",
    re.I,
)


def _is_blank(column: pa.ChunkedArray) -> np.ndarray:
    if column.type != pa.string():
        return as_mask(column.is_null())
    return ~as_mask(pc.not_equal(pc.utf8_trim(column, PADDING), ""))


def is_empty(column: pa.ChunkedArray) -> bool:
    if column.type != pa.string():
        return column.null_count == len(column)
    return not (column[0].as_py() or "").strip(PADDING) and bool(_is_blank(column).all())


def blank_rows(columns: list[pa.ChunkedArray], positions: np.ndarray) -> np.ndarray:
    """Return those of `positions` that are blank in every column."""
    for column in columns:
        if not len(positions):
            break
        unbroken = positions[-1] - positions[0] + 1 == len(positions)
        cells = column.slice(positions[0], len(positions)) if unbroken else column.take(positions)
        positions = positions[_is_blank(cells)]
    return positions


def copies_of(header: list[str], grid: Grid, kept: np.ndarray) -> np.ndarray:
    """Return the rows that repeat the header."""
    named = [(name, column) for name, column in zip(header, grid.columns, strict=True) if name]
    words = [(name, column) for name, column in named if not looks_like_value(name)]
    if len(named) < 2 or not words or any(column.type != pa.string() for _, column in words):
        return np.array([], int)
    name, column = words[0]
    positions = np.flatnonzero(as_mask(pc.equal(pc.utf8_trim(column, PADDING), name)) & kept)
    for name, column in named:
        if len(positions):
            cells = pc.utf8_trim(column.take(positions).cast(pa.string()), PADDING)
            positions = positions[as_mask(pc.equal(cells, name))]
    return positions


def comments(grid: Grid, kept: np.ndarray) -> np.ndarray:
    """Return the rows that start with # and stop short. Colours start with # too, but fill their rows."""
    if len(grid.columns) < 2 or grid.columns[0].type != pa.string():
        return np.array([], int)
    marked = np.flatnonzero(as_mask(pc.starts_with(grid.columns[0], MARK)) & kept)
    if not 0 < len(marked) < kept.sum() / 2:
        return marked[:0]
    marked = marked[[may_be_comment(cell) for cell in grid.columns[0].take(marked).to_pylist()]]
    return blank_rows(grid.columns[max(1, len(grid.columns) // 2) :], marked)


def second_table(grid: Grid, kept: np.ndarray, blank: np.ndarray, first_rows: list[list[str]]) -> np.ndarray:
    """Return the rows from a second header on: one that follows a gap and has names where values belong."""
    starts = np.setdiff1d(blank + 1, blank)
    starts = starts[(starts > grid.height / 2) & (starts < grid.height - 1)]
    for start in starts[kept[starts]][:20]:
        names, first = grid.rows(start, start + 2)
        places = [place for place, name in enumerate(names) if name not in MISSING_VALUE]
        named = len(places) > 1 and not any(map(looks_like_value, names)) and any(map(looks_like_value, first))
        if named and any(all(looks_like_value(row[place]) for row in first_rows[:3]) for place in places):
            return np.arange(start, grid.height)
    return blank[:0]


def footer(grid: Grid, kept: np.ndarray, head: list[list[str]]) -> np.ndarray:
    """Return the last rows, if they are notes: a few cells of words, set apart or unsuited to the column."""
    last = np.flatnonzero(kept)[-22:]
    used = [cells for cells in zip(*head[len(head) // 2 :], strict=True) if any(cells)]
    if len(used) < 2:
        return last[:0]
    first_holds_values = sum(map(looks_like_value, used[0])) > sum(map(bool, used[0])) / 2
    start = grid.height
    for number in last[:0:-1]:
        cells = [cell for cell in grid.rows(number, number + 1)[0] if cell]
        if len(cells) > max(1, min(3, len(used) // 2)) or cells[0] in MISSING or looks_like_value(cells[0]):
            break
        if TOTAL.fullmatch(cells[0]) and len(cells) > 1:
            break
        above = last[last < number][-2:]
        after_gap = not kept[number - 1] and len(above) == 2 and above[1] - above[0] == 1
        in_first_column = bool(grid.columns[0][int(number)].as_py())
        is_note = may_be_comment(cells[0]) or _FOOTNOTE.match(cells[0])
        if after_gap or is_note or (first_holds_values and in_first_column and len(cells) == 1):
            start = number
    return last[last >= start]
