"""Duplicate rows, where there are more of them than chance explains."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Copies
from cvcore.diagnostics.matrices import pairs_among

_HEAPED = 4
"""Pairs for each surplus row, when repeats come in sets of eight or more."""
_NEXT_TO_NONE = 0.05
"""So few pairs expected by chance that even one is a copy."""
_COLUMNS_TRIED = 30


def _cell_hashes(column: Column) -> np.ndarray:
    """Return a hash of each cell, salted by the column's name so that a row's hash can be their sum."""
    if column.kind == "text":
        hashes = np.append(pd.util.hash_array(np.asarray(column.levels, object), categorize=False), np.uint64(1))
        return hashes[column.codes] * np.uint64(column.salt)
    return pd.util.hash_array((column.numbers + 0.0).view(np.uint64) ^ np.uint64(column.salt))


def row_hashes(columns: Sequence[Column]) -> np.ndarray:
    total = _cell_hashes(columns[0])
    for column in columns[1:]:
        total += _cell_hashes(column)
    return total


def find_copies(features: Sequence[Column], target: Column, hashes: np.ndarray) -> Copies | None:
    """Return the rows that repeat another's features, or its target and all but what labels the copy.

    `hashes` are the features' `row_hashes`.
    """
    with_target = hashes + _cell_hashes(target)
    exact = _exact_copies(features, hashes, with_target)
    least = (exact.surplus if exact else 0) + thresholds.SMALLEST_EFFECT * len(hashes)
    for columns, partial in _without_labels(features, with_target, least):
        if _surplus(partial) >= least and _beyond_chance([*columns, target], partial, thresholds.TIMES_CHANCE**3):
            return _copies(partial, [*columns, target])
    return exact


def _exact_copies(features: Sequence[Column], hashes: np.ndarray, with_target: np.ndarray) -> Copies | None:
    if not _beyond_chance(features, hashes):
        return None
    copies = _copies(hashes, features)
    if _surplus(with_target) >= _surplus(hashes) / 2:
        return copies
    # With other targets, a few are twins or rows left blank, and a great many are the settings of an experiment.
    # In between, they may be an entity that no column names.
    rows, surplus = len(hashes), _surplus(hashes) - _sizes(hashes).max()
    some = surplus > thresholds.SMALLEST_EFFECT * rows and rows < thresholds.MANY_VALUES * len(_sizes(hashes))
    return replace(copies, same_target=False) if some else None


def _without_labels(
    features: Sequence[Column], hashes: np.ndarray, least: float
) -> Iterator[tuple[list[Column], np.ndarray]]:
    """Yield the columns that may match when a copy has a new id, date or source, with their and the target's hashes."""
    fractions = [column for column in features if column.continuous]
    if thresholds.FEWEST_READINGS <= len(fractions) < len(features):
        yield fractions, hashes - row_hashes([column for column in features if not column.continuous])
    labels = sorted((c for c in features if not c.continuous), key=lambda c: (c.kind == "number", c.name))
    surpluses = {column: _surplus(hashes - _cell_hashes(column)) for column in labels[:_COLUMNS_TRIED]}
    if surpluses and surpluses[label := max(surpluses, key=surpluses.__getitem__)] >= least:
        rest = [column for column in features if column is not label]
        if sum(column.distinct > thresholds.READING_VALUES for column in rest) >= 2:
            yield rest, hashes - _cell_hashes(label)


def _copies(hashes: np.ndarray, columns: Sequence[Column]) -> Copies:
    codes = pd.factorize(hashes)[0]
    # One row that fills much of the table is a default, such as all blanks. As a group it would swamp a fold.
    swamping = np.bincount(codes)[codes] > max(thresholds.PLACEHOLDER_SHARE * len(codes), thresholds.MANY_VALUES)
    codes = pd.factorize(np.where(swamping, -1 - np.arange(len(codes)), codes))[0]
    labels = pd.Series(codes + 1, columns[0].series.index, name="copies of a row")
    return Copies(labels, columns=tuple(column.name for column in columns))


def _beyond_chance(columns: Sequence[Column], hashes: np.ndarray, times: float = thresholds.TIMES_CHANCE) -> bool:
    """Return whether identical pairs of rows are significantly commoner than `times` the chance estimate."""
    sizes = np.sort(_sizes(hashes))
    pairs = pairs_among(sizes)
    if not pairs or len(sizes) < thresholds.FEWEST_ENTITIES or sizes[-1] > thresholds.MANY_VALUES > sizes[-2] == 1:
        return False
    estimates = _chance_pairs(columns, hashes, pairs)
    # Repeats heaped on a few rows are the corner where correlated columns agree, which each estimate misses.
    heaped = pairs > _HEAPED * (len(hashes) - len(sizes))
    chance = max(*estimates, heaped * sum(estimates) / thresholds.TIMES_CHANCE)
    if chance > _NEXT_TO_NONE:  # A scale has two such corners: all the lowest answers, and all the highest.
        pairs -= pairs_among(sizes[-2:])
    enough = pairs >= times * chance + thresholds.TIMES_CHANCE * np.sqrt(chance)
    return bool(enough and pdtrc(pairs - 1, chance) <= thresholds.FALSE_ALARMS)


def _surplus(hashes: np.ndarray) -> int:
    """Return how many rows repeat an earlier one."""
    return int(np.count_nonzero(np.diff(np.sort(hashes)) == 0))


def _sizes(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_counts=True)[1]


def _chance_pairs(features: Sequence[Column], hashes: np.ndarray, pairs: float) -> list[float]:
    """Return several estimates of how many pairs of rows are identical by coincidence.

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
    """Return the probability that two different rows have the same value."""
    values = column.codes if column.kind == "text" else column.numbers
    return pairs_among(_sizes(values)) / math.comb(len(column.series), 2)
