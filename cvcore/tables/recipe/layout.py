"""Where the first file kept its table, and the same columns and rows of data in a new file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cvcore.errors import InputError
from cvcore.tables.layout.names import unique_names
from cvcore.tables.layout.totals import TOTAL
from cvcore.tables.recipe.recipe import Recipe, matched_names, name_key
from cvcore.tables.remarks import row_list
from cvcore.tables.types.cells import PADDING
from cvcore.words import counted

TOP_ROWS = 300
"""How far below its place in the first file the header is looked for."""
_EVEN = 0.9
"""The share of rows that a right split fills as it did the first file's."""
_NOTE = r"#.*|\S+(\s+\S+)+"


@dataclass(frozen=True, eq=False)
class Cells:
    """A file split into cells, titles and all."""

    frame: pd.DataFrame
    """Indexed by the file's own row numbers. Columns are text, or typed where the format has types."""
    names: Sequence[str] | None = None
    """Given by formats that keep the names apart from the rows."""
    sheet: str | None = None
    sheets: Sequence[str] = ()
    """All those of a workbook, or the files of a zip."""

    def written(self, positions: slice | np.ndarray) -> list[list[str]]:
        """Return some rows as text without padding."""
        rows = self.frame.iloc[positions].to_numpy(object, na_value="").tolist()
        return [[str(cell).strip(PADDING) for cell in row] for row in rows]


@dataclass(frozen=True)
class FileLayout:
    """What was decided about the first file as a whole. Every field is made of JSON's types."""

    places: Mapping[str, int]
    """Where each column is, counted from 0."""
    target: str
    header: Sequence[str] = ()
    """The cells of the header, as they were written."""
    header_row: int | None = None
    """Counted from 1; 0 if the file had no header."""
    non_data_rows: Sequence[str] = ()
    """The rows below the header that were left out, such as units and totals, each as `joined` gives it."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The sheet, separator and encoding."""
    plain: bool = False
    """Whether Python's csv module is known to split the file as Foldwise's reader does."""

    def find_header(self, cells: Cells) -> tuple[int, list[str]]:
        """Return where the rows below the header start, and the name of each column."""
        if cells.names is not None:
            return 0, self._names(cells.names)
        known = {name_key(name) for name in (*self.places, *self.header)} - {""}
        for depth in (self.header_row or 1, (self.header_row or 0) + TOP_ROWS):  # it is usually where it was
            top = cells.written(slice(depth))
            matches = [len(known.intersection(map(name_key, row))) for row in top]
            if max(matches) > len(self.places) / 2:
                break
        if self.header_row == 0 and not any(matches):
            return 0, self.names_without_header(cells.frame.shape[1])
        best = int(np.argmax(matches))
        return best + 1, self._names(top[best])

    def _names(self, header: Sequence[str]) -> list[str]:
        if self.header and [*map(name_key, _trimmed(header))] == [*map(name_key, _trimmed(self.header))]:
            return self._by_place(len(header))
        return matched_names(unique_names([header[0].lstrip("# "), *header[1:]], []), self.places)

    def _by_place(self, width: int) -> list[str]:
        names = {place: name for name, place in self.places.items()}
        return [names.get(place, "") for place in range(width)]

    def names_without_header(self, width: int) -> list[str]:
        """Return names for columns in the first file's order. With one column fewer, the target is the one."""
        if width != max(self.places.values()):
            return self._by_place(width)
        return [name for name in self._by_place(width + 1) if name != self.target]

    def data_rows(self, cells: Cells, recipe: Recipe) -> tuple[pd.DataFrame, list[str]]:
        """Return the rows of data under the first file's names, and notes on the other rows that hold anything."""
        start, names = self.find_header(cells)
        rows = cells.frame.iloc[start:].set_axis(names, axis="columns")
        if cells.names is not None:
            return rows[rows.notna().any(axis="columns")], []
        filled = np.column_stack([_filled(column) for _, column in rows.items()])
        header = cells.written(slice(start - 1, start))[0] if start else []
        repeats = {*self.non_data_rows, joined(header)}
        width = max([len(_trimmed(header)), *(place + 1 for place, name in enumerate(names) if name in self.places)])
        too_wide = filled[:, width:].any(axis=1)
        left_out = {
            "of notes, totals or repeated names": _among(Cells(rows), filled, repeats)
            | _notes_and_totals(rows, filled, recipe),
            "with more values than there are columns": too_wide,
        }
        kept = filled.any(axis=1) & ~np.any([*left_out.values()], axis=0)
        if self.found(names) and too_wide.sum() > kept.sum():
            raise InputError(
                f"Most rows have more values than the {counted(width, 'column')} expected, so they cannot be matched. "
                "Name every column, or give the same columns as the first file."
            )
        notes = [
            f"Left out {counted(int(where.sum()), 'row')} {why} ({row_list(rows.index[where].to_numpy() - 1)})."
            for why, where in left_out.items()
            if where.any()
        ]
        return rows[kept], notes

    def matched(self, cells: Cells) -> int:
        """Return how many of the first file's columns `cells` has, for choosing between ways to split a file.

        Without names to go by, a split counts only if it is even: the commas within sentences give a ragged one.
        """
        start, names = self.find_header(cells)
        if cells.names is None and not start and cells.frame.shape[1] > 1:
            filled = cells.frame.dropna(how="all").iloc[:, 1:].notna().any(axis="columns")
            beyond = cells.frame.iloc[:, max(self.places.values()) + 1 :].notna().any(axis="columns")
            if filled.mean() < _EVEN or beyond.mean() > 1 - _EVEN:
                return 0
        return self.found(names)

    def found(self, names: Sequence[str]) -> int:
        """Return how many of the first file's columns are among `names`."""
        return len(self.places.keys() & set(names))


def joined(row: Sequence[str]) -> str:
    return "\t".join(_trimmed(row))


def _trimmed(row: Sequence[str]) -> Sequence[str]:
    return row[: max((place + 1 for place, cell in enumerate(row) if cell), default=0)]


def _filled(column: pd.Series) -> np.ndarray:
    return (column.notna() & (column.str.strip(PADDING) != "" if column.dtype == "str" else True)).to_numpy()


def _among(cells: Cells, filled: np.ndarray, rows: set[str]) -> np.ndarray:
    """Return which rows are among `rows`. Only those that start alike are written out."""
    first = cells.frame.iloc[:, 0].astype("str").str.strip(PADDING).fillna("")
    alike = np.flatnonzero(first.isin({row.partition("\t")[0] for row in rows}) & filled.any(axis=1))
    found = np.zeros(len(first), bool)
    found[alike] = [joined(row) in rows for row in cells.written(alike)]
    return found


def _notes_and_totals(rows: pd.DataFrame, filled: np.ndarray, recipe: Recipe) -> np.ndarray:
    """Return which rows are a sentence on its own, or the totals at the bottom."""
    rule = recipe.rules.get(rows.columns[0])
    first = rows.iloc[:, 0].astype("str").str.strip(PADDING)
    first = first.mask(first.isin(rule.categories if rule else ()))
    notes = first.str.fullmatch(_NOTE).to_numpy() & ~filled[:, 1:].any(axis=1) & (filled.shape[1] > 2)
    notes |= first.str.match("#").to_numpy() & (filled.sum(axis=1) < filled.shape[1] / 2)
    for position in np.flatnonzero(filled.any(axis=1) & ~notes)[::-1]:
        if not TOTAL.fullmatch(str(first.iloc[position])):
            break
        notes[position] = True
    return notes
