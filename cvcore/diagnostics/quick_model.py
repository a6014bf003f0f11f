"""A small decision tree, cross-validated on a sample: a cheap measure of how well columns predict the target."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.matrices import level_means, standardised
from cvcore.diagnostics.survey import Survey

_FOLDS = 3


@dataclass(frozen=True)
class QuickFit:
    skill: float
    """The share of the baseline's squared error that the tree removes on rows that it has not seen."""
    strongest: Column
    """The column that it relies on most."""


def quick_fit(columns: Sequence[Column], survey: Survey) -> QuickFit:
    """Return how well the columns predict the survey's target."""
    from sklearn.tree import DecisionTreeRegressor  # Most tables never need it, and it is slow to import.

    rows = survey.sample[: thresholds.LEAK_ROWS]
    y, error, importance = survey.outcomes(rows), 0.0, np.zeros(len(columns))
    for fold in range(min(_FOLDS, len(rows))):
        test = np.arange(len(rows)) % _FOLDS == fold
        X = standardised(np.array([_ordered(column, rows, y, ~test) for column in columns]).T)
        tree = DecisionTreeRegressor(max_leaf_nodes=thresholds.TREE_LEAVES, min_samples_leaf=3, random_state=0)
        tree.fit(X[~test], y[~test])
        error += ((tree.predict(X[test]).reshape(y[test].shape) - y[test]) ** 2).sum()
        importance += tree.feature_importances_
    return QuickFit(float(1 - error / max((y**2).sum(), 1e-9)), columns[int(importance.argmax())])


def shortlist(columns: Sequence[Column], survey: Survey) -> list[Column]:
    """Return the columns. Of very many numeric ones, only those whose values or blanks best predict the target."""
    numeric = [column for column in columns if column.kind != "text"]
    if len(numeric) <= thresholds.MOST_CANDIDATES:
        return list(columns)
    rows = survey.sample[: max(200, 2_000_000 // len(numeric))]
    values, outcomes = np.array([column.numbers[rows] for column in numeric]).T, survey.outcomes(rows)
    strength = ((outcomes.T @ standardised(values)) ** 2).sum(axis=0)
    if (blank := np.isnan(values)).any():
        strength = np.maximum(strength, ((outcomes.T @ standardised(blank * 1.0)) ** 2).sum(axis=0))
    best = np.sort(np.argsort(-strength)[: thresholds.MOST_CANDIDATES])
    return [numeric[place] for place in best] + [column for column in columns if column.kind == "text"]


def _ordered(column: Column, rows: np.ndarray, y: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Return the column as numbers. A category becomes its mean outcome in the training rows, shrunk if it is rare."""
    if column.kind != "text":
        return column.numbers[rows]
    codes = pd.factorize(column.codes[rows])[0]
    sizes, means = level_means(codes, np.column_stack([y[:, 0] * train, train]))
    seen = sizes * means[:, 1]
    return np.where(seen >= thresholds.FEW_VALUES, sizes * means[:, 0] / np.maximum(seen, 1), 0)[codes]
