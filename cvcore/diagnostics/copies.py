"""Rows that repeat more often than chance would have them."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Copies
from cvcore.diagnostics.survey import pairs_among

_FALSE_ALARMS = 0.001
_MOST_ROWS_EACH = 12
_TIMES_CHANCE = 3
_HEAPED = 4
_NEXT_TO_NONE = 0.05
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
    sizes = _sizes(hashes)
    distinct, pairs = len(sizes), pairs_among(sizes)
    if not pairs or rows > _MOST_ROWS_EACH * distinct:
        return None
    estimates = _chance_pairs(features, hashes, pairs)
    # Repeats heaped on a few rows are the corner where correlated columns agree, which each estimate misses.
    heaped = pairs > _HEAPED * (rows - distinct)
    chance = max(*estimates, heaped * sum(estimates) / _TIMES_CHANCE)
    if chance > _NEXT_TO_NONE:  # A scale has two such corners: all the lowest answers, and all the highest.
        pairs -= pairs_among(np.sort(sizes)[-2:])
    if pairs < _TIMES_CHANCE * (chance + np.sqrt(chance)) or pdtrc(pairs - 1, chance) > _FALSE_ALARMS:
        return None
    labels = pd.Series(pd.factorize(hashes)[0] + 1, features[0].series.index, name="copies of a row")
    return Copies(labels, distinct, rows - distinct)


def _sizes(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_counts=True)[1]


def _chance_pairs(features: Sequence[Column], hashes: np.ndarray, pairs: float) -> list[float]:
    """Estimates of how many identical pairs coincidence explains.

    Taking columns as independent gives too few where they are correlated. But coincidence also leaves near
    misses, pairs that differ in one column only, and copying leaves none: so each column gives another.
    """
    rows = len(hashes)
    agree = np.array([_agreement(column) for column in features])
    # No near miss at all is weak evidence, so allow for one in the column that tells rows apart best.
    estimates = [rows * (rows - 1) / 2 * agree.prod(), agree.min()]
    telling = [place for place in np.argsort(-agree, kind="stable") if agree[place] < 0.9]
    for place in telling[:_COLUMNS_TRIED]:
        near_misses = pairs_among(_sizes(hashes - _cell_hashes(features[place]))) - pairs
        estimates.append(near_misses * agree[place] / (1 - agree[place]))
    return estimates


def _agreement(column: Column) -> float:
    """The chance that two different rows have the same value."""
    values = column.codes if column.kind == "text" else column.numbers
    return pairs_among(_sizes(values)) / math.comb(len(column.series), 2)
