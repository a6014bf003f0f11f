"""The baseline needs only each fold's class counts, or its sum."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier, DummyRegressor

from cvcore.engine.batches import FitCost
from cvcore.engine.prepare import Encoded
from cvcore.engine.recognise import anything
from cvcore.engine.shortcuts.folds import class_counts
from cvcore.engine.shortcuts.shortcut import Shortcut, Solved
from cvcore.techniques import Splits


def _solve(data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    if data.n_classes:
        predicted = (class_counts(splits, data.outcomes, data.n_classes) / splits.train_sizes).T
    else:
        predicted = _means(splits, data.outcomes)
    values = np.repeat(predicted, splits.test_sizes, axis=0)
    for estimator in range(len(estimators)):
        yield Solved(estimator, np.arange(len(splits)), values, exact_ties=True)


def _means(splits: Splits, y: np.ndarray) -> np.ndarray:
    if splits.trains is not None:
        return np.array([y[train].mean() for train in splits.trains])
    tested, starts = y[splits.test_rows], splits.offsets[:-1]
    means = (y.sum() - np.add.reduceat(tested, starts)) / splits.train_sizes
    # Subtracting nearly all of a sum leaves mostly its rounding.
    for fold in np.flatnonzero(np.add.reduceat(np.abs(tested), starts) > 0.999 * np.abs(y).sum()).tolist():
        means[fold] = y[splits.train(fold)].mean()
    return means


SHORTCUT = Shortcut(
    {DummyClassifier: {"random_state": anything}, DummyRegressor: {}},
    _solve,
    lambda size, _: FitCost(0, 1e-8 * (size.tested if size.complements else size.rows)),
    standardised=False,
)
