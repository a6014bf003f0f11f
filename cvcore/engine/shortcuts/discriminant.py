"""Linear discriminant analysis from each fold's class means and its scatter within classes."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from cvcore.engine.batches import FitCost, Size
from cvcore.engine.prepare import Encoded, prepare
from cvcore.engine.recognise import Pattern
from cvcore.engine.shortcuts.design import LEAST_SHARE, Design
from cvcore.engine.shortcuts.folds import CACHED_CELLS, stretches
from cvcore.engine.shortcuts.sharing import Solution, design_cost, on_designs
from cvcore.engine.shortcuts.shortcut import Shortcut, Solved, softmax
from cvcore.runtime.jobs import checkpoint
from cvcore.techniques import Splits

CLEAR, NULL = 1e-6, 1e-12
"""The estimator drops directions whose variance within classes is below 1e-8. We stay well to either side."""


def _solve(design: Design, estimators: Sequence[Any]) -> list[Solution]:
    splits = design.splits
    sums = np.empty((design.n_classes, design.width, len(splits)))
    for each in range(design.n_classes):
        members = design.outcomes == each
        for part in stretches(design.width, CACHED_CELLS / splits.n_rows):
            sums[each, part] = design.sums(design.features[part] * members)
    values = np.full((design.n_classes, len(splits.test_rows)), np.nan)
    for fold, gram in enumerate(design.grams()):
        checkpoint()
        counts = design.class_counts[:, fold]
        if not design.complete[fold] or counts.sum() == len(counts):
            continue
        means = sums[:, :, fold] / counts[:, None]
        if (found := _whitening(design, gram[:-2, :-2], means, counts)) is None:
            continue
        span = splits.span(fold)
        values[:, span] = _class_probabilities(found[0], means, counts, design.tested(design.features, span))
    return [(values.T, design.complete)] * len(estimators)


def _wide(data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    """With more columns than rows, the same axes are found sooner from the products between rows."""
    values = np.full((data.n_classes, len(splits.test_rows)), np.nan)
    for fold, (train, test) in enumerate(splits):
        checkpoint()
        seen, unseen = prepare(data, train, test, scaled=True)
        members = data.outcomes[train] == np.arange(data.n_classes)[:, None]
        counts = members.sum(axis=1)
        means = members @ seen / counts[:, None]
        gaps = seen - means[data.outcomes[train]]
        squares, numbers = np.einsum("ij,ij->j", gaps, gaps), slice(len(data.numbers))
        if not counts.all() or seen[:, numbers][:, squares[numbers] < LEAST_SHARE * len(train)].any():
            continue
        unit = np.where(squares > 0, squares**-0.5, 0)
        gaps *= unit
        strengths, axes = np.linalg.eigh(gaps @ gaps.T)
        kept = strengths > CLEAR * strengths[-1]
        if kept.any() and (strengths[~kept] < 100 * NULL).all():
            whiten = unit[:, None] * (gaps.T @ (axes[:, kept] / strengths[kept]))
            values[:, splits.span(fold)] = _class_probabilities(whiten, means, counts, unseen.T)
    return (Solved(estimator, np.arange(len(splits)), values.T) for estimator in range(len(estimators)))


def _class_probabilities(
    whiten: np.ndarray, means: np.ndarray, counts: np.ndarray, tested: np.ndarray
) -> np.ndarray | float:
    """Return a probability per class and test row, or NaN where scikit-learn would drop a direction."""
    whiten, centre = whiten * np.sqrt(counts.sum()), counts @ means / counts.sum()
    places = (means - centre) @ whiten
    if not _keeps_every_direction(places, counts):
        return np.nan
    weights = places @ whiten.T
    intercepts = np.log(counts) - np.vecdot(places, places) / 2 - weights @ centre
    return _probabilities(weights @ tested + intercepts[:, None])


def _probabilities(scores: np.ndarray) -> np.ndarray:
    """Rounded as the estimator rounds them, so that the same rows tie at 0 and 1."""
    if len(scores) > 2:
        return softmax(scores)
    second = expit(scores[1] - scores[0])
    return np.array([1 - second, second])


def _whitening(
    design: Design, gram: np.ndarray, means: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, float] | None:
    """Axes on which the scatter within classes is the identity, the axes dropped, and the least variance kept."""
    scatter = gram - (means.T * counts) @ means
    squares, n_numbers = np.diag(scatter), design.n_numbers
    if (squares[:n_numbers][design.floors > 0] < LEAST_SHARE * design.splits.n_rows).any():
        return None
    # A flag that varies within any class has a sum of squares of at least a half.
    flat = np.concatenate([design.floors < 0, squares[n_numbers:] < 0.25])
    unit = np.where(flat, 0, squares**-0.5)
    strengths, axes = np.linalg.eigh(scatter * unit * unit[:, None])
    kept = strengths > CLEAR
    if not kept.any() or (strengths[~kept] > NULL).any():
        return None
    whiten = unit[:, None] * axes[:, kept] / np.sqrt(strengths[kept])
    return whiten, np.where(flat, 1, unit)[:, None] * axes[:, ~kept], strengths[kept][0]


def _keeps_every_direction(places: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The estimator also drops directions in which the class means hardly differ."""
    if counts.shape[-1] == 2:
        return np.ones(counts.shape[:-1], dtype=bool)
    centre = (counts[..., None] * places).sum(axis=-2, keepdims=True) / counts.sum(axis=-1)[..., None, None]
    spreads = np.linalg.svd(np.sqrt(counts)[..., None] * (places - centre), compute_uv=False)
    shares = spreads / spreads[..., :1]
    return np.all((shares > 2e-4) | (shares < 1e-11), axis=-1)


def _leave_one_out(design: Design, estimators: Sequence[Any]) -> list[Solution]:
    """Taking a row out moves its class's mean, and shrinks the scatter along one direction."""
    features, n_rows = design.features, design.splits.n_rows
    members = design.outcomes == np.arange(design.n_classes)[:, None]
    counts = members.sum(axis=1)
    means = members @ features.T / counts[:, None]
    if not counts.all() or (found := _whitening(design, features @ features.T, means, counts)) is None:
        return []
    whiten, dropped, least = found
    if np.abs((means - means[0]) @ dropped).max(initial=0) > 1e-11:
        return []  # then it matters how each fold scales the directions that it drops
    values, exact = np.empty((design.n_classes, len(design.splits))), design.complete & (n_rows - 1 > len(counts))
    for folds, _ in design.blocks():
        own = design.tested(design.outcomes, folds)
        rows = np.arange(len(own))
        gaps = (design.tested(features, folds).T @ whiten)[:, None] - means @ whiten
        residual, grown = gaps[rows, own], counts[own] / (counts[own] - 1)
        gaps[rows, own] *= grown[:, None]
        room = 1 - grown * np.vecdot(residual, residual)
        stretch = grown / (room + np.sqrt(room))
        gaps += (stretch[:, None] * np.vecdot(gaps, residual[:, None]))[..., None] * residual[:, None]
        left = design.class_counts[:, folds]
        values[:, folds] = _probabilities(np.log(left) - (n_rows - 1) / 2 * np.vecdot(gaps, gaps).T)
        exact[folds] &= (room > LEAST_SHARE) & (room * least > CLEAR)
        gaps[~exact[folds]] = 0
        exact[folds] &= _keeps_every_direction(gaps, left.T)
    return [(values.T, exact)] * len(estimators)


def _cost(size: Size, n_models: int) -> FitCost:
    products = 3e-11 * size.cells * size.width
    solving = 2e-4 + 5e-8 * size.width**2 + 1e-10 * size.width**3
    return design_cost(size, products + 2e-9 * size.cells * size.classes, solving + products * (not size.complements))


_ESTIMATORS: Pattern = {LinearDiscriminantAnalysis: {}}

SHORTCUT = Shortcut(_ESTIMATORS, partial(on_designs, _solve), _cost, lambda size, _: not size.wide)
WIDE = Shortcut(
    _ESTIMATORS,
    _wide,
    lambda size, _: FitCost(0, 3e-4 + (2e-8 + 1e-10 * size.rows) * size.cells),
    lambda size, _: size.wide,
)
LEAVE_ONE_OUT = Shortcut(
    _ESTIMATORS,
    partial(on_designs, _leave_one_out),
    lambda size, _: design_cost(size, _cost(size, 1).per_fold, 2e-8 * size.width * size.classes**1.5),
    lambda size, _: size.leave_one_out and not size.wide,
)
