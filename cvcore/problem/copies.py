"""Rows that repeat more often than chance would have them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cvcore.problem.columns import Column
from cvcore.problem.evidence import Copies

_LEAST_SHARE = 0.01
_MOST_ROWS_EACH = 12
_TIMES_CHANCE = 3
_HEAPED = 4
_COLUMNS_TRIED = 30


def _cell_hashes(column: Column) -> np.ndarray:
    """Salted by the column's name, so that a row's hash can be the plain sum of its cells'."""
    if column.kind == "text":
        hashes = np.append(pd.util.hash_array(np.asarray(column.levels, object), categorize=False), np.uint64(1))
        return hashes[column.codes] * np.uint64(column.salt)
    return pd.util.hash_array((column.numbers + 0.0).view(np.uint64) ^ np.uint64(column.salt))


def row_hashes(columns: Sequence[Column]) -> np.ndarray:
    total = _cell_hashes(columns[0])
    for column in columns[1:]:
        total += _cell_hashes(column)
    return total


def find_copies(features: Sequence[Column], hashes: np.ndarray) -> Copies | None:
    rows = len(hashes)
    distinct, pairs = _repeats(hashes)
    if rows - distinct < max(3, _LEAST_SHARE * rows) or rows > _MOST_ROWS_EACH * distinct:
        return None
    estimates = _chance_pairs(features, hashes, pairs)
    # Repeats heaped on a few rows are the corner where correlated columns agree, which each estimate misses.
    heaped = pairs > _HEAPED * (rows - distinct)
    chance = max(*estimates, heaped * sum(estimates) / _TIMES_CHANCE)
    if pairs < _TIMES_CHANCE * (chance + np.sqrt(chance)):
        return None
    labels = pd.Series(pd.factorize(hashes)[0] + 1, features[0].series.index, name="copies of a row")
    return Copies(labels, distinct, rows - distinct)


def _repeats(hashes: np.ndarray) -> tuple[int, float]:
    """The number of distinct rows, and of identical pairs."""
    sizes = np.unique(hashes, return_counts=True)[1]
    return len(sizes), float(sizes @ (sizes - 1.0)) / 2


def _chance_pairs(features: Sequence[Column], hashes: np.ndarray, pairs: float) -> list[float]:
    """Estimates of how many identical pairs coincidence explains.

    Taking columns as independent gives too few where they are correlated. But coincidence also leaves near
    misses, pairs that differ in one column only, and copying leaves none: so each column gives another.
    """
    rows = len(hashes)
    agree = np.array([_agreement(column) for column in features])
    estimates = [rows * (rows - 1) / 2 * agree.prod()]
    telling = [place for place in np.argsort(-agree, kind="stable") if agree[place] < 0.9]
    for place in telling[:_COLUMNS_TRIED]:
        near_misses = _repeats(hashes - _cell_hashes(features[place]))[1] - pairs
        estimates.append(near_misses * agree[place] / (1 - agree[place]))
    return estimates


def _agreement(column: Column) -> float:
    """The chance that two rows have the same value."""
    shares = np.bincount(column.codes + 1) / len(column.codes)
    return float(shares @ shares)
