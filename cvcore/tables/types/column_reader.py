"""Which type one column's cells have, and their values in it."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.errors import InputError
from cvcore.tables.options import ReadingOptions
from cvcore.tables.remarks import Remark
from cvcore.tables.types import dates
from cvcore.tables.types.cells import MISSING_VALUE, Distinct, among, looks_like_value, matching
from cvcore.tables.types.century import choose_last_year
from cvcore.tables.types.conventions import Conventions, choose_mark, choose_order
from cvcore.tables.types.durations import might_be_durations, seconds_of
from cvcore.tables.types.labels import MOST_LABELS, read_labels
from cvcore.tables.types.missing_codes import find_missing_codes
from cvcore.tables.types.numbers import Numerals, downcast
from cvcore.tables.types.plain import is_exact, plain_dates, plain_numbers
from cvcore.tables.types.rules import KIND_OF_DTYPE
from cvcore.words import counted, listed, quoted

_ZONE_NOTE = Remark("kept times with a time zone in their local time.")
_DURATION_NOTE = Remark("read lengths of time as seconds.")
_CODE = r"[A-Z]+-?\d+|\d+-?[A-Z]+"
_DATE_NAME = re.compile(r"(?<![a-z])(date|datum|fecha|dt)(?![a-z])|(?<=[a-z])(?-i:Date)", re.IGNORECASE)


def finite(values: np.ndarray, remarks: list[Remark]) -> np.ndarray:
    """Return the values with NaN for infinity, and add a remark if there was any."""
    infinite = np.isinf(values)
    if not infinite.any():
        return values
    remarks.append(Remark(f"read {counted(int(infinite.sum()), 'infinite value')} as missing."))
    return np.where(infinite, np.nan, values)


def _is_free_text(column: pa.ChunkedArray) -> bool:
    """Whether the first rows alone hold too many labels for categories, and none like a number, date or time."""
    if len(column) < 5 * MOST_LABELS or len(column[:1000].unique()) < 500:
        return False
    first = Distinct.of(column[: 2 * MOST_LABELS]).cells
    sample = first[::50]
    values = Numerals.of(sample).valid | ~np.isnat(np.fmin(*map(dates.DateParts.of(sample).values, ("day", "month"))))
    values |= ~np.isnan(np.fmin(dates.hours_of(sample), seconds_of(sample)))
    return len(first) > MOST_LABELS and values.mean() < 0.05


@dataclass
class ColumnReader:
    """Types one column, and collects the remarks and the rule that go with it."""

    name: str
    rows: np.ndarray
    options: ReadingOptions
    conventions: Conventions
    declared_category: bool
    remarks: list[Remark] = field(default_factory=list)
    decided: dict[str, Any] = field(default_factory=dict)
    """The fields of the column's `Rule`."""
    utc_offsets: np.ndarray | None = None

    def values(self, column: pa.ChunkedArray) -> Any:
        wanted, told = self.options.types, self.options.decimal
        mark, missing = told or self.conventions.decimal or ".", tuple(self.options.missing or ())
        self.decided = {"kind": "number", "decimal": mark, "strict": told is not None, "missing": missing}
        if pa.types.is_timestamp(column.type) and wanted in (None, "date"):
            return self._local_times(column)
        if pa.types.is_duration(column.type):
            self.remarks.append(_DURATION_NOTE)
            self.decided["kind"] = "seconds"
            column = pa.chunked_array([pa.array(column.to_pandas().dt.total_seconds())])
        as_text = column.type == pa.string() or pa.types.is_timestamp(column.type) or wanted == "category"
        values = self._from_text(column.cast(pa.string())) if as_text or not is_exact(column) else column.to_numpy()
        if not isinstance(values, np.ndarray):
            return values
        if values.dtype.kind not in "if":
            self.decided["kind"] = KIND_OF_DTYPE.get(values.dtype.kind, "label")
            return values
        values = finite(values, self.remarks)
        if codes := find_missing_codes(values, self.options.missing, self.remarks):
            values = np.where(np.isin(values, codes), np.nan, values)
            self.decided["missing"] = missing or codes
        if wanted == "date" or (wanted is None and _DATE_NAME.search(self.name)):
            values = self._dates_from_numbers(values)
        return downcast(values) if values.dtype.kind == "f" else values

    def _local_times(self, column: pa.ChunkedArray) -> np.ndarray:
        self.decided |= {"kind": "date", "zone": column.type.tz}
        times = column.to_numpy().astype("datetime64[us]")
        if not column.type.tz:
            return times
        local = pc.local_timestamp(column).to_numpy().astype("datetime64[us]")
        self.remarks.append(_ZONE_NOTE)
        self._keep_offsets((local - times) / np.timedelta64(1, "s"))
        return local

    def _keep_offsets(self, offsets: np.ndarray) -> None:
        self.utc_offsets = np.nan_to_num(offsets) if np.fmin.reduce(offsets) < np.fmax.reduce(offsets) else None

    def _from_text(self, column: pa.ChunkedArray) -> Any:
        wanted = self.options.types
        as_labels = wanted == "category" or (self.declared_category and wanted is None)
        if not as_labels:
            plain = plain_numbers(column, None if self.options.decimal else self.conventions.plain_mark)
            if plain is None and wanted != "number":
                plain = plain_dates(column)
            if plain is not None:
                return plain
        if wanted is None and _is_free_text(column):
            return self._labels(Distinct.of(column, repeats=True))
        distinct = Distinct.of(column)
        missing = among(distinct.cells, MISSING_VALUE | {str(cell) for cell in self.options.missing or ()})
        if not as_labels and missing.all() and among(distinct.cells, MISSING_VALUE).all():
            return np.full(len(column), np.nan)
        values = None if as_labels else self._interpret(distinct, missing)
        if values is not None:
            return values[distinct.positions]
        if wanted in ("number", "date"):
            raise self._cannot_be(wanted, distinct.cells.filter(~missing)[:3].to_pylist())
        return self._labels(distinct)

    def _labels(self, distinct: Distinct) -> Any:
        na_means_missing = self.conventions.na_means_missing
        labels, rule = read_labels(distinct, self.options, na_means_missing, self.remarks, self.declared_category)
        self.decided = dict(vars(rule))
        return labels

    def _interpret(self, distinct: Distinct, missing: np.ndarray) -> np.ndarray | None:
        """Return a number or a date for each distinct cell, or None if the column is text."""
        wanted = self.options.types
        present = np.flatnonzero(~missing)
        sample = distinct.cells.take(present[:: max(1, len(present) // 100)]).to_pylist()
        if wanted == "number" and sample and all(cell.lower() in ("true", "false") for cell in sample):
            self.decided["kind"] = "boolean"
            return np.where(missing, np.nan, matching(distinct.cells, "(?i)true"))
        if wanted or sum(bool(re.search(r"\d", cell)) and len(cell) < 60 for cell in sample) >= len(sample) / 3:
            numeric = wanted or any(looks_like_value(cell) or cell[:1].isdigit() for cell in sample)
            values = self._numbers(distinct, missing) if numeric and wanted != "date" else None
            if values is None and wanted != "number" and any(map(dates.might_be_date, sample)):
                values = None if dates.are_seasons(sample) else self._dates(distinct, missing)
            if values is None and wanted != "date":
                values = self._lengths_of_time(distinct, missing, sample)
            return values
        return None

    def _lengths_of_time(self, distinct: Distinct, missing: np.ndarray, sample: list[str]) -> np.ndarray | None:
        if might_be_durations(sample):
            seconds = seconds_of(distinct.cells)
            return self._accepted("number", seconds, distinct, missing, [_DURATION_NOTE], kind="seconds")
        if any(":" in cell[:4] for cell in sample):
            said = [Remark("read times as numbers, so that 8:15 is 8.25.")]
            return self._accepted("number", dates.hours_of(distinct.cells), distinct, missing, said, kind="hours")
        return None

    def _numbers(self, distinct: Distinct, missing: np.ndarray) -> np.ndarray | None:
        numerals = Numerals.of(distinct.cells)
        if not numerals.valid.any():
            return None
        if self.options.types is None and numerals.are_codes():
            if (numerals.valid | missing).all():
                self.remarks.append(Remark("kept as text, since these numbers have leading zeros or too many digits."))
            return None
        said: list[Remark] = []
        mark = choose_mark(numerals, self.options.decimal, self.conventions, said)
        values = np.where(missing, np.nan, numerals.values(mark, strict=self.options.decimal is not None))
        if numerals.symbols:
            mixed = " They are mixed, and were not converted." if len(numerals.symbols) > 1 else ""
            said.append(Remark(f"read as numbers, without the {listed(map(quoted, numerals.symbols))}.{mixed}"))
        if numerals.evident_mark() or numerals.two_readings().any():
            self.decided["decimal"] = mark
        return self._accepted("number", values, distinct, missing, said, unit=numerals.unit)

    def _dates(self, distinct: Distinct, missing: np.ndarray) -> np.ndarray | None:
        parts = dates.DateParts.of(distinct.cells)
        said = [_ZONE_NOTE] if parts.zoned else []
        order = choose_order(parts, self.options.date_order, self.conventions, said)
        short_years = parts.short_years(order)
        last_year = choose_last_year(short_years, self.name) if len(short_years) else dates.LAST_YEAR
        if len(short_years):
            years = last_year - (last_year - short_years) % 100
            said.append(Remark(f"read two-digit years as {years.min():.0f} to {years.max():.0f}."))
        values = np.where(missing, dates.NO_DATE, parts.values(order, last_year))
        decided = {"date_order": order if parts.open_order.any() else self.options.date_order, "last_year": last_year}
        accepted = self._accepted("date", values, distinct, missing, said, **decided)
        if accepted is not None and parts.zoned:
            self._keep_offsets(parts.utc_offsets[distinct.positions])
        return accepted

    def _accepted(
        self, kind: str, values: np.ndarray, distinct: Distinct, missing: np.ndarray, said: list[Remark], /, **rule: Any
    ) -> np.ndarray | None:
        """Return `values`, if the cells that could not be read are few enough to be slips and not categories.

        Only then do the remarks `said` and the fields of the `rule` count.
        """
        read = ~pd.isna(values)
        stray = ~read & ~missing
        good, bad = int(distinct.counts[read].sum()), int(distinct.counts[stray].sum())
        if not good:
            return None
        if stray.sum() > 3 and matching(distinct.cells.filter(stray), _CODE).mean() > 0.5:
            slips = False
        elif read.sum() > 10 or read.sum() > max(4, 0.8 * good):
            few_words = stray.sum() <= 3 or (stray.sum() <= min(10, read.sum() / 4) and bad <= good)
            slips = bad <= good / 9 or (few_words and bad <= 3 * good)
        else:  # 0, 1, 2 and "3+" are categories
            slips = bad <= good / 3 and (bad == stray.sum() or bad <= good / 100)
        accepted = slips or self.options.types is not None
        if accepted:
            self.remarks.extend(said)
            self.decided |= rule
        if bad and (accepted or bad <= good / (1 if kind == "date" or stray.sum() <= 3 else 4)):
            self.remarks.append(self._stray_question(kind, distinct, stray, accepted))
        return values if accepted else None

    def _stray_question(self, kind: str, distinct: Distinct, stray: np.ndarray, accepted: bool) -> Remark:
        positions = distinct.positions
        where = np.flatnonzero(stray[positions])
        cells = [f"{quoted(distinct.cells[positions[row]].as_py())} in row {self.rows[row] + 1}" for row in where[:4]]
        named = listed(cells + ([f"{len(where) - 4:,} more"] if len(where) > 4 else []))
        outcome = "read as missing" if accepted else "so the column was read as categories"
        return Remark(
            f"{counted(len(where), f'cell is not a {kind}', f'cells are not {kind}s')} ({named}), {outcome}.",
            option="types",
            choices=((f"{kind.capitalize()}s, with those missing", kind), ("Categories", "category")),
            chosen=kind if accepted else "category",
        )

    def _dates_from_numbers(self, numbers: np.ndarray) -> np.ndarray:
        present = ~np.isnan(numbers)
        readers = {
            "year, month and day run together": dates.from_compact,
            "a spreadsheet's days": dates.from_serial,
            "milliseconds since 1970": dates.from_epoch,
        }
        for spelling, read in readers.items():
            values = read(numbers.astype(float))
            if present.any() and not np.isnat(values[present]).any():
                self.remarks.append(Remark(f"read as dates, taking the numbers for {spelling}."))
                self.decided |= {"kind": "date", "from_numbers": True}
                return values
        if self.options.types == "date":
            raise self._cannot_be("date", [f"{number:g}" for number in numbers[present][:3]])
        return numbers

    def _cannot_be(self, kind: str, examples: list[str]) -> InputError:
        return InputError(
            f"{quoted(self.name)} cannot be read as {kind}s: it holds values such as "
            f"{listed(map(quoted, examples))}. Choose another type for it."
        )
