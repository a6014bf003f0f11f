"""The blend: a weighted average of a few unlike models, with the weights chosen inside the training rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier, VotingRegressor
from sklearn.model_selection import GridSearchCV

from cvcore.models.boosters import BOOSTERS
from cvcore.models.columns import columns_of, encoded_width
from cvcore.models.family import Members
from cvcore.models.inner_folds import InnerFolds
from cvcore.problem import Problem
from cvcore.techniques import Splits
from cvcore.techniques.structure import inner_technique, structure_of

MIXES = (
    (1, 1, 1, 1),
    (1, 0, 0, 0),
    (0, 1, 0, 0),
    (0, 0, 1, 0),
    (0, 0, 0, 1),
    (1, 1, 0, 0),
    (1, 0, 0, 1),
    (0, 1, 1, 0),
    (0, 0, 1, 1),
    (0, 1, 1, 1),
)
"""The weights that are tried, in the order of `members`. There are few, so that choosing among them cannot overfit."""
LONG_TABLE = 3_000
"""From this many rows on, two inner folds tell the mixes apart, and each extra tree is grown on a sample."""


def members(problem: Problem) -> Members:
    """Return the models that are blended, by name: each a catalogue key with its parameters."""
    n_rows, classifies = len(problem.y), problem.task == "classification"
    trees: dict[str, Any] = {"n_estimators": 60, "min_samples_leaf": 2, "max_features": "sqrt" if classifies else 0.5}
    if n_rows > LONG_TABLE:
        trees |= {"bootstrap": True, "max_samples": LONG_TABLE / n_rows}
    texts = columns_of(problem).texts
    if texts or encoded_width(problem) > 100:
        trees["max_features"] = "sqrt"
    rate = 0.14 if n_rows > 3 * LONG_TABLE else 0.07  # more rows bear a closer fit
    if BOOSTERS["lightgbm"].unavailable(problem.task):
        shallow = "boosting", {"max_iter": 150, "learning_rate": 0.07, "max_leaf_nodes": 5}
        deep = "boosting", {"max_iter": 150, "learning_rate": rate, "max_features": 0.6}
    else:
        shallow = "lightgbm", {"n_estimators": 150, "learning_rate": 0.07, "num_leaves": 5}
        deep = "lightgbm", {"n_estimators": 150, "learning_rate": rate} | ({} if texts else {"colsample_bytree": 0.6})
    linear = "logistic" if classifies else "ridge"
    return {"linear": (linear, {}), "shallow": shallow, "deep": deep, "trees": ("extra_trees", trees)}


def weighing_folds(problem: Problem, splits: Splits | None, seed: int) -> InnerFolds:
    """Return the inner folds that the weights are chosen on. They respect groups and time, as `splits` do."""
    trains = [np.arange(len(problem.y))] if splits is None else (train for train, _ in splits)
    horizon = None if splits is None else splits.horizon
    technique: Any = inner_technique(problem, structure_of(problem, splits), trains, None, horizon)
    most = 2 if len(problem.y) > LONG_TABLE else 3
    return InnerFolds(replace(technique, k=min(technique.k, most)), problem, None, seed)


def blend_search(pipelines: Mapping[str, BaseEstimator], folds: InnerFolds) -> GridSearchCV:
    """Return the unfitted search that picks the best of `MIXES` for these members, and fits it."""
    voters = list(pipelines.items())
    classifies = folds.problem.task == "classification"
    # A member without weight is dropped, which saves fitting it.
    grid = [
        {"weights": [list(mix)]} | {name: ["drop"] for name, weight in zip(pipelines, mix, strict=True) if not weight}
        for mix in MIXES
    ]
    return GridSearchCV(
        VotingClassifier(voters, voting="soft") if classifies else VotingRegressor(voters),
        grid,
        # By squared error, one or two far-out rows would decide which mix wins.
        scoring=negative_brier if classifies else "neg_mean_absolute_error",
        cv=folds,
    )


def negative_brier(model: Any, X: Any, y: Any) -> float:
    """Return minus the squared error of the probabilities. Unlike scikit-learn's, it allows a fold to lack a class."""
    actual = np.asarray(y)[:, None] == model.classes_
    return -((model.predict_proba(X) - actual) ** 2).sum(axis=1).mean()
