"""The plain way to predictions: fit on each fold's training rows and predict its test rows."""

import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
import sklearn
from sklearn.base import BaseEstimator, clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import BaseDecisionTree, DecisionTreeClassifier

from cvcore.engine.predictions import Failure, Piece, Predictions
from cvcore.engine.prepare import Encoded, prepare
from cvcore.engine.recognise import can_share_steps
from cvcore.engine.svm_margins import svm_predictions
from cvcore.errors import cause_of
from cvcore.models.learner import parts_of
from cvcore.techniques import Splits

LOWEST_MARGIN = float(np.finfo(np.float32).min)

Wanted = Sequence[tuple[int, Sequence[int]]]
"""Folds, each with the models to fit on it."""
Outcomes = Sequence[Piece | Failure]


def refit_prepared(
    shared: tuple[Encoded, Splits, Mapping[int, tuple[BaseEstimator, bool]]], wanted: Wanted
) -> Outcomes:
    """Fit catalogue estimators on prepared matrices. Each comes with whether it wants scaled columns."""
    data, splits, estimators = shared
    classes = np.arange(data.n_classes)
    validated: set[int] = set()

    @cache
    def matrices_of(fold: int) -> tuple[Callable[[bool], tuple[np.ndarray, np.ndarray]], np.ndarray]:
        matrices_of.cache_clear()
        train, test = splits[fold]
        return cache(partial(prepare, data, train, test)), data.outcomes[train]

    def fit(model: int, fold: int) -> Predictions:
        estimator, scaled = estimators[model]
        matrices, y = matrices_of(fold)
        seen, unseen = matrices(scaled)
        options = {}
        # A tree's checks also find missing values, and test the target under the Poisson criterion.
        is_plain_tree = isinstance(estimator, BaseDecisionTree) and estimator.criterion != "poisson"
        if is_plain_tree and not data.encoding.keeps_gaps:
            seen, unseen, options = as_float32(seen), as_float32(unseen), {"check_input": False}
        with sklearn.config_context(skip_parameter_validation=model in validated):
            validated.add(model)
            fitted = deepcopy(estimator).fit(seen, y, **options)
            quick = svm_predictions(fitted, seen, unseen, data.n_classes) if scaled else None
            return quick or predictions_from(fitted, unseen, classes, **options)

    return _attempt(fit, wanted)


def refit_pipelines(
    shared: tuple[pd.DataFrame, pd.Series, np.ndarray, Splits, Mapping[int, BaseEstimator]], wanted: Wanted
) -> Outcomes:
    """Fit whole pipelines on the table as it is. Several must be alike in all but their last step."""
    X, y, classes, splits, pipelines = shared
    first = next(iter(pipelines.values()))
    # Run apart, the earlier steps transform the test rows once, and not again for the probabilities.
    apart = can_share_steps(first)

    @lru_cache(maxsize=1)
    def inputs(fold: int) -> tuple[Any, pd.Series, Any]:
        train, test = splits[fold]
        if not apart:
            return X.iloc[train], y.iloc[train], X.iloc[test]
        steps = clone(first[:-1])
        return steps.fit_transform(X.iloc[train], y.iloc[train]), y.iloc[train], steps.transform(X.iloc[test])

    def fit(model: int, fold: int) -> Predictions:
        seen, outcomes, unseen = inputs(fold)
        estimator = pipelines[model][-1] if apart else pipelines[model]
        return predictions_from(clone(estimator).fit(seen, outcomes), unseen, classes)

    return _attempt(fit, wanted)


def as_float32(matrix: np.ndarray) -> np.ndarray:
    """Return the matrix in single precision, as trees take it. Raises ValueError if a value overflows."""
    narrow = matrix.astype(np.float32)
    if np.isinf(narrow).any():
        raise ValueError("a feature has values too large for a tree (above 3e38)")
    return narrow


def widen(scores: np.ndarray, present: np.ndarray, n_classes: int, absent: float = 0.0) -> np.ndarray:
    """Return `scores` with a column for each class, holding `absent` for those that the training rows lacked."""
    if len(present) == n_classes:
        return scores
    full = np.full((len(scores), n_classes), absent)
    full[:, present] = scores
    return full


def _attempt(fit: Callable[[int, int], Predictions], wanted: Wanted) -> Outcomes:
    made: dict[int, dict[int, Predictions]] = defaultdict(dict)
    # Estimators warn once per fit, in words that a user can do nothing with.
    with warnings.catch_warnings(action="ignore"):
        for fold, models in wanted:
            for model in models:
                started = time.perf_counter()
                try:
                    predictions = fit(model, fold)
                except Exception as error:  # any estimator may be given, and it may raise anything
                    return [Failure(model, fold, cause_of(error))]
                arrays = (predictions.predicted, predictions.probabilities, predictions.margins)
                if not all(np.isfinite(array).all() for array in arrays if array is not None):
                    return [Failure(model, fold, "its predictions are not finite numbers")]
                made[model][fold] = Predictions(*arrays, time.perf_counter() - started)
    return [Piece(model, np.array([*parts]), Predictions.joined([*parts.values()])) for model, parts in made.items()]


def predictions_from(fitted: Any, unseen: Any, classes: np.ndarray, **options: bool) -> Predictions:
    """Return what a fitted estimator says of the rows `unseen`, with a column for each of `classes`."""
    if not len(classes):
        return Predictions(np.asarray(fitted.predict(unseen, **options), dtype=float).ravel())
    probabilities = margins = None
    if hasattr(fitted, "predict_proba"):
        probabilities = fitted.predict_proba(unseen, **options)
        probabilities = widen(probabilities.astype(float), np.searchsorted(classes, fitted.classes_), len(classes))
    elif hasattr(fitted, "decision_function"):
        if len(classes) > 2 and any(getattr(part, "decision_function_shape", "") == "ovo" for part in parts_of(fitted)):
            raise ValueError("margins between pairs of classes (ovo) cannot rank one class against the rest")
        margins = fitted.decision_function(unseen)
        margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
        margins = widen(margins, np.searchsorted(classes, fitted.classes_), len(classes), LOWEST_MARGIN)
    if probabilities is not None and _picks_likeliest(fitted):
        predicted = probabilities.argmax(axis=1)
    elif margins is not None and type(fitted) is SVC and len(classes) == 2 and margins.all():
        predicted = margins.argmax(axis=1)
    else:
        predicted = np.searchsorted(classes, np.ravel(fitted.predict(unseen)))
    return Predictions(predicted.astype(np.int32), probabilities, margins)


def _picks_likeliest(fitted: Any) -> bool:
    """Whether `predict` is known to give the first class with the highest probability, ties included."""
    if type(fitted) is KNeighborsClassifier:
        return bool(fitted.weights == "uniform")
    if type(fitted).__name__ == "LGBMClassifier":  # by name, since importing it can fail
        return not callable(fitted.objective)
    return type(fitted) in (DecisionTreeClassifier, RandomForestClassifier)
