"""Grid -> Body: the named columns, cut down to the rows that are data. Every row left out is counted."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.grid import Grid
from cvcore.tables.layout.comments import long_comment_length, without_mark
from cvcore.tables.layout.header import HeaderRows, find_header_rows
from cvcore.tables.layout.names import unique_names
from cvcore.tables.layout.non_data_rows import blank_rows, comments, copies_of, footer, is_empty, second_table
from cvcore.tables.remarks import Remark, row_list
from cvcore.words import counted

EMPTY = "The file is empty. Choose one with a row for each case and a column for each measurement."
_NO_ROWS = "The file has column names but no rows of data. Export it again with its rows."
_SHOWN_ROWS, _SHOWN_COLUMNS = 12, 30


@dataclass(frozen=True, eq=False)
class Body:
    columns: dict[str, pa.ChunkedArray]
    rows: np.ndarray
    """Where each row is in the file, counted from 0."""
    places: list[int]
    """Where each column is in the file."""
    header_row: int | None
    top_rows: tuple[tuple[str, ...], ...]
    remarks: tuple[Remark, ...]

    def without(self, positions: np.ndarray) -> "Body":
        kept = np.delete(np.arange(len(self.rows)), positions)
        columns = {name: column.take(kept) for name, column in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[kept])


class _Rows:
    """Which rows of a grid are still taken for data, and why the others are not."""

    def __init__(self, grid: Grid) -> None:
        self.kept = np.ones(grid.height, bool)
        self.in_file = np.arange(grid.height) if grid.lines is None else grid.lines
        self.remarks = list(grid.remarks)

    def leave_out(self, positions: np.ndarray, noun: str, why: str = "") -> None:
        positions = positions[self.kept[positions]]
        if len(positions):
            self.kept[positions] = False
            where = row_list(self.in_file[positions])
            self.remarks.append(Remark(f"Left out {counted(len(positions), noun)}{why} ({where})."))


def lay_out(grid: Grid, header_row: int | None) -> Body:
    """Return the grid's named columns and rows of data. `header_row` is the user's choice, counted from 1."""
    rows = _Rows(grid)
    written = grid.top or grid
    blank = blank_rows(written.columns, np.arange(written.height))
    blank = np.append(blank, blank_rows(grid.columns, np.arange(written.height, grid.height)))
    if len(blank) == grid.height:
        raise InputError(_NO_ROWS if grid.names else EMPTY)
    if grid.names is not None:
        rows.leave_out(blank, "empty row")
        return _body(grid, rows, grid.names, None, [])

    if (header_row or 0) > grid.height:
        raise InputError(f"The header cannot be row {header_row:,}: the file has {counted(grid.height, 'row')}.")
    head = _head(written, blank, header_row)
    top = find_header_rows(head, written.widths, header_row)
    names = _header_cells(head, top)
    _leave_out_top(rows, head, top)
    rows.leave_out(blank, "empty row")
    if top.header is not None:
        rows.leave_out(copies_of(head[top.header], grid, rows.kept), "row", " repeating the header")
    rows.leave_out(comments(grid, rows.kept), "comment line")
    rows.leave_out(second_table(grid, rows.kept, blank, head[top.first_data :]), "row", " of another table below")
    rows.leave_out(footer(grid, rows.kept, head), "row", " of notes below the table")
    if grid.widths is not None and rows.kept.any():
        names = _settle_widths(grid, grid.widths, rows, names, top)
    return _body(grid, rows, names, 0 if top.header is None else top.header + 1, head)


def first_data_row(grid: Grid, header_row: int | None) -> int:
    """Return the row at which `lay_out` will start the data, counted from 0; the grid's height if there is none."""
    blank = blank_rows(grid.columns, np.arange(grid.height))
    if len(blank) == grid.height or (header_row or 0) > grid.height:
        return grid.height
    top = find_header_rows(_head(grid, blank, header_row), grid.widths, header_row)
    return max(top.units, default=top.first_data - 1) + 1


def _head(grid: Grid, blank: np.ndarray, header_row: int | None) -> list[list[str]]:
    leading = int(np.count_nonzero(blank == np.arange(len(blank))))
    comment = long_comment_length(str(cell.as_py() or "") for cell in grid.columns[0])
    return grid.rows(0, max(leading, comment, header_row or 0) + max(30, min(300, 200_000 // len(grid.columns))))


def _body(grid: Grid, rows: _Rows, names: list[str], header_row: int | None, head: list[list[str]]) -> Body:
    kept = np.flatnonzero(rows.kept)
    if not len(kept):
        raise InputError(_NO_ROWS)
    limits.check_shape(len(kept), 1, spare_rows=0)
    if kept[-1] - kept[0] + 1 == len(kept):
        columns = [column.slice(kept[0], len(kept)) for column in grid.columns]
    else:
        columns = pa.table(grid.columns, [""] * len(grid.columns)).filter(rows.kept).columns
    places = [place for place, column in enumerate(columns) if not is_empty(column)]
    if not places:
        raise InputError(_NO_ROWS)
    if empty := tuple(names[place] for place in sorted(set(range(len(names))) - set(places)) if names[place]):
        rows.remarks.append(Remark("left out, having no values.", empty))
    unique = unique_names([names[place] for place in places], rows.remarks, has_header=header_row != 0)
    corner = tuple(tuple(row[:_SHOWN_COLUMNS]) for row in head[: kept[0] + _SHOWN_ROWS][:100])
    named = dict(zip(unique, (columns[place] for place in places), strict=True))
    return Body(named, rows.in_file[kept], places, header_row, corner, tuple(rows.remarks))


def _header_cells(head: list[list[str]], top: HeaderRows) -> list[str]:
    if top.header is None:
        return [""] * len(head[0])
    names = [without_mark(head[top.header][0]), *head[top.header][1:]]
    if top.units and not all(names):
        names = [name or lower for name, lower in zip(names, head[top.units[0]], strict=True)]
    above = head[top.header - 1] if top.header else []
    if len(set(above) - {""}) > 1 and above[0] and not above[0].endswith(":") and any(above[2:]):
        # In a two-row header, a name that belongs to no group often stands in the upper row alone.
        return [name or upper for name, upper in zip(names, above, strict=True)]
    return names


def _leave_out_top(rows: _Rows, head: list[list[str]], top: HeaderRows) -> None:
    start = top.first_data if top.header is None else top.header
    above = [number for number in range(start) if any(head[number]) and not head[number][0].startswith("sep=")]
    rows.leave_out(np.array(above, int), "row", " above the table")
    rows.kept[: top.first_data] = False
    rows.leave_out(np.array(top.units, int), "row", " of units or descriptions below the header")
    if top.header is None:
        rows.remarks.append(Remark("The file has no header, so the columns are numbered."))


def _settle_widths(grid: Grid, widths: np.ndarray, rows: _Rows, names: list[str], top: HeaderRows) -> list[str]:
    """Leave out rows with too many fields, note those with too few, and return the names aligned with the data."""
    usual = int(widths[-1] if np.ptp(widths[rows.kept.argmax() :]) == 0 else np.bincount(widths[rows.kept]).argmax())
    named = max((place + 1 for place, name in enumerate(names) if name), default=usual)
    allowed = usual if top.header is None else max(named, min(usual, widths[top.header]))
    wider = np.flatnonzero(rows.kept & (widths > allowed))
    overfull = np.setdiff1d(wider, blank_rows(grid.columns[named:], wider), assume_unique=True)
    if len(overfull) == rows.kept.sum() and usual == named + 1 and _has_row_names(grid, rows.kept):
        rows.remarks.append(Remark("The header is one name short, so the first column was read as row names."))
        return ["", *names[:-1]]
    if len(overfull) > max(2, 0.1 * rows.kept.sum()) or len(overfull) == rows.kept.sum():
        raise InputError(
            f"The table has {counted(named, 'column')}, but there are more values than that in "
            f"{row_list(overfull)}. Put quotes around values that hold the separator, or name every column."
        )
    rows.leave_out(overfull, "row", " with more values than there are columns")
    if len(short := np.flatnonzero(rows.kept & (widths < (named if usual >= named else usual)))):
        which = f"{counted(len(short), 'row')} ({row_list(short)})"
        rows.remarks.append(Remark(f"Too few values in {which}: the last columns are missing there."))
    return names


def _has_row_names(grid: Grid, kept: np.ndarray) -> bool:
    """Return whether the one extra field is a row name, as R writes, and not from an unquoted decimal comma."""
    start = int(kept.argmax())
    pointed = [[bool(re.fullmatch(r"-?\d*\.\d+", cell)) for cell in row] for row in grid.rows(start, start + 20)]
    if any(row[0] for row in pointed) or (grid.reading.separator == "," and not any(map(any, pointed))):
        return False
    return len(grid.columns[0].filter(kept).unique()) == kept.sum()
