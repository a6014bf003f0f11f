"""Gaussian naive Bayes from each fold's sums and sums of squares per class."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB

from cvcore.engine.shortcuts.design import Design
from cvcore.engine.shortcuts.folds import CACHED_CELLS, stretches
from cvcore.engine.shortcuts.sharing import Solution, design_cost, on_designs
from cvcore.engine.shortcuts.shortcut import Shortcut, number_in

ROUNDING = 1e-15
MOST_DOUBT = 1e-8
"""In a probability."""


def _solve(design: Design, estimators: Sequence[Any]) -> Iterator[Solution]:
    means, variances, errors = _moments(design)
    varying, flags = design.varying, design.features[design.n_numbers :]
    # Smoothing is a share of the largest variance after scaling, which for a number is one.
    largest = np.maximum(varying[: design.n_numbers].any(axis=0), design.variance_of(flags).max(axis=0, initial=0))
    present = varying | (np.arange(design.width) < design.n_numbers)[:, None]
    for estimator in estimators:
        smoothed = variances + estimator.var_smoothing * largest * design.scales
        precisions = varying / smoothed
        widths = (present * np.log(2 * np.pi * smoothed / design.scales)).sum(axis=1)
        base = np.log(design.class_counts / design.splits.train_sizes) - widths / 2
        doubts = ROUNDING + errors * precisions
        values = np.empty((design.n_classes, len(design.splits.test_rows)))
        for folds, entries in design.blocks():
            terms = design.tested(design.features, entries) - means[..., folds]
            terms *= terms
            terms *= precisions[..., folds]
            scores = base[:, folds] - terms.sum(axis=1) / 2
            doubt = np.einsum("kpe,kpe->ke", terms, doubts[..., folds]) + doubts[..., folds].sum(axis=1)
            values[:, entries] = np.where(_is_sure(scores, doubt), _probabilities(scores), np.nan)
        yield values.T, design.complete & (largest > 0)


def _moments(design: Design) -> np.ndarray:
    """Per class, feature and fold: the mean, the variance, and how far rounding may have moved the variance."""
    moments = np.empty((3, design.n_classes, design.width, len(design.splits)))
    for each, counts in enumerate(design.class_counts):
        members = (design.outcomes == each).astype(float)
        for part in stretches(design.width, CACHED_CELLS / design.splits.n_rows):
            # Measured from a value that the class has, a column that is constant in it has no rounding at all.
            origin = design.features[part, members.argmax(), None]
            gaps = (design.features[part] - origin) * members
            shift = design.sums(gaps) / counts
            gaps *= gaps
            moments[0, each, part] = origin + shift
            moments[1, each, part] = np.maximum(design.sums(gaps) / counts - shift**2, 0)
            moments[2, each, part] = ROUNDING * gaps.sum(axis=1, keepdims=True) / counts
    return moments


def _probabilities(scores: np.ndarray) -> np.ndarray:
    """Rounded as the estimator rounds them, so that the same rows tie near 1, which ROC AUC can tell."""
    top = scores.max(axis=0)
    others = np.where(scores < top, np.exp(scores - top), 0).sum(axis=0) + ((scores == top).sum(axis=0) - 1)
    return np.exp(scores - (top + np.log1p(others)))


def _is_sure(scores: np.ndarray, doubt: np.ndarray) -> np.ndarray:
    """Narrow bell curves magnify rounding, which matters unless one class wins by far more."""
    rivals = scores + doubt > (scores - doubt).max(axis=0) - 25
    return (rivals.sum(axis=0) == 1) | ((doubt * rivals).max(axis=0) < MOST_DOUBT)


SHORTCUT = Shortcut(
    {GaussianNB: {"var_smoothing": number_in(1e-12, 1e6)}},
    partial(on_designs, _solve),
    lambda size, n_models: design_cost(
        size,
        size.classes * (5e-5 + 3e-9 * size.cells),
        size.classes
        * size.width
        * (n_models * (5e-8 + 3e-9 * size.tested) + 1e-10 * size.rows * (not size.complements)),
    ),
)
