"""Linear and ridge regression from each fold's sums of products, shared by all penalties."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge

from cvcore.engine.batches import FitCost, Size
from cvcore.engine.prepare import Encoded, prepare
from cvcore.engine.recognise import Pattern, anything
from cvcore.engine.shortcuts.design import Design
from cvcore.engine.shortcuts.sharing import Solution, design_cost, on_designs
from cvcore.engine.shortcuts.shortcut import Shortcut, Solved, number_in
from cvcore.runtime.jobs import checkpoint
from cvcore.techniques import Splits

CLEAR = 1e-8
"""As a share of the largest, an eigenvalue from here up is solved for to full precision."""
NULL = 1e-14
"""Below this share it is exact collinearity, which LinearRegression drops (its own cut-off is 1e-12)."""
MOST_ROUNDS = 40


def _penalties(estimators: Sequence[Any]) -> np.ndarray:
    return np.array([getattr(each, "alpha", 0) for each in estimators], dtype=float)


def _solve(design: Design, estimators: Sequence[Any]) -> Iterator[Solution]:
    alphas, splits = _penalties(estimators), design.splits
    values = np.full((len(alphas), len(splits.test_rows)), np.nan)
    centre = design.outcomes.mean()
    for fold, gram in enumerate(design.grams()):
        checkpoint()
        if not design.complete[fold]:
            continue
        means = gram[-2] / gram[-2, -2]
        scatter = gram - np.outer(gram[-2], means)
        unit = design.scales[:, fold] ** -0.5
        weights = _weights(scatter[:-2, :-2] * unit * unit[:, None], scatter[-1, :-2] * unit, alphas) * unit
        intercepts = centre + means[-1] - weights @ means[:-2]
        span = splits.span(fold)
        values[:, span] = weights @ design.tested(design.features, span) + intercepts[:, None]
    return ((each, design.complete) for each in values)


def _wide(data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    """With more columns than rows, the same equations are smaller when written between rows."""
    alphas = _penalties(estimators)
    values = np.empty((len(alphas), len(splits.test_rows)))
    for fold, (train, test) in enumerate(splits):
        checkpoint()
        seen, unseen = prepare(data, train, test, scaled=True)
        y, means = data.outcomes[train], seen.mean(axis=0)
        seen -= means
        per_row = _weights(seen @ seen.T, y - y.mean(), alphas)
        values[:, splits.span(fold)] = y.mean() + (per_row @ seen) @ (unseen - means).T
    return (Solved(estimator, np.arange(len(splits)), predicted) for estimator, predicted in enumerate(values))


def _weights(scatter: np.ndarray, products: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """One row per penalty; NaN where rounding would show."""
    # A solve takes a sixth of the time of an eigendecomposition.
    if len(alphas) < 6 and alphas.min() > CLEAR * np.trace(scatter):
        return np.linalg.solve(scatter + alphas[:, None, None] * np.eye(len(scatter)), products)
    strengths, axes = np.linalg.eigh(scatter)
    return (_inverses(strengths, alphas) * (products @ axes)) @ axes.T


def _inverses(strengths: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """Per penalty, the inverse of each penalised eigenvalue."""
    penalised, largest = strengths + alphas[:, None], max(strengths[-1], 1)
    dropped = (alphas[:, None] == 0) & (strengths < NULL * largest)
    return np.where(dropped, 0, np.where(penalised > CLEAR * largest, 1 / penalised, np.nan))


def _leave_one_out(design: Design, estimators: Sequence[Any]) -> Iterator[Solution]:
    """Taking a row out changes the scatter by rank one, and rescaling moves the penalty a little, which is iterated."""
    n_rows = design.splits.n_rows
    gram = design.table @ design.table.T
    means = gram[-2] / n_rows
    scatter = gram - np.outer(gram[-2], means)
    strengths, axes = np.linalg.eigh(scatter[:-2, :-2])
    tested = design.tested(design.table) - means[:, None]
    x, y, grown = tested[:-2], tested[-1], n_rows / (n_rows - 1)
    products = scatter[:-2, -1:] - grown * x * y
    alphas = _penalties(estimators)
    for alpha, inverses in zip(alphas, _inverses(strengths, alphas), strict=True):
        inverse = (axes * inverses) @ axes.T
        pull = inverse @ x
        room = 1 - grown * np.vecdot(x.T, pull.T)
        pull *= grown / room
        shift, weights, settled = alpha * (design.scales - 1), np.zeros_like(x), np.zeros(len(y), dtype=bool)
        for _ in range(MOST_ROUNDS):
            checkpoint()
            previous, weights = weights, inverse @ (products - shift * weights)
            weights += pull * np.vecdot(x.T, weights.T)
            settled = np.abs(weights - previous).max(axis=0) <= 1e-12 * np.abs(weights).max(axis=0)
            if (settled | ~design.complete | np.isnan(room)).all():
                break
        # The fold's own eigenvalues are at least `room` times the table's, so none of them is near a cut-off.
        clear = room * design.scales.min(axis=0) > max(CLEAR * strengths[-1] * inverses.max(), 1e-5)
        values = design.outcomes.mean() + means[-1] - y / (n_rows - 1) + grown * np.vecdot(x.T, weights.T)
        yield values, design.complete & settled & clear


def _cost(size: Size, n_models: int) -> FitCost:
    side = min(size.width, size.rows)
    products, solving = 3e-11 * size.cells * side, 1e-4 + 5e-8 * side**2 + 1e-10 * side**3
    if size.wide:
        return FitCost(0, 1e-8 * size.cells + products + solving)
    return design_cost(size, products, solving + products * (0 if size.complements else 2))


_ESTIMATORS: Pattern = {LinearRegression: {}, Ridge: {"alpha": number_in(1e-12, 1e100), "random_state": anything}}

SHORTCUT = Shortcut(_ESTIMATORS, partial(on_designs, _solve), _cost, lambda size, _: not size.wide)
WIDE = Shortcut(_ESTIMATORS, _wide, _cost, lambda size, _: size.wide)
LEAVE_ONE_OUT = Shortcut(
    _ESTIMATORS,
    partial(on_designs, _leave_one_out),
    lambda size, n_models: design_cost(
        size,
        3e-11 * size.cells * size.width + 2e-10 * size.width**3,
        n_models * size.width * (1e-7 + 5e-10 * size.width),
    ),
    lambda size, _: size.leave_one_out and not size.wide,
)
