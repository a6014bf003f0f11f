"""The imputing, scaling and encoding that come before a model, as scikit-learn steps."""

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from cvcore.cache import cached
from cvcore.problem import Problem

MOST_LEVELS = 50
"""A category gets at most this many columns; its rarest values share the last one."""


def column_kinds(X: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The names of the number columns and of the category columns."""
    numeric = [dtype.kind in "biuf" for dtype in X.dtypes]
    names = X.columns.tolist()
    return (
        [name for name, is_number in zip(names, numeric, strict=True) if is_number],
        [name for name, is_number in zip(names, numeric, strict=True) if not is_number],
    )


@cached
def encoded_width(problem: Problem) -> int:
    """The most columns that a model can be handed."""
    numbers, categories = column_kinds(problem.X)
    return len(numbers) + sum(min(problem.X[name].nunique(dropna=False), MOST_LEVELS) for name in categories)


def preprocessing(problem: Problem, scaled: bool) -> list[tuple[str, BaseEstimator]]:
    """Only the steps that this table needs."""
    numbers, categories = column_kinds(problem.X)
    steps: list[tuple[str, BaseEstimator]] = []
    if problem.X[numbers].isna().any(axis=None):
        steps.append(("impute", SimpleImputer(strategy="median", keep_empty_features=True)))
    if scaled and numbers:
        steps.append(("scale", StandardScaler()))
    if not categories:
        return steps
    encoder = OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=MOST_LEVELS, sparse_output=False)
    branches = [("numbers", Pipeline(steps) if steps else "passthrough", numbers)] if numbers else []
    return [("prepare", ColumnTransformer([*branches, ("categories", encoder, categories)]))]
