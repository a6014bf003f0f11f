"""Sums over the training rows of many folds at once."""

from collections.abc import Iterator

import numpy as np

from cvcore.runtime.jobs import checkpoint
from cvcore.techniques import Splits

CACHED_CELLS = 100_000
"""Arrays of about this size stay in the processor's cache."""


def stretches(length: int, most: float) -> Iterator[slice]:
    """Near-equal parts of a range. Between them, a cancelled job stops."""
    count = -(-length // max(int(most), 1))
    for part in range(count):
        checkpoint()
        yield slice(length * part // count, length * (part + 1) // count)


def times_trained(splits: Splits, folds: slice = slice(None)) -> np.ndarray:
    """Per fold and row, how often the row is among the training rows."""
    chosen = range(len(splits))[folds]
    if splits.trains is not None:
        return np.array([np.bincount(splits.trains[fold], minlength=splits.n_rows) for fold in chosen], dtype=float)
    times = np.ones((len(chosen), splits.n_rows))
    entries = slice(splits.offsets[chosen.start], splits.offsets[chosen.stop])
    times[splits.fold_of[entries] - chosen.start, splits.test_rows[entries]] = 0
    return times


def class_counts(splits: Splits, outcomes: np.ndarray, n_classes: int) -> np.ndarray:
    """Training rows per class and fold."""
    if splits.trains is not None:
        return np.array([np.bincount(outcomes[train], minlength=n_classes) for train in splits.trains]).T
    cells = outcomes[splits.test_rows].astype(np.intp) * len(splits) + splits.fold_of
    tested = np.bincount(cells, minlength=n_classes * len(splits)).reshape(n_classes, -1)
    return np.bincount(outcomes, minlength=n_classes)[:, None] - tested
