"""The pipelines' preprocessing in plain NumPy: columns are encoded once, and each fold is prepared once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import psutil

from cvcore.errors import InputError
from cvcore.models.preprocessing import MOST_LEVELS, column_kinds
from cvcore.problem import Problem
from cvcore.words import counted

LONG_COLUMN = 20_000
"""From this many rows on, columns are read where they lie, to save a copy of the table."""
WORKING_COPIES = 5
"""A fit holds about this many copies of its matrix at once."""


@dataclass(frozen=True, eq=False)
class Encoded:
    numbers: np.ndarray | Sequence[np.ndarray]
    """One row per column, NaN where missing."""
    gappy: np.ndarray
    """The places in `numbers` that have missing values."""
    codes: list[np.ndarray]
    """Per category column, each row's place among the sorted values; missing comes last."""
    levels: list[int]
    outcomes: np.ndarray
    n_classes: int
    row_major: bool
    """Whether the pipeline gets the numbers stored row by row, which changes how its sums round."""

    @cached_property
    def width(self) -> int:
        return len(self.numbers) + sum(min(count, MOST_LEVELS) for count in self.levels)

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


def encode(problem: Problem) -> Encoded:
    X = problem.X
    names, categories = column_kinds(X)
    numbers: np.ndarray | list[np.ndarray]
    if len(X) >= LONG_COLUMN:
        numbers = [X[name].to_numpy(dtype=float) for name in names]
        gappy = np.flatnonzero([np.isnan(column).any() for column in numbers])
    else:
        numbers = np.ascontiguousarray((X[names] if categories else X).to_numpy(dtype=float).T)
        gappy = np.flatnonzero(np.isnan(numbers).any(axis=1))
    coded = [_sorted_codes(X[name]) for name in categories]
    codes, levels = [each for each, _ in coded], [count for _, count in coded]
    some = X.take([0, 0])
    row_major = not np.asarray(some[names] if categories else some).flags.f_contiguous
    return Encoded(numbers, gappy, codes, levels, problem.outcomes, len(problem.classes), row_major)


def _sorted_codes(column: pd.Series) -> tuple[np.ndarray, int]:
    codes, values = column.array.factorize(use_na_sentinel=True)
    # The code of a missing value is -1, which picks the last rank.
    ranks = np.append(np.argsort(values.argsort()), len(values)).astype(np.int32)
    return ranks[codes], len(values) + int(codes.min() < 0)


def check_memory(data: Encoded) -> None:
    n_rows = len(data.outcomes)
    needed, installed = WORKING_COPIES * 8 * n_rows * data.width, psutil.virtual_memory().total
    if needed > installed:
        spread = ", once each category value has a column of its own," if data.codes else ""
        raise InputError(
            f"{counted(n_rows, 'row')} by {counted(data.width, 'column')}{spread} need about {needed / 1e9:,.1f} GB "
            f"of memory, and this computer has {installed / 1e9:,.1f} GB. Use fewer rows, or leave out columns"
            + (", first those with many different values." if data.codes else ".")
        )


def prepare(data: Encoded, train: np.ndarray, test: np.ndarray, scaled: bool) -> tuple[np.ndarray, np.ndarray]:
    """The training and test matrices of one fold. Everything is learned from the training rows."""
    fills = [median_of(data.numbers[column][train]) for column in data.gappy]
    places = [
        one_hot_places(np.bincount(codes[train], minlength=count))
        for codes, count in zip(data.codes, data.levels, strict=True)
    ]
    seen, unseen = (spread_out(data, rows, fills, places) for rows in (train, test))
    if scaled:
        seen = np.asfortranarray(seen) if data.row_major else seen
        _scale(seen[: len(data.numbers)], unseen[: len(data.numbers)])
    return seen.T, unseen.T


def spread_out(
    data: Encoded, rows: np.ndarray, fills: Iterable[float], places: Sequence[np.ndarray], spare: int = 0
) -> np.ndarray:
    """One row per column: the numbers with their gaps filled, a flag per category value, and `spare` blank ones."""
    start, widths = len(data.numbers), [int(place.max()) + 1 for place in places]
    columns = np.empty((start + sum(widths) + spare, len(rows)))
    data.copy_numbers(rows, columns[:start])
    for column, fill in zip(data.gappy, fills, strict=True):
        columns[column, np.isnan(columns[column])] = fill
    for codes, place, width in zip(data.codes, places, widths, strict=True):
        columns[start : start + width] = place.take(codes.take(rows)) == np.arange(width, dtype=np.int8)[:, None]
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
