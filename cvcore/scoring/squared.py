"""What test rows hide about a squared error, as variances relative to its size.

The constants were settled by simulation: see docs/statistics.md.
"""

from weakref import WeakKeyDictionary

import numpy as np

from cvcore.models import BASELINE, Learner
from cvcore.models.columns import column_kinds, encoded_width
from cvcore.problem import Problem

PER_KURTOSIS = 4.0
MOST_ROWS = 5_000
"""Tails are measured on about this many rows. On larger tables they hardly count."""
NORMAL_SPREAD = 2.0
"""The variance of a squared normal error, over its squared mean."""
HEAVY_SPREAD = 3.0
WILD_MISS = 8.0
"""A squared miss across most of the target's range, in units of the target's variance."""
MOST_FROM_WILD_MISS = 0.5

_tails: WeakKeyDictionary[Problem, float] = WeakKeyDictionary()


def fitting_luck(problem: Problem, learner: Learner) -> float:
    """Few rows for many columns make a fit unsteady, and long-tailed columns let a line run far off on a new row."""
    if problem.task != "regression" or learner.key == BASELINE:
        return 0.0
    n_rows = len(problem.y)
    luck = float(min(encoded_width(problem), n_rows))
    if learner.extrapolates:
        if problem not in _tails:
            _tails[problem] = _excess_kurtosis(problem)
        luck += PER_KURTOSIS * _tails[problem]
    return luck / n_rows**2


def _excess_kurtosis(problem: Problem) -> float:
    """Summed over the number columns. A column of 0 and 1 has no tail."""
    X, (numbers, categories) = problem.X, column_kinds(problem.X)
    rows = X.iloc[:: 1 + len(X) // MOST_ROWS] if len(X) >= MOST_ROWS else X
    values = (rows[numbers] if categories else rows).to_numpy(float)
    gaps = np.isnan(values)
    values = np.where(gaps, 0, values) if gaps.any() else values
    counts = np.maximum(len(values) - gaps.sum(axis=0), 1)
    squares = values - values.sum(axis=0) / counts
    squares[gaps] = 0
    squares *= squares
    spread = squares.sum(axis=0)
    tailed = (values * values != values).any(axis=0) & (spread > 0)
    squares /= np.where(tailed, spread, np.inf)
    kurtosis = (counts * np.einsum("ij,ij->j", squares, squares))[tailed]
    # Past one column for each row, the weights are shared out among the columns.
    return max(float((kurtosis - 3).sum()), 0.0) * min(1.0, len(X) / max(len(kurtosis), 1))


def unseen_misses(spread: float, gain: float, n_rows: int) -> float:
    """Where a few rows make up much of the error, one more row could have been missed wildly.

    `spread` is the squared errors' variance over their squared mean, and `gain` the target's variance over that mean.
    """
    if spread <= HEAVY_SPREAD:
        return 0.0
    return (1 - HEAVY_SPREAD / spread) * min(WILD_MISS * gain / n_rows, MOST_FROM_WILD_MISS) ** 2
