"""The imputing, scaling and encoding that come before a model, as a value and as scikit-learn steps."""

from dataclasses import dataclass
from itertools import compress
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler

from cvcore.cache import cached
from cvcore.problem import Problem

MOST_LEVELS = 50
"""One-hot encoding gives a category at most this many columns; its rarest values share the last one."""
MOST_CODES = 255
"""The most values that every tree model can tell apart in one category. The rarest share the last code."""

NamedSteps = list[tuple[str, BaseEstimator]]


@dataclass(frozen=True)
class Columns:
    """Names of columns of `Problem.X`, by how they are prepared."""

    numbers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class Preprocessing:
    """What a model needs done to the columns. `steps` is the only place where that becomes a pipeline."""

    impute: bool = True
    """Whether missing numbers are filled with the median. If not, the model takes them as they are."""
    scale: bool = True
    categories: Literal["one-hot", "codes"] = "one-hot"
    """Codes are for a model that takes categories natively."""
    keep_names: bool = True
    """Whether the model can be handed the table itself. Some refuse punctuation in a column's name."""

    def columns(self, problem: Problem) -> Columns:
        """Return the columns that the model is given."""
        return columns_of(problem)

    def category_positions(self, problem: Problem) -> list[int]:
        """Return the positions of the category codes among the prepared columns."""
        columns = self.columns(problem)
        start, count = len(columns.numbers), len(columns.categories) * (self.categories == "codes")
        return list(range(start, start + count))

    def steps(self, problem: Problem) -> NamedSteps:
        """Return the unfitted transformers: only those that this table needs."""
        columns = self.columns(problem)
        on_numbers: NamedSteps = []
        if self.impute and not columns_with_gaps(problem).isdisjoint(columns.numbers):
            on_numbers.append(("impute", SimpleImputer(strategy="median", keep_empty_features=True)))
        if self.scale and columns.numbers:
            on_numbers.append(("scale", StandardScaler()))
        if len(columns.numbers) == problem.X.shape[1] and (on_numbers or self.keep_names):
            return on_numbers
        branches = [
            ("numbers", Pipeline(on_numbers) if on_numbers else "passthrough", list(columns.numbers)),
            ("categories", self._encoder(problem, columns), list(columns.categories)),
        ]
        return [("prepare", ColumnTransformer([branch for branch in branches if branch[2]]))]

    def _encoder(self, problem: Problem, columns: Columns) -> BaseEstimator:
        if self.categories == "one-hot":
            return OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=MOST_LEVELS, sparse_output=False)
        crowded = any(level_counts(problem)[name] >= MOST_CODES for name in columns.categories)
        return OrdinalEncoder(
            handle_unknown="use_encoded_value", unknown_value=np.nan, max_categories=MOST_CODES if crowded else None
        )


def column_kinds(X: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Return the names of the columns that hold numbers, and of those that hold strings."""
    numeric = np.array([dtype.kind in "biuf" for dtype in X.dtypes], dtype=bool)
    names = X.columns.tolist()
    return list(compress(names, numeric)), list(compress(names, ~numeric))


@cached
def columns_of(problem: Problem) -> Columns:
    """Return all the columns of `problem.X`."""
    numbers, categories = column_kinds(problem.X)
    return Columns(tuple(numbers), tuple(categories))


@cached
def columns_with_gaps(problem: Problem) -> frozenset[str]:
    return frozenset(problem.X.columns[problem.X.isna().to_numpy().any(axis=0)])


@cached
def level_counts(problem: Problem) -> dict[str, int]:
    """Return how many different values each column of strings has. Missing counts as one."""
    return {name: problem.X[name].nunique(dropna=False) for name in column_kinds(problem.X)[1]}


def encoded_width(problem: Problem) -> int:
    """Return the most columns that one-hot encoding hands to a model."""
    columns = columns_of(problem)
    return len(columns.numbers) + sum(min(level_counts(problem)[name], MOST_LEVELS) for name in columns.categories)
