"""The pipelines' preprocessing in plain NumPy: columns are encoded once, and each fold is prepared once.

It is used only for a pipeline that `recognise` finds to do the same.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import psutil

from cvcore.errors import InputError
from cvcore.models.columns import MOST_LEVELS, columns_with_gaps
from cvcore.problem import Problem
from cvcore.words import counted

LONG_COLUMN = 20_000
"""From this many rows on, columns are read where they lie, to save a copy of the table."""
WORKING_COPIES = 5
"""A fit holds about this many copies of its matrix at once."""


@dataclass(frozen=True)
class Encoding:
    """Which columns a pipeline reads, and how. Pipelines with the same one share their prepared folds."""

    numbers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    keeps_gaps: bool = False
    """Whether missing numbers reach the estimator. If not, they are filled with the median."""
    ordinal: bool = False
    """Whether a category becomes one column of codes. If not, it is one-hot encoded."""


@dataclass(frozen=True, eq=False)
class Encoded:
    encoding: Encoding
    numbers: np.ndarray | Sequence[np.ndarray]
    """One row per column, NaN where missing."""
    imputed: np.ndarray
    """The places in `numbers` that have missing values to fill."""
    codes: list[np.ndarray]
    """Per category column, each row's place among the sorted values; missing comes last."""
    levels: list[int]
    has_missing: list[bool]
    """Per category column, whether its last level stands for missing."""
    outcomes: np.ndarray
    n_classes: int
    row_major: bool
    """Whether the pipeline gets the numbers stored row by row, which changes how its sums round."""

    @cached_property
    def width(self) -> int:
        most = 1 if self.encoding.ordinal else MOST_LEVELS
        return len(self.numbers) + sum(min(count, most) for count in self.levels)

    @cached_property
    def crowded(self) -> list[int]:
        """The places in `codes` whose rarest values may have to share a column."""
        return [place for place, count in enumerate(self.levels) if count >= MOST_LEVELS]

    def copy_numbers(self, rows: np.ndarray, out: np.ndarray) -> None:
        # Rows are always in range, and clipping spares NumPy a buffer.
        if isinstance(self.numbers, np.ndarray):
            self.numbers.take(rows, axis=1, out=out, mode="clip")
        else:
            for column, target in zip(self.numbers, out, strict=True):
                column.take(rows, out=target, mode="clip")


def encode(problem: Problem, encoding: Encoding) -> Encoded:
    """Return the columns as arrays. Nothing is learned from them yet."""
    X, names, gaps = problem.X, list(encoding.numbers), columns_with_gaps(problem)
    numbers: np.ndarray | list[np.ndarray] = np.empty((0, len(X)))
    row_major = False
    if names:
        chosen = X if names == X.columns.tolist() else X[names]
        row_major = not np.asarray(chosen.take([0, 0])).flags.f_contiguous
        if len(X) >= LONG_COLUMN:
            numbers = [X[name].to_numpy(dtype=float) for name in names]
        else:
            numbers = np.ascontiguousarray(chosen.to_numpy(dtype=float).T)
    imputed = np.flatnonzero([name in gaps and not encoding.keeps_gaps for name in names])
    coded = [_sorted_codes(X[name]) for name in encoding.categories]
    codes, levels = [each for each, _ in coded], [count for _, count in coded]
    has_missing = [name in gaps for name in encoding.categories]
    outcomes, n_classes = problem.outcomes, len(problem.classes)
    return Encoded(encoding, numbers, imputed, codes, levels, has_missing, outcomes, n_classes, row_major)


def _sorted_codes(column: pd.Series) -> tuple[np.ndarray, int]:
    codes, values = column.array.factorize(use_na_sentinel=True)
    # The code of a missing value is -1, which picks the last rank.
    ranks = np.append(np.argsort(values.argsort()), len(values)).astype(np.int32)
    return ranks[codes], len(values) + int(codes.min() < 0)


def check_memory(n_rows: int, width: int, one_hot: bool) -> None:
    """Refuse a matrix that a fit could not hold in this computer's memory."""
    needed, installed = WORKING_COPIES * 8 * n_rows * width, psutil.virtual_memory().total
    if needed > installed:
        spread = ", once each category value has a column of its own," if one_hot else ""
        raise InputError(
            f"{counted(n_rows, 'row')} by {counted(width, 'column')}{spread} need about {needed / 1e9:,.1f} GB "
            f"of memory, and this computer has {installed / 1e9:,.1f} GB. Use fewer rows, or leave out columns"
            + (", first those with many different values." if one_hot else ".")
        )


def prepare(data: Encoded, train: np.ndarray, test: np.ndarray, scaled: bool) -> tuple[np.ndarray, np.ndarray]:
    """The training and test matrices of one fold. Everything is learned from the training rows."""
    fills = [median_of(data.numbers[column][train]) for column in data.imputed]
    counts = [np.bincount(codes[train], minlength=n) for codes, n in zip(data.codes, data.levels, strict=True)]
    places = list(
        map(_ordinal_codes, counts, data.has_missing) if data.encoding.ordinal else map(one_hot_places, counts)
    )
    seen, unseen = (spread_out(data, rows, fills, places) for rows in (train, test))
    if scaled:
        seen = np.asfortranarray(seen) if data.row_major else seen
        _scale(seen[: len(data.numbers)], unseen[: len(data.numbers)])
    return seen.T, unseen.T


def spread_out(
    data: Encoded, rows: np.ndarray, fills: Iterable[float], places: Sequence[np.ndarray], spare: int = 0
) -> np.ndarray:
    """Return one row per column: the numbers with their gaps filled, the encoded categories, and `spare` blank ones."""
    ordinal = data.encoding.ordinal
    start, widths = len(data.numbers), [1 if ordinal else int(place.max()) + 1 for place in places]
    columns = np.empty((start + sum(widths) + spare, len(rows)))
    data.copy_numbers(rows, columns[:start])
    for column, fill in zip(data.imputed, fills, strict=True):
        columns[column, np.isnan(columns[column])] = fill
    for codes, place, width in zip(data.codes, places, widths, strict=True):
        placed = place.take(codes.take(rows))
        columns[start : start + width] = placed if ordinal else placed == np.arange(width, dtype=np.int8)[:, None]
        start += width
    return columns


def median_of(values: np.ndarray) -> float:
    present = values[~np.isnan(values)]
    if not len(present):
        return 0.0
    middle = len(present) // 2
    present.partition(middle)
    return float(present[middle] if len(present) % 2 else (present[:middle].max() + present[middle]) / 2)


def one_hot_places(counts: np.ndarray) -> np.ndarray:
    """For each category value, given its training rows, the column that flags it, or -1 for none."""
    own = np.flatnonzero(counts)
    places = np.full(len(counts), -1, dtype=np.int8)
    if len(own) >= MOST_LEVELS:
        own = np.sort(own[np.argsort(counts[own], kind="stable")[1 - MOST_LEVELS :]])
        places[:] = len(own)
    places[own] = np.arange(len(own))
    return places


def _ordinal_codes(counts: np.ndarray, has_missing: bool) -> np.ndarray:
    """For each category value, its rank among those that the training rows show; NaN for the rest and for missing."""
    codes = np.where(counts > 0, np.cumsum(counts > 0) - 1.0, np.nan)
    if has_missing:
        codes[-1] = np.nan
    return codes


def _scale(seen: np.ndarray, unseen: np.ndarray) -> None:
    # The same operations in the same order as StandardScaler, so that tied distances stay tied.
    n_rows = seen.shape[1]
    mean = seen.sum(axis=1, keepdims=True) / n_rows
    seen -= mean
    drift = seen.sum(axis=1, keepdims=True)
    variance = ((seen**2).sum(axis=1, keepdims=True) - drift**2 / n_rows) / n_rows
    noise = n_rows * np.finfo(float).eps
    spread = np.sqrt(np.where(variance <= noise * variance + (noise * mean) ** 2, 1.0, variance))
    seen /= spread
    unseen -= mean
    unseen /= spread
