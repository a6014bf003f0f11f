"""The unit of work: fit on one fold's training rows and predict its test rows."""

import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone

from cvcore.engine.predictions import Failure, Predictions
from cvcore.engine.prepare import Encoded, prepare
from cvcore.techniques import Splits

Outcome = Predictions | Failure


def refit_prepared(shared: tuple[Encoded, Splits, Sequence[tuple[BaseEstimator, bool]]], fold: int) -> list[Outcome]:
    """Bare estimators, each with whether it wants scaled columns."""
    data, splits, estimators = shared
    train, test = splits[fold]
    matrices: Callable[[bool], tuple[np.ndarray, np.ndarray]] = cache(partial(prepare, data, train, test))
    classes = np.arange(data.n_classes)
    return [
        _attempt(estimator, *matrices(scaled), data.outcomes[train], classes, fold) for estimator, scaled in estimators
    ]


def refit_pipelines(
    shared: tuple[pd.DataFrame, pd.Series, np.ndarray, Splits, Sequence[BaseEstimator]], fold: int
) -> list[Outcome]:
    """Whole pipelines, on the table as it is."""
    X, y, classes, splits, pipelines = shared
    train, test = splits[fold]
    return [_attempt(each, X.iloc[train], X.iloc[test], y.iloc[train], classes, fold) for each in pipelines]


def _attempt(estimator: BaseEstimator, seen: Any, unseen: Any, y: Any, classes: np.ndarray, fold: int) -> Outcome:
    started = time.perf_counter()
    try:
        predicted, probabilities, margins = _answers(clone(estimator).fit(seen, y), unseen, classes)
    except Exception as error:  # any estimator may be given, and it may raise anything
        return Failure(fold, str(error).strip().partition("\n")[0] or type(error).__name__)
    if not all(np.isfinite(part).all() for part in (predicted, probabilities, margins) if part is not None):
        return Failure(fold, "its predictions are not finite numbers")
    return Predictions(predicted, probabilities, margins, time.perf_counter() - started)


def _answers(fitted: Any, unseen: Any, classes: np.ndarray) -> tuple[np.ndarray, Any, Any]:
    if not len(classes):
        return np.asarray(fitted.predict(unseen), dtype=float).ravel(), None, None
    predicted = np.searchsorted(classes, fitted.predict(unseen)).astype(np.int32)

    def widen(scores: np.ndarray, absent: float) -> np.ndarray:
        full = np.full((len(predicted), len(classes)), absent)
        full[:, np.searchsorted(classes, fitted.classes_)] = scores
        return full

    if hasattr(fitted, "predict_proba"):
        return predicted, widen(fitted.predict_proba(unseen), 0.0), None
    if not hasattr(fitted, "decision_function"):
        return predicted, None, None
    margins = fitted.decision_function(unseen)
    margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
    return predicted, None, widen(margins, float(np.finfo(np.float32).min))
