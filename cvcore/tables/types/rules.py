"""How one column's cells were read, as data, and the same reading of other cells with nothing guessed afresh."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cvcore.tables.types.cells import MISSING, MISSING_VALUE, Distinct, among, cell_text, folded, matching
from cvcore.tables.types.dates import LAST_YEAR, NO_DATE, DateParts, from_compact, from_epoch, from_serial, hours_of
from cvcore.tables.types.durations import seconds_of
from cvcore.tables.types.numbers import Numerals, downcast, other_mark
from cvcore.tables.types.plain import plain_dates, plain_numbers

KIND_OF_DTYPE = {"b": "boolean", "i": "number", "u": "number", "f": "number", "M": "date", "m": "seconds"}


@dataclass(frozen=True)
class Rule:
    """What was decided about one column. Every field is made of JSON's types."""

    kind: str
    """'number', 'hours' (8:15), 'seconds' (2 days 03:00:00), 'date', 'boolean' or 'label'."""
    missing: tuple[str | float, ...] = ()
    """The numbers and words that mean missing, besides the usual words."""
    decimal: str = "."
    unit: str = ""
    """What follows each number, such as ' kg'."""
    whole: bool = False
    """Whether the numbers were held as integers."""
    date_order: str | None = None
    """What comes first in 03/04/2021. None if no date was written that way."""
    last_year: int = LAST_YEAR
    """The latest year that two digits can mean."""
    from_numbers: bool = False
    """Whether dates were written as 20240131, or as a count of days or milliseconds."""
    zone: str | None = None
    """The time zone that the column declared."""
    merged: Mapping[str, str] = field(default_factory=dict)
    """From other spellings to the label."""
    categories: tuple[Any, ...] = ()
    """The labels that a model learned from, or the numbers if they stand for names."""
    declared: bool = False
    """Whether the file declared its labels, so that NA and ? are labels like any other."""
    strict: bool = False
    """Whether the user ruled out the other decimal mark, or the merging of spellings."""

    def read(self, column: pd.Series) -> tuple[pd.Series, np.ndarray]:
        """Return the column's values, and which of its cells are neither a value nor a way of writing missing.

        `column` holds cells as text, or values that a program has already typed.
        """
        column = column.astype(object) if isinstance(column.dtype, pd.CategoricalDtype) else column
        column = (column.dt.to_timestamp() if isinstance(column.dtype, pd.PeriodDtype) else column).infer_objects()
        if self.kind == "label":
            return pd.Series(self._labels(Distinct.of(_as_text(column))), column.index), np.zeros(len(column), bool)
        values, unreadable = self._typed(column), np.zeros(len(column), bool)
        if values is None:
            distinct = Distinct.of(_as_text(column))
            missing = among(distinct.cells, MISSING_VALUE | {str(cell) for cell in self.missing})
            parsed = self._parsed(distinct.cells)
            values = np.where(missing, NO_DATE if self.kind == "date" else np.nan, parsed)[distinct.positions]
            unreadable = (pd.isna(parsed) & ~missing)[distinct.positions]
        return pd.Series(values if self.kind == "date" else self._cleaned(values), column.index), unreadable

    def in_doubt(self, column: pd.Series) -> np.ndarray:
        """Return which of some unreadable cells are dates that lack only an order of day and month."""
        if self.kind != "date" or self.date_order:
            return np.zeros(len(column), bool)
        day_first, month_first = (replace(self, date_order=order).read(column)[1] for order in ("day", "month"))
        return ~day_first & ~month_first

    def _typed(self, column: pd.Series) -> np.ndarray | None:
        """Return the values of a column that is typed or plainly written, or None if its cells need a closer look."""
        kind = KIND_OF_DTYPE.get(column.dtype.kind)
        if kind == "seconds" and self.kind in ("number", "seconds", "hours"):
            return column.dt.total_seconds().to_numpy(float, na_value=np.nan) / (3600 if self.kind == "hours" else 1)
        if kind == self.kind == "date":
            local = column.dt.tz_convert(self.zone) if self.zone and column.dt.tz else column
            return local.dt.tz_localize(None).to_numpy()
        if kind in ("number", "boolean") and self.kind in ("number", "seconds", "hours"):
            whole = column.dtype.kind in "iu" and not column.hasnans
            return column.to_numpy(np.int64) if whole else column.to_numpy(float, na_value=np.nan)
        if any(isinstance(cell, str) for cell in self.missing):
            return None
        if self.kind == "number":
            return plain_numbers(_as_text(column), None if self.strict else self.decimal)
        return plain_dates(_as_text(column)) if self.kind == "date" else None

    def _parsed(self, cells: pa.Array) -> np.ndarray:
        if self.kind == "boolean":
            return np.where(matching(cells, "(?i)true|1"), 1, np.where(matching(cells, "(?i)false|0"), 0, np.nan))
        if self.kind == "hours":
            hours = hours_of(cells)
            return np.where(np.isnan(hours), seconds_of(cells) / 3600, hours)
        if self.kind == "seconds":
            return seconds_of(cells)
        return self._dates(cells) if self.kind == "date" else self._numbers(cells)

    def _numbers(self, cells: pa.Array) -> np.ndarray:
        numerals, other = Numerals.of(cells, self.unit), other_mark(self.decimal)
        saved_elsewhere = not self.strict and numerals.evident_mark(majority=1) == other
        return numerals.values(other if saved_elsewhere else self.decimal, self.strict)

    def _dates(self, cells: pa.Array) -> np.ndarray:
        parts = DateParts.of(cells)
        orders = [self.date_order] if self.date_order else parts.possible_orders()
        dates = parts.values(orders[0], self.last_year)
        for order in orders[1:]:  # nothing says whether 03/04/2021 is in March or April
            dates = np.where(dates == parts.values(order, self.last_year), dates, NO_DATE)
        if not np.isnat(dates).any():
            return dates
        # Programs count days from different starts, so such counts are dates only where the first file had them.
        readers = (from_epoch, from_compact, from_serial) if self.from_numbers else (from_epoch,)
        numbers = self._numbers(cells)
        return np.fmin.reduce([dates, *(read(numbers) for read in readers)])

    def _cleaned(self, numbers: np.ndarray) -> np.ndarray:
        """Return the numbers without codes for missing, in the type that the first file's had if they fit it."""
        gaps = np.isin(numbers, [cell for cell in self.missing if not isinstance(cell, str)]) | np.isinf(numbers)
        numbers = np.where(gaps, np.nan, numbers) if gaps.any() else numbers
        if self.whole:
            return downcast(numbers) if numbers.dtype.kind == "f" else numbers
        return numbers.astype(bool if self.kind == "boolean" and not np.isnan(numbers).any() else float)

    def _labels(self, distinct: Distinct) -> pd.api.extensions.ExtensionArray:
        known = {label: label for label in self.categories} | dict(self.merged)
        keys = Counter(map(_loosely, self.categories))
        near = {_loosely(label): label for label in self.categories if keys[_loosely(label)] == 1 and not self.strict}
        missing = {"", *map(str, self.missing)} | (set() if self.declared else MISSING)
        labels = [
            known.get(written) or known.get(cell) or (None if cell in missing else near.get(_loosely(cell), cell))
            for written, cell in zip(distinct.written.to_pylist(), distinct.cells.to_pylist(), strict=True)
        ]
        return pd.array(labels, dtype="str").take(distinct.positions)


def _loosely(label: str) -> str | float:
    """Return what other spellings of a label share with it. A spreadsheet saves the code 007 as 7."""
    if len(label) < 16 and label[:1].isdigit() and not label.strip("0123456789."):
        with suppress(ValueError):
            return float(label)
    return folded(label)


def _as_text(column: pd.Series) -> pa.ChunkedArray:
    if column.dtype == object or column.dtype.kind == "f":
        column = column.astype(object).map(cell_text, na_action="ignore")
    return pa.chunked_array(pa.array(column.astype("str"), pa.large_string())).cast(pa.string())
