"""Nearest neighbours among many rows: single precision sieves out all but a few, and those are measured in full."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from cvcore.engine.batches import FitCost, Size
from cvcore.engine.prepare import Encoded, prepare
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


def _solve(data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    most = max(each.n_neighbors for each in estimators) + SPARE
    for fold, (train, test) in enumerate(splits):
        rows, firsts, times = np.unique(train, return_index=True, return_counts=True)
        if len(rows) <= most:
            continue
        seen, unseen = prepare(data, train, test, scaled=True)
        seen, outcomes = seen[firsts], data.outcomes[rows]
        # Each row is the last neighbour of about one other, so this many make a doubtful vote likely.
        if _disputed(seen, outcomes) > len(rows) / len(test):
            continue
        sieve = _Sieve(seen, most)
        answers: dict[int, list[np.ndarray]] = {i: [] for i in range(len(estimators))}
        for part in stretches(len(test), TESTED):
            near, distances, slack = sieve.nearest(unseen[part])
            nearest = distances, slack, outcomes[near], np.cumsum(times[near], axis=0, dtype=float)
            for i, values in answers.items():
                values.append(vote(*nearest, estimators[i], data.n_classes))
            # One doubtful row declines the fold, so on a table full of ties little is spent here.
            if not (answers := {i: values for i, values in answers.items() if np.isfinite(values[-1]).all()}):
                break
        for i, values in answers.items():
            yield Solved(i, np.array([fold]), np.concatenate(values), exact_ties=estimators[i].weights == "uniform")


def _disputed(rows: np.ndarray, outcomes: np.ndarray) -> int:
    """About how many rows have a copy with another outcome."""
    marks = rows @ np.sin(np.arange(rows.shape[1]) + 1)
    order = marks.argsort()
    return int(np.count_nonzero((np.diff(marks[order]) == 0) & (np.diff(outcomes[order]) != 0)))


class _Sieve:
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
        # A row that was sieved out could be this near. Those beyond count as tied, which makes a vote doubtful.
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
    """scikit-learn shares one fold among all cores or, with few columns, searches a tree, which suits many rows."""
    cores = 1 if inside_task.get() else CORES
    quicker = 2 * size.folds >= cores if size.width > TREE_WIDTH else size.rows < 5000 * (size.width - 3)
    return quicker and size.tested >= 50 and size.rows >= max(1000 * math.sqrt(n_models), 25 * size.width / n_models)


def _cost(size: Size, n_models: int) -> FitCost:
    return FitCost(0, 1e-8 * size.cells + size.tested * (size.rows * (7e-10 + 3e-11 * size.width) + 3e-6 * n_models))


SHORTCUT = Shortcut(ESTIMATORS, _solve, _cost, suits)
