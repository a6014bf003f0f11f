"""What a shortcut is, and the task that runs one."""

import time
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from cvcore.engine.batches import FitCost, Size
from cvcore.engine.predictions import Piece, Predictions
from cvcore.engine.prepare import Encoded
from cvcore.engine.recognise import Pattern, Recognised, Test, matches
from cvcore.techniques import Splits

CLOSE_CALL = 1e-9
"""Between two classes whose probabilities are this near, rounding decides, and only a refit rounds alike."""


@dataclass(frozen=True, eq=False)
class Solved:
    """One estimator's predictions on some of the folds that a shortcut was given."""

    estimator: int
    folds: np.ndarray
    values: np.ndarray
    """Per test row: the prediction, or the probability of each class. Anything not finite declines the fold."""
    exact: np.ndarray | bool = True
    """Per fold."""
    exact_ties: bool = False
    """Whether equal probabilities are equal in a refit too, which then picks the first class."""


@dataclass(frozen=True)
class Shortcut:
    estimators: Pattern | Test
    """The estimators that it stands in for."""
    solve: Callable[[Encoded, Splits, Sequence[Any]], Iterable[Solved]]
    cost: Callable[[Size, int], FitCost]
    """For a number of models."""
    suits: Callable[[Size, int], bool] = lambda size, n_models: True
    fits_estimators: bool = False
    """Then its time is open-ended, and it runs where it can be stopped."""
    standardised: bool = True
    """Whether it stands for pipelines that impute, scale and one-hot encode; else for any that do not scale."""

    def accepts(self, pipeline: Recognised) -> bool:
        """Return whether it does just what the whole pipeline does, with every parameter, preset or chosen."""
        encoding = pipeline.encoding
        if self.standardised:
            alike = (pipeline.scaled or not encoding.numbers) and not encoding.keeps_gaps and not encoding.ordinal
        else:
            alike = not pipeline.scaled
        if callable(self.estimators):
            return alike and self.estimators(pipeline.estimator)
        return alike and matches(pipeline.estimator, self.estimators)


def number_in(low: float, high: float) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def is_count(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) > 0


def softmax(scores: np.ndarray) -> np.ndarray:
    """Over the first axis."""
    powers = scores - scores.max(axis=0)
    np.exp(powers, out=powers)
    powers /= powers.sum(axis=0)
    return powers


def take_shortcut(shared: tuple[Shortcut, Encoded, Splits, Mapping[int, Any]], folds: np.ndarray) -> list[Piece]:
    shortcut, data, all_splits, estimators = shared
    splits = all_splits if len(folds) == len(all_splits) else all_splits.select(folds)
    started = time.perf_counter()
    # Folds that are going to be declined may divide by zero on the way.
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        found: list[Solved] = []
        with suppress(np.linalg.LinAlgError):
            found.extend(shortcut.solve(data, splits, list(estimators.values())))
        seconds = (time.perf_counter() - started) / max(len(found), 1)
        models, pieces = list(estimators), []
        for solved in found:
            kept, predictions = _vouched_for(solved, splits.test_sizes[solved.folds], seconds)
            if kept.any():
                pieces.append(Piece(models[solved.estimator], folds[solved.folds[kept]], predictions))
    return pieces


def _vouched_for(solved: Solved, sizes: np.ndarray, seconds: float) -> tuple[np.ndarray, Predictions]:
    values = solved.values
    if values.ndim == 1:
        predictions, sure = Predictions(values, seconds=seconds), np.isfinite(values)
    else:
        predictions = Predictions(values.argmax(axis=1).astype(np.int32), values, seconds=seconds)
        by_class = np.ascontiguousarray(values.T)
        best = by_class.max(axis=0)
        sure = np.isfinite(best) if solved.exact_ties else (by_class > best - CLOSE_CALL).sum(axis=0) == 1
    kept = np.logical_and.reduceat(sure, np.cumsum(sizes) - sizes) & solved.exact
    return kept, predictions if kept.all() else predictions.take(np.repeat(kept, sizes))
