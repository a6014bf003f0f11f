"""Nearest neighbours: one table of distances for all folds, sorted once for every number of neighbours."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from cvcore.engine.batches import Size
from cvcore.engine.shortcuts.design import Design
from cvcore.engine.shortcuts.folds import CACHED_CELLS, stretches, times_trained
from cvcore.engine.shortcuts.sharing import Answer, design_cost, on_designs
from cvcore.engine.shortcuts.shortcut import Shortcut, is_count, one_of

TIE = 1e-10
"""Squared distances this near, as a share of the squares that they are computed from, may be ordered either way."""
SPARE = 4
"""Neighbours fetched beyond the last that is wanted, to see where a tie ends."""


def _solve(design: Design, estimators: Sequence[Any]) -> Iterator[Answer]:
    splits = design.splits
    most = min(max(each.n_neighbors for each in estimators) + SPARE, splits.n_rows)
    shape = (len(splits.test_rows), design.n_classes) if design.n_classes else (len(splits.test_rows),)
    values = np.empty((len(estimators), *shape))
    squares, precisions = design.features**2, design.varying / design.scales
    for entries in stretches(len(splits.test_rows), max(4 * CACHED_CELLS / splits.n_rows, 32)):
        nearest = _nearest(design, squares, precisions, entries, most)
        for answers, estimator in zip(values, estimators, strict=True):
            answers[entries] = _vote(*nearest, estimator, design.n_classes)
    for answers, estimator in zip(values, estimators, strict=True):
        yield answers, design.sound & (splits.train_sizes >= estimator.n_neighbors), estimator.weights == "uniform"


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


def _vote(
    distances: np.ndarray, slack: np.ndarray, outcomes: np.ndarray, so_far: np.ndarray, estimator: Any, n_classes: int
) -> np.ndarray:
    k = estimator.n_neighbors
    distances, outcomes, so_far = distances[: k + SPARE], outcomes[: k + SPARE], so_far[: k + SPARE]
    rows = np.arange(distances.shape[1])
    last = np.minimum((so_far < k).sum(axis=0), len(so_far) - 1)
    tied = np.abs(distances - distances[last, rows]) <= slack[last, rows]
    # Which of the tied rows get a vote is up to scikit-learn's search, so they must all get one, or all agree.
    doubtful = (tied & (so_far > k)).any(axis=0) & (tied & (outcomes != outcomes[last, rows])).any(axis=0) | tied[-1]
    votes = np.minimum(so_far[:k], k)
    votes[1:] -= votes[:-1].copy()
    if estimator.weights == "distance":
        doubtful |= distances[0] < 1e4 * slack[0]
        votes /= np.sqrt(distances[:k])
    total = np.where(doubtful, np.nan, votes.sum(axis=0))
    if not n_classes:
        return (votes * outcomes[:k]).sum(axis=0) / total
    cells = (rows * n_classes + outcomes[:k]).ravel()
    return np.bincount(cells, votes.ravel(), len(rows) * n_classes).reshape(-1, n_classes) / total[:, None]


def _suits(size: Size, n_models: int) -> bool:
    """scikit-learn's own search is quicker per test row, above all with few columns. We save its fits."""
    return size.tested * size.rows < 150_000 * n_models**2 or size.tested < 50 or (n_models > 3 and size.width > 15)


SHORTCUT = Shortcut(
    {"knn": {"n_neighbors": is_count, "weights": one_of("uniform", "distance")}},
    partial(on_designs, _solve),
    lambda size, n_models: design_cost(
        size, 2e-4 * n_models, size.tested * (size.rows * (5e-9 + 6e-11 * size.width) + 5e-7 * n_models)
    ),
    _suits,
)
