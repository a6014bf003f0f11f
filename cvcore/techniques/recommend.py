"""The technique that gives an honest score when none is chosen."""

import math

import numpy as np

from cvcore.problem import Problem
from cvcore.techniques.folds import KFold, StratifiedKFold
from cvcore.techniques.grouped import MOST_GROUPS_TO_BALANCE, GroupKFold, LeaveOneGroupOut, group_codes
from cvcore.techniques.predefined import Predefined
from cvcore.techniques.spatial import Spatial
from cvcore.techniques.technique import Technique
from cvcore.techniques.time_ordered import TimeOrdered

USUAL_FOLDS = 10
FEWER_FOLDS = 5
LARGE_TABLE = 50_000
"""From here on, the extra training rows of ten folds change nothing but the wait."""
STEADY_TESTS = 150
"""Smaller tables are reshuffled until about this many predictions have been made."""
MOST_REPEATS = 3
SMALL_GROUP = 10
UNEVEN_FOLDS = 2
"""The largest group may be this many times the size of an average fold."""
TOLERATED_CHANGE = 0.05
"""The share by which holding a fold out may change a regression's squared error."""
MOST_FOLDS = 40


def recommend(problem: Problem) -> Technique:
    """Choose the technique that respects the problem's groups, time or own split, and suits its size.

    Parameters
    ----------
    problem : Problem

    Returns
    -------
    Technique
        The one that `evaluate` uses when it is given none.
    """
    if problem.folds is not None:
        return Predefined()
    n_rows = len(problem.y)
    k = USUAL_FOLDS if n_rows < LARGE_TABLE else FEWER_FOLDS
    if problem.structure == "time":
        return TimeOrdered.recommended(problem, k)
    counts = np.bincount(problem.outcomes) if problem.task == "classification" else np.array([n_rows])
    grouped = problem.structure == "groups"
    if grouped:
        sizes = np.bincount(group_codes(problem))
        if problem.grouped_by_area:
            return Spatial(min(FEWER_FOLDS, len(sizes)))
        # No fold can be smaller than the largest group, so a large one calls for fewer folds, cut by size.
        k = min(k, max(2, int(UNEVEN_FOLDS * n_rows / sizes.max())))
        if len(sizes) <= k:
            return LeaveOneGroupOut()
        large = sizes.max() > max(n_rows / k / 2, SMALL_GROUP)  # Shuffling would ignore its size.
        if len(sizes) <= MOST_GROUPS_TO_BALANCE and (problem.evidence.entity or large):
            return GroupKFold(k, stratify=len(counts) > 1 and bool(counts.max() >= k))
        if large:
            return GroupKFold(k)
    # Copies, or many small groups, are cut as independent rows would be.
    if counts[counts > 0].min() < k or n_rows < 5 * k:
        k = min(FEWER_FOLDS, max(2, int(counts.max())))
    elif problem.task == "regression" and not grouped and n_rows < LARGE_TABLE:
        k = max(k, _folds_for_width(n_rows, problem.X.shape[1]))
    repeats = min(MOST_REPEATS, math.ceil(STEADY_TESTS / n_rows))
    stratify = bool(counts.max() >= k)
    if grouped:
        return GroupKFold(k, stratify=stratify, shuffle=True, repeats=repeats)
    return (StratifiedKFold if stratify else KFold)(k, repeats=repeats)


def _folds_for_width(n_rows: int, n_columns: int) -> int:
    """Return how many folds keep the training size from mattering, as it does with about as many columns as rows.

    Least squares has an error in proportion to n / (n - p), so holding out n / k rows changes it by p / (k (n - p)).
    """
    needed = min(n_rows, n_columns) / max(abs(n_rows - n_columns), 1) / TOLERATED_CHANGE
    return min(math.ceil(needed), MOST_FOLDS, n_rows // 2)
