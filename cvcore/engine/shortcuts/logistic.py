"""Logistic regression for many folds at once, started from a rough fit that they share, and along the values of C.

The loss has one minimum and the catalogue's estimator converges tightly, so any way of reaching it gives its answer.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from cvcore.engine.batches import FitCost, Size
from cvcore.engine.prepare import Encoded
from cvcore.engine.recognise import Pattern, anything, one_of
from cvcore.engine.shortcuts.design import Design
from cvcore.engine.shortcuts.folds import CACHED_CELLS, stretches, times_trained
from cvcore.engine.shortcuts.newton import MOST_FACTORED, Newton, chances
from cvcore.engine.shortcuts.sharing import Solution, design_cost, on_designs
from cvcore.engine.shortcuts.shortcut import Shortcut, Solved, number_in
from cvcore.models.versions import LOGISTIC_PENALTY, as_installed, logistic_c
from cvcore.techniques import Splits

MOST_C = 1000
"""With a weaker penalty the minimum can be so flat that the estimator stops short of it."""
TOLERANCE = 1e-10
SAMPLE_ROWS = 10_000
MOST_CELLS = 2_500_000
"""Scores held at once, on a long table."""

Starts = dict[tuple[int, int], np.ndarray]
"""By estimator and number of features, where the folds solved so far ended."""


def _solve(data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    return on_designs(partial(_solve_design, {}), data, splits, estimators)


def _solve_design(starts: Starts, design: Design, estimators: Sequence[Any]) -> Iterator[Solution]:
    splits, n_classes = design.splits, design.n_classes
    values = np.full((len(estimators), n_classes, len(splits.test_rows)), np.nan)
    exact = np.zeros((len(estimators), len(splits)), dtype=bool)
    targets = design.outcomes == np.arange(n_classes == 2, n_classes)[:, None]
    newton = Newton(design.table[:-1], targets, *_sample(design))
    path = sorted(range(len(estimators)), key=lambda i: (str(estimators[i].class_weight), logistic_c(estimators[i])))
    for part in stretches(len(splits), max(CACHED_CELLS / targets.size, min(16, MOST_CELLS / targets.size))):
        usable = design.complete[part] & (n_classes > 1)
        if not usable.any():
            continue
        folds, times = part.start + np.flatnonzero(usable), times_trained(splits, part)[usable]
        scales = np.vstack([design.scales[:, folds], np.zeros(len(folds))]).T
        found = None
        for i in path:
            weights, penalties = _weights(design, folds, times, estimators[i]), scales / logistic_c(estimators[i])
            start = starts.get((i, design.width), found)
            start = _rough_fit(newton, weights, penalties) if start is None else start
            found, exact[i, folds] = newton.minimise(start, weights, penalties, TOLERANCE)
            values[i][:, splits.entries(folds)] = _probabilities(design, folds, found)
            if exact[i, folds].all():
                starts[i, design.width] = found.mean(axis=1, keepdims=True)
    return zip(values.transpose(0, 2, 1), exact, strict=True)


def _sample(design: Design) -> tuple[np.ndarray | slice, np.ndarray | float]:
    """Rows of every class that can stand for a long table, and how many each stands for."""
    outcomes, wanted = design.outcomes, max(SAMPLE_ROWS, 100 * design.width)
    if len(outcomes) <= 2 * wanted:
        return slice(None), 1.0
    strides = np.bincount(outcomes, minlength=design.n_classes) * design.n_classes // wanted + 1
    rows = np.sort(np.concatenate([np.flatnonzero(outcomes == each)[::by] for each, by in enumerate(strides)]))
    return rows, strides[outcomes[rows]]


def _weights(design: Design, folds: np.ndarray, times: np.ndarray, estimator: Any) -> np.ndarray:
    if estimator.class_weight is None:
        return times
    counts = design.class_counts[:, folds]
    return times * (counts.mean(axis=0) / counts).T[:, design.outcomes]


def _rough_fit(newton: Newton, weights: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """To the average fold, on the sample."""
    start = np.zeros((len(newton.targets), 1, len(newton.features)))
    if len(weights) == 1 and isinstance(newton.sample, slice):
        return start
    small = Newton(newton.features[:, newton.sample], newton.targets[:, newton.sample], slice(None), 1.0)
    average = weights[:, newton.sample].mean(axis=0, keepdims=True) * newton.sample_weights
    return small.minimise(start, average, penalties.mean(axis=0, keepdims=True), 0.1)[0]


def _probabilities(design: Design, folds: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    splits, features = design.splits, design.table[:-1]
    if len(splits) == len(splits.test_rows):
        scores = np.vecdot(coefficients, features[:, splits.test_rows[folds]].T)
    else:
        scores = np.hstack([coefficients[:, i] @ design.tested(features, splits.span(f)) for i, f in enumerate(folds)])
    chance = chances(scores)
    return np.vstack([1 - chance, chance]) if len(chance) == 1 else chance


def _cost(size: Size, n_models: int) -> FitCost:
    scores = 1 if size.classes == 2 else size.classes
    per_fit = scores * (size.rows * 5e-8 + size.cells * 1e-9 + size.width * 2e-7) * (1 if size.leave_one_out else 4)
    factored = size.width * (size.width < min(MOST_FACTORED, size.rows))
    hessians = 2e-3 + 3e-10 * scores * min(size.rows, 2 * SAMPLE_ROWS) * factored**2
    # Folds that go together share each pass over the matrix, and the rough fit, which is long with many classes.
    rough_fit = 2 * per_fit * min(1, SAMPLE_ROWS / size.rows) * (scores > 1)
    return design_cost(size, n_models * (hessians + 2e-8 * size.cells) + rough_fit, n_models * per_fit)


_PENALTIES = sorted(as_installed(LogisticRegression, "C", value)[1] for value in (1e-6, MOST_C))
_CONVERGING: Pattern = {
    LogisticRegression: {
        LOGISTIC_PENALTY: number_in(*_PENALTIES),
        "class_weight": one_of(None, "balanced"),
        "solver": one_of("newton-cholesky", "newton-cg"),
        "tol": one_of(1e-12),
        "max_iter": one_of(200),
        "random_state": anything,
    }
}

SHORTCUT = Shortcut(_CONVERGING, _solve, _cost)
