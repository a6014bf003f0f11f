"""One column as lazily computed arrays, and whether it can be a feature."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import betainc

from cvcore.diagnostics import thresholds, vocabulary
from cvcore.diagnostics.split_labels import EARLIER_SPLIT, marks_a_split

Task = Literal["classification", "regression"]

IDENTIFIER = "identifier"
FREE_TEXT = "free text"
NEARLY_EMPTY = "nearly empty"
_CHECKED_ROWS = 1000
_PLAIN_PERIOD = r"\d{4}\W?[WQM]\d\d?|FY ?\d{4}"
_PERIOD = r"(?:FY ?)?(?:19|20)\d\d(?:\D{1,2}\d{1,4})?"


def words_of(name: object) -> list[str]:
    """Return a name's words in lower case: ['customer', 'id'] for both 'customerID' and 'Customer_id'."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?=nummer$|nr$)", " ", str(name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    series: pd.Series
    table: pd.DataFrame | None = field(default=None, repr=False)
    """The table that it is part of, by which a number is told from an identifier."""

    @cached_property
    def kind(self) -> Literal["number", "date", "text"]:
        code = self.series.dtype.kind
        return "number" if code in "biuf" else "date" if code == "M" else "text"

    @cached_property
    def words(self) -> list[str]:
        return [vocabulary.USUAL_WORD.get(word, word) for word in words_of(self.name)]

    @cached_property
    def numbers(self) -> np.ndarray:
        """Floats, with NaN for missing; dates count seconds, and text its place in sorted order."""
        if self.kind == "text":
            return np.append(pd.factorize(self.levels, sort=True)[0], np.nan)[self.codes]
        if self.kind == "date":
            return (self.series - self.series.min()).dt.total_seconds().to_numpy()
        return self.series.to_numpy(dtype=float)

    def known(self, rows: np.ndarray) -> np.ndarray:
        """Return which of these rows are not blank."""
        return self.codes[rows] >= 0 if self.kind == "text" else ~np.isnan(self.numbers[rows])

    @cached_property
    def _factorised(self) -> tuple[np.ndarray, pd.Index | np.ndarray]:
        return pd.factorize(self.series.to_numpy() if self.kind == "number" else self.series)

    @property
    def codes(self) -> np.ndarray:
        """Each row's position in `levels`, and -1 for missing."""
        return self._factorised[0]

    @property
    def levels(self) -> pd.Index | np.ndarray:
        return self._factorised[1]

    @property
    def salt(self) -> int:
        """An odd 64-bit hash of the name."""
        return int.from_bytes(hashlib.sha256(self.name.encode(errors="replace")).digest()[:8]) | 1

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many rows hold each distinct value."""
        return np.bincount(self.codes + 1)[1:]

    @property
    def distinct(self) -> int:
        return len(self.sizes)

    @cached_property
    def present(self) -> int:
        return int(self.sizes.sum())

    @property
    def missing(self) -> int:
        return len(self.series) - self.present

    @cached_property
    def continuous(self) -> bool:
        """Whether it holds fractions and more than two values. The first rows usually settle it."""
        if self.kind != "number" or self.series.dtype.kind != "f":
            return False
        if len(set(_fractions(self.numbers[:20]))) > 2:
            return True
        return len(_fractions(self.numbers)) > 0 and self.distinct > 2

    @property
    def named_as_id(self) -> bool:
        return bool(self.words) and not vocabulary.IDS.isdisjoint((self.words[0], self.words[-1]))

    @cached_property
    def flaw(self) -> str | None:
        """Why a model can learn nothing general from this column, if so."""
        if 0 < self.series.count() <= min(thresholds.FEW_VALUES, len(self.series) / 100):
            return NEARLY_EMPTY
        if self.continuous:
            return IDENTIFIER if self._names_rows else None
        if self.distinct == 0:
            return "empty"
        if self.distinct == 1 and not self.is_tick_box:
            return "constant"
        if self.kind != "date" and marks_a_split(self.words, self.levels, self.sizes):
            return EARLIER_SPLIT
        if self.kind == "date" or self.distinct <= max(2, self.present / 2):
            return None
        return self._text_flaw() if self.kind == "text" else self._number_flaw()

    @property
    def is_tick_box(self) -> bool:
        """Whether it holds a single value, and at least 1% of blanks."""
        return not self.continuous and self.distinct == 1 and self.present <= 0.99 * len(self.series)

    @property
    def is_ticked_yes(self) -> bool:
        """Whether it is a tick box whose mark means yes, so that a blank means no."""
        return self.is_tick_box and str(self.levels[0]).lower().removesuffix(".0") in vocabulary.TICKS

    @property
    def counts_rows(self) -> bool:
        """Whether it is a row counter: whole numbers that never repeat, though measurements so close together would."""
        if self.kind != "number" or self.continuous or not 5 < self.distinct == self.present:
            return False
        if not vocabulary.MEASURES.isdisjoint(self.words):
            return False
        span = np.nanmax(self.numbers) - np.nanmin(self.numbers) + 1
        return span == self.present or self.present**2 / (2 * span) > thresholds.DENSE_REPEATS

    @property
    def holds_years(self) -> bool:
        return self.kind == "number" and np.nanmin(self.numbers) >= 1800 and np.nanmax(self.numbers) <= 2100

    @cached_property
    def holds_periods(self) -> bool:
        """Whether it holds times such as 202402, 20240217 or 2024-W07. 2024/25 needs a name such as "season"."""
        if self.kind == "number" and 190_001 <= np.fmax.reduce(self.numbers[:_CHECKED_ROWS]) <= 21_001_231:
            return digits_as_time(pd.Series(self.levels)) is not None
        if self.kind != "text" or not self.distinct:
            return False
        if vocabulary.PERIODS.isdisjoint(self.words) and not re.fullmatch(_PLAIN_PERIOD, self.levels[0]):
            return False
        levels = pd.Series(self.levels)
        return levels.str.len().nunique() == 1 and bool(levels.str.fullmatch(_PERIOD).all())

    @property
    def named_as_number(self) -> bool:
        return not vocabulary.NUMBERING.isdisjoint(self.words[-1:])

    def _text_flaw(self) -> str | None:
        sample = self.series.dropna().iloc[:: max(1, self.present // _CHECKED_ROWS)]
        wordy = np.mean([len(text.split()) for text in sample])
        if self.named_as_id or self.named_as_number:
            return IDENTIFIER
        if wordy >= 3:
            return FREE_TEXT
        return IDENTIFIER if self.distinct >= 0.9 * self.present else None

    @property
    def _names_rows(self) -> bool:
        """Whether it holds the row labels that R and pandas write."""
        return "".join(self.words) in vocabulary.ROW_NAMES and self.distinct == self.present

    def _number_flaw(self) -> str | None:
        numbers_records = not vocabulary.RECORDS.isdisjoint(self.words[-2:-1])
        never_repeats = self.distinct == self.present > (0 if numbers_records else 20)
        if self.named_as_id or self._names_rows or (self.named_as_number and never_repeats):
            return IDENTIFIER
        handed_out = (self.counts_rows and not self.holds_years) or (never_repeats and self._is_a_serial_number)
        return IDENTIFIER if handed_out else None

    @property
    def _is_a_serial_number(self) -> bool:
        """Whether whole numbers that never repeat have a serial number's form, and say nothing about any column."""
        if np.nanmin(self.numbers) < 0 or not vocabulary.AMOUNTS.isdisjoint(set(self.words) - {"num", "number"}):
            return False
        shortest, usual, longest = (len(f"{each:.0f}") for each in np.nanquantile(self.numbers, [0, 0.5, 1]))
        if self.table is None or self.holds_periods:
            return False
        first, named = self.table.columns[0] == self.name, "".join(self.words).endswith(vocabulary.ID_ENDINGS)
        if (first or named) and shortest == longest >= thresholds.CODE_DIGITS:
            return True
        long = (first or shortest == longest) and usual >= thresholds.ID_DIGITS
        return (named or long) and not self._goes_with_any(self.table)

    def _goes_with_any(self, table: pd.DataFrame) -> bool:
        """Return whether the column is significantly related to any other, on a sample of the rows."""
        step = len(table) // _CHECKED_ROWS + 1
        own, others = (
            self.series.iloc[::step].rank(),
            table.iloc[::step].drop(columns=self.name).iloc[:, :_CHECKED_ROWS],
        )
        for other in column_profiles(others).values():
            known = own.notna().to_numpy() & other.known(np.arange(len(own)))
            if other.distinct > 1 and known.sum() > thresholds.CURVE_ROWS and not other.counts_rows:
                share, chance = _shared_variation(own[known], other, known)
                if share > thresholds.UNRELATED and chance * others.shape[1] < thresholds.UNRELATED:
                    return True
        return False


def _shared_variation(ranks: pd.Series, other: Column, known: np.ndarray) -> tuple[float, float]:
    """Return the share of the ranks' variance that another column explains, and its p-value."""
    if other.kind == "text":
        fitted, terms = ranks.groupby(other.codes[known]).transform("mean"), other.distinct - 1
    else:
        fitted, terms = other.series[known].rank(), 1
    spare = len(ranks) - terms - 1
    if spare < 1 or not fitted.var():
        return 0, 1
    share = min(np.corrcoef(ranks, fitted)[0, 1] ** 2, 1)
    return share - terms / len(ranks), betainc(spare / 2, terms / 2, 1 - share)


def digits_as_time(numbers: pd.Series) -> Literal["yyyymmdd", "month", "week"] | None:
    """Return how distinct numbers write a time, if they all do: as 20240217, or as a year and a month or week."""
    if (numbers % 1).any():
        return None
    if numbers.between(19_000_101, 21_001_231).all():
        dates = pd.to_datetime(numbers.astype(int).astype(str), format="%Y%m%d", errors="coerce")
        return None if dates.hasnans else "yyyymmdd"
    parts = numbers % 100
    if not (numbers.between(190_001, 210_053).all() and parts.between(1, 53).all()):
        return None
    # A run of numbers handed out in turn can look like the weeks of one year.
    return "month" if parts.max() <= 12 else "week" if parts.max() >= 52 and (numbers // 100).nunique() > 1 else None


def _fractions(numbers: np.ndarray) -> np.ndarray:
    return numbers[numbers > np.floor(numbers)]


def column_profiles(frame: pd.DataFrame) -> dict[str, Column]:
    return {name: Column(name, series, frame) for name, series in frame.items()}
