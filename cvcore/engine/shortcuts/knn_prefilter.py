"""Nearest neighbours among many rows: single precision filters out all but a few, and those are measured in full."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.neighbors import KDTree

from cvcore.engine.batches import FitCost, Size
from cvcore.engine.prepare import Encoded, prepare
from cvcore.engine.refit import predictions_from
from cvcore.engine.shortcuts.folds import stretches
from cvcore.engine.shortcuts.shortcut import Shortcut, Solved
from cvcore.engine.shortcuts.votes import ESTIMATORS, SPARE, TIE, TREE_WIDTH, vote
from cvcore.runtime.tasks import CORES
from cvcore.runtime.work import inside_task
from cvcore.techniques import Splits

TESTED, TRAINED = 192, 1024
"""Rows of each kind whose distances stay in the processor's cache together."""
BLUR = 12 * float(np.finfo(np.float32).eps)
"""Per column, a bound on how far single precision can misjudge a near row, as a share of the squares involved."""
MOST_DOUBTFUL = 0.25
"""The share of the test rows that may be left to scikit-learn's tree before the prefilter is not worth having."""
PROBED_ROWS, PROBES = 5_000, 32
TREE_COST = 25
"""Measuring one row in a tree takes as long as prefiltering this many."""


def _solve(data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    most = max(each.n_neighbors for each in estimators) + SPARE
    for fold, (train, test) in enumerate(splits):
        rows, firsts, times = np.unique(train, return_index=True, return_counts=True)
        if len(rows) <= most:
            continue
        seen, unseen = prepare(data, train, test, scaled=True)
        distinct, outcomes = seen[firsts], data.outcomes[rows]
        # A tree searches for each row on its own, so it can settle the doubtful ones. A search without one cannot.
        has_tree = data.width <= TREE_WIDTH and most < len(train) // 2
        # Each row is the last neighbour of about one other, so a disputed row makes about one vote doubtful.
        if _disputed(distinct, outcomes) > len(rows) * (MOST_DOUBTFUL if has_tree else 1 / len(test)):
            continue
        if has_tree and _tree_is_quicker(distinct, unseen, most - SPARE):
            continue
        prefilter = _Prefilter(distinct, most)
        votes: dict[int, list[np.ndarray]] = {i: [] for i in range(len(estimators))}
        for part in stretches(len(test), TESTED):
            near, distances, slack = prefilter.nearest(unseen[part])
            nearest = distances, slack, outcomes[near], np.cumsum(times[near], axis=0, dtype=float)
            for i, values in votes.items():
                values.append(vote(*nearest, estimators[i], data.n_classes))
            # On a table full of ties, little is spent here before the fold is declined.
            allowed = MOST_DOUBTFUL * TESTED if has_tree else 0
            if not (votes := {i: values for i, values in votes.items() if _doubtful(values[-1]).sum() <= allowed}):
                break
        for i, values in votes.items():
            found = np.concatenate(values)
            if (doubtful := _doubtful(found)).any():
                fitted = clone(estimators[i]).fit(seen, data.outcomes[train])
                made = predictions_from(fitted, unseen[doubtful], np.arange(data.n_classes))
                found[doubtful] = made.probabilities if data.n_classes else made.predicted
            yield Solved(i, np.array([fold]), found, exact_ties=estimators[i].weights == "uniform")


def _doubtful(values: np.ndarray) -> np.ndarray:
    return ~np.isfinite(values.reshape(len(values), -1)).all(axis=1)


def _tree_is_quicker(rows: np.ndarray, tested: np.ndarray, k: int) -> bool:
    """Return whether a k-d tree measures so few rows that it beats the prefilter. That depends on the data's shape.

    A tree of some of the rows is tried. The number that a tree measures grows about as the cube root of its size.
    """
    if len(rows) < PROBED_ROWS:
        return False
    some, probes = rows[:: len(rows) // PROBED_ROWS], tested[:: max(len(tested) // PROBES, 1)]
    tree = KDTree(some, leaf_size=30)
    tree.query(probes, min(k, len(some)))
    measured = tree.get_n_calls() / len(probes) * (len(rows) / len(some)) ** (1 / 3)
    return measured * TREE_COST < len(rows)


def _disputed(rows: np.ndarray, outcomes: np.ndarray) -> int:
    """About how many rows have a copy with another outcome."""
    marks = rows @ np.sin(np.arange(rows.shape[1]) + 1)
    order = marks.argsort()
    return int(np.count_nonzero((np.diff(marks[order]) == 0) & (np.diff(outcomes[order]) != 0)))


class _Prefilter:
    """Training rows in bundles. The nearest rows lie in the bundles whose own nearest rows are nearest."""

    def __init__(self, rows: np.ndarray, most: int) -> None:
        self.rows, self.most = rows, most
        n_rows, width = rows.shape
        # Larger bundles are quicker to rank, and slower to search.
        size = min(max(math.isqrt(10 * n_rows // (most * (10 + width))), 1), n_rows // most)
        padded = np.zeros((n_rows + -n_rows % size, width + 1), np.float32)
        padded[:n_rows, :-1], padded[:n_rows, -1], padded[n_rows:, -1] = rows, np.vecdot(rows, rows), 1e30
        self.bundles = padded.reshape(-1, size, width + 1)

    def nearest(self, tested: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Nearest first, per test row: the rows, their squared distances, and the slack in those."""
        near = self._candidates(tested)
        gaps = self.rows.take(near, axis=0) - tested[:, None]
        distances = np.vecdot(gaps, gaps)
        order = distances.argsort(axis=1)
        near, distances = (np.take_along_axis(each, order, axis=1).T for each in (near, distances))
        own = np.vecdot(tested, tested)
        # A row that was filtered out could be this near. Those beyond count as tied, which makes a vote doubtful.
        horizon = distances[-1] - BLUR * (tested.shape[1] + 3) * (own + distances[-1])
        distances = np.fmin(distances, np.fmax(horizon, 0), order="C")
        return near, distances, TIE * (1 + own + distances)

    def _candidates(self, tested: np.ndarray) -> np.ndarray:
        count, size, width = self.bundles.shape
        # Times a padded row, this gives the squared distance less the test row's own square.
        probes = np.vstack([-2 * tested.T, np.ones(len(tested))]).astype(np.float32, order="C")
        least = np.empty((count, len(tested)), np.float32)
        for part in stretches(count, TRAINED / size):
            (self.bundles[part].reshape(-1, width) @ probes).reshape(-1, size, len(tested)).min(axis=1, out=least[part])
        chosen = self._least(least.T)
        members = self.bundles.take(chosen, axis=0).reshape(len(tested), -1, width)
        within = self._least((members @ probes.T[..., None])[..., 0])
        return np.minimum(np.take_along_axis(chosen, within // size, axis=1) * size + within % size, len(self.rows) - 1)

    def _least(self, values: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(values).argpartition(self.most - 1, axis=1)[:, : self.most]


def suits(size: Size, n_models: int) -> bool:
    """scikit-learn shares one fold among all cores or, with few columns, searches a tree. Up to three, that wins."""
    cores = 1 if inside_task.get() else CORES
    quicker = 2 * size.folds >= cores if size.width > TREE_WIDTH else size.width > 3
    return quicker and size.tested >= 50 and size.rows >= max(1000 * math.sqrt(n_models), 25 * size.width / n_models)


def _cost(size: Size, n_models: int) -> FitCost:
    return FitCost(0, 1e-8 * size.cells + size.tested * (size.rows * (7e-10 + 3e-11 * size.width) + 3e-6 * n_models))


SHORTCUT = Shortcut(ESTIMATORS, _solve, _cost, suits)
