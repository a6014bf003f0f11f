"""Nearest neighbours: one table of distances for all folds, sorted once for every number of neighbours."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from cvcore.engine.batches import Size
from cvcore.engine.shortcuts import knn_prefilter
from cvcore.engine.shortcuts.design import Design
from cvcore.engine.shortcuts.folds import CACHED_CELLS, stretches, times_trained
from cvcore.engine.shortcuts.sharing import Solution, design_cost, on_designs
from cvcore.engine.shortcuts.shortcut import Shortcut
from cvcore.engine.shortcuts.votes import ESTIMATORS, SPARE, TIE, vote


def _solve(design: Design, estimators: Sequence[Any]) -> Iterator[Solution]:
    splits = design.splits
    most = min(max(each.n_neighbors for each in estimators) + SPARE, splits.n_rows)
    shape = (len(splits.test_rows), design.n_classes) if design.n_classes else (len(splits.test_rows),)
    values = np.empty((len(estimators), *shape))
    squares, precisions = design.features**2, design.varying / design.scales
    for entries in stretches(len(splits.test_rows), max(4 * CACHED_CELLS / splits.n_rows, 32)):
        nearest = _nearest(design, squares, precisions, entries, most)
        for predicted, estimator in zip(values, estimators, strict=True):
            predicted[entries] = vote(*nearest, estimator, design.n_classes)
    for predicted, estimator in zip(values, estimators, strict=True):
        yield predicted, design.sound & (splits.train_sizes >= estimator.n_neighbors), estimator.weights == "uniform"


def _nearest(
    design: Design, squares: np.ndarray, precisions: np.ndarray, entries: slice, most: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Nearest first, per test row: squared distances, their slack, the outcomes, and the copies of each row so far."""
    fold_of = design.splits.fold_of[entries]
    folds, local = slice(fold_of[0], fold_of[-1] + 1), fold_of - fold_of[0]
    tested, times = design.tested(design.features, entries), times_trained(design.splits, folds)
    weighted = tested * precisions[:, fold_of]
    lengths = precisions[:, folds].T @ squares
    lengths[times == 0] = np.inf
    distances = (-2 * weighted.T) @ design.features
    distances += lengths if len(lengths) in (1, len(local)) else lengths[local]
    rows = np.arange(len(local))[:, None]
    near = np.argpartition(distances, most - 1, axis=1)[:, :most]
    near = near[rows, np.argsort(distances[rows, near], axis=1)]
    own = np.vecdot(weighted.T, tested.T)[:, None]
    found = np.ascontiguousarray((distances[rows, near] + own).T)
    return found, TIE * (1 + own.T + found), design.outcomes[near.T], np.cumsum(times[local, near.T], axis=0)


def _suits(size: Size, n_models: int) -> bool:
    """scikit-learn's own search is quicker per test row, above all with few columns. We save its fits."""
    quicker = size.tested * size.rows < 150_000 * n_models**2 or size.tested < 50
    return quicker and not knn_prefilter.suits(size, n_models)


SHORTCUT = Shortcut(
    ESTIMATORS,
    partial(on_designs, _solve),
    lambda size, n_models: design_cost(
        size, 2e-4 * n_models, size.tested * (size.rows * (5e-9 + 6e-11 * size.width) + 5e-7 * n_models)
    ),
    _suits,
)
